"""Grouping, ordering and deduplicating records, and Delta tables as input."""

from collections import defaultdict
from pathlib import Path

import corpora
import deltalake
import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import pytest
import tables

import lexscale

ROWS = corpora.records(0, 300)
LAWS = tables.RESULTS[1:]
SETTINGS = {"corpus": "c", "segment_length": 60, "simulations": 0}


@pytest.mark.parametrize("piece_bytes", [None, 1500])
@pytest.mark.parametrize("deduplicate", [False, True])
def test_group_by_a_column(here, piece_bytes, deduplicate):
    corpora.write_jsonl("a.jsonl", ROWS[:120])
    corpora.write_jsonl("b.jsonl", ROWS[120:])
    analysis = lexscale.analyze(
        "*.jsonl", group_by="lang", deduplicate=deduplicate, piece_bytes=piece_bytes, **SETTINGS
    )
    documents, repeats = defaultdict(list), defaultdict(int)
    for row in ROWS:
        text = row["lang"] or "(none)"
        repeated = bool(row["text"]) and row["text"] in documents[text]
        repeats[text] += repeated
        documents[text] += [] if repeated and deduplicate else [row["text"]]
    corpora.assert_holds("lexscale-warehouse", {text: " ".join(held).split() for text, held in documents.items()}, 60)
    assert {text.text: (text.documents, text.duplicates) for text in analysis.texts} == {
        text: (len(held), repeats[text]) for text, held in documents.items()
    }
    assert sum(repeats.values()) > 5
    assert [file.documents for file in analysis.files] == [120, 180]


@pytest.mark.parametrize("piece_bytes", [None, 2000])
def test_order_by_is_numeric_whatever_the_format(here, piece_bytes):
    shuffled = pa.Table.from_pylist(ROWS).take(np.random.default_rng(0).permutation(len(ROWS)))
    corpora.write_jsonl("t.jsonl", shuffled.to_pylist())
    pyarrow.csv.write_csv(shuffled, "t.csv")
    pq.write_table(shuffled, "t.parquet")
    deltalake.write_deltalake("t.delta", shuffled)
    for name in ("t.jsonl", "t.csv", "t.parquet", "t.delta"):
        lexscale.analyze(name, order_by="ID", piece_bytes=piece_bytes, **SETTINGS)
        corpora.assert_holds("lexscale-warehouse", {"c": " ".join(row["text"] for row in ROWS).split()}, 60)


def test_nulls_go_last_and_text_after_numbers(here):
    keys = [None, "b", "10", "-2.5", "a", "9"]
    corpora.write_jsonl("t.jsonl", [{"key": key, "text": f"w{index}"} for index, key in enumerate(keys)])
    for cut in range(1, 6):
        lexscale.analyze("t.jsonl", order_by="key", max_tokens=cut)
        words = {row["word"] for row in tables.rows("lexscale-warehouse", "word_stats")}
        assert words == set(["w3", "w5", "w2", "w4", "w1"][:cut])


def test_rewriting_a_tables_files_changes_no_result(here):
    table = pa.Table.from_pylist(ROWS)
    deltalake.write_deltalake("t", table)
    lexscale.analyze("t", order_by="day", group_by="lang", warehouse="first", **SETTINGS)
    reversed_rows = table.take(np.arange(len(ROWS))[::-1])
    deltalake.write_deltalake("t", reversed_rows, mode="overwrite", schema_mode="overwrite", partition_by=["lang"])
    lexscale.analyze("t", order_by="day", group_by="lang", warehouse="second", piece_bytes=3000, **SETTINGS)
    assert tables.results("first") == tables.results("second")
    assert len(tables.rows("first", "taylor_fits")) >= 3


@pytest.mark.parametrize(
    ("paths", "settings", "cause"),
    [
        ("t", {}, "no order of its own.*--order-by"),
        ("t/*.parquet", {}, "inside a Delta table"),
        (".", {"order_by": "id"}, "must be the only input"),
        ("t", {"order_by": "date"}, "'date'.*the columns are day, id, lang"),
        ("t", {"order_by": "id", "group_by": "model"}, "'model'.*day, id, lang"),
        ("t", {"order_by": "id", "text_column": "body"}, "--text-column"),
        ("dates.csv", {"order_by": "date"}, "01/02/2024.*write dates as"),
        ("dates.csv", {"order_by": "note"}, "'note' is too long to sort by"),
    ],
)
def test_a_table_that_cannot_be_read_so_names_the_cause(here, paths, settings, cause):
    deltalake.write_deltalake("t", pa.Table.from_pylist(ROWS))
    Path("dates.csv").write_text(f"date,text,note\n01/02/2024,a b,{'x' * 3000}\n")
    with pytest.raises(lexscale.LexscaleError, match=cause):
        lexscale.analyze(paths, **settings)
    assert not Path("lexscale-warehouse").exists()
