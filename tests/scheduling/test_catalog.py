"""Tables in Spark's catalog."""

import os

import corpora
import pytest
import tables

import lexscale

SETTINGS = {"segment_length": 40, "simulations": 0}


@pytest.fixture
def schema(spark, here):
    spark.sql(f"create schema lex location 'file:{here}/managed'")
    yield "spark_catalog.lex"
    spark.sql("drop schema lex cascade")


def test_the_tables_are_in_the_catalog_and_the_shards_in_the_folder(spark, schema):
    corpora.write_files("in", 0, [900, 800])
    lexscale.analyze("in", warehouse="w", catalog=schema, spark=spark, **SETTINGS)
    os.remove("in/b/1.txt")
    assert lexscale.analyze("in", warehouse="w", **SETTINGS).files_reused == 1
    assert sorted(os.listdir("w")) == [".lock", "lexscale-warehouse.json", "shards", "work"]
    lexscale.analyze("in", warehouse="local", **SETTINGS)
    assert tables.results("managed") == tables.results("local")
    assert spark.sql(f"select sum(count) from {schema}.word_stats").collect()[0][0] == 900
    assert all(column.description for column in spark.catalog.listColumns(f"{schema}.taylor_fits"))
    assert lexscale.sql("select count(*) as n from history", warehouse="w").to_pylist() == [{"n": 2}]
    assert [run.tokens for run in lexscale.status(warehouse="w").corpora[0].runs] == [1700, 900]
    assert set(lexscale.report(warehouse="w").findings) >= set(lexscale.report(warehouse="local").findings)

    for settings, cause in (
        ({"warehouse": "w", "engine": "local"}, "needs Spark"),
        ({"warehouse": "w", "catalog": "main.other"}, "its tables are in the schema spark_catalog.lex"),
        ({"warehouse": "local", "catalog": schema}, "its tables are in that folder"),
        ({"warehouse": "new", "catalog": schema}, "a schema of its own"),
        ({"warehouse": "new", "catalog": "missing"}, "create it"),
        ({"warehouse": "new", "catalog": "a; drop schema lex"}, "catalog must be"),
    ):
        with pytest.raises(lexscale.LexscaleError, match=cause):
            lexscale.analyze("in", **settings)
    assert not os.path.exists("new")
