"""The local engine: threads, ``deltalake`` and DuckDB. It needs no Java."""

import os
import pickle
import tempfile
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from itertools import chain
from typing import Any

import pyarrow as pa

from lexscale.engines.delta_folders import DeltaFolders
from lexscale.engines.protocol import Item, Result, Scan, Task, Tasks
from lexscale.errors import LexscaleError
from lexscale.progress import Advance
from lexscale.stopping import STOP
from lexscale.warehouse.folder import Warehouse

_END: Any = object()
_SPILL_BYTES = 64 << 20


class LocalEngine:
    name = "local"

    def __init__(self, workers: int | None = None) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        self.workers = workers or cores or 1

    @property
    def driver(self) -> "LocalEngine":
        return self

    def scan(self, table: Any) -> Scan:
        if type(table) is not str:
            raise LexscaleError(f"{table}: a catalog table needs the Spark engine; pass --engine spark")
        from lexscale.engines.local_scan import LocalScan

        return LocalScan(table)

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
        # Many items wait on disk, so that memory does not grow with the number of tasks.
        with tempfile.SpooledTemporaryFile(_SPILL_BYTES) as spill:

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

    def tables(self, warehouse: Warehouse) -> DeltaFolders:
        if warehouse.catalog:
            raise LexscaleError(
                f"{warehouse.root}: its tables are in a catalog, which needs Spark; drop --engine local"
            )
        return DeltaFolders(warehouse)

    def sql(self, query: str, warehouse: Warehouse, names: Sequence[str]) -> pa.Table:
        from lexscale.engines.local_sql import run_query

        return run_query(query, names, self.tables(warehouse).open)


@contextmanager
def _threads(workers: int) -> Iterator[ThreadPoolExecutor]:
    """A pool whose tasks are asked to stop before it waits for them."""
    stop = threading.Event()
    with ThreadPoolExecutor(workers, initializer=STOP.set, initargs=(stop,)) as pool:
        try:
            yield pool
        finally:
            stop.set()
