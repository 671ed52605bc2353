"""All that the pipeline asks of an engine. Functions, tasks and results must be picklable."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, Protocol, TypeVar

import pyarrow as pa

from lexscale.progress import Advance
from lexscale.warehouse.folder import Warehouse
from lexscale.warehouse.tables import Table

Task = TypeVar("Task")
Item = TypeVar("Item")
Result = TypeVar("Result")
Tasks = Iterable[Task]  # a list, or the rows of a Scan

FILE = "_lexscale_file"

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


class Scan(Protocol):
    """An input table, held at one version."""

    @property
    def files(self) -> Mapping[str, str]:
        """The fingerprint of each of its files, under any name. It is empty where nothing tells of a change."""

    def rows(self, files: Collection[str]) -> Tasks[pa.Table]:
        """The rows of these files, each with its file in the column ``FILE``. The tasks can be run more than once."""


class Tables(Protocol):
    """The tables of a warehouse."""

    def names(self) -> list[str]:
        """Those that have been written."""

    def read(self, name: str, **where: str) -> pa.Table:
        """The few rows of a table that have these values, which are lexscale's own and need no quoting."""

    def write(self, table: Table, corpus_key: str, files: Sequence[str], append: bool = False) -> None:
        """In one commit, make these staged files the corpus's rows, or add them to those."""

    def replaced_files(self, name: str, hours: int) -> list[str]:
        """Lexscale's files under the root that the table has not referred to for so long."""

    def vacuum(self, name: str) -> None:
        """Have a catalog free the old files of a table that it manages."""


class Engine(Protocol):
    name: str

    @property
    def workers(self) -> int:
        """About how many tasks run at once."""

    @property
    def driver(self) -> "Engine":
        """An engine in this process, for work too small to send anywhere."""

    def scan(self, table: Any) -> Scan:
        """Open a Delta table's path, a TableName or a DataFrame."""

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

    def tables(self, warehouse: Warehouse) -> Tables: ...

    def sql(self, query: str, warehouse: Warehouse, names: Sequence[str]) -> pa.Table:
        """The answer to a query that may read, but not change, these tables."""
