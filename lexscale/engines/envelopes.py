"""What runs in Spark's Python workers: pickled values in and out of rows.

A fault in the input travels as a value and is raised on the driver. Raised in the worker, Spark would retry it
and bury it in a stack trace.
"""

import functools
import gc
import pickle
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

import pyarrow as pa

from lexscale.engines.protocol import bundled
from lexscale.engines.spark_hash import dealt
from lexscale.errors import LexscaleError

ENVELOPE = "key long, value binary, place int"  # Rows are partitioned by the last.
_SCHEMA = pa.schema([("key", pa.int64()), ("value", pa.binary()), ("place", pa.int32())])

Batches = Iterator[pa.RecordBatch]
Opener = Callable[[Batches], Iterator[tuple[int, Any]]]


def map_each(function: Callable[[Any], Any], tasks: Opener, batches: Batches) -> Batches:
    return _sealed((key, function(task)) for key, task in tasks(batches))


def scatter_each(
    scatter: Callable[[Any], Iterable[tuple[int, Any]]], tasks: Opener, partitions: int, batches: Batches
) -> Batches:
    return _sealed((pair for _, task in tasks(batches) for pair in scatter(task)), partitions)


def gather_each(gather: Callable[[Iterator[Any]], Any], batches: Batches) -> Batches:
    """The rows must be sorted by key."""
    return _sealed((key, gather(map(itemgetter(1), pairs))) for key, pairs in groupby(opened(batches), itemgetter(0)))


def results(rows: Iterable[Any]) -> list[Any]:
    """The values of collected rows, in order of key."""
    return [_value(value) for _, value, _ in sorted(rows, key=itemgetter(0))]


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


def _sealed(pairs: Iterable[tuple[int, Any]], partitions: int = 1) -> Batches:
    _spare_the_collector()
    try:
        for key, value in pairs:
            yield _row(key, value, partitions)
    except LexscaleError as error:
        yield _row(-1, error, partitions)


def _row(key: int, value: Any, partitions: int) -> pa.RecordBatch:
    pickled = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    return pa.record_batch([[key], [pickled], [dealt(partitions)[key % partitions]]], schema=_SCHEMA)


@functools.cache
def _spare_the_collector() -> None:
    """A worker collects its garbage after every task, and would search all the imported modules each time."""
    gc.freeze()
