"""What each released format wrote still opens, whole.

released/format-1.tar.xz was written by the version of that format, from ``write_files("books", 0, SIZES)`` and
``records(0, 60)``. Never write it again: add an archive for each new format.
"""

import json
import tarfile
from pathlib import Path

import corpora
import pytest
import tables

import lexscale
from lexscale.warehouse.folder import FORMAT_VERSION

WAREHOUSE = "lexscale-warehouse"
SIZES = [900, 1500, 700, 1100]
BOOKS = {"group_by": "file", "segment_length": 40, "sweep": True, "simulations": 20, "corpus": "books"}


@pytest.fixture(autouse=True)
def released(here):
    with tarfile.open(Path(__file__).parent / "released/format-1.tar.xz") as archive:
        archive.extractall(filter="data")


def test_reading_and_vacuuming_change_no_row():
    before = tables.results(WAREHOUSE, (*tables.RESULTS, *tables.LATER, "history", "runs", "spans"))
    assert [(one.corpus, one.status) for one in lexscale.status().corpora] == [
        ("books", "finished"),
        ("posts", "finished"),
    ]
    assert lexscale.sql("select sum(count)::int as n from word_stats where corpus = 'books'")[0].to_pylist() == [4200]
    assert lexscale.report().corpora == ("books", "posts")
    assert lexscale.vacuum(keep_hours=0).files > 0
    assert tables.results(WAREHOUSE, before) == before

    alphas = {row["text"]: row["alpha"] for row in before["law_fits"]}
    assert {text: one.alpha for text, one in lexscale.fit_laws("books").texts.items()} == pytest.approx(alphas)
    sizes = {row["text"]: row["tokens"] for row in before["texts"] if row["corpus"] == "posts"}
    assert {text: one.tokens for text, one in lexscale.fit_laws("posts").texts.items()} == sizes


def test_the_next_run_keeps_the_past_and_the_other_corpus():
    corpora.write_files("books", 0, SIZES)
    before = tables.results(WAREHOUSE, tables.RESULTS[1:])
    first, second = (lexscale.analyze("books", max_alpha_drift=0, **BOOKS) for _ in range(2))
    assert (first.files_read, second.files_read) == (4, 0)
    assert {row.alpha == row.baseline_alpha for row in first.drift} == {True}
    for table, rows in before.items():
        now = tables.rows(WAREHOUSE, table)
        assert [pytest.approx({**row, "metadata": None}) for row in rows] == [{**row, "metadata": None} for row in now]
    assert [run.tokens for run in lexscale.status("books").corpora[0].runs] == [4200] * 3
    assert json.loads(Path(WAREHOUSE, "lexscale-warehouse.json").read_text()) == {"format_version": FORMAT_VERSION}
    corpora.assert_nothing_is_left_over(WAREHOUSE)


def test_a_model_samples_as_it_did_and_trains_on():
    assert "".join(lexscale.generate("model", characters=40, temperature=0)) == Path("sample.txt").read_text("utf-8")
    corpora.write_files("books", 0, SIZES)
    lexscale.train("books", out="model", steps=153)
    assert len("".join(lexscale.generate("model", characters=40))) == 40
