"""The tables, as one run on one corpus reads and writes them."""

import json
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from lexscale.engines.protocol import Tables
from lexscale.pipeline.results import Text
from lexscale.progress import stage
from lexscale.settings import values_of
from lexscale.text.strings import as_arrow
from lexscale.warehouse import schemas
from lexscale.warehouse.folder import corpus_key
from lexscale.warehouse.schemas import DriftRow, FileRow, HistoryRow, RunRow, Span, TextRow
from lexscale.warehouse.staging import Staging
from lexscale.warehouse.tables import PARTITION, Table

Row = Mapping[str, Any]

_OF_COMPARISONS = (schemas.COMPARISON_TESTS, schemas.COMPARISONS)


class Store:
    """The warehouse must be locked."""

    def __init__(self, tables: Tables, staging: Staging) -> None:
        self._tables, self._staging, self._key = tables, staging, corpus_key(staging.corpus)
        self.names = set(tables.names())
        self.touched = False  # whether any table may refer to this run's shards

    @cached_property
    def runs(self) -> list[Row]:
        """The corpus's earlier runs, the oldest first."""
        return sorted(self.read(schemas.RUNS), key=lambda run: run["started_at"])

    def read(self, table: Table) -> list[Row]:
        """The corpus's rows of a table that is not large."""
        return self._tables.read(table.name, **{PARTITION: self._key}).to_pylist() if table.name in self.names else []

    def past(self, table: Table) -> list[Row]:
        """Its rows of a table that keeps the past, less those of a run that died just after it had added them."""
        finished = {run["run_id"]: run["started_at"] for run in self.runs if run["status"] == "finished"}
        rows = (row for row in self.read(table) if row["run_id"] in finished)
        return sorted(rows, key=lambda row: finished[row["run_id"]])

    def replace(self, rows: Mapping[Table, Iterable[Row]], comparison: str | None = None) -> None:
        """Make these the rows of the corpus, or of a comparison, in one commit for each table."""
        key = self._key if comparison is None else corpus_key(f"\0{comparison}")  # No corpus has such a name.
        for table, content in rows.items():
            self._tables.write(table, key, [self._staging.rows(table, content)])
            self.names.add(table.name)

    def commit(
        self,
        run: RunRow,
        died: Mapping[str, RunRow],
        files: Sequence[FileRow],
        spans: Sequence[Span],
        texts: Sequence[Text],
        word_stats: list[str],
        drift: Sequence[DriftRow],
    ) -> None:
        """Replace the corpus in each table, while the run's row says ``running``.

        ``died`` has, by id, the runs that were started since the last commit and came to no end.
        """
        rows: dict[Table, Iterable[Row]] = {
            **{table: [] for table in schemas.OPTIONAL if table.name in self.names and table not in _OF_COMPARISONS},
            schemas.FILES: map(vars, files),
            schemas.SPANS: map(vars, spans),
            schemas.TEXTS: (values_of(TextRow, text) for text in texts),
            schemas.TAYLOR_FITS: ({"text": text.text, **vars(fit)} for text in texts for fit in text.taylor),
            schemas.ZIPF_FITS: ({"text": text.text, **vars(fit)} for text in texts for fit in text.zipf),
        }
        if growth := [{"text": text.text, **vars(point)} for text in texts for point in text.growth]:
            rows[schemas.GROWTH] = growth
        past = {run_id: {"run_id": run_id, **vars(row)} for run_id, row in died.items()}
        past |= {row["run_id"]: dict(row) for row in self.runs}
        past.pop(self._staging.run_id, None)  # A job that is tried again goes on with its run.
        others = [row | {"status": "interrupted"} if row["status"] == "running" else row for row in past.values()]
        with stage("Writing the tables", len(rows) + 2) as advance:
            staged = {
                schemas.WORD_STATS: word_stats,
                schemas.SPECTRA: [self._staging.columns(schemas.SPECTRA, _spectra(texts))],
            }
            staged |= {table: [self._staging.rows(table, content)] for table, content in rows.items()}
            if any(row["status"] == "running" for row in self.runs):
                kept = (table for table in (schemas.HISTORY, schemas.DRIFT) if table.name in self.names)
                self.replace({table: self.past(table) for table in kept})
            self.touched = True
            self.replace({schemas.RUNS: [*others, vars(run)]})
            self._drop_comparisons()
            with ThreadPoolExecutor(4) as pool:
                for _ in pool.map(lambda table: self._tables.write(table, self._key, staged[table]), staged):
                    advance()
            now, length = datetime.now(UTC), json.loads(run.settings)["segment_length"]
            self.append(schemas.HISTORY, [_history_row(text, length, now) for text in texts])
            self.append(schemas.DRIFT, drift)
            self.replace({schemas.RUNS: [*others, vars(run) | {"status": "finished", "finished_at": now}]})

    def append(self, table: Table, rows: Sequence[object], run_id: str | None = None) -> None:
        """Add rows of this run, or of an earlier one, to a table that keeps the past."""
        if rows:
            file = self._staging.rows(table, (vars(row) | {"run_id": run_id or self._staging.run_id} for row in rows))
            self._tables.write(table, self._key, [file], append=True)
            self.names.add(table.name)

    def _drop_comparisons(self) -> None:
        """Those that the corpus's earlier tokens took part in."""
        if schemas.COMPARISONS.name in self.names:
            rows = self._tables.read(schemas.COMPARISONS.name).to_pylist()
            for name in {row["comparison"] for row in rows if row["corpus"] == self._staging.corpus}:
                self.replace(dict.fromkeys(_OF_COMPARISONS, ()), name)


def _spectra(texts: Sequence[Text]) -> dict[str, pa.Array]:
    spectra = [text.spectrum for text in texts]
    codes = np.repeat(np.arange(len(texts), dtype=np.int32), [len(one.types) for one in spectra])
    return {
        "text": pa.DictionaryArray.from_arrays(as_arrow(codes), [text.text for text in texts]),
        "frequency": as_arrow(np.concatenate([one.frequency for one in spectra])),
        "types": as_arrow(np.concatenate([one.types for one in spectra])),
    }


def _history_row(text: Text, length: int, now: datetime) -> HistoryRow:
    betas = {fit.model: fit.beta for fit in text.zipf}
    alpha, epsilon = (fit.alpha, fit.epsilon) if (fit := text.taylor_at(length)) else (None, None)
    return HistoryRow(
        text.text, now, text.tokens, text.types, length, alpha, epsilon, *map(betas.get, ("f1", "f2", "f3"))
    )
