import json
import sys

import pytest
import reference
import tables
from hypothesis import example, given, settings
from tokenising import texts, tokens, tokens_in_passages

import lexscale
from lexscale.errors import LexscaleError
from lexscale.pipeline.measure import tokenize
from lexscale.text.tokenizers import get_tokenizer

tokenizers = pytest.importorskip("tokenizers")

BERT = {"type": "BertNormalizer", "clean_text": True, "handle_chinese_chars": True, "lowercase": True}
BERT["strip_accents"] = None
BYTES = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True, "use_regex": True}
BYTE_LETTERS = [chr(code) for code in [*range(33, 127), *range(161, 173), *range(174, 324)]]
MERGES = [["Ġ", "Ġ"], ["Ċ", "Ċ"], ["Ġ", "Ċ"], ["Ġ", "a"], ["a", "Ġ"], ["a", "Ċ"], ["t", "h"], ["th", "e"]]


def word_pieces(*more):
    vocabulary = ["[UNK]", "[CLS]", "[SEP]", "the", "whale", "##s", "e", "a", "##a", ",", "今", *more]
    model = {"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##"}
    model |= {"max_input_chars_per_word": 100, "vocab": {token: i for i, token in enumerate(vocabulary)}}
    return {"model": model, "normalizer": BERT, "pre_tokenizer": {"type": "BertPreTokenizer"}}


def byte_pairs(**options):
    vocabulary = {token: i for i, token in enumerate([*BYTE_LETTERS, *map("".join, MERGES)])}
    return {"model": {"type": "BPE", "vocab": vocabulary, "merges": MERGES}, "pre_tokenizer": BYTES | options}


def added(content, **flags):
    token = dict.fromkeys(["single_word", "lstrip", "rstrip", "normalized", "special"], False)
    return {"added_tokens": [token | {"id": len(BYTE_LETTERS) + len(MERGES), "content": content} | flags]}


def save(folder, parts):
    folder.mkdir(exist_ok=True)
    (folder / "tokenizer.json").write_text(json.dumps({"version": "1.0", "added_tokens": []} | parts))
    return f"hf:{folder}"


def library(loaded):
    model = loaded.compile() if hasattr(loaded, "compile") else loaded
    return lambda text: [*map(model.id_to_token, model.encode(reference.tidy(text), add_special_tokens=False).ids)]


@pytest.mark.parametrize(
    ("parts", "can_cut"),
    [
        (word_pieces(), True),
        (byte_pairs(), True),
        (byte_pairs() | added("the", lstrip=True), True),
        (byte_pairs() | added("the", rstrip=True), False),
        (byte_pairs() | added("a a"), False),
        (byte_pairs() | {"normalizer": {"type": "Prepend", "prepend": "a"}}, False),
        (byte_pairs(add_prefix_space=True), False),
        (byte_pairs(use_regex=False), False),
    ],
)
def test_tokens_are_the_librarys_for_the_whole_text(parts, can_cut, tmp_path):
    name = save(tmp_path, parts)
    expected = library(tokenizers.Tokenizer.from_file(str(tmp_path / "tokenizer.json")))
    assert get_tokenizer(name).can_cut == can_cut

    @settings(max_examples=50)
    @given(texts)
    @example("the a a\na  the  a\r\n\r\n\u00a0 \u3000 a\x85 ")
    def check(text):
        assert tokens(name, text) == tokens_in_passages(name, text) == expected(text)

    check()


def test_nothing_is_added_cut_off_or_left_to_chance(tmp_path):
    extras = {
        "post_processor": {"type": "BertProcessing", "sep": ["[SEP]", 2], "cls": ["[CLS]", 1]},
        "truncation": {"max_length": 3, "strategy": "LongestFirst", "stride": 0, "direction": "Right"},
        "padding": {"strategy": {"Fixed": 9}, "direction": "Right", "pad_id": 0, "pad_type_id": 0, "pad_token": "a"},
    }
    name = save(tmp_path, word_pieces() | extras)
    assert tokens(f"{name}/tokenizer.json", "The Whales,é,zz") == ["the", "whale", "##s", ",", "e", ",", "[UNK]"]
    parts = byte_pairs()
    parts["model"]["dropout"] = 0.99
    assert tokens(save(tmp_path / "bpe", parts), "the a") == ["the", "Ġa"]


def test_the_version_follows_the_content(tmp_path):
    first, copy = (get_tokenizer(save(tmp_path / folder, word_pieces())).version for folder in "ab")
    edited = save(tmp_path / "a", word_pieces("zz"))
    assert first == copy != get_tokenizer(edited).version
    assert tokens(edited, "zz") == ["zz"]


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (None, "hf:.", "the folder has no tokenizer.json"),
        (None, "hf:./absent", "no such file or folder"),
        (None, "hf:absent.json", "no such file or folder"),
        ('{"model": ', "hf:.", "not a tokenizer"),
        ('{"model": {"type": "Other"}}', "hf:.", "not a tokenizer"),
        ("[]", "hf:tokenizer.json", "not a tokenizer"),
        ('{"version": "1.0", "model": {"type": "WordLevel", "vocab": {"a": 0}, "unk_token": "?"}}', "hf:.", "; "),
    ],
)
def test_a_bad_model_is_one_line(content, name, message, here):
    if content:
        (here / "tokenizer.json").write_text(content)
    with pytest.raises(LexscaleError, match=rf"\A.*{message}.*\Z"):
        tokens(name, "unknown words")


def test_a_model_that_the_hub_does_not_give(monkeypatch):
    def refuse(*_):
        raise OSError("404 Client Error.\n\nRepository Not Found")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", refuse)
    with pytest.raises(LexscaleError, match=r"\Anobody/nothing: .* check the name, the network .*\Z"):
        get_tokenizer("hf:nobody/nothing")


def test_a_missing_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    with pytest.raises(LexscaleError, match=r"pip install '\.\[hf\]'"):
        get_tokenizer("hf:distilbert/distilgpt2")


def test_a_model_by_name():
    name = "distilbert/distilgpt2"
    try:
        expected = library(tokenizers.Tokenizer.from_pretrained(name))
    except Exception as error:
        pytest.skip(f"{name} cannot be downloaded: {type(error).__name__}")
    assert tokens(f"hf:{name}", "Call me Ishmael.\r\n") == ["Call", "Ġme", "ĠIs", "hma", "el", ".", "Ċ"]

    @given(texts)
    def check(text):
        assert tokens(f"hf:{name}", text) == tokens_in_passages(f"hf:{name}", text) == expected(text)

    check()


def test_in_sparks_workers(spark, tmp_path):
    name = save(tmp_path, word_pieces())

    def work(text):
        ids, words = tokenize(text, name)
        return words.take(ids).to_arrow().to_pylist()

    found = spark.sparkContext.parallelize(["The whales", "a, whale"], 2).map(work).collect()
    assert found == [["the", "whale", "##s"], ["a", ",", "whale"]]


def test_analyze_records_the_content_in_the_recipe(here):
    (here / "a.txt").write_text("The whales, the whale\n" * 50)
    save(here / "model", word_pieces())
    lexscale.analyze("a.txt", tokenizer="hf:model", piece_bytes=400, simulations=0, warehouse="w")
    found = {row["word"]: row["count"] for row in tables.rows("w", "word_stats")}
    assert found == {"the": 100, "whale": 100, "##s": 50, ",": 50}
    versions = {json.loads(span["recipe"])["tokenizer_version"] for span in tables.rows("w", "spans")}
    assert versions == {get_tokenizer("hf:model").version}
