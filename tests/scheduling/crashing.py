"""Runs that are killed. It reads jobs from standard input, forks for each, and answers whether the kill came.

A job is the number of a step and a command. A step is the moment before or after any change to the warehouse.
"""

import functools
import itertools
import json
import os
import signal
import sys

import deltalake
import pyarrow.parquet as pq

import lexscale
from lexscale import cli, locations

CHANGES = [
    (pq, "write_table"),
    (os, "replace"),
    (locations, "create"),
    (locations, "move"),
    (locations, "remove"),
    (deltalake.DeltaTable, "create_write_transaction"),
]


def die_at(fatal):
    steps = itertools.count()

    def step():
        if next(steps) == fatal:
            os.kill(os.getpid(), signal.SIGKILL)

    def watched(function):
        @functools.wraps(function)
        def run(*arguments, **keywords):
            step()
            result = function(*arguments, **keywords)
            step()
            return result

        return run

    for owner, name in CHANGES:
        setattr(owner, name, watched(getattr(owner, name)))


if __name__ == "__main__":
    lexscale.measure("Each child inherits the kernels that these words load. " * 9, segment_length=5)
    for line in sys.stdin:
        fatal, *command = json.loads(line)
        if not (child := os.fork()):
            os.dup2(2, 1)
            die_at(fatal)
            os._exit(cli.main(command))
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
