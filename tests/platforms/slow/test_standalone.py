"""A master and two workers, which have none of lexscale but what the manual's command sends them."""

import contextlib
import json
import os
from pathlib import Path

import nights
import psutil
import pyspark
import pytest
from programs import (
    LOOPBACK,
    PATIENCE,
    SMALL,
    as_options,
    free_port,
    kill,
    run,
    started,
    surroundings,
    tail,
    wait_for,
    wait_for_line,
)

SPARK_HOME = Path(pyspark.__file__).parent
TOKENS = 60_000


@pytest.fixture
def cluster(tmp_path):
    """The workers' processes, and the variables with which spark-submit finds the cluster."""
    port = free_port()
    defaults = LOOPBACK | SMALL
    defaults |= {
        "spark.master": f"spark://127.0.0.1:{port}",
        "spark.eventLog.enabled": "true",
        "spark.eventLog.dir": tmp_path / "events",
        "spark.eventLog.compress": "false",
        "spark.eventLog.rolling.enabled": "false",
        "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1",
    }
    (tmp_path / "events").mkdir()
    (tmp_path / "spark-defaults.conf").write_text("".join(f"{key} {value}\n" for key, value in defaults.items()))
    variables = surroundings(SPARK_HOME=SPARK_HOME, SPARK_CONF_DIR=tmp_path, SPARK_SCALA_VERSION="2.13")

    def daemon(name, kind, *arguments):
        command = [SPARK_HOME / "bin/spark-class", f"org.apache.spark.deploy.{kind}", "--host", "127.0.0.1"]
        own = variables | {"PATH": os.pathsep.join(_without_lexscale()), "SPARK_LOCAL_DIRS": str(tmp_path / "local")}
        log = tmp_path / f"{name}.log"
        return stack.enter_context(started(log, *command, "--webui-port", 0, *arguments, variables=own, cwd=tmp_path))

    with contextlib.ExitStack() as stack:
        (tmp_path / "master.conf").write_text("spark.master.rest.enabled false\n")
        master = daemon("master", "master.Master", "--port", port, "--properties-file", "master.conf")
        wait_for_line("ALIVE", master, tmp_path / "master.log")
        size = ["--cores", 1, "--memory", "1g"]
        workers = [
            daemon(name, "worker.Worker", *size, "--work-dir", tmp_path / name, defaults["spark.master"])
            for name in ("worker-1", "worker-2")
        ]
        wait_for_line("Registering worker", master, tmp_path / "master.log", times=2)
        workers = [psutil.Process(worker.pid) for worker in workers]
        for server in (psutil.Process(master.pid), *workers):
            listening = [one.laddr.ip for one in server.net_connections() if one.status == psutil.CONN_LISTEN]
            assert {address.removeprefix("::ffff:") for address in listening} == {"127.0.0.1"}
        yield workers, variables | {"PATH": f"{SPARK_HOME / 'bin'}{os.pathsep}{variables['PATH']}"}
    run("rm", "-rf", *tmp_path.glob("worker-?/*/*/environment*"), tmp_path / "local")


def _without_lexscale():
    return [folder for folder in os.environ["PATH"].split(os.pathsep) if not Path(folder, "lexscale").exists()]


def writing_a_shard(workers):
    """The executor, if any, whose Python has a shard open at this moment."""
    for executor in (executor for worker in workers for executor in worker.children()):
        with contextlib.suppress(psutil.Error):
            pythons = executor.children(recursive=True)
            if any("/shards/" in file.path and file.mode != "r" for one in pythons for file in one.open_files()):
                return executor
    return None


def test_the_job_survives_an_executor_and_then_reads_only_what_changed(packed, cluster_commands, cluster, tmp_path):
    workers, variables = cluster
    log, warehouse = tmp_path / "job.log", packed / "lexscale-warehouse"
    with open(packed / "conf/books.yml", "a") as config:
        config.write("piece-bytes: 4000\nsimulations: 30\n")  # Enough tasks for both workers.

    def fresh(name):
        local = ["analyze", "--config", "conf/books.yml", "--warehouse", tmp_path / name]
        run("dist/environment/bin/lexscale", *local, cwd=packed)
        return tmp_path / name

    nights.first(packed / "books", TOKENS)
    with started(log, "bash", "-ec", cluster_commands[1], variables=variables, cwd=packed) as job:
        kill(wait_for(lambda: writing_a_shard(workers), job, log, pause=0.005))
        assert job.wait(PATIENCE) == 0, tail(log)
    nights.assert_same_rows(warehouse, fresh("first"))

    (events,) = (tmp_path / "events").glob("app-*")
    ends = [event for event in map(json.loads, events.read_text().splitlines()) if "Task End Reason" in event]
    executors = {reason: set() for reason in ("Success", "ExecutorLostFailure")}
    for end in ends:
        executors.get(end["Task End Reason"]["Reason"], set()).add(end["Task Info"]["Executor ID"])
    assert len(executors["ExecutorLostFailure"]) == 1, "the executor died while it had a task"
    assert executors["Success"] - executors["ExecutorLostFailure"]

    nights.second(packed / "books", TOKENS)
    run("bash", "-ec", cluster_commands[1], variables=variables, cwd=packed)
    nights.assert_same_rows(warehouse, fresh("second"))
    assert nights.runs(warehouse, "files_read", "files_reused") == nights.READ_AND_REUSED
    assert nights.runs(warehouse, "engine") == [("spark",)] * 2
    for worker in ("worker-1", "worker-2"):  # Numba leaves its cache beside the code that it has run.
        assert list((tmp_path / worker).glob("app-*/*/environment/lib/*/site-packages/lexscale/*/__pycache__/*.nbi"))


def test_a_cluster_without_delta_is_not_told_to_use_pip(packed, here):
    python = packed / "dist/environment/bin/python"
    options = ["--master=local[1]", *as_options(LOOPBACK | {"spark.pyspark.python": python})]
    nights.first("books", 100)
    job = [packed / "jobs/analyze.py", "books", "--catalog=spark_catalog.default"]
    with pytest.raises(AssertionError, match="no Delta Lake here; start it with --packages"):
        run(SPARK_HOME / "bin/spark-submit", *options, *job, variables=surroundings(SPARK_HOME=SPARK_HOME))
