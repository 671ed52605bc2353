"""A Delta table that changes between runs is read only where it has, on either engine."""

from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path

import corpora
import deltalake
import numpy as np
import pyarrow as pa
import pytest
import tables

import lexscale

LAWS = tables.RESULTS[1:]
SETTINGS = {"corpus": "c", "segment_length": 40, "simulations": 0, "order_by": "day", "group_by": "lang"}
SCHEMA = pa.schema([("id", pa.int64()), ("day", pa.int32()), ("lang", pa.string()), ("text", pa.string())])


def rows(seed, count, first):
    return pa.Table.from_pylist([row | {"id": first + row["id"]} for row in corpora.records(seed, count)], SCHEMA)


def live_files():
    """Each data file, with its deletion vector."""
    actions = pa.table(deltalake.DeltaTable("t").get_add_actions()).to_pylist()
    return {(action["path"], str(action.get("deletion_vector"))) for action in actions}


def assert_as_fresh(source, warehouse, **settings):
    """The fresh run reads the same rows from a file, so that it shares no fault of reading a table."""
    result = lexscale.analyze(source, warehouse=warehouse, piece_bytes=2500, **SETTINGS | settings)
    corpora.write_jsonl("rows.jsonl", tables.read(".", "t").to_pylist())
    lexscale.analyze("rows.jsonl", warehouse="fresh", refresh=True, **SETTINGS)
    assert tables.results(warehouse, LAWS) == tables.results("fresh", LAWS)
    corpora.assert_nothing_is_left_over(warehouse)
    return result.files_read, result.files_reused


@pytest.mark.parametrize(("seed", "partition_by"), [(0, None), (1, "lang"), (2, "day")])
def test_any_changes_give_the_rows_of_a_fresh_run(here, seed, partition_by):
    random, before = np.random.default_rng(seed), set()
    deltalake.write_deltalake("t", rows(seed, 80, 0), partition_by=partition_by)
    for number, step in enumerate(["nothing", *random.permutation(["append", "merge", "delete", "optimize"] * 2)], 1):
        table = deltalake.DeltaTable("t")
        if step == "append":
            deltalake.write_deltalake(table, rows(number, 25, 100 * number), mode="append")
        elif step == "merge":
            merge = table.merge(rows(number, 12, random.integers(90)), "s.id = t.id", "s", "t")
            merge.when_matched_update_all().when_not_matched_insert_all().execute()
        elif step == "delete":
            table.delete(f"day = {random.integers(1, 15)} and id % 2 = 0")
        elif step == "optimize":
            table.optimize.compact()
        assert assert_as_fresh("t", "w") == (len(live_files() - before), len(live_files() & before))
        before = live_files()


def test_new_days_leave_the_old_shards_alone(here):
    deltalake.write_deltalake("t", rows(0, 90, 0).filter(pa.compute.field("day") > 0))
    assert_as_fresh("t", "w")
    before = set(Path("w/shards").rglob("*"))
    deltalake.write_deltalake("t", rows(1, 9, 100).set_column(1, "day", pa.array([99] * 9, pa.int32())), mode="append")
    assert assert_as_fresh("t", "w") == (1, 1)
    assert before < set(Path("w/shards").rglob("*"))


def test_a_table_that_is_emptied_or_loses_its_keys_wipes_nothing(here):
    deltalake.write_deltalake("t", rows(0, 60, 0), partition_by="day")
    assert_as_fresh("t", "w")
    before = tables.snapshot("w")
    for predicate in ("day is not null", None):
        deltalake.DeltaTable("t").delete(predicate)
        with pytest.raises(lexscale.LexscaleError, match="no document has a value in the column 'day'"):
            lexscale.analyze("t", warehouse="w", **SETTINGS)
        assert tables.snapshot("w") == before


@pytest.mark.parametrize(
    ("value", "spelt"),
    [("a %20/b", "a %20/b"), (date(2024, 2, 29), "2024-02-29"), (True, "true"), (Decimal("1.5"), "1.5"), (7, "7")],
)
def test_a_partition_is_a_column_like_another(here, value, spelt):
    for name, partition_by in (("plain", None), ("parted", "part")):
        deltalake.write_deltalake(name, pa.table({"part": [value], "text": ["a b"]}), partition_by=partition_by)
        assert [text.text for text in lexscale.analyze(name, order_by="part", group_by="part").texts] == [spelt]


def test_older_files_lack_what_the_schema_has_gained(here):
    when = datetime(2024, 1, 2, tzinfo=UTC)
    deltalake.write_deltalake("t", pa.table({"at": [when], "meta": [{"tags": ["x"]}], "text": ["a b"]}))
    wider = pa.table({"at": [when], "meta": [{"tags": ["y"], "site": "s"}], "text": ["c"], "more": [1]})
    deltalake.write_deltalake("t", wider, mode="append", schema_mode="merge")
    for column, value in (("meta.site", "s"), ("more", "1")):
        texts = lexscale.analyze("t", order_by="at", group_by=column).texts
        assert {text.text: text.tokens for text in texts} == {"(none)": 2, value: 1}


def test_spark_changes_a_table_with_deletion_vectors_and_both_engines_follow(spark, here):
    def frame(*arguments):
        return spark.createDataFrame(rows(*arguments).to_pylist(), "id long, day int, lang string, text string")

    table, before = f"delta.`file:{here}/t`", set()
    frame(0, 80, 0).repartition(3).write.format("delta").option("delta.enableDeletionVectors", "true").save(
        f"file:{here}/t"
    )
    frame(1, 2, 79).createOrReplaceTempView("changes")
    for statement in (
        "select 1",
        f"delete from {table} where id = 5",
        f"merge into {table} t using changes s on s.id = t.id "
        "when matched then update set * when not matched then insert *",
        f"optimize {table}",
    ):
        spark.sql(statement).collect()
        expected = (len(live_files() - before), len(live_files() & before))
        assert assert_as_fresh("t", "local") == assert_as_fresh("t", "spark", spark=spark) == expected
        before = live_files()
    assert list(Path("t").glob("deletion_vector*"))


def test_a_table_with_renamed_columns_is_read_whole_once_it_changes(spark, here):
    frame = spark.createDataFrame(rows(0, 60, 0).to_pylist(), "id long, day int, lang string, text string")
    frame.write.format("delta").option("delta.columnMapping.mode", "name").save(f"file:{here}/t")
    assert [assert_as_fresh("t", "w") for _ in range(2)] == [(1, 0), (0, 1)]
    spark.sql(f"delete from delta.`file:{here}/t` where id < 9")
    assert assert_as_fresh("t", "w") == (1, 0)
