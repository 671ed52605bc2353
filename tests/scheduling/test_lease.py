"""The lease that stands in for a lock in a bucket or a Volume."""

import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import corpora
import pytest
import tables

import lexscale
from lexscale.pipeline import steps
from lexscale.warehouse import folder, locks


@pytest.fixture(autouse=True)
def short_leases(here, monkeypatch):
    monkeypatch.setattr(locks, "LEASE_SECONDS", 6)
    monkeypatch.setattr(folder, "lock_of", locks.Lease)


def test_only_one_has_the_turn_at_a_time(here):
    inside, most = [], []

    def take_turn(_):
        (lease := locks.Lease(str(here))).acquire()
        inside.append(lease)
        time.sleep(0.02)
        most.append(len(inside))
        inside.remove(lease)
        lease.release()

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(take_turn, range(12)))
    assert (most, os.listdir(locks.LEASES)) == ([1] * 12, [])


def test_the_lease_of_a_dead_run_is_waited_out_and_a_live_one_is_renewed(here):
    Path(locks.LEASES).mkdir()
    (dead := Path(locks.LEASES, "0" * 32)).touch()
    lease = locks.Lease(str(here))
    taker = threading.Thread(target=lease.acquire)
    taker.start()
    taker.join(0.5)
    assert taker.is_alive()
    os.utime(dead, (time.time() - 7,) * 2)
    taker.join()
    (mine,) = Path(locks.LEASES).iterdir()
    first = mine.stat().st_mtime_ns
    while mine.stat().st_mtime_ns == first:
        time.sleep(0.05)
    assert (lease.is_mine(), lease.is_taken()) == (True, True)
    lease.release()
    assert not lease.is_taken()


def test_a_run_that_has_lost_its_lease_commits_and_deletes_nothing(monkeypatch):
    corpora.write_files("in", 0, [900])
    lexscale.analyze("in", simulations=0)
    before, fit = tables.results("lexscale-warehouse"), steps.fit
    corpora.write_files("in", 1, [700])

    def stall(*arguments):
        """Meanwhile another run takes over, and writes a shard."""
        patch.setattr(locks, "LEASE_SECONDS", 0)
        next(Path("lexscale-warehouse/shards").iterdir()).joinpath(f"{'0' * 32}.tokens.parquet").touch()
        return fit(*arguments)

    with monkeypatch.context() as patch, pytest.raises(lexscale.LexscaleError, match="could not renew its lease"):
        patch.setattr(steps, "fit", stall)
        lexscale.analyze("in", simulations=0)
    assert tables.results("lexscale-warehouse") == before
    assert list(Path("lexscale-warehouse/shards").glob(f"*/{'0' * 32}.*"))
    assert lexscale.analyze("in", simulations=0).texts[0].tokens == 700
