"""Progress on standard error: a bar on a terminal, log lines elsewhere."""

import logging
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec

log = logging.getLogger("lexscale")

Advance = Callable[[], None]

_SECONDS_BETWEEN_LINES = 10


@contextmanager
def stage(description: str, steps: int | None) -> Iterator[Advance]:
    """Show one stage of a run; call what this yields after each of its steps."""
    if sys.stderr.isatty() and find_spec("rich"):  # The GPU job may have to do without.
        from rich import console, progress

        columns = (progress.SpinnerColumn(), "{task.description}", progress.BarColumn(), progress.TimeElapsedColumn())
        with progress.Progress(
            *columns, console=console.Console(stderr=True), transient=True, redirect_stdout=False
        ) as bar:
            task = bar.add_task(description, total=None)  # It pulses until a step is reported, as on Spark none is.
            yield lambda: bar.update(task, total=steps, advance=1)
        return

    done, start, over = 0, time.monotonic(), threading.Event()

    def advance() -> None:
        nonlocal done
        done += 1

    def keep_company() -> None:
        while not over.wait(_SECONDS_BETWEEN_LINES):
            share = f", {100 * done // steps}% done" if done and steps else ""
            log.info("%s: %.0f s so far%s", description, time.monotonic() - start, share)

    threading.Thread(target=keep_company, daemon=True).start()
    try:
        yield advance
    finally:
        over.set()
    log.info("%s: done in %.1f s", description, time.monotonic() - start)


def counted(number: int, noun: str) -> str:
    """A number with its noun: "1 file", "2,000 files"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
