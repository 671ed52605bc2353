import gzip
import json
import os
import shutil
import threading
from pathlib import Path

import corpora
import deltalake
import duckdb
import pytest
import tables

import lexscale
from lexscale.engines.delta_folders import DeltaFolders
from lexscale.warehouse import folder, locks, schemas

WAREHOUSE = "lexscale-warehouse"


@pytest.fixture
def stored(here):
    """A warehouse that holds the corpus "books"."""
    corpora.write_files("books", 0, [800, 900])
    return lexscale.analyze("books", segment_length=50, simulations=0)


@pytest.mark.parametrize(
    ("files", "arguments", "words"),
    [
        ({}, ["missing.txt"], ["missing.txt", "no such file"]),
        ({}, ["books/*.md"], ["*.md", "matches no file"]),
        ({"empty/.DS_Store": b""}, ["empty"], ["empty", "folder is empty"]),
        ({"blank.txt": b" \n--\n"}, ["blank.txt"], ["blank.txt", "no tokens"]),
        ({"books/a/z.bin": b"GIF89a\0\0"}, ["books"], ["z.bin", "byte 6", "binary", "--encoding"]),
        ({"books/z.txt": b"caf\xe9 au lait"}, ["books"], ["z.txt", "byte 3", "0xe9", "--encoding"]),
        ({"z.txt": b"a " * 5000 + b"\xff"}, ["z.txt", "--piece-bytes", 999], ["z.txt", "byte 10000", "--encoding"]),
        ({"z.txt": b"ab\x81"}, ["z.txt", "--encoding", "cp1252"], ["z.txt", "byte 2", "--encoding"]),
        ({"z.txt.gz": gzip.compress(b"word " * 9999)[:-20]}, ["z.txt.gz"], ["z.txt.gz", "truncated"]),
        ({"c.yml": b"segment_lenght: 5"}, ["books", "--config", "c.yml"], ["c.yml", "did you mean 'segment_length'"]),
        ({"c.yml": b"a: [b"}, ["books", "--config", "c.yml"], ["c.yml", "not valid YAML"]),
        ({}, ["books", "--segment-lenght", 5], ["--segment-lenght"]),
        ({}, ["books", "--segment-length", 0], ["segment-length must be a whole number"]),
        ({}, ["books", "--encoding", "utf-9"], ["encoding must be", "utf-9"]),
        ({}, ["books", "--encoding", "idna"], ["encoding must be", "idna"]),
        ({}, ["books", "--exclude", "\udce9"], ["exclude must be text"]),
        ({}, ["books", "--tokenizer", "wrods"], ["wrods", "words"]),
        ({"other/books/x.txt": b"word"}, ["other/books"], ["already holds", "--corpus"]),
        ({}, [WAREHOUSE], ["warehouse cannot be the input"]),
        ({}, [f"{WAREHOUSE}/texts"], ["warehouse cannot be the input"]),
        ({}, ["books/a", "--warehouse", "books/b"], ["is not a warehouse"]),
        ({}, ["s3://key:secret@bucket/x"], ["holds a password"]),
    ],
)
def test_bad_input_is_one_line_and_changes_nothing(stored, command, files, arguments, words):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content)
    before = tables.snapshot(".")
    status, output, errors = command("analyze", *arguments)
    (error,) = [line for line in errors.splitlines() if ": done in " not in line]
    assert (status, output) == (1, "")
    assert [word for word in words if word not in error] == []
    assert "secret" not in error
    assert tables.snapshot(".") == before


def test_a_failed_first_run_leaves_no_warehouse(here, command):
    Path("z.txt").write_bytes(b"\xe9")
    assert command("analyze", "z.txt", "--warehouse", "new/deep")[0] == 1
    assert os.listdir() == ["z.txt"]


def test_analysing_again_replaces_that_corpus_alone(stored):
    other = "it's \\ a/ 红楼梦 %20 " * 9
    lexscale.analyze("books/a", corpus=other, segment_length=50, simulations=0)
    before = {table: tables.rows(WAREHOUSE, table, ()) for table in tables.RESULTS}
    shutil.rmtree("books/a")
    again = lexscale.analyze("books", segment_length=30, simulations=0)
    for table, rows in before.items():
        now = tables.rows(WAREHOUSE, table, ())
        assert [row for row in now if row["corpus"] == other] == [row for row in rows if row["corpus"] == other]
        assert {row["run_id"] for row in now if row["corpus"] == "books"} == {again.run_id}
    total = "select sum(count)::int as n from word_stats where corpus = 'books'"
    assert lexscale.sql(total).to_pylist() == [{"n": 900}]
    past = (
        "select status, tokens from runs join history using (corpus, run_id) where corpus = 'books' order by started_at"
    )
    assert [tuple(row.values()) for row in lexscale.sql(past).to_pylist()] == [("finished", 1700), ("finished", 900)]
    live = {f"{span['shard']}.tokens.parquet" for span in tables.rows(WAREHOUSE, "spans")}
    assert {path.relative_to(WAREHOUSE).as_posix() for path in Path(WAREHOUSE).rglob("*.tokens.parquet")} == live


def test_a_chosen_name_may_replace_other_paths(stored):
    assert lexscale.analyze("books/a", corpus="books", simulations=0).texts[0].tokens == 800


def test_no_warehouse_is_read_as_input(here):
    corpora.write_files(".", 0, [100, 50])
    os.symlink("second", "link")
    for warehouse in (WAREHOUSE, WAREHOUSE, "second", "link"):
        assert lexscale.analyze("**", warehouse=warehouse, exclude="link", simulations=0).texts[0].tokens == 150


def test_a_run_that_dies_between_tables_is_reported_and_then_completed(stored, command, monkeypatch):
    write = DeltaFolders.write

    def fail_at_spectra(self, table, *rest, **more):
        if table is schemas.SPECTRA:
            raise OSError("No space left on device")
        write(self, table, *rest, **more)

    with monkeypatch.context() as patch:
        patch.setattr(DeltaFolders, "write", fail_at_spectra)
        assert command("analyze", "books", "--max-tokens", 500)[0] == 1
    status, _, errors = command("sql", "select * from spectra")
    assert (status, "different runs" in errors) == (0, True)
    assert all(Path(WAREHOUSE, f"{span['shard']}.tokens.parquet").exists() for span in tables.rows(WAREHOUSE, "spans"))

    for warehouse in (WAREHOUSE, "fresh"):
        lexscale.analyze("books", warehouse=warehouse, max_tokens=500)
    assert tables.results(WAREHOUSE) == tables.results("fresh")
    statuses = "select status from runs order by started_at"
    assert command("sql", statuses, "--format", "csv")[1:] == ("status\nfinished\ninterrupted\nfinished\n", "")


def test_runs_at_once_take_turns(here):
    corpora.write_files("books", 0, [3000])
    runs = [threading.Thread(target=lexscale.analyze, args=["books"], kwargs={"simulations": 0}) for _ in range(4)]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, runs))
    assert [run["status"] for run in tables.rows(WAREHOUSE, "runs")] == ["finished"] * 4
    assert sum(row["count"] for row in tables.rows(WAREHOUSE, "word_stats")) == 3000


def test_a_run_that_waits_outlives_a_first_run_that_fails(here, monkeypatch):
    corpora.write_files("books", 0, [300])
    waiting = threading.Event()
    monkeypatch.setattr(locks.log, "warning", lambda *_: waiting.set())
    second = threading.Thread(target=lexscale.analyze, args=["books"], kwargs={"simulations": 0})
    with folder.Warehouse.at(WAREHOUSE).locked():
        second.start()
        assert waiting.wait(60)
    second.join()
    assert sum(row["count"] for row in tables.rows(WAREHOUSE, "word_stats")) == 300


def test_a_newer_format_is_refused(stored, command):
    Path(WAREHOUSE, "lexscale-warehouse.json").write_text('{"format_version": 3}')
    for arguments in (["analyze", "books"], ["sql", "select 1"]):
        status, _, errors = command(*arguments)
        assert (status, "upgrade lexscale" in errors) == (1, True)


def test_every_column_has_a_comment(stored):
    for table in set(schemas.TABLES) - {*schemas.OPTIONAL, schemas.DRIFT}:
        fields = deltalake.DeltaTable(f"{WAREHOUSE}/{table.name}").schema().fields
        assert [field.name for field in fields if field.metadata["comment"]] == table.full_schema.names


def test_shards_are_plain_parquet_that_gives_the_text_back(here):
    files = corpora.write_files("books", 0, [300, 200])
    lexscale.analyze("books", simulations=0)
    for span in tables.rows(WAREHOUSE, "spans"):
        ids, words = (
            duckdb.read_parquet(f"{WAREHOUSE}/{span['shard']}.{part}.parquet").fetchall()
            for part in ("tokens", "words")
        )
        text = [words[number][0] for (number,) in ids[span["start"] :][: span["tokens"]]]
        assert text == files[span["source"].removeprefix(f"{here}/books/")]
        assert json.loads(span["recipe"])["tokenizer"] == "words"
