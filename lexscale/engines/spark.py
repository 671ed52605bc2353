"""The Spark engine. It uses the DataFrame API alone, with no cache and no conf, as Spark Connect demands.

Tasks and results cross the JVM as a few pickles, and tokens never do.
"""

import pickle
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import Any

import pandas as pd
import pyarrow as pa
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_type, to_arrow_schema
from pyspark.sql.types import ArrayType, MapType, StructField, StructType

from lexscale import locations
from lexscale.engines import envelopes
from lexscale.engines.envelopes import ENVELOPE
from lexscale.engines.local import LocalEngine
from lexscale.engines.protocol import Item, Result, TableName, Task, Tasks
from lexscale.engines.session import delta_package
from lexscale.errors import LexscaleError, first_line
from lexscale.progress import Advance
from lexscale.warehouse.tables import PARTITION, Table

_TASKS_IN_A_PARTITION = 16  # Starting a Spark task costs a third as much as tokenising a piece.


class SparkEngine:
    name = "spark"

    def __init__(self, session: SparkSession, workers: int | None = None) -> None:
        self._session, self._workers = session, workers
        try:
            session.read.format("delta").load().schema  # noqa: B018
        except Exception as error:  # It always fails, for want of a path; only the way that it fails matters.
            if re.search("DATA_SOURCE_NOT_FOUND|ClassNotFound", str(error)):
                raise LexscaleError(
                    f"this Spark has no Delta Lake; start it with --packages {delta_package()}"
                ) from None

    @cached_property
    def workers(self) -> int:
        # A range has one partition for each core. There is no sparkContext to ask under Spark Connect.
        rows = 1 << 16
        last = self._session.range(rows).select("id", F.spark_partition_id()).where(F.col("id") == rows - 1)
        return self._workers or last.collect()[0][1] + 1

    @property
    def driver(self) -> LocalEngine:
        return LocalEngine()

    def scan(self, table: Any) -> Tasks[pa.Table]:
        try:
            if isinstance(table, str):
                table = self._session.table(table) if isinstance(table, TableName) else self._load(table)
            scalar = [field.name for field in table.schema if not isinstance(field.dataType, ArrayType | MapType)]
        except PySparkException as error:
            raise LexscaleError(f"{table}: the table cannot be read; check it: {first_line(error)}") from None
        return table.select([F.col("`" + name.replace("`", "``") + "`") for name in scalar])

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
        rows, opener = self._distribute(tasks, 1)
        sent = rows.mapInArrow(partial(envelopes.scatter_each, scatter, opener), ENVELOPE)
        received = sent.repartition(buckets, "key").sortWithinPartitions("key")
        return envelopes.results(received.mapInArrow(partial(envelopes.gather_each, gather), ENVELOPE).collect())

    def _distribute(self, tasks: Any, most_in_a_partition: int) -> tuple[DataFrame, envelopes.Opener]:
        if not isinstance(tasks, Sequence):
            return tasks, envelopes.as_tables
        rows = pd.DataFrame({"key": range(len(tasks)), "value": [pickle.dumps(task) for task in tasks]})
        rounds = -(-len(tasks) // (self.workers * most_in_a_partition))
        partitions = max(min(rounds * self.workers, len(tasks)), 1)
        return self._session.createDataFrame(rows, ENVELOPE).repartitionByRange(partitions, "key"), envelopes.opened

    def read(self, path: str, **where: str) -> pa.Table:
        rows = self._load(path)
        for column, value in where.items():
            rows = rows.where(F.col(column) == value)
        return _to_arrow(rows)

    def write(self, path: str, table: Table, corpus_key: str, files: Sequence[str]) -> None:
        patterns = [re.sub(r"([\\*?\[\]{}])", r"\\\1", _uri(file)) for file in files]
        rows = self._session.read.schema(_schema(table.schema)).parquet(*patterns)
        rows = rows.withColumn(PARTITION, F.lit(corpus_key))
        columns = [F.col(field.name).alias(field.name, metadata=field.metadata) for field in _schema(table.full_schema)]
        writer = rows.select(columns).write.format("delta").partitionBy(PARTITION)
        if table.keeps_the_past:
            writer.mode("append").save(_uri(path))
        else:
            writer.mode("overwrite").option("replaceWhere", f"{PARTITION} = '{corpus_key}'").save(_uri(path))

    def sql(self, query: str, paths: Mapping[str, str]) -> pa.Table:
        for name, path in paths.items():
            # Delta would apply DELETE and UPDATE through a plain view, but not through one with a filter.
            self._load(path).where(F.col(PARTITION).isNotNull()).drop(PARTITION).createOrReplaceTempView(name)
        try:
            return _to_arrow(self._session.sql(query))
        except PySparkException as error:
            raise LexscaleError(f"the query failed: {first_line(error)} (the tables are {', '.join(paths)})") from None
        finally:
            for name in paths:
                self._session.catalog.dropTempView(name)

    def _load(self, path: str) -> DataFrame:
        return self._session.read.format("delta").load(_uri(path))


def _uri(path: str) -> str:
    """Without a scheme, Spark would look in the cluster's default file system."""
    return path if locations.is_uri(path) else f"file:{path}"


def _schema(schema: pa.Schema) -> StructType:
    return StructType(
        [
            StructField(
                field.name, from_arrow_type(field.type), metadata={"comment": field.metadata[b"comment"].decode()}
            )
            for field in schema
        ]
    )


def _to_arrow(frame: DataFrame) -> pa.Table:
    if hasattr(DataFrame, "toArrow"):
        return frame.toArrow()
    rows: list[Any] = frame.collect()  # Spark 3.5
    schema = to_arrow_schema(frame.schema)
    return pa.Table.from_arrays([[row[i] for row in rows] for i in range(len(schema))], schema=schema)
