"""SQL on the local engine: DuckDB over the tables' live files."""

import glob
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from urllib.parse import unquote

import deltalake
import duckdb
import pyarrow as pa

from lexscale import locations
from lexscale.engines.delta_folders import rows_of, schema_of
from lexscale.errors import LexscaleError
from lexscale.warehouse.tables import PARTITION

# DuckDB would otherwise fetch an extension from the network when a query names one.
_CONFIG: dict[str, str | bool | int | float | list[str]] = {"autoinstall_known_extensions": False}
_ABOUT_THE_CATALOG = re.compile(r"\b(show|describe|information_schema|duckdb_|sqlite_|pg_|pragma|query)", re.IGNORECASE)


@contextmanager
def connect(tables: Mapping[str, deltalake.DeltaTable]) -> Iterator[duckdb.DuckDBPyConnection]:
    """A database in memory with a view of each table."""
    with duckdb.connect(config=_CONFIG) as connection:
        connection.execute("set TimeZone = 'UTC'")
        for name, table in tables.items():
            _relation(connection, table).create_view(name)
        yield connection


def cause_of(error: Exception) -> str:
    """An error on one line, without DuckDB's echo of the query."""
    return " ".join(str(error).partition("\nLINE ")[0].split())


def run_query(query: str, names: Sequence[str], open_table: Callable[[str], deltalake.DeltaTable]) -> pa.Table:
    """Only the tables that the query names are opened, unless it may be asking what tables there are."""
    named = [] if _ABOUT_THE_CATALOG.search(query) else [name for name in names if name in query.lower()]
    tables = {name: open_table(name) for name in named or names}

    def answer() -> pa.Table:
        relation = connection.sql(query)
        return pa.table({} if relation is None else relation.to_arrow_table())

    try:
        with connect(tables) as connection, ThreadPoolExecutor(1) as pool:  # This thread stays free to hear Ctrl-C.
            try:
                return pool.submit(answer).result()
            finally:
                connection.interrupt()
    except duckdb.Error as error:
        raise LexscaleError(f"the query failed: {cause_of(error)} (the tables are {', '.join(names)})") from None


def _relation(connection: duckdb.DuckDBPyConnection, table: deltalake.DeltaTable) -> duckdb.DuckDBPyRelation:
    files = table.file_uris()
    # With deletion vectors or renamed columns, as another client may leave them, the files alone are not the table.
    if table.protocol().min_reader_version > 1 or not files:
        return connection.from_arrow(rows_of(table).read_all().drop_columns([PARTITION]))
    if not locations.is_uri(files[0]):
        return connection.read_parquet(list(map(glob.escape, files)), hive_partitioning=False, union_by_name=True)
    from pyarrow.dataset import dataset  # DuckDB would need an extension, and credentials of its own.

    filesystems, paths = zip(*(locations.resolve(unquote(file)) for file in files), strict=True)
    schema = pa.schema(field for field in schema_of(table) if field.name != PARTITION)
    return connection.from_arrow(dataset(list(paths), schema, "parquet", filesystems[0]))
