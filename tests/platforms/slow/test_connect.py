"""A Spark Connect server in ANSI mode, behind the limits of Databricks serverless."""

import sys
from pathlib import Path

import pyspark
import pytest
import scenarios
from programs import DELTA, LOOPBACK, SMALL, as_options, free_port, started, surroundings, wait_for_line
from serverless import proxy_for

from lexscale.engines.session import delta_package

SPARK_HOME = Path(pyspark.__file__).parent


@pytest.fixture(scope="module")
def connection(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("connect"), free_port()
    properties = LOOPBACK | SMALL | DELTA
    properties |= {
        "spark.jars.packages": delta_package(),
        "spark.sql.ansi.enabled": "true",
        "spark.connect.grpc.binding.address": "127.0.0.1",
        "spark.connect.grpc.binding.port": port,
        "spark.driver.memory": "2g",
    }
    main = ["--class", "org.apache.spark.sql.connect.service.SparkConnectServer"]
    command = [SPARK_HOME / "bin/spark-submit", "--master", "local[2]", *as_options(properties), *main]
    variables = surroundings(SPARK_HOME=SPARK_HOME, PYSPARK_PYTHON=sys.executable)
    with started(folder / "server.log", *command, variables=variables, cwd=folder) as server:
        wait_for_line("Spark Connect server started", server, folder / "server.log")
        with proxy_for(port) as (proxy, front):
            client = surroundings(SPARK_REMOTE=f"sc://127.0.0.1:{front}", DATABRICKS_RUNTIME_VERSION="client.4")
            with scenarios.driver_in(sys.executable, folder, {}, client) as driver:
                assert driver.ask("python", "spark.conf.get('spark.sql.ansi.enabled')") == "'true'"
                yield driver, proxy


@pytest.fixture
def driver(connection):
    """A refusal fails the test even if lexscale swallowed the error."""
    driver, proxy = connection
    proxy.refused.clear()
    calls = proxy.calls
    yield driver
    assert proxy.calls > calls
    assert proxy.refused == []


@pytest.mark.parametrize(
    "code",
    [
        "spark.range(3).cache()",
        "spark.range(3).localCheckpoint()",
        "spark.conf.set('spark.sql.shuffle.partitions', 3)",
        "spark.sql('CACHE TABLE t AS SELECT 1')",
        "spark.range(3).createGlobalTempView('t')",
        "spark.range(3).rdd",
        "spark.sparkContext",
    ],
)
def test_what_serverless_forbids_fails_here_too(connection, code):
    with pytest.raises(scenarios.DriverError, match=r"not on serverless|NOT_IMPLEMENTED|JVM_ATTRIBUTE_NOT_SUPPORTED"):
        connection[0].ask("python", code)


def test_files_in_a_folder(driver, tmp_path):
    scenarios.files_in_a_folder(driver, tmp_path)


def test_a_changing_table_into_the_catalog(driver, tmp_path):
    scenarios.a_changing_table_into_the_catalog(driver, tmp_path)
