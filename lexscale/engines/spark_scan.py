"""A table or a DataFrame as the Spark engine's input."""

import hashlib
from collections.abc import Collection
from typing import Any

from pyspark.errors import AnalysisException, PySparkException
from pyspark.sql import SparkSession
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType, MapType

from lexscale.engines.protocol import FILE, TableName
from lexscale.engines.spark_tables import quoted, require_delta, spark_path
from lexscale.errors import LexscaleError, first_line

_PATH = "_metadata.file_path"


class SparkScan:
    """Only a Delta table's files can be told apart. Any other rows are one file that has always changed."""

    def __init__(self, session: SparkSession, table: Any) -> None:
        self.files, self._paths = {"": ""}, dict[str, str]()
        if type(table) is str:
            require_delta(session)
        try:
            self._frame = session.table(table) if isinstance(table, TableName) else table
            if isinstance(table, str):
                self._pin(session, table)
            fields = self._frame.schema.fields
        except PySparkException as error:
            raise LexscaleError(f"{table}: the table cannot be read; check it: {first_line(error)}") from None
        self._columns = [quoted(field.name) for field in fields if not isinstance(field.dataType, ArrayType | MapType)]

    def rows(self, files: Collection[str]) -> Any:
        frame, mark = self._frame, F.xxhash64(_PATH) if self._paths else F.lit("")
        if len(files) < len(self.files):
            frame = frame.where(F.col(_PATH).isin([self._paths[file] for file in files]))
        return frame.select(*self._columns, mark.alias(FILE))

    def _pin(self, session: SparkSession, table: str) -> None:
        """Hold a Delta table at its present version, since it is read more than once, and list its files."""
        named = isinstance(table, TableName)
        target = table if named else f"delta.{quoted(spark_path(table))}"
        if named and not _is_delta(session, table):
            return
        version = session.sql(f"describe history {target} limit 1").collect()[0]["version"]
        reader = session.read.option("versionAsOf", version)
        self._frame = reader.table(table) if named else reader.format("delta").load(spark_path(table))
        # A deletion vector changes which rows a file has, and not its name. No column of the data is read for this.
        file = [F.xxhash64(_PATH), F.col(_PATH), F.col("_metadata.file_size")]
        try:
            rows = self._frame.select(*file, F.xxhash64("_metadata.row_index")).toDF("id", "path", "size", "row")
        except AnalysisException:  # The catalog hides the files, as it does behind a row filter.
            return
        found, schema = rows.groupBy("id", "path", "size").agg(F.bit_xor("row")).collect(), self._frame.schema.json()
        self._paths = {str(row[0]): row[1] for row in found}
        self.files = {str(row[0]): hashlib.sha256(repr((schema, *row)).encode()).hexdigest()[:32] for row in found}


def _is_delta(session: SparkSession, name: str) -> bool:
    try:
        return session.sql(f"describe detail {name}").collect()[0]["format"] == "delta"
    except PySparkException:  # a view, or a Spark without Delta
        return False
