"""``lexscale zipf`` and its public functions, from a file to what is printed."""

import dataclasses
import json
from collections import Counter

import numpy as np
import pytest

from lexscale.errors import LexscaleError
from lexscale.laws.zipf import Spectrum, ZipfFit
from lexscale.pipeline.zipf import zipf

COUNTS = np.sort(np.random.default_rng(0).zipf(1.8, 3000))[::-1].tolist()


@pytest.fixture
def run(tmp_path, command):
    def run(lines, *flags):
        path = tmp_path / "counts.txt"
        path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        return command("zipf", path, *flags)

    return run


def test_json_holds_the_table_rows(run):
    status, out, _ = run(COUNTS, "--json")
    report = json.loads(out)
    assert (status, report["types"], report["tokens"]) == (0, 3000, sum(COUNTS))
    assert [list(row) for row in report["zipf"]] == [[field.name for field in dataclasses.fields(ZipfFit)]] * 3
    assert all(row["simulations"] == 1000 and row["lr_limit"] is not None for row in report["zipf"])
    assert [rival["model"] for rival in report["alternatives"]] == ["lognormal", "exponential", "cutoff"]


@pytest.mark.parametrize("flags", [(), ("--simulations", "0"), ("--xmin", "auto", "--simulations", "50")])
def test_the_summary_has_the_verdict_and_a_row_for_each_model(run, flags):
    status, out, _ = run(COUNTS, *flags)
    starts = [line.split(" ")[0] for line in out.splitlines()]
    assert status == 0
    assert "f1 is the best of the three models" in out
    assert {"f1", "f2", "f3", "lognormal", "exponential", "cut-off"} <= set(starts)


def test_every_kind_of_input_gives_the_same_fits(tmp_path):
    (tmp_path / "counts.txt").write_text("\n".join(map(str, COUNTS)))
    (tmp_path / "text.txt").write_text(" ".join(f"w{i} " * count for i, count in enumerate(COUNTS)))
    expected = zipf(COUNTS, simulations=20).zipf
    for source in (
        tmp_path / "counts.txt",
        np.array(COUNTS, float),
        iter(COUNTS),
        Counter(dict(enumerate(COUNTS))),
        Spectrum.from_counts(COUNTS),
    ):
        assert zipf(source, simulations=20).zipf == expected
    assert zipf(tmp_path / "text.txt", layout="text", simulations=20).zipf == expected


def test_settings_come_from_a_file_and_flags_win(run, tmp_path):
    (tmp_path / "zipf.yml").write_text("xmin: 3\nsimulations: 7\n")
    _, out, _ = run(COUNTS, "--config", str(tmp_path / "zipf.yml"), "--simulations", "9", "--json")
    assert {(row["xmin"], row["simulations"]) for row in json.loads(out)["zipf"]} == {(3, 9)}


def test_zero_counts_are_dropped_and_that_is_said(run):
    report = zipf([8, 8, 3, 0, 0, 0, 0], simulations=50)
    assert report.zipf == zipf([8, 8, 3], simulations=50).zipf
    assert (report.types, report.zipf[0].xmin) == (3, 1)
    assert "Dropped 4 zero counts" in report.notes[0]
    assert "Dropped 4 zero counts" in run([8, 8, 3, 0, 0, 0, 0])[1]


def test_counts_that_are_all_one(run):
    status, out, _ = run([1] * 40)
    assert status == 0
    assert "no finite estimate" in out
    assert json.loads(run([1] * 40, "--json")[1])["zipf"] == []


def test_a_list_of_the_top_words_is_fitted_from_where_it_is_complete():
    top, cutoff = COUNTS[:500], COUNTS[499] + 1
    report = zipf(top, simulations=20)
    assert report.zipf == zipf(COUNTS, xmin=cutoff, simulations=20).zipf
    assert f"--xmin {cutoff}" in report.notes[0]
    forced = zipf(top, xmin=1, simulations=0)
    assert forced.zipf[0].xmin == 1
    assert f"is wrong. Use --xmin {cutoff}" in forced.notes[0]
    assert zipf(top, xmin=cutoff, simulations=0).notes == zipf(COUNTS, simulations=0).notes == ()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--x-min", "2"), "--x-min"),
        (("--xmin", "0"), "xmin must be"),
        (("--xmin", "atuo"), "xmin must be"),
        (("--layout", "table"), "layout must be"),
        (("second.txt",), "one file"),
        (("--paper", "--xmin", "2"), "no cut-off"),
        (("--paper", "--simulations", "100"), "at least 740"),
        (("--paper", "--figure", "figure.doc"), ".png"),
        (("--figure", "figure.png"), "add --paper"),
    ],
)
def test_a_wrong_option_is_a_one_line_error(run, flags, cause):
    status, out, error = run(COUNTS, *flags)
    assert (status, out, error.count("\n")) == (1, "", 1)
    assert cause in error


def test_a_misspelt_keyword_is_an_error():
    with pytest.raises(LexscaleError, match="did you mean 'xmin'"):
        zipf(COUNTS, x_min=2)


def test_a_count_past_the_limit_names_the_file(run):
    assert "counts.txt: counts must be whole numbers from 0 to" in run([1, 2, 10**16])[2]


def test_a_title_cannot_steer_the_terminal(run):
    _, out, _ = run(["\x1b[2Jtitle", *COUNTS], "--simulations", "0")
    assert "title" in out
    assert "\x1b" not in out


def test_the_papers_procedure_prints_its_tables_and_draws_its_figure(run, tmp_path):
    flags = ("--paper", "--simulations", "800")
    status, out, _ = run(COUNTS, *flags, "--figure", str(tmp_path / "figure.png"))
    assert status == 0
    assert "800 pseudo-experiments of 10,000 types" in out
    assert (tmp_path / "figure.png").read_bytes().startswith(b"\x89PNG")
    report = json.loads(run(COUNTS, *flags, "--json")[1])
    assert [max(ratios) for ratios in report["null_ratios"]] == [row["lr_limit"] for row in report["paper"]]
    assert "lacks the rare words" in run(COUNTS[:500], *flags)[2]
