"""Putting a run's results into the tables."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields
from datetime import UTC, datetime
from typing import Any

from lexscale.engines.protocol import Engine
from lexscale.errors import LexscaleError
from lexscale.options import AnalyzeSettings
from lexscale.pipeline.results import Text
from lexscale.progress import stage
from lexscale.warehouse import schemas
from lexscale.warehouse.folder import Warehouse, corpus_key
from lexscale.warehouse.schemas import FileRow, HistoryRow, RunRow, Span, TextRow
from lexscale.warehouse.staging import Staging
from lexscale.warehouse.tables import PARTITION, Table

Row = Mapping[str, Any]


class Store:
    """The tables, for one run on one corpus. The warehouse must be locked."""

    def __init__(self, engine: Engine, warehouse: Warehouse, staging: Staging) -> None:
        self._engine, self._warehouse, self._staging = engine, warehouse, staging
        self._key = corpus_key(staging.corpus)
        runs = []
        if "runs" in warehouse.tables():
            runs = engine.read(warehouse.path("runs"), PARTITION, self._key).to_pylist()
        self._runs: list[Row] = sorted(runs, key=lambda run: run["started_at"])
        self.touched = False  # whether any table may refer to this run's shards

    def refuse_other_input(self, options: AnalyzeSettings) -> None:
        """A name that nobody chose must not replace the results of other files."""
        stored = json.loads(self._runs[-1]["settings"]) if self._runs else vars(options)
        before = stored["paths"] or [stored["table"] or "a DataFrame"]
        if set(before) != set(options.paths or [options.table]):
            others = f" and {len(before) - 1:,} more" if len(before) > 1 else ""
            raise LexscaleError(
                f"the corpus {self._staging.corpus!r} already holds {before[0]}{others}; "
                "give --corpus a new name, or this one to replace it"
            )

    def commit(
        self, run: RunRow, files: Sequence[FileRow], spans: Sequence[Span], texts: Sequence[Text], word_stats: list[str]
    ) -> None:
        """Replace the corpus in each table, while the run's row says ``running``."""
        existing = self._warehouse.tables()
        rows: dict[Table, Iterable[Row]] = {
            **{table: [] for table in schemas.OPTIONAL if table.name in existing},
            schemas.FILES: map(vars, files),
            schemas.SPANS: map(vars, spans),
            schemas.TEXTS: ({field.name: getattr(text, field.name) for field in fields(TextRow)} for text in texts),
            schemas.SPECTRA: (row for text in texts for row in _spectrum_rows(text)),
            schemas.TAYLOR_FITS: ({"text": text.text, **vars(fit)} for text in texts for fit in text.taylor),
            schemas.ZIPF_FITS: ({"text": text.text, **vars(fit)} for text in texts for fit in text.zipf),
        }
        if growth := [{"text": text.text, **vars(point)} for text in texts for point in text.growth]:
            rows[schemas.GROWTH] = growth
        with stage("Writing the tables", len(rows) + 1) as advance:
            staged = {schemas.WORD_STATS: word_stats}
            staged |= {table: [self._staging.rows(table, content)] for table, content in rows.items()}
            past = [
                row | {"status": "interrupted"} if row["status"] == "running" else row for row in map(dict, self._runs)
            ]
            self._write_rows(schemas.RUNS, [*past, vars(run)])
            self.touched = True
            with ThreadPoolExecutor(4) as pool:
                for _ in pool.map(self._write, staged, staged.values()):
                    advance()
            now, length = datetime.now(UTC), json.loads(run.settings)["segment_length"]
            self._write_rows(schemas.HISTORY, [vars(_history_row(text, length, now)) for text in texts])
            self._write_rows(schemas.RUNS, [*past, vars(run) | {"status": "finished", "finished_at": now}])

    def _write_rows(self, table: Table, rows: Sequence[Row]) -> None:
        self._write(table, [self._staging.rows(table, rows)])

    def _write(self, table: Table, files: Sequence[str]) -> None:
        self._engine.write(self._warehouse.path(table.name), table, self._key, files)


def _spectrum_rows(text: Text) -> Iterator[Row]:
    for frequency, types in zip(text.spectrum.frequency.tolist(), text.spectrum.types.tolist(), strict=True):
        yield {"text": text.text, "frequency": frequency, "types": types}


def _history_row(text: Text, length: int, now: datetime) -> HistoryRow:
    betas = {fit.model: fit.beta for fit in text.zipf}
    alpha, epsilon = (fit.alpha, fit.epsilon) if (fit := text.taylor_at(length)) else (None, None)
    return HistoryRow(
        text.text, now, text.tokens, text.types, length, alpha, epsilon, *map(betas.get, ("f1", "f2", "f3"))
    )
