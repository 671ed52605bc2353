"""Ways to get a plausible but wrong figure, on real books. Each test shows the trap, and that the defaults avoid it."""

import json
from pathlib import Path

import corpora
import deltalake
import numpy as np
import pyarrow as pa
import pytest
import reference

import lexscale
from lexscale.pipeline.measure import tokenize
from lexscale.text.reading import read_text

MOBY = "paper/en-moby-dick-2701.txt.gz"


@pytest.fixture(scope="module")
def moby(data):
    ids, words = tokenize(read_text(data / MOBY), "words")
    return words.take(ids).to_arrow().to_pylist()


@pytest.fixture(scope="module")
def posts(moby):
    """The book as records of 200 words, in order."""
    return [moby[at : at + 200] for at in range(0, len(moby) - 199, 200)]


def analyze(name, documents, **settings):
    corpora.write_jsonl(f"{name}.jsonl", [{"text": " ".join(tokens)} for tokens in documents])
    return lexscale.analyze(f"{name}.jsonl", simulations=0, **settings).texts[0]


def test_few_segments_give_no_fit_and_one_length_to_try(here, moby):
    shuffled = np.random.default_rng(0).permutation(moby).tolist()
    assert reference.taylor(shuffled[: 2 * 5620], 5620)[0] < 0.42
    Path("in").mkdir()
    for tokens in (2 * 5620, 9 * 5620, 10 * 5620):
        Path(f"in/{tokens}.txt").write_text(" ".join(shuffled[:tokens]), "utf-8")
    two, nine, ten = lexscale.analyze("in", group_by="file", simulations=0).texts
    assert (two.taylor, nine.taylor, ten.taylor[0].alpha) == ((), (), pytest.approx(0.482, abs=0.006))
    assert two.note == nine.note
    assert two.note.endswith("try --segment-length 1000")


def test_a_loop_gives_no_fit(moby):
    result = lexscale.measure(moby[5000:5037] * 6000, simulations=0)
    assert (result.taylor, "loops" in result.note) == ((), True)


def test_unequal_segment_lengths_are_never_compared(here, moby):
    alphas = [analyze(f"at{length}", [moby], segment_length=length).taylor[0].alpha for length in (500, 5620)]
    assert alphas == pytest.approx([0.542, 0.578], abs=5e-4)
    for whole_texts in (False, True):
        assert [text.alpha for text in lexscale.compare(["at500", "at5620"], whole_texts=whole_texts).texts] == [
            alphas[0]
        ] * 2


def test_unequal_text_lengths_are_made_equal(here, moby):
    betas = [analyze("start", [moby], max_tokens=20_000).zipf[0].beta, analyze("whole", [moby]).zipf[0].beta]
    assert betas == pytest.approx([2.08, 1.72], abs=0.005)
    start, whole = lexscale.compare(["start", "whole"]).texts
    assert (start.tokens, start.beta_f1) == (whole.tokens, whole.beta_f1) == (20_000, betas[0])
    assert start.alpha == whole.alpha > 0.5


def test_short_documents_are_judged_from_inside(here, moby, posts, command):
    random = np.random.default_rng(0)
    prose = [posts[index] for index in random.permutation(len(posts))]
    mixed = [random.permutation(post).tolist() for post in prose]
    loops = [post[:20] * 10 if index % 5 == 0 else post for index, post in enumerate(prose)]
    joined = [analyze(*named).taylor[0].alpha for named in (("prose", prose), ("mixed", mixed), ("loops", loops))]
    assert 0.52 < joined[0] == pytest.approx(joined[1], abs=0.001)
    assert joined[2] > 0.58
    assert "α describes the collection" in command("analyze", "prose.jsonl", "--simulations", 0)[1]

    analyze("book", [moby])
    result = lexscale.compare(["book", "prose", "mixed", "loops"])
    book, prose, mixed, loops = result.texts
    assert (result.document_length, result.segment_length, result.tokens) == (200, 50, 200 * len(posts))
    assert (book.alpha, book.repetition) == (prose.alpha, prose.repetition)
    assert (prose.repetition < 0.01, loops.repetition > 0.1) == (True, True)
    assert mixed.alpha_high < prose.alpha_low
    assert prose.shuffled_alpha < prose.alpha_low
    assert mixed.shuffled_alpha == pytest.approx(mixed.alpha, abs=0.001)


def test_unrelated_files_are_joined_only_with_a_caution(here, data, command):
    names = ("en-jane-eyre-1260", "fr-germinal-5711", "nl-eline-vere-19563", "pt-maias-40409", "de-buddenbrooks-34811")
    arguments = ["analyze", *(data / f"books/{name}.txt.gz" for name in names), "--metadata", data / "sources.csv"]

    def alphas(*more):
        texts = json.loads(command(*arguments, "--simulations", 0, "--json", *more)[1])["texts"]
        return [text["taylor"][0]["alpha"] for text in texts]

    assert alphas()[0] > max(alphas("--group-by", "file")) + 0.04
    output = command(*arguments, "--simulations", 0)[1]
    assert ("The 5 files were joined" in output, "--group-by file" in output) == (True, True)


def test_ties_in_a_tables_order_do_not_follow_its_files(here, posts):
    table, alphas = pa.table({"day": [1] * len(posts), "text": list(map(" ".join, posts))}), set()
    for order in (np.arange(len(posts)), np.random.default_rng(0).permutation(len(posts))):
        deltalake.write_deltalake("t", table.take(order), mode="overwrite")
        alphas.add(lexscale.analyze("t", order_by="day", simulations=0).texts[0].taylor[0].alpha)
    assert len(alphas) == 1
    assert alphas.pop() < 0.54  # In the order of the first files, the book's own, it would be 0.578.


def test_duplicates_are_reported_and_can_be_removed(here, posts, command):
    clean, repeated = analyze("clean", posts), analyze("repeated", posts + posts[:465])
    assert repeated.zipf[1].beta < clean.zipf[1].beta - 0.08
    assert "465 of 1,549 documents (30.0%)" in command("analyze", "repeated.jsonl", "--simulations", 0)[1]
    removed = analyze("repeated", posts + posts[:465], deduplicate=True)
    assert (removed.zipf, removed.taylor) == (clean.zipf, clean.taylor)


def test_elisions_can_be_split(here, data):
    def beta(tokenizer):
        settings = {"tokenizer": tokenizer, "encoding": "latin-1", "simulations": 0}
        return lexscale.analyze(data / "paper/fr-les-miserables-*", **settings).texts[0].zipf[1].beta

    assert beta("words") - beta("elisions") == pytest.approx(0.05, abs=0.02)


@pytest.mark.parametrize("kind", ["shuffle", "bigram"])
def test_controls_of_moby_dick_give_one_half(here, data, kind):
    lexscale.analyze(data / MOBY, simulations=0)
    result = lexscale.control(kind=kind, samples=10)
    assert [sample.taylor[0].alpha for sample in result.samples] == pytest.approx([0.5] * 10, abs=0.01)
