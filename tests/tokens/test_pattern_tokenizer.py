import pytest
import reference
import regex
from hypothesis import given
from hypothesis import strategies as st
from tokenising import texts, tokens, tokens_of_batches

from lexscale.text import pattern

PATTERNS = [r"(\w)(\w)?", r"\w*", r"|a|\X", r"(?s).{1,3}", r"(?m)^.|(?<=\s)\S+$", r"^\w+|\b\d", r"\s+"]


@given(st.sampled_from(PATTERNS), st.lists(texts, max_size=3), st.sampled_from([2, 3, 1000]))
def test_tokens_are_the_whole_matches_that_are_not_empty(expression, documents, batch):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pattern, "_MATCHES", batch)
        found = tokens_of_batches(f"regex:{expression}", [[text.encode() for text in documents]])
    assert found == [[m[0] for m in regex.finditer(expression, reference.tidy(text)) if m[0]] for text in documents]


def test_a_pattern_may_hold_colons_and_decomposed_accents():
    assert tokens("regex:(?:e\u0301|:)+", "aé:b e\u0301") == ["é:", "é"]


def test_a_long_text_loses_no_match():
    assert tokens(r"regex:\d+", " ".join(map(str, range(70_000)))) == [*map(str, range(70_000))]


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("(a", "missing )"),
        (r"\p{Nonsense}", "unknown property"),
        ("a{99999999999999999999}", "not a regular expression"),
        ("(?au)a", "not a regular expression"),
        (r"(?r)\w+", "backwards"),
        ("(a|aa)+$", "a.txt: the pattern '(a|aa)+$' backtracks too much"),
    ],
)
def test_a_bad_pattern_is_one_line(expression, words, here, command, monkeypatch):
    monkeypatch.setattr(pattern, "PATIENCE", 0.05)
    (here / "a.txt").write_text("a" * 200 + "b")
    status, _, errors = command("analyze", "a.txt", "--tokenizer", f"regex:{expression}")
    assert status != 0
    assert words in errors.splitlines()[-1]


def test_a_timeout_is_not_tried_again_on_every_file(here, command, monkeypatch):
    monkeypatch.setattr(pattern, "PATIENCE", 0.05)
    for name in "abc":
        (here / f"{name}.txt").write_text("a" * 200 + "b")
    status, _, errors = command("analyze", ".", "--tokenizer", "regex:(a|aa)+$", "--skip-unreadable")
    assert (status, errors.count("backtracks")) == (1, 1)
    assert errors.splitlines()[-1].startswith(f"lexscale: error: {here}/a.txt: the pattern")


@pytest.mark.parametrize(
    ("tokenizer", "text", "cause"),
    [("regex:(a|aa)+$", "a" * 200 + "b", "the pattern"), ("words", "a" * 2_000_000, "over 1,000,000 bytes")],
    ids=["timeout", "long run"],
)
def test_an_error_among_sorted_records_names_its_own_file(tokenizer, text, cause, here, command, monkeypatch):
    monkeypatch.setattr(pattern, "PATIENCE", 0.05)
    (here / "a.csv").write_text("n,text\n1,a\n3,a\n")
    (here / "b.csv").write_text(f"n,text\n2,{text}\n")
    errors = command("analyze", ".", "--tokenizer", tokenizer, "--order-by", "n")[2]
    assert errors.splitlines()[-1].startswith(f"lexscale: error: {here}/b.csv: {cause}")
