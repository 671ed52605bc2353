"""The local engine: threads, ``deltalake`` and DuckDB. It needs no Java."""

import json
import os
import pickle
import re
import tempfile
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import deltalake
import pyarrow as pa
import pyarrow.parquet as pq
from deltalake.exceptions import DeltaError
from deltalake.transaction import AddAction, create_table_with_add_actions

from lexscale import locations
from lexscale.engines.protocol import Item, Result, Task, Tasks, bundled
from lexscale.errors import LexscaleError
from lexscale.progress import Advance
from lexscale.stopping import STOP
from lexscale.warehouse.tables import PARTITION, Table

_END: Any = object()


@dataclass(frozen=True)
class _Scan:
    path: str
    table: deltalake.DeltaTable  # at one version, however often it is read

    def __iter__(self) -> Iterator[pa.Table]:
        with _table_errors(self.path):
            yield from bundled(rows_of(self.table))


class LocalEngine:
    name = "local"

    def __init__(self, workers: int | None = None) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        self.workers = workers or cores or 1

    @property
    def driver(self) -> "LocalEngine":
        return self

    def scan(self, table: Any) -> Tasks[pa.Table]:
        if type(table) is not str:
            raise LexscaleError(f"{table}: a catalog table needs the Spark engine; pass --engine spark")
        with _table_errors(table):
            return _Scan(table, open_table(table))

    def map(self, function: Callable[[Task], Result], tasks: Tasks[Task], advance: Advance) -> list[Result]:
        with _threads(self.workers) as pool:
            futures: list[Future[Result]] = []
            running: set[Future[Result]] = set()
            # A task is taken only when a thread is free: a table's rows then stream, and an error stops the rest.
            for task in chain(tasks, [_END]):
                while len(running) > (0 if task is _END else self.workers - 1):
                    done, running = wait(running, return_when=FIRST_COMPLETED)
                    for future in done:
                        future.result()
                        advance()
                if task is not _END:
                    futures.append(pool.submit(function, task))
                    running.add(futures[-1])
            return [future.result() for future in futures]

    def shuffle(
        self,
        scatter: Callable[[Task], Iterable[tuple[int, Item]]],
        tasks: Tasks[Task],
        gather: Callable[[Iterator[Item]], Result],
        buckets: int,
        advance: Advance,
    ) -> list[Result]:
        places: dict[int, list[int]] = defaultdict(list)
        lock = threading.Lock()
        # Items wait on disk, so that memory does not grow with the number of tasks.
        with tempfile.TemporaryFile() as spill:

            def send(task: Task) -> None:
                for bucket, item in scatter(task):
                    with lock:
                        places[bucket].append(spill.tell())
                        pickle.dump(item, spill, pickle.HIGHEST_PROTOCOL)

            def receive(place: int) -> Item:
                with lock:
                    spill.seek(place)
                    return pickle.load(spill)

            self.map(send, tasks, advance)
            return self.map(
                lambda bucket: gather(map(receive, bucket)), [places[bucket] for bucket in sorted(places)], lambda: None
            )

    def read(self, path: str, **where: str) -> pa.Table:
        predicate = " and ".join(f"{column} = '{value}'" for column, value in where.items())
        with _table_errors(path):
            return rows_of(open_table(path), predicate or None).read_all()

    def write(self, path: str, table: Table, corpus_key: str, files: Sequence[str]) -> None:
        # The workers have written the Parquet already, so it is moved and committed, not written again.
        actions: list[Any] = [_move_in(Path(file), Path(path), corpus_key) for file in files]
        schema = deltalake.Schema.from_arrow(table.full_schema)
        with _table_errors(path):
            if not deltalake.DeltaTable.is_deltatable(Path(path).as_uri()):
                create_table_with_add_actions(Path(path).as_uri(), schema, actions, partition_by=[PARTITION])
            elif table.keeps_the_past:
                open_table(path).create_write_transaction(actions, "append", schema, [PARTITION])
            else:
                only = [(PARTITION, "=", corpus_key)]
                open_table(path).create_write_transaction(actions, "overwrite", schema, [PARTITION], only)

    def sql(self, query: str, paths: Mapping[str, str]) -> pa.Table:
        from lexscale.engines.local_sql import run_query

        tables = {}
        for name, path in paths.items():
            with _table_errors(path):
                tables[name] = open_table(path)
        return run_query(query, tables)


@contextmanager
def _threads(workers: int) -> Iterator[ThreadPoolExecutor]:
    """A pool whose tasks are asked to stop before it waits for them."""
    stop = threading.Event()
    with ThreadPoolExecutor(workers, initializer=STOP.set, initargs=(stop,)) as pool:
        try:
            yield pool
        finally:
            stop.set()


def open_table(path: str) -> deltalake.DeltaTable:
    return deltalake.DeltaTable(path if locations.is_uri(path) else Path(path).as_uri())


def rows_of(table: deltalake.DeltaTable, predicate: str | None = None) -> pa.RecordBatchReader:
    """Without a schema, text would come as string views, which the older pyarrow of some clusters cannot hold."""
    fields = pa.schema(table.schema().to_arrow())
    schema = pa.schema(field.with_type(pa.large_string()) if field.type == pa.string() else field for field in fields)
    return pa.RecordBatchReader.from_stream(table.scan(predicate=predicate), schema)


def _move_in(file: Path, table: Path, corpus_key: str) -> AddAction:
    relative = f"{PARTITION}={corpus_key}/{file.name}"
    (table / relative).parent.mkdir(parents=True, exist_ok=True)
    status, stats = file.stat(), json.dumps({"numRecords": pq.read_metadata(file).num_rows})
    file.replace(table / relative)
    return AddAction(relative, status.st_size, {PARTITION: corpus_key}, status.st_mtime_ns // 10**6, True, stats)


@contextmanager
def _table_errors(path: str) -> Iterator[None]:
    try:
        yield
    except (DeltaError, pa.ArrowException) as error:
        cause = " ".join(re.split(r"\n\s+0: ", str(error))[0].split())  # With RUST_BACKTRACE set, a stack follows.
        raise LexscaleError(f"{path}: the Delta table cannot be used ({cause}); restore it or remove it") from None
