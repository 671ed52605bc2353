"""SIGKILL and a full disk leave every table whole, and the next run gives the right rows."""

import itertools
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import corpora
import pytest
import tables

import lexscale

SETTINGS = ["in", "--segment-length", "40", "--simulations", "0", "--piece-bytes", "6000", "--drift-window", "800"]


@pytest.fixture
def states(here, command):
    """The rows before and after a change to the input. The warehouse "before" has the first."""
    corpora.write_files("in", 0, [900, 800, 700, 600])
    command("analyze", *SETTINGS, "--warehouse", "before")
    os.remove("in/a/2.txt")
    corpora.write_files("in", 1, [1000])
    command("analyze", *SETTINGS, "--warehouse", "after")
    return tables.results("before"), tables.results("after")


def assert_recovers(command, warehouse, states):
    """Returns what status said of the broken run."""
    found = {table: tables.rows(warehouse, table) for table in tables.RESULTS if tables.exists(warehouse, table)}
    assert all(rows in (state[table] for state in states) for table, rows in found.items())
    said = lexscale.status(warehouse=warehouse).corpora if Path(warehouse, "lexscale-warehouse.json").exists() else ()
    if found and found not in states:
        assert (said[0].status, said[0].consistent) == ("interrupted", False)
    if said:
        lexscale.vacuum(warehouse=warehouse, keep_hours=0)
    assert command("analyze", *SETTINGS, "--warehouse", warehouse)[0] == 0
    assert tables.results(warehouse) == states[1]
    corpora.assert_nothing_is_left_over(warehouse)
    runs = {run["run_id"]: run["status"] for run in tables.rows(warehouse, "runs", ())}
    finished = sorted(run for run in runs if runs[run] == "finished")
    assert sorted(row["run_id"] for row in tables.rows(warehouse, "history", ())) == finished
    assert sorted(row["run_id"] for row in tables.rows(warehouse, "drift", ())) == sorted(2 * finished)
    assert list(runs.values()).count("interrupted") == sum(one.status == "interrupted" for one in said)
    assert "running" not in runs.values()
    return said and (said[0].status, said[0].consistent)


@pytest.mark.parametrize(("first_run", "stride", "fewest"), [(False, 3, 25), (True, 7, 8)])
def test_sigkill_at_any_step(states, command, first_run, stride, fewest):
    pipes, seen = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}, []
    with subprocess.Popen([sys.executable, Path(__file__).with_name("crashing.py")], **pipes) as runner:
        for step in itertools.count(0, stride):
            warehouse = f"killed-{step}"
            if not first_run:
                shutil.copytree("before", warehouse)
            print(json.dumps([step, "analyze", *SETTINGS, "--warehouse", warehouse]), file=runner.stdin, flush=True)
            if (status := int(runner.stdout.readline())) != -signal.SIGKILL:
                break
            seen.append(assert_recovers(command, warehouse, states))
    assert status == 0
    assert len(seen) >= fewest
    assert {("interrupted", True), ("interrupted", False)} <= set(seen)


def test_a_run_that_dies_after_its_ingest_has_not_read_in_vain(states, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(MemoryError):
        patch.setattr("lexscale.pipeline.steps.fit", Mock(side_effect=MemoryError))
        lexscale.analyze("in")
    assert lexscale.analyze("in", simulations=0).files_read == 0


# The file system lasts as long as its own namespace does, so the warehouse is copied out of it.
ON_A_SMALL_DISK = """
import json, os, shutil, subprocess, sys
from lexscale.cli import main
os.mkdir("disk")
subprocess.run(["mount", "-t", "tmpfs", "-o", "size=2m", "tmpfs", "disk"], check=True)
for pages in range(0, 500, 4):
    shutil.copytree("before", "disk/w")
    with open("disk/filler", "wb") as filler:
        filler.write(bytes(shutil.disk_usage("disk").free - 4096 * pages))
    status = main(["analyze", *sys.argv[1:], "--warehouse", "disk/w"])
    shutil.move("disk/w", f"full-{pages}")
    os.remove("disk/filler")
    if not status:
        break
"""


def test_a_disk_that_fills_at_any_step(states, command):
    unshare = ["unshare", "--map-root-user", "--mount"]
    if not shutil.which("unshare") or subprocess.run([*unshare, "true"], check=False).returncode:
        pytest.skip("a small disk takes Linux's user namespaces")
    script = [*unshare, sys.executable, "-c", ON_A_SMALL_DISK, *SETTINGS]
    done = subprocess.run(script, capture_output=True, text=True, check=True)
    errors = [line for line in done.stderr.splitlines() if ": done in " not in line and "Drift" not in line]
    assert {line.partition("disk/w: ")[2][:23] for line in errors} == {"No space left on device"}
    seen = [assert_recovers(command, warehouse, states) for warehouse in map(str, Path().glob("full-*"))]
    assert len(errors) == len(seen) - 1 >= 8
    assert {("interrupted", True), ("interrupted", False), ("finished", True)} == set(seen)
