"""Delta tables that only Spark can commit to: those in a catalog, and those on a mounted object store."""

import re
from collections.abc import Sequence

import pyarrow as pa
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_type, to_arrow_schema
from pyspark.sql.types import StructField, StructType

from lexscale import locations
from lexscale.engines.delta_folders import DeltaFolders
from lexscale.engines.session import delta_package
from lexscale.errors import LexscaleError, first_line
from lexscale.warehouse.folder import Warehouse
from lexscale.warehouse.schemas import TABLES
from lexscale.warehouse.tables import PARTITION, Table


class SparkTables:
    def __init__(self, session: SparkSession, warehouse: Warehouse) -> None:
        require_delta(session)
        self._session, self._warehouse, self._folders = session, warehouse, DeltaFolders(warehouse)
        self._schema = warehouse.catalog and ".".join(map(quoted, warehouse.catalog.split(".")))

    def names(self) -> list[str]:
        if not self._schema:
            return self._folders.names()
        try:
            found = self._session.sql(f"show tables in {self._schema}").where("not isTemporary").collect()
        except PySparkException as error:
            raise LexscaleError(
                f"{self._warehouse.catalog}: the schema cannot be used; create it, or name another: {first_line(error)}"
            ) from None
        return sorted({row["tableName"] for row in found} & {table.name for table in TABLES})

    def frame(self, name: str) -> DataFrame:
        if self._schema:
            return self._session.table(f"{self._schema}.{name}")
        return self._session.read.format("delta").load(spark_path(self._warehouse.path(name)))

    def read(self, name: str, **where: str) -> pa.Table:
        rows = self.frame(name)
        for column, value in where.items():
            rows = rows.where(F.col(column) == value)
        return to_arrow(rows)

    def write(self, table: Table, corpus_key: str, files: Sequence[str], append: bool = False) -> None:
        patterns = [re.sub(r"([\\*?\[\]{}])", r"\\\1", spark_path(file)) for file in files]
        rows = self._session.read.schema(_schema(table.schema)).parquet(*patterns)
        rows = rows.withColumn(PARTITION, F.lit(corpus_key))
        columns = [F.col(field.name).alias(field.name, metadata=field.metadata) for field in _schema(table.full_schema)]
        rows = rows.select(columns)
        self._warehouse.check_turn()
        if self._schema:
            self._write_to_catalog(rows, table.name, None if append else corpus_key)
            return
        writer = rows.write.format("delta").partitionBy(PARTITION).mode("append")
        if not append:
            writer = writer.mode("overwrite").option("replaceWhere", f"{PARTITION} = '{corpus_key}'")
        writer.save(spark_path(self._warehouse.path(table.name)))

    def _write_to_catalog(self, rows: DataFrame, name: str, replaced_key: str | None) -> None:
        """Never saveAsTable: to overwrite, it drops the whole table if this thread has no active session."""
        writer = rows.writeTo(f"{self._schema}.{quoted(name)}")
        if name not in self.names():
            writer.using("delta").partitionedBy(F.col(PARTITION)).create()
        elif replaced_key:
            writer.overwrite(F.col(PARTITION) == replaced_key)
        else:
            writer.append()

    def replaced_files(self, name: str, hours: int) -> list[str]:
        return [] if self._schema else self._folders.replaced_files(name, hours)

    def vacuum(self, name: str) -> None:
        if self._schema:
            self._session.sql(f"vacuum {self._schema}.{quoted(name)}").collect()  # "history" is a keyword of Delta's.


def require_delta(session: SparkSession) -> None:
    try:
        session.read.format("delta").load().schema  # noqa: B018
    except Exception as error:  # It always fails, for want of a path; only the way that it fails matters.
        if re.search("DATA_SOURCE_NOT_FOUND|ClassNotFound", str(error)):
            raise LexscaleError(f"this Spark has no Delta Lake; start it with --packages {delta_package()}") from None


def quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def spark_path(path: str) -> str:
    """Without a scheme, Spark would look in the cluster's default file system. On Databricks that has the mounts."""
    return (
        path if locations.is_uri(path) else path.removeprefix("/dbfs") if locations.is_mounted(path) else f"file:{path}"
    )


def to_arrow(frame: DataFrame) -> pa.Table:
    if hasattr(DataFrame, "toArrow"):
        return frame.toArrow()
    rows = frame.collect()  # Spark 3.5
    schema = to_arrow_schema(frame.schema)
    return pa.Table.from_arrays([[row[i] for row in rows] for i in range(len(schema))], schema=schema)


def _schema(schema: pa.Schema) -> StructType:
    comments = [{"comment": field.metadata[b"comment"].decode()} for field in schema]
    return StructType(
        [
            StructField(field.name, from_arrow_type(field.type), metadata=comment)
            for field, comment in zip(schema, comments, strict=True)
        ]
    )
