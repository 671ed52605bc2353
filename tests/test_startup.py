"""What a command imports decides how long it takes on a small input."""

import json
import os
import subprocess
import sys
from pathlib import Path

import corpora
import pytest

import lexscale

_PROGRAM = """
import json, sys
from lexscale.cli import program
status = program()
print(json.dumps(list(sys.modules)))
sys.exit(status)
"""
_UNUSED = {"pandas", "scipy.special", "scipy.linalg", "scipy.stats", "matplotlib", "pyspark", "torch"}


def imported(*arguments):
    result = subprocess.run([sys.executable, "-c", _PROGRAM, *arguments], capture_output=True, check=True)
    return set(json.loads(result.stdout.splitlines()[-1]))


@pytest.fixture
def analysed(here):
    corpora.write_files("books", 0, [900, 800])
    lexscale.analyze("books", segment_length=50, simulations=0)


def test_an_analysis_imports_no_more_than_it_needs(here):
    corpora.write_files("books", 0, [900])
    imported("analyze", "books", "--warehouse", "first")  # This one may have to compile the kernels.
    assert imported("analyze", "books") & (_UNUSED | {"duckdb", "numba.np.linalg"}) == set()


def test_a_query_imports_no_more_than_it_needs(analysed):
    assert imported("sql", "select count(*) from word_stats") & (_UNUSED | {"numba", "scipy", "iminuit"}) == set()


def test_a_query_opens_only_the_tables_that_it_names(analysed):
    assert {"spans", "texts"} < set(lexscale.sql("show tables")["name"].to_pylist())
    query = "select table_name from information_schema.tables where table_name <> 'texts'"
    assert "spans" in lexscale.sql(query)["table_name"].to_pylist()
    for log in Path("lexscale-warehouse/spans/_delta_log").glob("*.json"):
        log.write_text("damaged")
    assert lexscale.sql("select tokens from TEXTS").to_pylist() == [{"tokens": 1700}]
    with pytest.raises(lexscale.LexscaleError, match=r"the tables are .*word_stats"):
        lexscale.sql("select nothing from texts")


@pytest.mark.skipif(os.name != "posix", reason="it closes a stream through a POSIX shell")
@pytest.mark.parametrize("closed", [">&-", "2>&-"])
@pytest.mark.parametrize("form", ["table", "csv"])
def test_a_query_with_a_stream_closed(analysed, closed, form):
    command = [sys.executable, "-m", "lexscale", "sql", "select 1", "--format", form]
    result = subprocess.run(["sh", "-c", f'"$@" {closed}', "sh", *command], capture_output=True)
    assert (result.returncode, result.stderr) == (0, b"")
