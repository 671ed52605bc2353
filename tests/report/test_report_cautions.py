"""Each way in which the figures could mislead is said, and only where it applies."""

import shutil
from pathlib import Path

import corpora
import pyarrow as pa
import pytest
import warehouses

import lexscale
from lexscale.report_options import ReportSettings
from lexscale.reporting.cautions import cautions
from lexscale.reporting.reader import open_reader
from lexscale.reporting.subject import read_subject


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cautions")
    corpora.write_files(folder / "books", 0, [2000, 2100])
    corpora.write_jsonl(folder / "posts.jsonl", corpora.records(0, 70))
    (folder / "names.csv").write_text("path,language\nbooks/a/0.txt,fr\nbooks/b/1.txt,en\n")
    for corpus, path, settings in (
        ("plain", "books", {"group_by": "file"}),
        ("joined", "books", {}),
        ("shorter", "books", {"group_by": "file", "segment_length": 50}),
        ("french", "books", {"group_by": "file", "metadata": folder / "names.csv"}),
        ("spaced", "books", {"group_by": "file", "tokenizer": "whitespace"}),
        ("posts", "posts.jsonl", {}),
        ("clean", "posts.jsonl", {"segment_length": 20, "within_documents": True, "deduplicate": True}),
    ):
        usual = {"segment_length": 100, "simulations": 0, "warehouse": folder / "warehouse"}
        lexscale.analyze(folder / path, corpus=corpus, **usual | settings)
    return folder / "warehouse"


def said(warehouse, *names):
    with open_reader(str(warehouse)) as tables:
        found = cautions(read_subject(tables, ReportSettings(corpora=names)))
    return {caution.headline: caution.detail for caution in found}


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["plain"], []),
        (["clean"], []),
        (["joined"], ["Files were joined."]),
        (["plain", "joined"], ["The texts differ in length.", "Files were joined."]),
        (["plain", "shorter"], ["Never compare α across segment lengths."]),
        (["plain", "spaced"], ["The corpora were tokenised differently."]),
        (["french"], ["French and Italian elisions count as one word."]),
        (["posts"], ["Documents are shorter than a segment.", "Some documents are duplicates."]),
    ],
)
def test_cautions(warehouse, names, expected):
    assert list(said(warehouse, *names)) == expected


def test_the_duplicate_share_is_the_tables(warehouse):
    (text,) = (row for row in warehouses.read(warehouse, "texts").to_pylist() if row["corpus"] == "posts")
    assert (
        f"{text['duplicates']} of {text['documents']} (" in said(warehouse, "posts")["Some documents are duplicates."]
    )


def test_no_figure_mixes_segment_lengths(warehouse):
    figures = lexscale.figures(["plain", "shorter"], warehouse=warehouse, max_texts=0)
    labels = {
        name: [label.get_text() for label in figure.axes[0].get_yticklabels()] for name, figure in figures.items()
    }
    assert labels == {"boxes-100": ["plain (2)"], "boxes-50": ["shorter (2)"]}


def test_a_run_that_died_between_tables_is_said_and_the_rest_is_shown(warehouse, here):
    copy = Path(shutil.copytree(warehouse, here / "lexscale-warehouse"))
    runs = warehouses.read(copy, "runs")
    rows = [run | {"status": "running", "finished_at": None} for run in runs.to_pylist()]
    warehouses.rewrite(copy, "runs", pa.Table.from_pylist(rows, runs.schema))
    for table in ("history", "word_stats", "spectra"):
        shutil.rmtree(copy / table)
    assert lexscale.report("plain").cautions[0].startswith("A run has not finished. The figures of “plain” may")
    shutil.rmtree(copy / "texts")
    with pytest.raises(lexscale.LexscaleError, match="no run on 'plain' has finished"):
        lexscale.report("plain")
