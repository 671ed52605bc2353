"""laws, control and compare, from stored tokens to their tables."""

import json
import shutil
from pathlib import Path

import corpora
import numpy as np
import pytest
import reference
import tables
from processes_of_words import independent, series_of, topical
from scipy import stats

import lexscale
from lexscale.laws import controls
from lexscale.laws.profile import profile_of
from lexscale.pipeline import whole_texts

WAREHOUSE = "lexscale-warehouse"
KINDS = ("shuffle", "bigram", "documents", "within-documents")


def test_the_laws_are_those_of_the_text_as_it_was_analysed(here):
    rows = corpora.records(0, 400)
    corpora.write_jsonl("r.jsonl", rows[::-1])
    settings = {"group_by": "lang", "order_by": "id", "deduplicate": True, "max_tokens": 4000, "piece_bytes": 4000}
    analysis = lexscale.analyze("r.jsonl", segment_length=50, simulations=0, **settings)
    Path("r.jsonl").unlink()
    result = lexscale.fit_laws()
    assert list(result.texts) == [text.text for text in analysis.texts]
    for text, found in result.texts.items():
        tokens = " ".join(dict.fromkeys(row["text"] for row in rows if (row["lang"] or "(none)") == text)).split()[
            :4000
        ]
        spellings = [f"{word} " for word in dict.fromkeys(tokens)]
        assert (found, result.curves[text]) == profile_of(series_of(tokens), spellings, 50, np.empty(4000, np.int32))
    same = "select count(*) as n from law_fits join taylor_fits using (corpus, run_id, text, alpha, segment_length)"
    assert lexscale.sql(same).to_pylist() == [{"n": 4}]


def test_no_result_depends_on_how_the_work_is_split(here, monkeypatch):
    corpora.write_files("in", 0, [900, 0, 1500, 700, 1100, 30])
    Path("m.csv").write_text("path,kind\nin/a,first\nin/b,second\n")

    def run(warehouse, workers, piece_bytes):
        shared = {"warehouse": warehouse, "workers": workers}
        settings = {"group_by": "kind", "metadata": "m.csv", "segment_length": 40, "sweep": True, "simulations": 0}
        lexscale.analyze("in", piece_bytes=piece_bytes, **settings, **shared)
        lexscale.fit_laws(**shared)
        lexscale.compare(**shared)
        for kind in KINDS:
            lexscale.control(kind=kind, samples=3, seed=5, **shared)
        return tables.results(warehouse, tables.LATER)

    whole = run("whole", 1, None)
    monkeypatch.setattr(whole_texts, "_MOST_TOKENS_IN_MEMORY", 100)
    assert run("split", 17, 700) == whole
    assert {row["kind"] for row in whole["controls"]} == set(KINDS)
    assert {row["segment_length"] for row in whole["controls"]} == {40, 10, 18, 32, 56, 100, 178, 316}


def test_controls_replace_their_own_kind_and_follow_the_seed(here, command):
    corpora.write_files("in", 0, [3000, 2000])
    lexscale.analyze("in", segment_length=100, simulations=0)

    def run(*arguments):
        return json.loads(command("control", "in", "--json", *arguments)[1])

    bigram, first, second = run("--kind", "bigram", "--samples", 2), run("--samples", 5, "--seed", 1), run()
    assert len({sample["alpha"] for sample in first["samples"] + second["samples"]}) == 25
    assert run("--samples", 3)["samples"] == second["samples"][:3]
    stored = tables.rows(WAREHOUSE, "controls", ["corpus", "run_id", "corpus_key"])
    assert stored == sorted(bigram["samples"] + second["samples"][:3], key=repr)
    assert (second["tests"][0]["p_value"], second["tests"][0]["z"] > 5) == (1 / 21, True)
    words = "select sum(words)::int as n from control_points where kind = 'shuffle'"
    assert lexscale.sql(words).to_pylist() == [{"n": second["samples"][0]["points"]}]


def test_a_new_analysis_removes_what_was_made_from_the_old_one(here):
    for seed, name in enumerate("abc"):
        corpora.write_files(name, seed, [1500])
        lexscale.analyze(name, segment_length=50, simulations=0)
        lexscale.fit_laws(name)
        lexscale.control(name, samples=1)
    for pair in ("ab", "ac", "cb"):
        lexscale.compare(list(pair))
    lexscale.analyze("b", segment_length=50, simulations=0)
    for table in ("law_fits", "curves", "controls", "control_tests", "control_points", "comparisons"):
        assert {row["corpus"] for row in tables.rows(WAREHOUSE, table)} == {"a", "c"}
    assert {row["comparison"] for row in tables.rows(WAREHOUSE, "comparisons")} == {"a vs c"}


def test_compare_cuts_to_equal_lengths_and_tests_the_groups(here, command):
    random, texts, listed = np.random.default_rng(0), {}, "path,kind\n"
    Path("in").mkdir()
    for number in range(13):
        kind, process = [("bursty", topical), ("steady", independent)][number % 2]
        texts[f"{number}.txt"] = tokens = list(map(str, process(random, 90 if number == 12 else 6000 + 500 * number)))
        Path(f"in/{number}.txt").write_text(" ".join(tokens))
        listed += f"in/{number}.txt,{kind}\n"
    Path("m.csv").write_text(listed)
    lexscale.analyze("in", metadata="m.csv", group_by="file", segment_length=300, simulations=0)
    result = lexscale.compare("in", group_by="Kind")
    assert (result.tokens, result.segment_length, result.document_length) == (6000, 300, None)
    assert result.left_out == (("in", "12.txt"),)
    for text in result.texts:
        assert text.alpha == pytest.approx(reference.taylor(texts[text.text][:6000], 300)[0])
        assert text.beta_f1 == lexscale.measure(texts[text.text][:6000], simulations=0).zipf[0].beta
        assert text.shuffled_alpha == pytest.approx(0.492, abs=0.012)
    (test,) = tables.rows(WAREHOUSE, "comparison_tests")
    assert (test["comparison"], test["group_a"], test["superiority"]) == ("in by kind", "bursty", 1)
    assert test["p_value"] == pytest.approx(2 / 924)

    whole = lexscale.compare(whole_texts=True)
    assert {text.text: text.tokens for text in whole.texts} == {name: len(tokens) for name, tokens in texts.items()}
    output = command("compare", "--group-by", "kind")[1]
    assert [words for words in ("6,000 tokens of each", "1 of 1 pair", "12.txt") if words not in output] == []


def test_the_summaries_give_the_figures(here, command):
    corpora.write_files("in", 0, [3000, 20])
    lexscale.analyze("in", group_by="file", segment_length=100, simulations=0)
    output = command("laws")[1]
    fitted = tables.rows(WAREHOUSE, "law_fits")[0]
    assert f"{fitted['alpha_low']:.3f} to {fitted['alpha_high']:.3f}" in output
    _, output, errors = command("control")
    assert f"{tables.rows(WAREHOUSE, 'control_tests')[0]['control_mean']:.3f}" in output
    assert "Left out 1 text" in errors


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["laws"], "name a corpus; the warehouse has 'long', 'short'"),
        (["laws", "lnog"], "did you mean 'long'"),
        (["laws", "long", "--warehouse", "nowhere"], "no warehouse is there"),
        (["control", "short"], "texts.note says why"),
        (["control", "long", "--kind", "documents"], "one document"),
        (["control", "long", "--kind", "trigram"], "kind must be one of"),
        (["compare", "long"], "is one text"),
        (["compare", "long", "short"], "give longer texts"),
        (["compare", "long", "short", "--group-by", "year"], "--group-by takes corpus"),
        (["compare", "long", "short", "--whole-texts", "--max-tokens", 5], "cuts nothing"),
        (["compare", "long", "short", "--document-length", 5, "--segment-length", 6], "must fit in a document"),
    ],
)
def test_a_mistake_is_one_line_and_changes_nothing(here, command, arguments, words):
    for name, tokens in (("long", 1000), ("short", 30)):
        corpora.write_files(name, 0, [tokens])
        lexscale.analyze(name, segment_length=50, simulations=0)
    before = tables.snapshot(".")
    status, output, errors = command(*arguments)
    assert (status, output, errors.count("\n"), words in errors) == (1, "", 1, True)
    assert tables.snapshot(".") == before


@pytest.mark.parametrize("part", ["tokens", "words", "documents"])
@pytest.mark.parametrize("harm", ["deleted", "truncated", "zeroed", "no spans"])
def test_damage_to_the_stored_tokens_is_named_and_mended_by_a_new_analysis(here, command, part, harm):
    corpora.write_files("in", 0, [1000])
    lexscale.analyze("in", simulations=0)
    intact, file = lexscale.fit_laws().texts, next(Path(WAREHOUSE).rglob(f"*.{part}.parquet"))
    content = file.read_bytes()
    if harm == "deleted":
        file.unlink()
    elif harm == "no spans":
        shutil.rmtree(f"{WAREHOUSE}/spans")
    else:
        file.write_bytes(content[:-30] if harm == "truncated" else content[:40] + bytes(60) + content[100:])
    status, _, errors = command("laws")
    assert (status, errors.count("\n"), "again" in errors) == (1, 1, True)
    lexscale.analyze("in", simulations=0)
    assert lexscale.fit_laws().texts == intact


@pytest.mark.parametrize("within_documents", [False, True])
def test_a_shuffle_in_many_piles_has_the_alpha_of_a_plain_one(here, monkeypatch, within_documents):
    monkeypatch.setattr(controls, "_BLOCK", 1)
    tokens = [token for one in corpora.write_files("in", 0, [1390, 590, 1990]).values() for token in one]
    (text,) = lexscale.analyze("in", segment_length=200, within_documents=within_documents, sweep=True).texts
    result, random = lexscale.control(samples=60), np.random.default_rng(0)
    assert [fit.segments for fit in result.samples[0].taylor] == [fit.segments for fit in text.taylor]
    used = 200 * text.taylor[0].segments
    plain = [reference.taylor(random.permutation(tokens)[:used].tolist(), 200)[0] for _ in range(60)]
    assert stats.ks_2samp(plain, [sample.taylor[0].alpha for sample in result.samples]).pvalue > 0.01
