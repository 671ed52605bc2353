import contextlib
import csv
import io
import json
import os
import pty
import shlex
import subprocess
import sys
from pathlib import Path

import corpora
import pyarrow as pa
import pytest
import tables

import lexscale


def test_json_holds_the_tables_rows(here, command):
    corpora.write_files("books", 0, [900, 800])
    status, output, _ = command("analyze", "books", "--group-by", "file", "--segment-length", 50, "--json")
    result = json.loads(output)
    assert (status, result["corpus"], [text["tokens"] for text in result["texts"]]) == (0, "books", [900, 800])
    for key, table in (("taylor", "taylor_fits"), ("zipf", "zipf_fits")):
        fits = sorted((fit for text in result["texts"] for fit in text[key]), key=repr)
        assert fits == tables.rows("lexscale-warehouse", table, ["corpus_key"]) != []


def test_flags_win_over_the_config_file(here, command):
    corpora.write_files("books", 0, [900])
    Path("c.yml").write_text("paths: books\ncorpus: 007\nsegment-length: 50\nwarehouse: w\nsweep: no\nseed:\n")
    result = json.loads(command("analyze", "--config", "c.yml", "--segment-length", 30, "--json")[1])
    assert (result["corpus"], [fit["segment_length"] for fit in result["texts"][0]["taylor"]]) == ("007", [30])
    assert command("sql", "select tokens from texts", "--config", "c.yml", "--format", "csv")[1] == "tokens\n900\n"


def test_the_summary_gives_the_figures_the_cautions_and_a_query_that_runs(here, command):
    corpora.write_files("it's", 0, [900, 30, 20])
    output = command("analyze", "it's", "--segment-length", 50, "--warehouse", "my tables")[1]
    (fit,) = tables.rows("my tables", "taylor_fits")
    assert f"α = {fit['alpha']:.3f}" in output
    assert "The 3 files were joined" in output
    assert "--group-by file" in output
    status, answer, _ = command(*shlex.split(output.splitlines()[-1])[1:])
    assert (status, len(answer.splitlines())) == (0, 22)


def test_the_summary_of_books_names_the_short_one_and_gives_a_spreadsheets_query(here, command):
    corpora.write_files("books", 0, [900, 30])
    Path("books.csv").write_text("path,language\nbooks,fr\n")
    output = command("analyze", "books", "--group-by", "file", "--metadata", "books.csv", "--segment-length", 50)[1]
    assert "Note on b/1.txt: no Taylor fit" in output
    assert "--tokenizer elisions" in output
    (line,) = (line for line in output.splitlines() if "--format csv" in line)
    (row,) = csv.DictReader(command(*shlex.split(line)[1:])[1].splitlines())
    assert (row["text"], float(row["alpha"])) == (
        "a/0.txt",
        tables.rows("lexscale-warehouse", "taylor_fits")[0]["alpha"],
    )


def test_demo(here, command):
    alphas = {text["text"]: text["taylor"][0]["alpha"] for text in json.loads(command("demo", "--json")[1])["texts"]}
    assert alphas["help topics, shuffled"] == pytest.approx(0.5, abs=0.01)
    assert 0.58 < alphas["help topics"] < alphas["library code"]
    assert "library code" in command("demo")[1]


@pytest.fixture
def hostile(here):
    words = ["=cmd|' /C calc'!A0", "-1+1", "\x1b[2J[red]", 'a,"b', "红楼梦"]
    Path("words.txt").write_text("\n".join(words), "utf-8")
    lexscale.analyze("words.txt", tokenizer="lines", warehouse="w [1] 100%41 é#?")
    return sorted(words), [
        "sql",
        "select word, -count as n from word_stats order by word",
        "--warehouse",
        "w [1] 100%41 é#?",
    ]


def test_users_text_stays_text(hostile, command):
    words, query = hostile
    assert json.loads(command(*query, "--format", "json")[1]) == [{"word": word, "n": -1} for word in words]
    rows = list(csv.reader(io.StringIO(command(*query, "--format", "csv")[1])))
    assert rows[1:] == [["'" * (word[0] in "=-") + word, "-1"] for word in words]
    table = command(*query)[1]
    assert "\x1b" not in table
    assert r"\x1b[2J[red]" in table


def test_sql_values(hostile, command):
    query = (
        "select 7/2 as half, sum(count) as n, any_value(mean) as n, 'nan'::float as x, map{'a': 1} as m from word_stats"
    )
    output = command("sql", query, *hostile[1][2:], "--json")[1]
    assert json.loads(output) == [{"half": 3.5, "n": 5, "n_1": None, "x": None, "m": {"a": 1}}]


@pytest.mark.parametrize("query", ["select * from nothing", "selec 1", "delete from texts", "select 'a'::int", " "])
def test_a_bad_query_is_one_line_and_changes_nothing(hostile, command, query):
    before = tables.snapshot(".")
    status, output, errors = command("sql", query, *hostile[1][2:])
    assert (status, output, errors.count("\n"), "word_stats" in errors) == (1, "", 1, True)
    assert tables.snapshot(".") == before


def test_sql_without_a_warehouse(here, command):
    status, _, errors = command("sql", "select 1")
    assert (status, "no warehouse" in errors, os.listdir()) == (1, True, [])


def test_a_missing_java_is_one_line(here):
    pytest.importorskip("pyspark", reason="Spark's tests need Java 17 or newer and the spark extra")
    Path("a.txt").write_text("word")
    arguments = [sys.executable, "-m", "lexscale", "analyze", "a.txt", "--engine", "spark"]
    result = subprocess.run(arguments, env={"PATH": str(here)}, capture_output=True, text=True)
    assert (result.returncode, result.stderr.count("\n"), os.listdir()) == (1, 1, ["a.txt"])
    assert "needs Java" in result.stderr


def test_a_terminal_gets_a_bar_and_a_pipe_gets_lines(here):
    corpora.write_files("books", 0, [900])
    arguments = [sys.executable, "-m", "lexscale", "analyze", "books", "--json"]
    logged = subprocess.run(arguments, capture_output=True, text=True, check=True).stderr
    assert "\x1b" not in logged
    assert logged.startswith("lexscale: Tokenising 1 file: done in")

    screen, terminal = pty.openpty()
    with subprocess.Popen(
        arguments, stdout=subprocess.PIPE, stderr=terminal, env=os.environ | {"TERM": "xterm"}
    ) as run:
        os.close(terminal)
        drawn = b""
        with open(screen, "rb", 0) as reader, contextlib.suppress(OSError):  # Linux ends a terminal with an error.
            while chunk := reader.read(4096):
                drawn += chunk
        assert json.load(run.stdout)["corpus"] == "books"
    assert "━" in drawn.decode()


def test_help_imports_nothing_heavy():
    code = (
        "import sys; from lexscale.cli import main; main([]); print(*{'numpy', 'pyarrow', 'rich'} & set(sys.modules))"
    )
    output = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "analyze" in output
    assert output.endswith("\n\n")


def test_help_in_a_terminal_that_has_only_ascii():
    arguments, environment = [sys.executable, "-m", "lexscale", "--help"], os.environ | {"PYTHONIOENCODING": "ascii"}
    assert b"Give alpha an interval" in subprocess.run(arguments, env=environment, capture_output=True).stdout


def test_a_table_in_memory_is_not_taken_for_paths():
    with pytest.raises(lexscale.LexscaleError, match="save this table as Parquet"):
        lexscale.analyze(pa.table({"text": ["a b"]}))
