"""Running other programs as their users would, and leaving none behind."""

import contextlib
import os
import socket
import subprocess
import time
from pathlib import Path

import psutil

# Only a guard against a hang: nothing here is judged by its speed.
PATIENCE = 1200
LOOPBACK = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
}
SMALL = {
    "spark.sql.shuffle.partitions": "4",
    "spark.databricks.delta.snapshotPartitions": "1",
    "spark.sql.sources.parallelPartitionDiscovery.parallelism": "2",
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
}
DELTA = {
    "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
    "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
}


def surroundings(**added):
    """This process's variables, less all that could lead to the source tree, to another Spark or to a cloud."""
    unwanted = ("PYTHON", "PYSPARK", "SPARK", "AWS_", "HADOOP", "DATABRICKS", "VIRTUAL_ENV")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(unwanted)}
    fixed = {"SPARK_LOCAL_IP": "127.0.0.1", "AWS_EC2_METADATA_DISABLED": "true"}
    return kept | fixed | {name: str(value) for name, value in added.items()}


def as_options(properties):
    return [word for key, value in properties.items() for word in ("--conf", f"{key}={value}")]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextlib.contextmanager
def started(log, *command, variables=None, **options):
    """A program that writes to that file, and is killed afterwards with all that it started."""
    with open(log, "ab") as file:
        options = {"stdin": subprocess.DEVNULL, "stdout": file, "stderr": file} | options
        process = subprocess.Popen([str(word) for word in command], env=variables or surroundings(), **options)
    with process:
        try:
            yield process
        finally:
            if process.poll() is None:
                kill(psutil.Process(process.pid))


def kill(process):
    family = [process, *process.children(recursive=True)]
    for member in family:
        with contextlib.suppress(psutil.NoSuchProcess):
            member.kill()


def run(*command, variables=None, **options):
    """The output of a program that must succeed."""
    words = [str(word) for word in command]
    done = subprocess.run(
        words, env=variables or surroundings(), capture_output=True, text=True, timeout=PATIENCE, **options
    )
    assert done.returncode == 0, (done.stdout + done.stderr)[-8000:]
    return done.stdout


def wait_for(condition, process, log, pause=0.2):
    """The first true value of the condition, for as long as the process lives."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert process.poll() is None and time.monotonic() < deadline, tail(log)
        time.sleep(pause)
    return value


def wait_for_line(text, process, log, times=1):
    wait_for(lambda: Path(log).read_text(errors="replace").count(text) >= times, process, log)


def tail(log):
    return Path(log).read_text(errors="replace")[-8000:]
