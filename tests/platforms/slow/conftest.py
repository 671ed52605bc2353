"""The environments that the slow checks share. Each is installed anew from a copy of the source, which is then gone."""

import configparser
import re
import shutil

import deployments
import pytest
from deployments import ROOT
from programs import run

# Spark and Delta are those of emr-7.13.0. The pandas is that of Databricks 16.4, older than the spark extra's.
OLDEST_SPARK = ("pyspark==3.5.6", "delta-spark==3.3.2", "pandas==1.5.3")


def copy_source(folder):
    for name in ("lexscale", "jobs", "conf"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__", "dist"))
    for name in ("README.md", "pyproject.toml", "setup.cfg"):
        shutil.copy(ROOT / name, folder)


def remove_source(folder):
    for name in ("lexscale", "lexscale.egg-info", "build"):
        shutil.rmtree(folder / name, ignore_errors=True)


@pytest.fixture(scope="session")
def cluster_commands():
    """The manual's two examples for a cluster: the one that packs the code, and the one that submits the job."""
    section = (ROOT / "docs/deployment.md").read_text("utf-8").split("## On a cluster\n")[1].split("\n## ")[0]
    pack, submit = re.findall(r"```sh\n(.*?)```", section, re.DOTALL)
    return pack, submit


@pytest.fixture(scope="session")
def packed(tmp_path_factory, cluster_commands):
    """A folder with jobs/, conf/ and the packed environment in dist/."""
    folder = tmp_path_factory.mktemp("packed")
    copy_source(folder)
    run("bash", "-ec", cluster_commands[0], cwd=folder)
    remove_source(folder)
    yield folder
    shutil.rmtree(folder / "dist")


@pytest.fixture(scope="session")
def oldest(tmp_path_factory):
    """The bin/ of Python 3.11 with Spark 3.5, the lowest versions that setup.cfg allows, and the bundle's wheel."""
    folder = tmp_path_factory.mktemp("oldest")
    copy_source(folder)
    (setup := configparser.ConfigParser()).read(ROOT / "setup.cfg")
    needs = setup["options"]["install_requires"].strip().splitlines()
    run("python3.11", "-m", "venv", "--without-pip", folder / "environment")
    bundle = folder / "conf/databricks"
    run("bash", "-ec", deployments.bundle()["artifacts"]["lexscale"]["build"], cwd=bundle)
    (library,) = {
        one["whl"] for task in deployments.databricks_job(source="s", notify="n")["tasks"] for one in task["libraries"]
    }
    (wheel,) = (bundle / "resources").glob(library)
    install = ["uv", "pip", "install", "--python", folder / "environment", "--resolution", "lowest-direct"]
    run(*install, wheel, *needs, *OLDEST_SPARK)
    remove_source(folder)
    yield folder / "environment/bin"
    shutil.rmtree(folder / "environment")
