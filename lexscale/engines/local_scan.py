"""A Delta table as the local engine's input, a file at a time."""

import hashlib
import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import unquote

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from lexscale import locations
from lexscale.engines.delta_folders import open_table, rows_of, schema_of, table_errors
from lexscale.engines.protocol import FILE, bundled

# With any other feature, such as renamed columns, only deltalake can tell what the files mean.
_UNDERSTOOD = {"deletionVectors", "timestampNtz", "v2Checkpoint", "vacuumProtocolCheck"}
_ROWS_IN_A_BATCH = 1024


class LocalScan:
    def __init__(self, path: str) -> None:
        self._path, self._table = path, open_table(path)
        self._schema, metadata = schema_of(self._table), self._table.metadata()
        mapped = metadata.configuration.get("delta.columnMapping.mode", "none") != "none"
        self._by_file = not mapped and set(self._table.protocol().reader_features or ()) <= _UNDERSTOOD
        with table_errors(path):
            actions = pa.table(self._table.get_add_actions())
        wanted = ["path", "size_bytes", "modification_time", "partition", "deletion_vector"]
        rows = actions.select([name for name in wanted if name in actions.column_names]).to_pylist()
        self._actions = {row["path"]: {name: row.get(name) for name in wanted} for row in rows}
        schema = json.dumps(json.loads(self._table.schema().to_json()), sort_keys=True)
        stamps = {file: _digest(metadata.id, schema, action) for file, action in self._actions.items()}
        self.files = stamps if self._by_file else {"": _digest(sorted(stamps.values()))}

    def rows(self, files: Collection[str]) -> "_Rows":
        return _Rows(self, files)

    def batches(self, files: Collection[str]) -> Iterator[pa.RecordBatch]:
        with table_errors(self._path):
            for file in files:
                for batch in self._batches_of(file) if self._by_file else rows_of(self._table):
                    marks = pa.DictionaryArray.from_arrays(pa.array(np.zeros(len(batch), np.int32)), [file])
                    yield pa.record_batch([*batch.columns, marks], [*batch.schema.names, FILE])

    @cached_property
    def _masks(self) -> dict[str, pa.Array]:
        """Which rows are still there, for each file that has lost some."""
        found = pa.RecordBatchReader.from_stream(self._table.deletion_vectors()).read_all()
        start = unquote(self._table.table_uri).rstrip("/") + "/"
        paths = [unquote(path).removeprefix(start) for path in found["filepath"].to_pylist()]
        return {path: mask.values for path, mask in zip(paths, found["selection_vector"], strict=True)}

    def _batches_of(self, file: str) -> Iterator[pa.RecordBatch]:
        action, path = self._actions[file], unquote(file)
        mask = self._masks[path].to_numpy(False) if action["deletion_vector"] else np.zeros(0, bool)
        fields = [field for field in self._schema if pa.types.is_struct(field.type) or not field.type.num_fields]
        with locations.open_file(
            locations.absolute(path) if locations.is_uri(path) else f"{self._path}/{path}"
        ) as data:
            parquet = pq.ParquetFile(data, coerce_int96_timestamp_unit="us", buffer_size=1 << 20, pre_buffer=False)
            for batch in parquet.iter_batches(_ROWS_IN_A_BATCH, columns=[field.name for field in fields]):
                stored = dict(zip(batch.schema.names, batch.columns, strict=True))
                for name, value in (action["partition"] or {}).items():
                    stored[name] = pa.repeat(pa.scalar(value, self._schema.field(name).type), len(batch))
                columns = [_as(field.type, stored.get(field.name), len(batch)) for field in fields]
                batch = pa.record_batch(columns, [field.name for field in fields])
                kept, mask = mask[: len(batch)], mask[len(batch) :]
                yield batch if kept.all() else batch.filter(np.append(kept, np.ones(len(batch) - len(kept), bool)))


@dataclass(frozen=True)
class _Rows:
    """Tasks that can be run more than once."""

    scan: LocalScan
    files: Collection[str]

    def __iter__(self) -> Iterator[pa.Table]:
        return bundled(self.scan.batches(self.files))


def _as(kind: pa.DataType, values: pa.Array | None, rows: int) -> pa.Array:
    """A file's column in the table's type. An older file lacks the columns and the fields that were added later."""
    if values is None or (kind.num_fields and not pa.types.is_struct(kind)):
        return pa.nulls(rows, kind)
    if not pa.types.is_struct(kind):
        return values.cast(kind)
    stored = dict(zip((field.name for field in values.type), values.flatten(), strict=True))
    children = [_as(field.type, stored.get(field.name), rows) for field in kind]
    return pa.StructArray.from_arrays(children, [field.name for field in kind])


def _digest(*values: Any) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:32]
