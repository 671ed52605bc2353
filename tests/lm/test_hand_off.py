"""From files to training shards, and on through the commands."""

import json
import os
import shutil
from pathlib import Path

import corpora
import numpy as np
import pytest
import reference
import tables

import lexscale
from lexscale.pipeline import prepare as preparing
from lexscale.warehouse.model_folder import ModelFolder

TINY = ["--hidden", 16, "--steps", 12]


def tokens_of(path):
    folder = ModelFolder.at(path)
    manifest = folder.manifest()
    return [manifest.vocabulary[number] for shard in manifest.shards for number in folder.read_ids(shard)]


@pytest.mark.parametrize("piece_bytes", [None, 700])
def test_the_shards_hold_the_text_with_a_break_after_each_document(here, monkeypatch, piece_bytes):
    monkeypatch.setattr(preparing, "_SHARD_TOKENS", 512)
    monkeypatch.setattr(preparing, "_SHARDS_IN_A_TASK", 3)
    rows = corpora.records(0, 40)
    corpora.write_jsonl("r.jsonl", [*rows, {"text": "Æ\r\nø\r\n"}])
    manifest = lexscale.prepare("r.jsonl", out="m", piece_bytes=piece_bytes, workers=3)
    expected = "".join(row["text"] + "\n" for row in rows if row["text"]) + "Æ\nø\n"
    assert "".join(tokens_of("m")) == expected
    assert manifest.counts[1:] == [expected.count(letter) for letter in manifest.vocabulary[1:]]
    assert len(manifest.shards) > 6
    assert 0.025 < sum(len(shard.held_out) for shard in manifest.shards) * manifest.block / len(expected) <= 0.05
    assert sorted(os.listdir()) == ["m", "r.jsonl"]


def test_a_model_of_words_keeps_the_commonest(here):
    tokens = reference.bursty_tokens(0, 3000)
    Path("a.txt").write_text(" ".join(tokens), "utf-8")
    lexscale.train("a.txt", out="m", tokenizer="words", vocabulary=30, hidden=16, steps=12)
    kept = set(sorted(set(tokens), key=lambda word: (-tokens.count(word), word))[:30])
    assert tokens_of("m") == [*(word if word in kept else "" for word in tokens), "\n"]
    with pytest.raises(lexscale.LexscaleError, match=r"vocabulary lacks.*--reference"):
        lexscale.evaluate("m")
    (text,) = lexscale.generate("m", characters=5000, prompt="É1")
    assert (len(text), text[0], set(text.split()[:-1]) <= kept, "  " in text) == (5000, " ", True, False)


def test_only_its_own_text_can_take_the_place_of_a_models_lost_shards(here):
    corpora.write_files("in", 0, [300, 200])
    lexscale.train("in/a", hidden=16, steps=12)
    shutil.rmtree("lexscale-model/data")
    with pytest.raises(lexscale.LexscaleError, match="another text"):
        lexscale.train("in/b")
    assert lexscale.train("in/a", steps=15).history[-1].step == 15


def test_spark_prepares_the_same_shards(spark, here):
    corpora.write_files("in", 0, [900, 0, 700])
    local, other = lexscale.prepare("in", out="a"), lexscale.prepare("in", out="b", spark=spark, piece_bytes=999)
    assert (other.digest, other.shards, tokens_of("b")) == (local.digest, local.shards, tokens_of("a"))


def test_a_two_kilobyte_corpus_with_no_space_and_a_prompt_that_is_not_ascii(here, command):
    Path("a.txt").write_text("".join(np.random.default_rng(0).choice(["红楼梦", "水浒传。"], 200)), "utf-8")
    status, output, _ = command("train", ".", "--out", "m", "--hidden", 16, "--learning-rate", 0.03)
    assert (status, "100 steps" in output) == (0, True)
    assert command("train", ".", "--out", "m")[1] == output  # Its own folder is no part of its input.
    assert (
        command("generate", "m", "--prompt", "红楼梦水", "--characters", 3, "--temperature", 0)[1] == "红楼梦水浒传。"
    )
    status, output, errors = command("generate", "m", "--prompt", "红é")
    assert (status, output, "never seen 'é'" in errors) == (1, "", True)
    assert command("evaluate", "m", "--characters", 300)[0] == 0


def test_samples_follow_the_seed_and_streams_stay_apart(here, command):
    corpora.write_files("in", 0, [300])
    command("train", "in", *TINY)
    first, again, other = (command("generate", "--seed", seed, "--characters", 700)[1] for seed in (1, 1, 2))
    assert (len(first), first == again, first == other) == (700, True, False)
    rows = [json.loads(line) for line in command("generate", "--streams", 4, "--characters", 400)[1].splitlines()]
    assert [(row["stream"], len(row["text"])) for row in rows] == [(number, 100) for number in range(4)]
    assert len({row["text"] for row in rows}) == 4


@pytest.mark.parametrize("name", ["danish", "taylor"])
def test_the_papers_set_ups(here, name):
    corpora.write_files("in", 0, [300])
    config = Path(__file__).parents[2] / f"conf/lstm-{name}.yml"
    lexscale.prepare("in", config=config)
    result = lexscale.train(config=config, steps=1, batch=1)
    layers, hidden = {"danish": (4, 512), "taylor": (3, 256)}[name]
    assert result.parameters == pytest.approx((2 * layers - 1) * 4 * hidden**2, rel=0.05)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["train", "nothing", "--out", "new"], "no such file"),
        (["train", "short.txt", "--out", "new"], "5 tokens; training takes 200"),
        (["train", "latin.txt", "--out", "new"], "--encoding"),
        (["train", "--out", "new"], "name the text to train on"),
        (["train", "in", "--out", "in"], "is not a model's folder"),
        (["train", "in/a"], "a model of another text"),
        (["prepare", "in", "--tokenizer", "words"], "a model of another text or tokenizer"),
        (["train", "--tokenizer", "words"], "no words are prepared"),
        (["train", "--seed", 1], "holds a model with --seed 0"),
        (["train", "--minutes", "nan"], "minutes must be a number"),
        (["generate", "in"], "no model is there"),
        (["generate", "--temperature", -1], "temperature must be a number from 0"),
        (["evaluate", "in"], "--reference"),
        (["evaluate", "distilgpt2", "--reference", "in"], "write hf:distilgpt2"),
        (["evaluate", "lexscale-model", "--reference-corpus", "x"], "no warehouse"),
    ],
)
def test_a_mistake_is_one_line_and_changes_nothing(here, command, arguments, words):
    corpora.write_files("in", 0, [300, 200])
    Path("short.txt").write_text("short")
    Path("latin.txt").write_bytes(b"caf\xe9 " * 100)
    command("train", "in", *TINY)
    before = tables.snapshot(".")
    status, output, errors = command(*arguments)
    (error,) = [line for line in errors.splitlines() if ": done in " not in line]
    assert (status, output, words in error) == (1, "", True)
    assert tables.snapshot(".") == before
