"""What runs in Spark's Python workers: pickled values in and out of rows of (key, value).

A fault in the input travels as a value and is raised on the driver. Raised in the worker, Spark would retry it
and bury it in a stack trace.
"""

import pickle
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

import pyarrow as pa

from lexscale.engines.protocol import bundled
from lexscale.errors import LexscaleError

ENVELOPE = "key long, value binary"
_SCHEMA = pa.schema([("key", pa.int64()), ("value", pa.binary())])

Batches = Iterator[pa.RecordBatch]
Opener = Callable[[Batches], Iterator[tuple[int, Any]]]


def map_each(function: Callable[[Any], Any], tasks: Opener, batches: Batches) -> Batches:
    return _sealed((key, function(task)) for key, task in tasks(batches))


def scatter_each(scatter: Callable[[Any], Iterable[tuple[int, Any]]], tasks: Opener, batches: Batches) -> Batches:
    return _sealed(pair for _, task in tasks(batches) for pair in scatter(task))


def gather_each(gather: Callable[[Iterator[Any]], Any], batches: Batches) -> Batches:
    """The rows must be sorted by key."""
    return _sealed((key, gather(map(itemgetter(1), pairs))) for key, pairs in groupby(opened(batches), itemgetter(0)))


def results(rows: Iterable[Any]) -> list[Any]:
    """The values of collected rows, in order of key."""
    return [_value(value) for _, value in sorted(rows, key=itemgetter(0))]


def opened(batches: Batches) -> Iterator[tuple[int, Any]]:
    for batch in batches:
        for key, value in zip(batch.column(0), batch.column(1), strict=True):
            yield key.as_py(), _value(value.as_buffer())


def as_tables(batches: Batches) -> Iterator[tuple[int, Any]]:
    """A table's own rows as tasks."""
    return enumerate(bundled(batches))


def _value(pickled: bytes) -> Any:
    value = pickle.loads(pickled)
    if isinstance(value, LexscaleError):
        raise value
    return value


def _sealed(pairs: Iterable[tuple[int, Any]]) -> Batches:
    try:
        for key, value in pairs:
            yield _row(key, value)
    except LexscaleError as error:
        yield _row(-1, error)


def _row(key: int, value: Any) -> pa.RecordBatch:
    return pa.record_batch([[key], [pickle.dumps(value, pickle.HIGHEST_PROTOCOL)]], schema=_SCHEMA)
