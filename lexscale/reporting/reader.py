"""The warehouse's tables, for queries with parameters."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
from deltalake.exceptions import DeltaError
from numpy.typing import NDArray

from lexscale.engines.delta_folders import open_table
from lexscale.engines.local_sql import cause_of, connect
from lexscale.engines.opening import engine_for, written_tables
from lexscale.errors import LexscaleError
from lexscale.options import EngineSettings
from lexscale.warehouse import schemas
from lexscale.warehouse.folder import Warehouse

Row = dict[str, Any]

_MOST_CATALOG_ROWS = 5_000_000  # They pass through Spark's driver, which takes 1 GB of results by default.


class Reader:
    """A query names its parameters as ``$name``, so that no user's text is ever part of its SQL."""

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._connection = connection

    def rows(self, query: str, /, **parameters: Any) -> list[Row]:
        return self._answer(query, parameters).to_pylist()

    def columns(self, query: str, /, **parameters: Any) -> dict[str, NDArray[Any]]:
        answer = self._answer(query, parameters)
        return {name: np.asarray(answer[name]) for name in answer.column_names}

    def add(self, name: str, table: pa.Table) -> None:
        self._connection.register(name, table)

    def _answer(self, query: str, parameters: dict[str, Any]) -> pa.Table:
        return pa.table(self._connection.sql(query, params=parameters or None).to_arrow_table())


@contextmanager
def open_reader(path: str) -> Iterator[Reader]:
    """Every table at one version. One that no run has written yet is there too, with no rows."""
    warehouse = Warehouse.existing(path)
    try:
        with _connection(warehouse) as (connection, written):
            reader = Reader(connection)
            for table in schemas.TABLES:
                if table.name not in written:
                    reader.add(table.name, table.schema.empty_table())
            yield reader
    except (duckdb.Error, DeltaError) as error:
        raise LexscaleError(
            f"{warehouse.root}: a table cannot be read ({cause_of(error)}); restore it, or analyse its corpus again"
        ) from None


@contextmanager
def _connection(warehouse: Warehouse) -> Iterator[tuple[duckdb.DuckDBPyConnection, list[str]]]:
    """A database, and the tables that it has."""
    with engine_for(warehouse, EngineSettings(None if warehouse.catalog else "local"), None) as engine:
        written = written_tables(engine.tables(warehouse), warehouse)
        names = [table.name for table in schemas.TABLES if table.name in written]
        folders = {} if warehouse.catalog else {name: open_table(warehouse.path(name)) for name in names}
        with connect(folders) as connection:
            for name in set(names) - {*folders, schemas.SPANS.name}:  # Only Spark can read a catalog's tables.
                if engine.sql(f"select count(*) from {name}", warehouse, [name])[0][0].as_py() > _MOST_CATALOG_ROWS:
                    raise LexscaleError(
                        f"{warehouse.catalog}.{name}: the report takes up to {_MOST_CATALOG_ROWS:,} rows from a "
                        "catalog; query the tables instead, or analyse into a warehouse without one"
                    )
                connection.register(name, engine.sql(f"select * from {name}", warehouse, [name]))
            yield connection, names
