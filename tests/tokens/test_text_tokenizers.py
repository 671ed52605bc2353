"""The tokenizers that take no argument, against their plain versions."""

import gzip
import subprocess
import sys
import unicodedata

import numpy as np
import pytest
import reference
import tables
from hypothesis import example, given, settings
from hypothesis import strategies as st
from tokenising import any_texts, texts, tokens, tokens_in_passages, tokens_of_batches

import lexscale
from lexscale.errors import LexscaleError
from lexscale.text import icu, words
from lexscale.text.runs import NOT_LINE_END, Runs
from lexscale.text.strings import Strings
from lexscale.text.tokenizers import LONGEST_RUN, RunTooLongError, get_tokenizer

PLAIN = {
    "words": reference.words,
    "elisions": reference.elisions,
    "words+punctuation": reference.words_and_punctuation,
    "whitespace": reference.whitespace,
    "characters": reference.characters,
    "lines": reference.lines,
}
each = pytest.mark.parametrize("name", PLAIN)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("words", "L’Homme, 'tis sea-storm 3.14 a_b", "l'homme|tis|sea|storm|3|14|a|b"),
        ("words", "İSTANBUL ΟΔΟΣ co\u00adop col·lecció a\u00a0b צה״ל", "istanbul|οδος|coop|col·lecció|a|b|צה״ל"),
        ("words", "我们今\r\n天在中国", "我们|今天|在|中国"),
        ("elisions", "L’homme qu'il dell'arte po' don't ʼokina", "l'|homme|qu'|il|dell'|arte|po|don'|t|'okina"),
        ("words+punctuation", "“Ahab’s sea-storm,” I\u200b say...", "“|Ahab's|sea|-|storm|,|”|I|say|.|.|."),
        ("words+punctuation", "a=\u0338b 我们今\n天。", "a|≠|b|我们|今天|。"),
        ("whitespace", "<b>The</b>\u00a0end,\te\u0301\r\n", "<b>The</b>|end,|é"),
        ("characters", "A  e\u0301\r\n\r\t😀", "A| | |é|\n|\n|\t|😀"),
        ("lines", " New York \r\n\n,\rA", "New York|,|A"),
    ],
)
def test_the_examples_of_the_manual(name, text, expected):
    assert tokens(name, text) == PLAIN[name](text) == expected.split("|")


@each
@settings(max_examples=120)
@given(st.lists(st.lists(any_texts, max_size=4), max_size=3))
@example([["今\r", "\n天", "a", "b", "", "e", "\u0301"]])
def test_each_document_has_the_tokens_of_the_plain_version(name, batches):
    found = tokens_of_batches(name, [[text.encode() for text in batch] for batch in batches])
    assert found == [PLAIN[name](text) for batch in batches for text in batch]


@each
@given(texts)
@example("か\u3099\nく a\u0387b \u1112\u1161\u11ab 今\r\n天 a\r\n=\u0338")
def test_safe_cuts_change_no_token(name, text):
    assert tokens_in_passages(name, text) == PLAIN[name](text)


@each
def test_every_short_character_alone_doubled_and_between_letters(name):
    text = "\n".join(f"{c}\n{c}{c}\na{c}a\n{c}a\na{c}\n{c}{c}{c}" for c in map(chr, range(0x900)))
    assert tokens(name, text) == PLAIN[name](text)


@pytest.mark.parametrize("name", ["words", "elisions", "words+punctuation", "whitespace", "lines"])
def test_characters_of_every_block_in_random_company(name):
    random = np.random.default_rng(0)
    codes = np.setdiff1d(np.arange(0x10100), [*range(0xD800, 0xE000), *range(0x3500, 0x9F00), *range(0xAD00, 0xD700)])
    others = [*"aaÉ1'’ \n今天", "カー"]
    pieces = (
        [chr(code), chr(near), *random.choice(others, 2)] for code, near in zip(codes, np.roll(codes, 3), strict=True)
    )
    text = " ".join("".join(some[i] for i in random.permutation(4)) for some in pieces)
    assert tokens(name, text) == PLAIN[name](text)


@pytest.mark.parametrize("name", ["words", "words+punctuation"])
def test_common_text_needs_no_python_rule(name):
    chunks = Strings.join([chunk.encode() for chunk in ("“Été—l’eau”", "«Ἀθηνᾶ»", "'tis", "我们，今天。", "𐐀")])
    get_tokenizer(name).are_tokens(chunks)
    assert get_tokenizer(name).easy_tokens(chunks)[1].tolist() == [False, False, False, not icu.library(), True]


def test_unspaced_text_where_icu_cannot_be_called_directly(monkeypatch):
    monkeypatch.setattr(icu, "library", lambda: None)
    runs = Runs(NOT_LINE_END, words.split_words, unspaced=True)
    chunks = Strings.join(["我们今天".encode()])
    assert not runs.are_tokens(chunks)[0]
    assert runs.easy_tokens(chunks)[1][0]


@pytest.mark.parametrize("name", [*PLAIN, r"regex:\w+\s?", "code:python"])
def test_line_ends_and_accents_may_be_saved_either_way(name):
    text = "Été à l'École\n\nViệt ≠ ἄλφα йод\n한국어 がっこう 今\n天\n"
    expected = tokens(name, text)
    assert len(expected) >= 4
    assert tokens(name, text.replace("\n", "\r\n")) == tokens(name, text.replace("\n", "\r")) == expected
    if name != "lines":  # Ready-made tokens are taken as they are.
        assert tokens(name, unicodedata.normalize("NFD", text)) == expected


@each
def test_more_distinct_chunks_than_the_rule_takes_at_once(name):
    text = "".join(f"É{number}’s—今{number % 7}\n" for number in range(16_000))
    assert tokens(name, text) == PLAIN[name](text)


def test_small_batches_keep_their_place_among_large_ones():
    documents = [f"w{number} " * (30_000 if number % 50 == 7 else 2_000) for number in range(120)]
    assert tokens_of_batches("words", [[text.encode()] for text in documents]) == list(map(str.split, documents))


@pytest.mark.parametrize("name", ["words+punctuation", "elisions", "whitespace", "characters"])
def test_a_file_in_pieces_has_the_counts_of_the_whole(name, here):
    text = "".join(f"L’e\u0301te\u0301 {word}, 今\r\n天\r\n" for word in reference.bursty_tokens(0, 300))
    (here / "a.txt").write_bytes(text.encode("utf-8-sig"))
    lexscale.analyze("a.txt", tokenizer=name, piece_bytes=1009, segment_length=50, simulations=0, warehouse="w")
    expected = reference.word_stats(PLAIN[name](text), 50)
    found = {row["word"]: (row["count"], row["mean"], row["std"]) for row in tables.rows("w", "word_stats")}
    assert found == {word: pytest.approx(row) for word, row in expected.items()}


@pytest.mark.parametrize("name", ["words", "words+punctuation", "whitespace", "lines", r"regex:\w+"])
def test_a_token_may_be_long_but_not_endless(name):
    assert tokens(name, "a" * LONGEST_RUN) == ["a" * LONGEST_RUN]
    with pytest.raises(RunTooLongError, match="1,000,000 bytes"):
        tokens(name, "a" * 2 * LONGEST_RUN)


@pytest.mark.parametrize(("name", "unit", "count"), [("words", "ab—", 1), ("characters", "abcde", 5)])
def test_a_long_chunk_of_short_tokens_is_not_refused(name, unit, count):
    assert len(tokens(name, unit * 400_000)) == count * 400_000


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("character", "did you mean 'characters'"),
        ("regexp:a", "did you mean 'regex'"),
        ("bpe", "choose from words, .* code, regex, hf"),
        ("regex", "write regex:PATTERN"),
        ("hf:", "write hf:NAME_OR_FOLDER"),
    ],
)
def test_a_wrong_name_gets_the_remedy(name, message):
    with pytest.raises(LexscaleError, match=message):
        get_tokenizer(name)


def test_words_import_no_library_of_another_tokenizer():
    script = (
        "import sys, lexscale; lexscale.measure('a few words');"
        "print(sorted({'pygments', 'mido', 'tokenizers', 'huggingface_hub', 'icu4py'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"


@each
@pytest.mark.parametrize("book", ["fr-swann-2650", "zh-shuihu-zhuan-23863", "el-odyssey-30613"])
def test_real_books(name, book, data):
    with gzip.open(data / "books" / f"{book}.txt.gz") as file:
        text = file.read(90_000).decode(errors="ignore")
    assert tokens(name, text) == PLAIN[name](text)
