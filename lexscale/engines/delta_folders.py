"""Delta tables in the folders of a warehouse, through ``deltalake``. Both engines commit this way."""

import errno
import json
import os
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import deltalake
import pyarrow as pa
import pyarrow.parquet as pq
from deltalake.exceptions import DeltaError
from deltalake.transaction import AddAction, create_table_with_add_actions

from lexscale import locations
from lexscale.errors import LexscaleError
from lexscale.warehouse.folder import KEY, SHARDS, STAGING, WORK, Warehouse
from lexscale.warehouse.tables import PARTITION, Table

# A data file as lexscale names it, or as Spark does.
_DATA_FILE = re.compile(rf"{PARTITION}={KEY}/([a-z_]+-[0-9a-f]{{32}}|part-\d+-[0-9a-f-]{{36}}[.-]c\d+\.\w+)\.parquet")


class DeltaFolders:
    def __init__(self, warehouse: Warehouse) -> None:
        self._warehouse = warehouse

    def names(self) -> list[str]:
        folders = [name for name in locations.names_in(self._warehouse.root) if name not in (SHARDS, WORK, STAGING)]
        return [name for name in folders if self._has_commit(name)]

    def open(self, name: str) -> deltalake.DeltaTable:
        return open_table(self._warehouse.path(name))

    def read(self, name: str, **where: str) -> pa.Table:
        predicate = " and ".join(f"{column} = '{value}'" for column, value in where.items())
        with table_errors(self._warehouse.path(name)):
            return rows_of(self.open(name), predicate or None).read_all()

    def write(self, table: Table, corpus_key: str, files: Sequence[str], append: bool = False) -> None:
        # The workers have written the Parquet already, so it is moved and committed, not written again.
        path, schema = self._warehouse.path(table.name), deltalake.Schema.from_arrow(table.full_schema)
        locations.make_folder(f"{path}/{PARTITION}={corpus_key}")
        with ThreadPoolExecutor(locations.REQUESTS_AT_ONCE) as pool:
            actions: list[Any] = list(pool.map(partial(_move_in, path, corpus_key), files))
        self._warehouse.check_turn()
        with table_errors(path):
            if not self._has_commit(table.name):
                create_table_with_add_actions(
                    _uri(path), schema, actions, partition_by=[PARTITION], storage_options=_storage_options()
                )
            elif append:
                open_table(path).create_write_transaction(actions, "append", schema, [PARTITION])
            else:
                only = [(PARTITION, "=", corpus_key)]
                open_table(path).create_write_transaction(actions, "overwrite", schema, [PARTITION], only)

    def replaced_files(self, name: str, hours: int) -> list[str]:
        """The data files that the table has not referred to for so long, as paths from the warehouse's root."""
        with table_errors(self._warehouse.path(name)):
            found = self.open(name).vacuum(hours, dry_run=True, enforce_retention_duration=False, full=True)
        return [f"{name}/{file}" for file in map(unquote, found) if _DATA_FILE.fullmatch(file)]

    def vacuum(self, name: str) -> None:
        """Delta's own VACUUM would take anyone's files with it, so ``replaced_files`` lists ours instead."""

    def _has_commit(self, name: str) -> bool:
        """A killed first run can leave a folder without one."""
        return any(file.endswith(".json") for file in locations.names_in(self._warehouse.path(f"{name}/_delta_log")))


def open_table(path: str) -> deltalake.DeltaTable:
    with table_errors(path):
        return deltalake.DeltaTable(_uri(path), storage_options=_storage_options())


def schema_of(table: deltalake.DeltaTable) -> pa.Schema:
    """Without this, text would come as string views, which the older pyarrow of some clusters cannot hold."""
    fields = pa.schema(table.schema().to_arrow())
    return pa.schema(field.with_type(pa.large_string()) if field.type == pa.string() else field for field in fields)


def rows_of(table: deltalake.DeltaTable, predicate: str | None = None) -> pa.RecordBatchReader:
    return pa.RecordBatchReader.from_stream(table.scan(predicate=predicate), schema_of(table))


@contextmanager
def table_errors(path: str) -> Iterator[None]:
    try:
        yield
    except (DeltaError, pa.ArrowException, OSError) as error:
        cause = " ".join(re.split(r"\n\s+0: ", str(error))[0].split())  # With RUST_BACKTRACE set, a stack follows.
        if (full := os.strerror(errno.ENOSPC)) in cause:
            raise OSError(errno.ENOSPC, full) from None
        raise LexscaleError(
            f"{path}: the Delta table cannot be used ({cause}); restore it or, if it is one of lexscale's, remove it"
        ) from None


def _uri(path: str) -> str:
    return path if locations.is_uri(path) else Path(path).as_uri()


def _storage_options() -> dict[str, str]:
    """Arrow takes an endpoint without TLS as it is given, and ``deltalake`` must be told to."""
    return {"allow_http": "true"} if os.environ.get("AWS_ENDPOINT_URL", "").startswith("http://") else {}


def _move_in(table: str, corpus_key: str, file: str) -> AddAction:
    relative = f"{PARTITION}={corpus_key}/{file.rpartition('/')[2]}"
    filesystem, path = locations.resolve(file)
    info, rows = filesystem.get_file_info(path), pq.read_metadata(path, filesystem=filesystem).num_rows
    locations.move(file, f"{table}/{relative}")
    stats = json.dumps({"numRecords": rows})
    return AddAction(relative, info.size, {PARTITION: corpus_key}, info.mtime_ns // 10**6, True, stats)
