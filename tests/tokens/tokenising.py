"""Running a tokenizer on strings, and strings that are hard to tokenise."""

from itertools import pairwise

from hypothesis import strategies as st

from lexscale.text.encoder import Encoder
from lexscale.text.strings import Strings
from lexscale.text.tokenizers import get_tokenizer

FRAGMENTS = [
    *("the", "The", "a", "I", "x9", "1", "½", "antidisestablishment", "antidisestablishmenT"),
    *(
        "é",
        "e\u0301",
        "\u0301",
        "\u0323",
        "İ",
        "i\u0307",
        "ß",
        "Σ",
        "ΟΔΟΣ",
        "Å",
        "\u212b",
        "я",
        "한",
        "\u1112",
        "\u1161",
    ),
    *("שָׁלוֹם", "צה", "\u05f4", "\u05f3", "\u05be", "كت", "\u0640", "हि", "\u094d", "𐐀", "😀", "\ufe0f"),
    *("'", "’", "ʼ", "·", "\u0387", "\u00ad", "\u200c", "\u200d", "-", "_", ",", ".", "—", "=", "\u0338", "«", "$"),
    *(" ", " ", " ", "\t", "\u00a0", "\u202f", "\u3000", "\u200b", "\u2028", "\x85", "\x1c", "\x0c", "\ufeff"),
    *("\n", "\n", "\r\n", "\r\n", "\r"),
    *(
        "我们",
        "今",
        "天",
        "中国",
        "\uf900",
        "𠀀",
        "⺀",
        "。",
        "は",
        "か",
        "\u3099",
        "カー",
        "ー",
        "〱",
        "ภาษา",
        "ไทย",
        "๚",
    ),
]
_FEW = st.lists(st.sampled_from(FRAGMENTS), max_size=4)
# Each text has a small alphabet, so that the same few fragments meet in every order.
texts = st.tuples(_FEW, st.sampled_from([["a", "'", " "], ["今", "天", "\n", "\r"], FRAGMENTS])).flatmap(
    lambda parts: st.lists(st.sampled_from(parts[0] + parts[1]), min_size=1, max_size=40).map("".join)
)
any_texts = texts | st.text(max_size=40)


def tokens_of_batches(tokenizer, batches, name=""):
    """The tokens of each document, where each batch is a list of documents in UTF-8."""
    encoder = Encoder(get_tokenizer(tokenizer))
    for batch in batches:
        encoder.add(Strings.join(batch), name)
    found = encoder.finish()
    words = found.words.to_arrow().to_pylist()
    assert len(set(words)) == len(words) == len(set(found.ids.tolist()))
    return [[words[i] for i in found.ids[start:stop]] for start, stop in pairwise(found.offsets)]


def tokens(tokenizer, text, name=""):
    return tokens_of_batches(tokenizer, [[text.encode()]], name)[0]


def tokens_in_passages(tokenizer, text):
    """The tokens of a text that was cut at every place that the tokenizer allows."""
    data, next_cut = text.encode(), get_tokenizer(tokenizer).next_cut
    cuts = sorted({0, len(data), *(next_cut(data, at) for at in range(len(data)))})
    passages = tokens_of_batches(tokenizer, [[data[start:stop]] for start, stop in pairwise(cuts)])
    return [token for passage in passages for token in passage]
