import json
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest
import reference
import tables

import lexscale

WAREHOUSE = "lexscale-warehouse"
SETTINGS = {"segment_length": 100, "simulations": 0}
LIMITS = ["--segment-length", 100, "--simulations", 0, "--max-alpha-drift", 0.04]


def add(number, tokens):
    Path("in").mkdir(exist_ok=True)
    Path(f"in/{number:03}.txt").write_text(" ".join(tokens), "utf-8")
    return tokens


def bursty(seed, size=20_000):
    return reference.bursty_tokens(seed, size)


def shuffled(seed, size=20_000):
    return np.random.default_rng(seed).permutation(bursty(seed, size)).tolist()


def test_the_figures_are_those_of_the_windows_alone(here):
    tokens = add(0, bursty(0, 7000)) + add(1, bursty(1, 3300))
    whole, end = lexscale.analyze("in", drift_window=3000, piece_bytes=4000, **SETTINGS).drift
    for row, starts in ((whole, [0, 3000, 6000]), (end, [7300])):
        windows = [tokens[start : start + 3000] for start in starts]
        assert row.windows == len(starts)
        assert row.alpha == pytest.approx(np.mean([reference.taylor(window, 100)[0] for window in windows]))
        assert row.beta == pytest.approx(
            np.mean([lexscale.measure(one, simulations=0).zipf[0].beta for one in windows])
        )
    assert len(tables.rows(WAREHOUSE, "drift")) == 2


def test_growth_alone_moves_the_exponents_past_the_limit_and_trips_nothing(here):
    runs = []
    for files in (2, 40):
        for number in range(files):
            add(number, bursty(number))
        runs.append(lexscale.analyze("in", max_alpha_drift=0.04, max_beta_drift=0.04, **SETTINGS))
    small, large = (run.texts[0] for run in runs)
    assert min(abs(large.taylor[0].alpha - small.taylor[0].alpha), abs(large.zipf[0].beta - small.zipf[0].beta)) > 0.04
    assert {row.window_tokens for run in runs for row in run.drift} == {20_000}
    assert [row.baseline_alpha for row in runs[1].drift] == [row.alpha for row in runs[0].drift]


@pytest.mark.parametrize("job", [["analyze", "in"], ["fit"]])
def test_a_change_fails_every_try_until_it_is_accepted(here, command, job):
    for number in range(8):
        add(number, bursty(number))
    assert command("analyze", "in", *LIMITS, "--drift-window", 20_000)[0] == 0
    add(8, shuffled(8))
    lexscale.ingest("in")
    for _ in range(2):
        status, output, errors = command(*job, *LIMITS, "--json")
        assert (status, json.loads(output)["texts"][0]["tokens"]) == (3, 180_000)
        assert ("in: α went from" in errors, "in its last window" in errors, "over 9" in errors) == (True, True, False)
    assert [row["tokens"] for row in tables.rows(WAREHOUSE, "texts")] == [180_000]
    assert [command(*job, *LIMITS, *more)[0] for more in (["--accept-drift"], [])] == [0, 0]
    assert [run.drifted for run in lexscale.status().corpora[0].runs] == [None, True, True, False, False]


def test_mending_the_input_ends_the_failure_and_the_first_limit_already_holds(here):
    for number in range(1, 3):
        add(number, bursty(number))
    lexscale.analyze("in", **SETTINGS)
    add(0, shuffled(0, 160_000))
    with pytest.raises(lexscale.DriftError) as raised:
        lexscale.analyze("in", max_alpha_drift=0.04, **SETTINGS)
    assert [row.part for row in raised.value.analysis.drift if row.exceeded] == ["whole"]
    Path("in/000.txt").unlink()
    assert not any(row.exceeded for row in lexscale.analyze("in", max_alpha_drift=0, **SETTINGS).drift)


@pytest.mark.parametrize("step", ["_spectra", "_history_row"])
def test_the_first_limit_holds_after_a_run_that_broke_off(here, monkeypatch, step):
    add(1, bursty(1))
    lexscale.analyze("in", **SETTINGS)
    baseline = lexscale.analyze("in", drift_window=10_000, warehouse="other", **SETTINGS).drift
    add(0, shuffled(0, 160_000))
    with monkeypatch.context() as patch, pytest.raises(MemoryError):
        patch.setattr(f"lexscale.pipeline.store.{step}", Mock(side_effect=MemoryError))
        lexscale.analyze("in", max_alpha_drift=0.04, **SETTINGS)
    with pytest.raises(lexscale.DriftError) as raised:
        lexscale.analyze("in", max_alpha_drift=0.04, **SETTINGS)
    assert [row.baseline_alpha for row in raised.value.analysis.drift] == [row.alpha for row in baseline]


def test_text_that_can_no_longer_be_fitted_is_drift(here):
    add(0, bursty(0))
    lexscale.analyze("in", max_alpha_drift=1, **SETTINGS)
    add(1, ["again", "and"] * 10_000)
    with pytest.raises(lexscale.DriftError) as raised:
        lexscale.analyze("in", max_alpha_drift=1, **SETTINGS)
    assert "to no fit" in raised.value.__notes__[0]


def test_other_settings_start_a_new_baseline_and_a_short_text_is_named(here, caplog):
    add(0, bursty(0))
    add(1, ["short"])
    for settings in ({}, {"segment_length": 50}, {"drift_window": 4000}, {"tokenizer": "characters"}):
        lexscale.analyze("in", max_alpha_drift=0, group_by="file", **SETTINGS | settings)
    assert caplog.text.count("not measured for 1 text shorter than a window") == 4


def test_failed_runs_move_no_baseline(here):
    for number in range(3):
        add(number, bursty(number))
    passed = lexscale.analyze("in", drift_window=20_000, **SETTINGS).drift
    for number in range(3, 7):
        add(number, shuffled(number))
        with pytest.raises(lexscale.DriftError) as raised:
            lexscale.analyze("in", max_alpha_drift=0.04, **SETTINGS)
        assert [row.baseline_alpha for row in raised.value.analysis.drift] == [row.alpha for row in passed]


def test_a_text_that_shrinks_below_its_window_fails_until_that_is_accepted(here):
    add(0, bursty(0))
    lexscale.analyze("in", max_alpha_drift=1, **SETTINGS)
    add(0, bursty(0, 4000))
    for _ in range(2):
        with pytest.raises(lexscale.DriftError) as raised:
            lexscale.analyze("in", max_alpha_drift=1, **SETTINGS)
        assert raised.value.__notes__ == ["in: it no longer fills a window of 10,000 tokens"]
    for accept in (True, False):
        rows = lexscale.analyze("in", max_alpha_drift=0, accept_drift=accept, **SETTINGS).drift
        assert {row.window_tokens for row in rows} == {2000}


@pytest.mark.parametrize("lost", ["shards/*/*.tokens.parquet", "runs/_delta_log/*"])
def test_a_first_limit_does_not_fail_for_what_the_last_run_lost(here, lost):
    add(0, bursty(0))
    lexscale.analyze("in", **SETTINGS)
    for path in Path(WAREHOUSE).glob(lost):
        path.write_text("damaged") if path.suffix == ".parquet" else path.unlink()
    assert [row.baseline_alpha for row in lexscale.analyze("in", max_alpha_drift=0, **SETTINGS).drift] == [None] * 2
