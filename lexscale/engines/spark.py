"""The Spark engine. It uses the DataFrame API alone, with no cache and no conf, so it also runs over Spark Connect.

Tasks and results cross the JVM as a few pickles, and tokens never do.
"""

import functools
import pickle
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import pandas as pd
import pyarrow as pa
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_type, to_arrow_schema
from pyspark.sql.types import StructField, StructType

from lexscale.engines import envelopes
from lexscale.engines.envelopes import ENVELOPE
from lexscale.engines.protocol import Item, Result, Task
from lexscale.engines.session import delta_package
from lexscale.errors import LexscaleError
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

    @functools.cached_property
    def workers(self) -> int:
        # A range has one partition for each core. There is no sparkContext to ask under Spark Connect.
        rows = 1 << 16
        last = self._session.range(rows).select("id", F.spark_partition_id()).where(F.col("id") == rows - 1)
        return self._workers or last.collect()[0][1] + 1

    def map(self, function: Callable[[Task], Result], tasks: Sequence[Task], advance: Advance) -> list[Result]:
        done = self._distribute(tasks).mapInArrow(functools.partial(envelopes.map_each, function), ENVELOPE)
        return envelopes.results(done.collect())

    def shuffle(
        self,
        scatter: Callable[[Task], Iterable[tuple[int, Item]]],
        tasks: Sequence[Task],
        gather: Callable[[Iterator[Item]], Result],
        buckets: int,
        advance: Advance,
    ) -> list[Result]:
        sent = self._distribute(tasks, 1).mapInArrow(functools.partial(envelopes.scatter_each, scatter), ENVELOPE)
        received = sent.repartition(buckets, "key").sortWithinPartitions("key")
        return envelopes.results(
            received.mapInArrow(functools.partial(envelopes.gather_each, gather), ENVELOPE).collect()
        )

    def _distribute(self, tasks: Sequence[Task], most_in_a_partition: int = _TASKS_IN_A_PARTITION) -> DataFrame:
        rows = pd.DataFrame({"key": range(len(tasks)), "value": [pickle.dumps(task) for task in tasks]})
        rounds = -(-len(tasks) // (self.workers * most_in_a_partition))
        partitions = max(min(rounds * self.workers, len(tasks)), 1)
        return self._session.createDataFrame(rows, ENVELOPE).repartitionByRange(partitions, "key")

    def read(self, path: str, column: str, value: str) -> pa.Table:
        return _to_arrow(self._load(path).where(F.col(column) == value))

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
            cause = str(error).strip().partition("\n")[0]
            raise LexscaleError(f"the query failed: {cause} (the tables are {', '.join(paths)})") from None
        finally:
            for name in paths:
                self._session.catalog.dropTempView(name)

    def _load(self, path: str) -> DataFrame:
        return self._session.read.format("delta").load(_uri(path))


def _uri(path: str) -> str:
    """Without a scheme, Spark would look in the cluster's default file system."""
    return f"file:{path}"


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
