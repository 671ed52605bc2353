"""All that the pipeline asks of an engine. Functions, tasks and results must be picklable."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Protocol, TypeVar

import pyarrow as pa

from lexscale.progress import Advance
from lexscale.warehouse.tables import Table

Task = TypeVar("Task")
Item = TypeVar("Item")
Result = TypeVar("Result")
Tasks = Iterable[Task]  # a list, or what ``scan`` gives

_SCAN_BYTES = 16 << 20


class TableName(str):
    """A table in Spark's catalog, as against the path of a Delta table."""


def bundled(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.Table]:
    """The batches of a table, as tasks of a useful size."""
    waiting, size = [], 0
    for batch in batches:
        waiting.append(batch)
        if (size := size + batch.nbytes) >= _SCAN_BYTES:
            yield pa.Table.from_batches(waiting)
            waiting, size = [], 0
    if waiting:
        yield pa.Table.from_batches(waiting)


class Engine(Protocol):
    name: str

    @property
    def workers(self) -> int:
        """About how many tasks run at once."""

    @property
    def driver(self) -> "Engine":
        """An engine in this process, for work too small to send anywhere."""

    def scan(self, table: Any) -> Tasks[pa.Table]:
        """The rows of a Delta table's path, a TableName or a DataFrame, as tasks that can be run more than once."""

    def map(self, function: Callable[[Task], Result], tasks: Tasks[Task], advance: Advance) -> list[Result]:
        """The result of each task, in order."""

    def shuffle(
        self,
        scatter: Callable[[Task], Iterable[tuple[int, Item]]],
        tasks: Tasks[Task],
        gather: Callable[[Iterator[Item]], Result],
        buckets: int,
        advance: Advance,
    ) -> list[Result]:
        """Each task sends items to numbered buckets. The result of gathering each bucket that got any, in order."""

    def read(self, path: str, **where: str) -> pa.Table:
        """The few rows of a table that have these values, which are lexscale's own and need no quoting."""

    def write(self, path: str, table: Table, corpus_key: str, files: Sequence[str]) -> None:
        """In one commit, make these staged files the corpus's rows or, if the table keeps the past, add them."""

    def sql(self, query: str, paths: Mapping[str, str]) -> pa.Table:
        """The answer to a query that may read, but not change, these tables."""
