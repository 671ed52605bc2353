"""Fixtures for all tests, and the rule that CI skips nothing."""

import os
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from lexscale.cli import main
from lexscale.engines.session import has_java, spark_session

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "spark" in item.fixturenames:
            item.add_marker("spark")
        if item.get_closest_marker("spark"):
            item.add_marker(pytest.mark.xdist_group("spark"))  # They share one session, and one download of jars.
            if not (has_java() and find_spec("pyspark")):
                item.add_marker(pytest.mark.skip(reason="Spark's tests need Java 17 or newer and the spark extra"))


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("LEXSCALE_NO_SKIPS") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nLEXSCALE_NO_SKIPS is set, and tests were skipped", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def data():
    """The folder of real texts that docs/data.md describes."""
    if not os.environ.get("LEXSCALE_DATA"):
        pytest.skip("tests on real texts need LEXSCALE_DATA; see docs/data.md")
    return Path(os.environ["LEXSCALE_DATA"]).resolve()


@pytest.fixture(scope="session")
def spark():
    with spark_session(None, 2) as session:
        yield session


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty working directory."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def command(capsys):
    """Run ``lexscale ...`` and return its exit status, its output and its errors."""

    def run(*arguments):
        capsys.readouterr()
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def bucket(here, monkeypatch):
    """An S3 bucket on a server on loopback. Use it from other processes: Arrow reads the environment only once."""
    import boto3
    from moto.server import ThreadedMotoServer

    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    for name in [name for name in os.environ if name.startswith("AWS_") or name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    environment = {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{server.get_host_and_port()[1]}",
        "AWS_REGION": "us-east-1",
        "AWS_ACCESS_KEY_ID": "dummy",
        "AWS_SECRET_ACCESS_KEY": "dummy",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": str(here / "none"),
        "AWS_SHARED_CREDENTIALS_FILE": str(here / "none"),
    }
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    try:
        store = boto3.Session().resource("s3", "us-east-1", endpoint_url=environment["AWS_ENDPOINT_URL"])
        yield store.create_bucket(Bucket="texts")
    finally:
        server.stop()
