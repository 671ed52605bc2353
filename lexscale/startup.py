"""Shortcuts for a process that runs one command and ends. They change global state, so the library takes none."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_BETWEEN_COLLECTIONS = 100_000  # Imports make many objects and no garbage.


class _NoPandas:
    """Arrow imports pandas, if it is there, to ask whether a list is a Series. That outlasts a book's analysis."""

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError("pandas is not imported before allow_pandas() is called", name=name)


_NO_PANDAS = _NoPandas()


@contextmanager
def own_process() -> Iterator[None]:
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")  # Its idle threads would spin on cores that we need.
    sys.meta_path.insert(0, _NO_PANDAS)
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.freeze()  # Python would otherwise search every module for cycles, several times, on its way out.


def allow_pandas() -> None:
    """Call this before importing a library that may need pandas."""
    if _NO_PANDAS in sys.meta_path:
        sys.meta_path.remove(_NO_PANDAS)
