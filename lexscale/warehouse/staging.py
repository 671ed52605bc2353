"""Rows on their way into a table.

Every result is staged as Parquet before any table is touched, so that a run which fails on its input changes
nothing, and no engine holds a vocabulary on its driver.
"""

import uuid
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from lexscale import locations
from lexscale.text.strings import as_arrow
from lexscale.warehouse.tables import Table

_DISTINCT = {
    "word",
    "path",
    "mean",
    "std",
    "residual",
}  # columns for which a dictionary costs more time than it saves space


@dataclass(frozen=True)
class Staging:
    folder: str
    corpus: str
    run_id: str

    def rows(self, table: Table, rows: Iterable[Mapping[str, Any]]) -> str:
        """Stage rows, and return the file. A row without a corpus and a run gets this run's."""
        ours = {"corpus": self.corpus, "run_id": self.run_id}
        return self._write(table, pa.Table.from_pylist([ours | dict(row) for row in rows], table.schema))

    def columns(self, table: Table, columns: Mapping[str, pa.Array]) -> str:
        """Stage all the columns of a table but the corpus and the run, and return the file."""
        first = as_arrow(np.zeros(len(next(iter(columns.values()))), np.int32))
        ours = {name: pa.DictionaryArray.from_arrays(first, [getattr(self, name)]) for name in ("corpus", "run_id")}
        return self._write(table, pa.table(ours | dict(columns)).select(table.schema.names))

    def _write(self, table: Table, rows: pa.Table) -> str:
        file = f"{self.folder}/{table.name}-{uuid.uuid4().hex}.parquet"
        filesystem, path = locations.resolve(file)
        dictionary = [name for name in rows.column_names if name not in _DISTINCT]
        pq.write_table(
            rows,
            path,
            filesystem=filesystem,
            use_dictionary=dictionary,
            write_statistics=["text"],
            write_batch_size=1 << 14,
            store_schema=False,
        )
        return file
