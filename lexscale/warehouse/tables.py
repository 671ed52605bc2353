"""How a table's schema follows from the dataclasses of its rows."""

import dataclasses
import typing
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

import pyarrow as pa

from lexscale.laws.results import column

PARTITION = "corpus_key"

_TYPES = {
    str: pa.string(),
    int: pa.int64(),
    float: pa.float64(),
    bool: pa.bool_(),
    datetime: pa.timestamp("us", "UTC"),
    Mapping[str, str]: pa.map_(pa.string(), pa.string()),
}


@dataclass(frozen=True)
class _OfRun:
    corpus: str = column("The name of the corpus")
    run_id: str = column("The run that wrote the row")


@dataclass(frozen=True)
class _Partitioned:
    corpus_key: str = column("A hash of the name of the corpus, by which the table is partitioned")


@dataclass(frozen=True)
class Table:
    name: str
    rows: tuple[type, ...]  # the dataclasses whose fields are its columns, after corpus and run_id

    @property
    def schema(self) -> pa.Schema:
        """The columns that a file of the table holds: all but the partition column."""
        return _schema(_OfRun, *self.rows)

    @property
    def full_schema(self) -> pa.Schema:
        return _schema(_OfRun, *self.rows, _Partitioned)


def _schema(*rows: type) -> pa.Schema:
    fields = []
    for row in rows:
        hints = typing.get_type_hints(row)
        for field in dataclasses.fields(row):
            hint = hints[field.name]
            kind = _TYPES[hint if hint in _TYPES else typing.get_args(hint)[0]]
            fields.append(pa.field(field.name, kind, metadata={"comment": field.metadata["comment"]}))
    return pa.schema(fields)
