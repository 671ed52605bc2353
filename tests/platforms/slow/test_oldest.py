"""Spark 3.5, Delta 3.3 and a Hive metastore, with the lowest version of every library that setup.cfg allows."""

import nights
import pytest
import scenarios
import tables
from programs import DELTA, LOOPBACK, SMALL, run, surroundings

import lexscale


@pytest.fixture(scope="module")
def driver(oldest, tmp_path_factory):
    properties = LOOPBACK | SMALL | DELTA
    properties |= {
        "spark.master": "local[2]",
        "spark.jars.packages": "io.delta:delta-spark_2.12:3.3.2",
        "spark.sql.catalogImplementation": "hive",
        "spark.driver.memory": "2g",
    }
    variables = surroundings(PYSPARK_PYTHON=oldest / "python", DATABRICKS_RUNTIME_VERSION="16.4")
    with scenarios.driver_in(oldest / "python", tmp_path_factory.mktemp("spark"), properties, variables) as driver:
        versions = "[spark.version, *(metadata.version(name) for name in ('numpy', 'scipy', 'pyarrow'))]"
        assert driver.ask("python", versions) == repr(["3.5.6", "1.26.0", "1.13.0", "15.0.0"])
        yield driver


def test_files_in_a_folder(driver, tmp_path):
    scenarios.files_in_a_folder(driver, tmp_path)


def test_a_changing_table_into_the_catalog(driver, tmp_path):
    scenarios.a_changing_table_into_the_catalog(driver, tmp_path)


def test_the_oldest_libraries_agree_with_the_newest(oldest, here):
    nights.first("books")
    run(oldest / "lexscale", "analyze", "books", "--warehouse=old")
    lexscale.analyze("books", warehouse="new")
    nights.assert_same_rows("old", "new", ("files", "texts", "word_stats", "spectra"))
    for table, exponent in (("taylor_fits", "alpha"), ("zipf_fits", "beta")):
        old, new = ([row[exponent] for row in tables.rows(warehouse, table)] for warehouse in ("old", "new"))
        assert old == pytest.approx(new, rel=1e-5)
    assert "60160" in run(oldest / "lexscale", "sql", "select corpus, tokens from texts", "--warehouse=new")
    run(oldest / "lexscale", "report", "--warehouse=new")
    assert "Taylor" in (here / "lexscale-report.html").read_text("utf-8")
