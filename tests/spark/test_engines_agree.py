"""Real Spark and real Delta give the local engine's rows."""

import bz2
import gzip
import lzma
import tarfile
import tempfile
import zipfile
from pathlib import Path

import corpora
import deltalake
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import pytest
import reference
import tables
from hypothesis import given, settings
from hypothesis import strategies as st

import lexscale
from lexscale.engines.spark_hash import dealt
from lexscale.pipeline import layout
from lexscale.text.formats.compression import zstd
from lexscale.warehouse import schemas

ROWS = corpora.records(0, 300)
LAWS = tables.RESULTS[1:]
RECORDS = {"corpus": "c", "segment_length": 60, "simulations": 0, "order_by": "day", "group_by": "lang"}


@pytest.mark.parametrize(("workers", "group_by"), [(1, "file"), (2, "folder"), (17, "corpus")])
@settings(max_examples=2)
@given(seed=st.integers(0, 1000), length=st.integers(20, 150), piece_bytes=st.integers(300, 2000))
def test_any_split_gives_the_local_rows(spark, workers, group_by, seed, length, piece_bytes):
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "in")
        corpora.write_files(source, seed, [1700, 0, 35, 900, 260])
        (source / "scripts.txt").write_text("Ça\u00a0va, ÇA e\u0301te\u0301 שָׁלוֹם צה״ל 我們去北京大學 " * 40, "utf-8")
        shared = {"segment_length": length, "group_by": group_by, "simulations": 30, "seed": seed}
        lexscale.analyze(source, warehouse=f"{folder}/a", **shared)
        lexscale.analyze(
            source, warehouse=f"{folder}/b", spark=spark, workers=workers, piece_bytes=piece_bytes, **shared
        )
        assert tables.results(f"{folder}/b") == tables.results(f"{folder}/a")
        assert [run["engine"] for run in tables.rows(f"{folder}/b", "runs")] == ["spark"]


def test_each_engine_updates_the_others_warehouse(spark, here):
    warehouse, other = "w [1] 100%41 é{x}", "it's \\ 红楼梦"
    files = corpora.write_files("books", 0, [800, 900])
    shared = {"warehouse": warehouse, "segment_length": 50, "simulations": 0}
    lexscale.analyze("books/a", corpus=other, spark=spark, **shared)
    for table in set(schemas.TABLES) - {*schemas.OPTIONAL, schemas.DRIFT}:
        fields = deltalake.DeltaTable(Path(here, warehouse, table.name).as_uri()).schema().fields
        assert [field.name for field in fields if field.metadata["comment"]] == table.full_schema.names

    query = "select corpus, cast(sum(count) as bigint) as tokens, 7/2 as half from word_stats group by 1 order by 1"
    for max_tokens, engine in ((300, None), (400, spark), (500, None)):
        lexscale.analyze("books", max_tokens=max_tokens, spark=engine, **shared)
        found = lexscale.sql(query, warehouse=warehouse, spark=None if engine else spark).to_pylist()
        assert [tuple(row.values()) for row in found] == [("books", max_tokens, 3.5), (other, 800, 3.5)]
    stored = {row["word"]: row["count"] for row in tables.rows(warehouse, "word_stats") if row["corpus"] == "books"}
    assert stored == {word: row[0] for word, row in reference.word_stats(files["a/0.txt"][:500], 50).items()}
    assert len(tables.rows(warehouse, "history")) == 4

    before = tables.snapshot(warehouse)
    for bad in ("delete from texts", "update texts set tokens = 0", "insert into texts select * from texts", "selec 1"):
        with pytest.raises(lexscale.LexscaleError, match=r"^the query failed[^\n]*$"):
            lexscale.sql(bad, warehouse=warehouse, spark=spark)
    assert tables.snapshot(warehouse) == before


def test_bad_input_is_one_line_and_changes_nothing(spark, here):
    corpora.write_files("books", 0, [800])
    lexscale.analyze("books", simulations=0)
    Path("books/z.txt").write_bytes(b"caf\xe9 au lait")
    before = tables.snapshot(".")
    with pytest.raises(lexscale.LexscaleError, match=r"^[^\n]*z\.txt: byte 3 [^\n]*--encoding[^\n]*$"):
        lexscale.analyze("books", spark=spark)
    with pytest.raises(lexscale.LexscaleError, match=r"^DataFrame: no column is named 'text'[^\n]*$"):
        lexscale.analyze(spark.range(5), corpus="books", order_by="id")
    with pytest.raises(lexscale.LexscaleError, match=r"^nothing: the table cannot be read[^\n]*$"):
        lexscale.analyze(table="nothing", order_by="id", spark=spark)
    assert tables.snapshot(".") == before


def test_every_format_and_container_gives_the_same_rows(spark, here):
    texts, folder = [row["text"] for row in ROWS], Path("in")
    folder.mkdir()
    plain, table = "\n".join(texts).encode(), pa.table({"text": texts})
    Path(folder, "plain.txt").write_bytes(plain)
    corpora.write_jsonl(folder / "records.jsonl", table.to_pylist())
    pyarrow.csv.write_csv(table, folder / "records.csv")
    pq.write_table(table, folder / "records.parquet", row_group_size=50)
    for suffix, codec in {"gz": gzip, "bz2": bz2, "xz": lzma, "zst": zstd}.items():
        Path(folder, f"plain.txt.{suffix}").write_bytes(codec.compress(plain))
    with zipfile.ZipFile(folder / "a.zip", "w") as zipped, tarfile.open(folder / "a.tar.gz", "w:gz") as tarred:
        zipped.write(folder / "records.csv", "records.csv")
        tarred.add(folder / "records.jsonl", "records.jsonl")
    result = lexscale.analyze("in", group_by="file", segment_length=200, simulations=0, piece_bytes=9000, spark=spark)
    assert len(result.texts) == 10
    corpora.assert_holds("lexscale-warehouse", {text.text: plain.decode().split() for text in result.texts}, 200)


def test_a_dataframe_and_a_catalog_table_give_the_rows_of_a_file(spark, here, monkeypatch):
    corpora.write_jsonl("r.jsonl", ROWS)
    lexscale.analyze("r.jsonl", warehouse="file", deduplicate=True, **RECORDS)
    frame = spark.createDataFrame(ROWS[::-1], "id long, day int, lang string, text string").repartition(5)
    monkeypatch.setattr(layout, "_ROWS_FOR_THE_DRIVER", 0)
    lexscale.analyze(frame, warehouse="frame", deduplicate=True, piece_bytes=20_000, **RECORDS)
    assert tables.results("frame", LAWS) == tables.results("file", LAWS)

    frame.write.format("delta").option("path", f"file:{here}/t").saveAsTable("posts")
    lexscale.analyze(table="default.posts", warehouse="catalog", deduplicate=True, spark=spark, **RECORDS)
    spark.sql("drop table posts")
    assert tables.results("catalog", LAWS) == tables.results("file", LAWS)


def test_deletion_vectors_are_applied_by_both_engines(spark, here):
    frame = spark.createDataFrame(ROWS, "id long, day int, lang string, text string")
    frame.write.format("delta").option("delta.enableDeletionVectors", "true").save(f"file:{here}/t")
    spark.sql(f"delete from delta.`file:{here}/t` where id % 3 = 0")
    assert list(Path("t").glob("deletion_vector*"))
    corpora.write_jsonl("r.jsonl", [row for row in ROWS if row["id"] % 3])
    lexscale.analyze("r.jsonl", warehouse="file", **RECORDS)
    lexscale.analyze("t", warehouse="local", **RECORDS)
    lexscale.analyze("t", warehouse="spark", spark=spark, **RECORDS)
    assert tables.results("local", LAWS) == tables.results("spark", LAWS) == tables.results("file", LAWS)


def test_the_commands_over_stored_tokens(spark, here):
    corpora.write_files("in", 0, [900, 1500, 700, 1100])
    Path("m.csv").write_text("path,kind\nin/a,first\nin/b,second\n")
    later = ("growth", *tables.LATER)
    for warehouse, engine in (("local", None), ("spark", spark)):
        shared = {"warehouse": warehouse, "spark": engine}
        lexscale.analyze(
            "in", metadata="m.csv", group_by="file", segment_length=40, sweep=True, simulations=0, **shared
        )
        lexscale.fit_laws(**shared)
        lexscale.control(kind="bigram", samples=2, **shared)
        lexscale.control(samples=2, **shared)
        lexscale.compare(group_by="kind", **shared)
    assert tables.results("spark", later) == tables.results("local", later)
    assert all(tables.results("spark", later).values())
    lexscale.analyze("in", simulations=0, warehouse="spark", spark=spark)
    assert not any(tables.results("spark", later).values())


@pytest.mark.parametrize("partitions", [1, 2, 7, 400])
def test_each_partition_is_dealt_one_number(spark, partitions):
    numbers = spark.createDataFrame([(number,) for number in dealt(partitions)], "place int")
    places = numbers.selectExpr(f"pmod(hash(place), {partitions})").collect()
    assert [row[0] for row in places] == list(range(partitions))
