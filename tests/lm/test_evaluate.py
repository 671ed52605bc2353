"""Scorecards of an LSTM, a Hugging Face model and files of samples."""

import json
import math
from collections import Counter
from pathlib import Path

import corpora
import numpy as np
import pytest
import reference
import tables
import torch
from hypothesis import given
from hypothesis import strategies as st
from processes_of_words import series_of

import lexscale
from lexscale.laws import overlap as overlaps
from lexscale.lm.causal import CausalModel
from lexscale.text.reading import read_text

WAREHOUSE = "lexscale-warehouse"
MODEL = "distilbert/distilgpt2"


@given(st.lists(st.integers(0, 1), min_size=1, max_size=200), st.lists(st.integers(0, 3), min_size=1), st.data())
def test_overlap_matches_a_plain_search(human, noise, data):
    series = series_of(human)
    human, start = series.ids.tolist(), data.draw(st.integers(0, len(human)))
    ids = noise + human[start : start + 12] + noise[:3]

    def found(length):
        runs = {tuple(human[at : at + length]) for at in range(len(human) - length + 1)}
        return [at for at in range(len(ids) - length + 1) if tuple(ids[at : at + length]) in runs]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(overlaps, "_BLOCK", 13)
        _, result = overlaps.overlaps([series.ids, np.array(ids, np.int32)], series)
    assert result.valid_words == (valid := sum(human.count(word) > 1 for word in ids) / len(ids))
    assert result.valid_words_error == math.sqrt(valid * (1 - valid) / len(ids))
    assert result.copied == len({at + offset for at in found(8) for offset in range(8)}) / len(ids)
    assert result.known_pairs == len(found(2)) / (len(ids) - 1)


def test_an_lstms_scorecard_reaches_the_tables_and_the_report(here, command):
    tokens = reference.bursty_tokens(0, 8000, vocabulary=150)
    Path("a.txt").write_text(" ".join(tokens), "utf-8")
    trained = lexscale.train("a.txt", out="m", hidden=32, steps=120, learning_rate=0.02)
    Path("a.txt").unlink()
    status, output, _ = command("evaluate", "m", "--characters", 12_000, "--temperature", "1.2,0.9", "--json")
    result = json.loads(output)
    ours = ["corpus", "run_id", "corpus_key"]
    assert (status, tables.rows(WAREHOUSE, "scorecards", ours)) == (0, sorted(result["scores"], key=repr))
    assert [score["temperature"] for score in result["scores"]] == [0.9, 1.2, None, None]
    assert len({(score["tokens"], score["segment_length"]) for score in result["scores"]}) == 1

    cool, _, human, shuffled = result["scores"]
    counts = {row["word"]: row["count"] for row in tables.rows(WAREHOUSE, "word_stats") if row["text"] == cool["text"]}
    valid = sum(count for word, count in counts.items() if tokens.count(word) > 1)
    assert (cool["words"], cool["valid_words"]) == (sum(counts.values()), valid / sum(counts.values()))
    assert (cool["bits_per_character"], cool["like_reference"]) == (trained.history[-1].bits, False)
    assert human["alpha"] == pytest.approx(reference.taylor(tokens[: human["tokens"]], human["segment_length"])[0])
    assert shuffled["alpha"] < 0.55 < human["alpha"]
    assert [(step["step"], step["bits"]) for step in result["steps"]] == [(m.step, m.bits) for m in trained.history]
    assert result["steps"][0]["valid_words"] < result["steps"][-1]["valid_words"]

    figures = lexscale.figures(result["corpus"], max_texts=0)
    drawn = figures["valid-words-m-generated"].axes[0].lines[0].get_ydata()
    assert list(drawn) == pytest.approx([100 * step["valid_words"] for step in result["steps"]])
    assert figures["temperature-m-generated"].axes[0].lines[0].get_ydata()[0] == cool["alpha"]
    assert "is unlike its reference" in lexscale.report(max_texts=0).findings[0]


def test_among_short_samples_salad_and_loops_do_not_score_as_human(here, data, command):
    words, random = read_text(data / "books/en-middlemarch-145.txt.gz", "latin-1").split(), np.random.default_rng(0)
    posts = random.permutation(np.reshape(words[:300_000], (-1, 100))).tolist()
    human, prose = posts[:1500], posts[1500:]
    models = {
        "prose": prose,
        "salad": random.permuted(prose, axis=1),
        "loops": [post[:10] * 10 if number % 5 == 0 else post for number, post in enumerate(prose)],
        "copies": human,
        "collapsed": prose[:1000] + prose[:500],
        "brief": prose[:1],
    }
    corpora.write_jsonl("human.jsonl", [{"text": " ".join(post)} for post in human])
    corpora.write_jsonl("s.jsonl", [{"model": name, "text": " ".join(one)} for name in models for one in models[name]])
    scores = {one.text: one for one in lexscale.evaluate("s.jsonl", reference="human.jsonl", group_by="model").scores}
    assert [scores[name].like_reference for name in models] == [True, False, False, False, False, None]
    signs = {
        "salad": "word order",
        "loops": "repeats itself",
        "copies": "100% of it is copied",
        "collapsed": "33% of its samples",
    }
    assert [name for name, sign in signs.items() if sign not in scores[name].verdict] == []
    assert scores["prose"].laws.segment_length == scores["reference"].laws.document_length // 5 == 20
    stored = [row["segment_length"] for row in tables.rows(WAREHOUSE, "taylor_fits") if row["text"] == "prose"]
    assert stored == [20]
    assert scores["prose"].valid_words == pytest.approx(scores["reference"].valid_words, abs=0.003)

    Path("other").mkdir()
    Path("other/s.txt").write_text("another model's text")
    status, _, errors = command("evaluate", "other/s.txt", "--reference", "human.jsonl")
    assert (status, "already holds the scores of" in errors) == (1, True)
    output = command("evaluate", "other/s.txt", "--corpus", "t", "--reference-corpus", "s (reference)")[1]
    assert "reference, shuffled" in output


def test_a_loop_is_seen_in_samples_of_one_sentence(here):
    sentences = np.random.default_rng(0).zipf(1.2, (2000, 15)).astype(str).tolist()
    corpora.write_jsonl("human.jsonl", [{"text": " ".join(words)} for words in sentences[:1000]])
    corpora.write_jsonl("s.jsonl", [{"text": " ".join(words[:5] * 3)} for words in sentences[1000:]])
    assert "repeats itself" in lexscale.evaluate("s.jsonl", reference="human.jsonl").scores[0].verdict


def test_the_reference_has_its_own_column_and_is_stored_as_the_samples_are(here, command):
    posts = np.random.default_rng(0).zipf(1.2, (200, 40)).astype(str).tolist()
    corpora.write_jsonl("human.jsonl", [{"text": " ".join(words)} for words in posts[:100]])
    corpora.write_jsonl("s.jsonl", [{"completion": " ".join(words)} for words in posts[100:]])
    arguments = ["evaluate", "s.jsonl", "--text-column", "completion", "--reference", "human.jsonl"]
    assert command(*arguments)[2].endswith("holds the text with --reference-column\n")
    assert command(*arguments, "--reference-column", "text")[0] == 0
    stored = {row["corpus"]: row["segment_length"] for row in tables.rows(WAREHOUSE, "taylor_fits")}
    assert stored == {"s (generated)": 10, "s (reference)": 10}
    assert lexscale.report(max_texts=0).cautions == ()


@pytest.fixture(scope="module")
def distilgpt2():
    try:
        return CausalModel(MODEL, torch.device("cpu"))
    except lexscale.LexscaleError:
        pytest.skip(f"{MODEL} cannot be downloaded")


def test_a_causal_models_bits_and_draws_are_its_own(distilgpt2):
    text, model, tokenizer = "The whale is not a fish, said the captain.", distilgpt2._model, distilgpt2._tokenizer
    ids = torch.tensor([[tokenizer.bos_token_id, *tokenizer.encode(text)]])
    with torch.no_grad():
        nats = model(ids, labels=ids).loss.item() * (ids.shape[1] - 1)
        chances = (model(ids[:, :4]).logits[0, -1] / 0.7).softmax(0)
    assert distilgpt2.bits_per_character([text]) == pytest.approx(nats / len(text) / math.log(2), rel=1e-4)
    batches = distilgpt2.samples("The whale is", 0.7, 1, 32, 0)
    drawn = Counter(text for _ in range(8) for text in next(batches))
    assert drawn[tokenizer.decode(chances.argmax())] / 256 == pytest.approx(chances.max().item(), abs=0.09)


@pytest.mark.parametrize("by", ["name", "folder"])
def test_a_causal_models_scorecard(here, distilgpt2, by):
    if by == "folder":
        distilgpt2._model.save_pretrained("distilgpt2")
        distilgpt2._tokenizer.save_pretrained("distilgpt2")
    from pydoc_data.topics import topics

    Path("human.txt").write_text(human := "\n".join(dict.fromkeys(topics.values())), "utf-8")
    source = f"hf:{MODEL}" if by == "name" else "distilgpt2"
    result = lexscale.evaluate(source, reference="human.txt", temperature=0.8, characters=500, sample_tokens=12)
    score = result.scores[0]
    assert (result.corpus, score.text, 50 < score.words < 200) == ("distilgpt2 (generated)", "temperature 0.8", True)
    assert score.bits_per_character == pytest.approx(distilgpt2.bits_per_character([human[:500]]))
