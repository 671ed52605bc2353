"""All that the pipeline asks of an engine. Functions, tasks and results must be picklable."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Protocol, TypeVar

import pyarrow as pa

from lexscale.progress import Advance
from lexscale.warehouse.tables import Table

Task = TypeVar("Task")
Item = TypeVar("Item")
Result = TypeVar("Result")


class Engine(Protocol):
    name: str

    @property
    def workers(self) -> int:
        """About how many tasks run at once."""

    def map(self, function: Callable[[Task], Result], tasks: Sequence[Task], advance: Advance) -> list[Result]:
        """The result of each task, in order."""

    def shuffle(
        self,
        scatter: Callable[[Task], Iterable[tuple[int, Item]]],
        tasks: Sequence[Task],
        gather: Callable[[Iterator[Item]], Result],
        buckets: int,
        advance: Advance,
    ) -> list[Result]:
        """Each task sends items to numbered buckets; then each bucket that got any is gathered. Both in any order."""

    def read(self, path: str, column: str, value: str) -> pa.Table:
        """The few rows of a table that have this value, which is lexscale's own and needs no quoting."""

    def write(self, path: str, table: Table, corpus_key: str, files: Sequence[str]) -> None:
        """In one commit, make these staged files the corpus's rows or, if the table keeps the past, add them."""

    def sql(self, query: str, paths: Mapping[str, str]) -> pa.Table:
        """The answer to a query that may read, but not change, these tables."""
