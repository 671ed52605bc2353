"""The time and memory of a whole process, its children included."""

import contextlib
import subprocess
import tempfile
import time
from typing import NamedTuple

import psutil


class Measured(NamedTuple):
    seconds: float
    peak_bytes: int  # resident, summed over the process and its descendants, and sampled twenty times a second
    output: str


def measured(command: list[str]) -> Measured:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start, peak = time.perf_counter(), 0
        with subprocess.Popen(command, stdout=output, stderr=errors) as process:
            root = psutil.Process(process.pid)
            while process.poll() is None:
                with contextlib.suppress(psutil.NoSuchProcess, subprocess.TimeoutExpired):
                    peak = max(peak, sum(one.memory_info().rss for one in (root, *root.children(recursive=True))))
                    process.wait(0.05)
        seconds = time.perf_counter() - start
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise SystemExit(f"{' '.join(command)} failed:\n{errors.read()[-3000:]}")
        return Measured(seconds, peak, output.read())
