"""The Spark engine. It uses the DataFrame API alone, with no cache and no conf, as Spark Connect demands.

Tasks and results cross the JVM as a few pickles, and tokens never do.
"""

import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from lexscale import locations
from lexscale.engines import envelopes
from lexscale.engines.delta_folders import DeltaFolders
from lexscale.engines.envelopes import ENVELOPE
from lexscale.engines.local import LocalEngine
from lexscale.engines.protocol import Item, Result, Tables, Task, Tasks
from lexscale.engines.spark_hash import dealt
from lexscale.engines.spark_scan import SparkScan
from lexscale.engines.spark_tables import SparkTables, to_arrow
from lexscale.errors import LexscaleError, first_line
from lexscale.progress import Advance
from lexscale.warehouse.folder import Warehouse
from lexscale.warehouse.tables import PARTITION

_TASKS_IN_A_PARTITION = 16  # Starting a Spark task costs a third as much as tokenising a piece.
_MOST_PARTITIONS = 20_000  # The driver keeps a size for each pair of a task and a partition.


class SparkEngine:
    name = "spark"

    def __init__(self, session: SparkSession, workers: int | None = None) -> None:
        self._session, self._workers = session, workers

    @cached_property
    def workers(self) -> int:
        # A range has one partition for each core. There is no sparkContext to ask under Spark Connect.
        rows = 1 << 16
        last = self._session.range(rows).select("id", F.spark_partition_id()).where(F.col("id") == rows - 1)
        return self._workers or last.collect()[0][1] + 1

    @property
    def driver(self) -> LocalEngine:
        return LocalEngine()

    def scan(self, table: Any) -> SparkScan:
        return SparkScan(self._session, table)

    def map(self, function: Callable[[Task], Result], tasks: Tasks[Task], advance: Advance) -> list[Result]:
        rows, opener = self._distribute(tasks, _TASKS_IN_A_PARTITION)
        return envelopes.results(rows.mapInArrow(partial(envelopes.map_each, function, opener), ENVELOPE).collect())

    def shuffle(
        self,
        scatter: Callable[[Task], Iterable[tuple[int, Item]]],
        tasks: Tasks[Task],
        gather: Callable[[Iterator[Item]], Result],
        buckets: int,
        advance: Advance,
    ) -> list[Result]:
        (rows, opener), partitions = self._distribute(tasks, 1), min(buckets, _MOST_PARTITIONS)
        sent = rows.mapInArrow(partial(envelopes.scatter_each, scatter, opener, partitions), ENVELOPE)
        received = sent.repartition(partitions, "place").sortWithinPartitions("key")
        return envelopes.results(received.mapInArrow(partial(envelopes.gather_each, gather), ENVELOPE).collect())

    def _distribute(self, tasks: Any, most_in_a_partition: int) -> tuple[DataFrame, envelopes.Opener]:
        if not isinstance(tasks, Sequence):
            return tasks, envelopes.as_tables
        rounds = -(-len(tasks) // (self.workers * most_in_a_partition))
        partitions = max(min(rounds * self.workers, len(tasks), _MOST_PARTITIONS), 1)
        keys, values = np.arange(len(tasks)), [pickle.dumps(task) for task in tasks]
        rows = pd.DataFrame(
            {"key": keys, "value": values, "place": np.array(dealt(partitions), np.int32)[keys % partitions]}
        )
        return self._session.createDataFrame(rows, ENVELOPE).repartition(partitions, "place"), envelopes.opened

    def tables(self, warehouse: Warehouse) -> Tables:
        if warehouse.catalog or locations.is_mounted(warehouse.root):
            return SparkTables(self._session, warehouse)
        return DeltaFolders(warehouse)  # Spark would write the workers' files again, and take seconds for each commit.

    def sql(self, query: str, warehouse: Warehouse, names: Sequence[str]) -> pa.Table:
        tables = SparkTables(self._session, warehouse)
        for name in names:
            # Delta would apply DELETE and UPDATE through a plain view, but not through one with a filter.
            tables.frame(name).where(F.col(PARTITION).isNotNull()).drop(PARTITION).createOrReplaceTempView(name)
        try:
            return to_arrow(self._session.sql(query))
        except PySparkException as error:
            raise LexscaleError(f"the query failed: {first_line(error)} (the tables are {', '.join(names)})") from None
        finally:
            for name in names:
                self._session.catalog.dropTempView(name)
