"""The time and memory of a whole process, its children included."""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import psutil

ROOT = Path(__file__).parents[1]
LEXSCALE = [str(Path(sys.executable).with_name("lexscale"))]
LOCAL = [*LEXSCALE, "analyze"]
SPARK = ["spark-submit", "--properties-file", f"{ROOT}/conf/spark-local.conf", f"{ROOT}/jobs/analyze.py"]

_SECONDS_BETWEEN_SEARCHES = 0.5  # Looking for new children costs far more than reading the memory of known ones.


class Measured(NamedTuple):
    seconds: float
    peak_bytes: int  # resident, summed over the process and its descendants, and sampled twenty times a second
    output: str
    worker_bytes: int  # the same for the largest of Spark's Python workers


def measured(command: list[str]) -> Measured:
    os.sync()  # No run waits for the writes of the one before it.
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start, peak, worker, searched = time.perf_counter(), 0, 0, 0.0
        with subprocess.Popen(command, stdout=output, stderr=errors, env=environment) as process:
            root = psutil.Process(process.pid)
            family = {root: False}
            while process.poll() is None:
                with contextlib.suppress(psutil.NoSuchProcess, subprocess.TimeoutExpired):
                    if time.perf_counter() - searched > _SECONDS_BETWEEN_SEARCHES:
                        searched = time.perf_counter()
                        family = {one: "pyspark.daemon" in one.cmdline() for one in (root, *root.children(True))}
                    sizes = {one: one.memory_info().rss for one in family if one.is_running()}
                    peak = max(peak, sum(sizes.values()))
                    worker = max([worker, *(size for one, size in sizes.items() if family[one])])
                    process.wait(0.05)
        seconds = time.perf_counter() - start
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise SystemExit(f"{' '.join(command)} failed:\n{errors.read()[-3000:]}")
        return Measured(seconds, peak, output.read(), worker)


def job(command: list[str], *arguments: str) -> Measured:
    """An analysis in a new warehouse."""
    with tempfile.TemporaryDirectory() as folder:
        return measured([*command, *arguments, "--json", "--warehouse", f"{folder}/warehouse"])
