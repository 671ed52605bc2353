"""Ctrl-C, or one task's error, does not wait for the other tasks to finish."""

import threading

import pytest

from lexscale.engines.local import LocalEngine
from lexscale.stopping import STOP, stop_if_asked


def test_a_running_task_is_stopped_at_its_next_step():
    steps, started = [], threading.Event()

    def work(_):
        steps.append("first")
        started.set()
        STOP.get().wait(60)
        stop_if_asked()
        steps.append("second")

    def tasks():
        yield 0
        started.wait(60)
        raise KeyboardInterrupt

    engine = LocalEngine(2)
    with pytest.raises(KeyboardInterrupt):
        engine.map(work, tasks(), lambda: None)
    assert steps == ["first"]
    assert engine.map(lambda task: stop_if_asked() or task, [1, 2, 3], lambda: None) == [1, 2, 3]
