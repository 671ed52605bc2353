"""Ending a thread's long task early, after Ctrl-C or another task's error. Python cannot stop a thread from outside."""

import threading
from concurrent.futures import CancelledError
from contextvars import ContextVar

STOP: ContextVar[threading.Event | None] = ContextVar("stop", default=None)  # The local engine gives its threads one.


def stop_if_asked() -> None:
    """Call this between the steps of a task that can take more than a second or so."""
    if (stop := STOP.get()) and stop.is_set():
        raise CancelledError
