"""Each task of the deployment files, with its own entry point and arguments, on a Spark that is already running."""

import configparser
import json
import runpy
import sys
from importlib.metadata import EntryPoint
from pathlib import Path

import deployments
import nights
import pytest
from deployments import ROOT

import lexscale


def run_wheel_task(task, monkeypatch):
    """As Databricks does, where any SystemExit is a failure."""
    (setup := configparser.ConfigParser()).read(ROOT / "setup.cfg")
    assert task["package_name"] == setup["metadata"]["name"]
    scripts = dict(line.split(" = ") for line in setup["options.entry_points"]["console_scripts"].strip().splitlines())
    monkeypatch.setattr(sys, "argv", [task["package_name"], *task["parameters"]])
    assert EntryPoint(task["entry_point"], scripts[task["entry_point"]], "console_scripts").load()() is None


def run_script(job, monkeypatch):
    monkeypatch.setattr(sys, "argv", [job.script, *job.arguments])
    runpy.run_path(job.script, run_name="__main__")


def test_the_databricks_job(spark, here, volume, monkeypatch):
    nights.first("news")
    lexscale.analyze("news", warehouse="fresh", engine="local")
    monkeypatch.setenv("DATABRICKS_RUNTIME_VERSION", "17.3")
    places = {"source": here / "news", "volume": volume, "catalog": "spark_catalog", "schema": "nightly"}
    tasks = deployments.databricks_tasks(run_id=7, notify="data@example.com", minutes=0.02, **places)
    spark.sql(f"create schema nightly location 'file:{here}/schema'")
    try:
        run_wheel_task(tasks.pop("analyze"), monkeypatch)
        left = nights.leave_a_shard("volume/warehouse")
        for task in tasks.values():
            run_wheel_task(task, monkeypatch)
        assert not left.exists()
        nights.assert_same_rows("schema", "fresh")
        assert nights.runs("schema", "engine") == [("spark",)]
        assert "texts" in {table.name for table in spark.catalog.listTables("nightly")}
    finally:
        spark.sql("drop schema nightly cascade")
    model = Path("volume/models/7")
    assert (model / "trained-on.txt").read_text() == json.loads((model / "data/manifest.json").read_bytes())["digest"]


@pytest.mark.parametrize("platform", ["ec2", "serverless"])
def test_the_emr_jobs(spark, here, monkeypatch, platform):
    """The slow checks run these under spark-submit itself, on a bucket."""
    nights.first("news")
    lexscale.analyze("news", warehouse="fresh", engine="local")
    monkeypatch.setenv("PYSPARK_GATEWAY_PORT", "1")  # spark-submit's sign; the running session is the one that is used.
    analyze, vacuum = deployments.emr_submissions(platform, code=ROOT, source=here / "news", warehouse=here / "emr")
    run_script(analyze, monkeypatch)
    left = nights.leave_a_shard("emr")
    run_script(vacuum, monkeypatch)
    assert not left.exists()
    nights.assert_same_rows("emr", "fresh")
    assert nights.runs("emr", "engine") == [("spark",)]
