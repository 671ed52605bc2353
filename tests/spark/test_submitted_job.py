"""The entry points, each in a process of its own."""

import json
import os
import subprocess
import sys
from pathlib import Path

import corpora
import pytest
import tables

import lexscale

pytestmark = pytest.mark.spark

ROOT = Path(__file__).parents[2]


def submit(*arguments):
    folder = Path(sys.executable).parent
    environment = os.environ | {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}
    command = [folder / "spark-submit", "--master", "local[2]", *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def test_the_job_as_its_docstring_gives_it(here):
    corpora.write_files("books", 0, [900, 800])
    config = ["--config", ROOT / "conf/books.yml"]
    job = submit(ROOT / "jobs/analyze.py", *config, "--segment-length", "50", "--json")
    assert job.returncode == 0, job.stderr
    assert [text["tokens"] for text in json.loads(job.stdout[job.stdout.index("{\n") :])["texts"]] == [900, 800]
    assert [run["engine"] for run in tables.rows("lexscale-warehouse", "runs")] == ["spark"]
    lexscale.analyze(config=config[1], segment_length=50, warehouse="local")
    assert tables.results("lexscale-warehouse") == tables.results("local")


def test_the_command_starts_its_own_spark_and_keeps_its_output_clean(here):
    corpora.write_files("books", 0, [900])
    lexscale.analyze("books", simulations=0)
    arguments = ["sql", "select tokens, version() like '_._.%' as spark from texts", "--engine", "spark", "--json"]
    result = subprocess.run([sys.executable, "-m", "lexscale", *arguments], capture_output=True, text=True, check=True)
    assert json.loads(result.stdout) == [{"tokens": 900, "spark": True}]
    assert result.stderr.count("\n") <= 3
    assert sorted(os.listdir()) == ["books", "lexscale-warehouse"]


def test_a_spark_without_delta_names_the_remedy_where_it_is_needed(here):
    corpora.write_files("books", 0, [10])
    lexscale.analyze("books", simulations=0)
    job = submit(ROOT / "jobs/run.py", "sql", "select 1")
    assert job.returncode == 1
    assert "error: this Spark has no Delta Lake; start it with --packages io.delta:" in job.stdout + job.stderr
    assert "Traceback" not in job.stdout + job.stderr
