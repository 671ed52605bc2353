"""Putting a run's results into the tables."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from functools import cached_property
from itertools import repeat
from typing import Any

from lexscale.engines.protocol import Engine
from lexscale.errors import LexscaleError
from lexscale.options import AnalyzeSettings
from lexscale.pipeline.results import Text
from lexscale.progress import stage
from lexscale.settings import values_of
from lexscale.warehouse import schemas
from lexscale.warehouse.folder import Warehouse, corpus_key
from lexscale.warehouse.schemas import FileRow, HistoryRow, RunRow, Span, TextRow
from lexscale.warehouse.staging import Staging
from lexscale.warehouse.tables import PARTITION, Table

Row = Mapping[str, Any]

_OF_COMPARISONS = (schemas.COMPARISON_TESTS, schemas.COMPARISONS)


class Store:
    """The tables, for one run on one corpus. The warehouse must be locked."""

    def __init__(self, engine: Engine, warehouse: Warehouse, staging: Staging) -> None:
        self._engine, self._warehouse, self._staging = engine, warehouse, staging
        self._key = corpus_key(staging.corpus)
        self.touched = False  # whether any table may refer to this run's shards

    @cached_property
    def _runs(self) -> list[Row]:
        return sorted(self.read(schemas.RUNS), key=lambda run: run["started_at"])

    def read(self, table: Table) -> list[Row]:
        """The corpus's rows of a table that is not large."""
        if table.name not in self._warehouse.tables():
            return []
        return self._engine.read(self._warehouse.path(table.name), **{PARTITION: self._key}).to_pylist()

    def replace(self, rows: Mapping[Table, Iterable[Row]], comparison: str | None = None) -> None:
        """Make these the rows of the corpus, or of a comparison, in one commit for each table."""
        key = self._key if comparison is None else corpus_key(f"\0{comparison}")  # No corpus has such a name.
        for table, content in rows.items():
            self._write(table, [self._staging.rows(table, content)], key)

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
        existing = set(self._warehouse.tables()) - {table.name for table in _OF_COMPARISONS}
        rows: dict[Table, Iterable[Row]] = {
            **{table: [] for table in schemas.OPTIONAL if table.name in existing},
            schemas.FILES: map(vars, files),
            schemas.SPANS: map(vars, spans),
            schemas.TEXTS: (values_of(TextRow, text) for text in texts),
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
            self.replace({schemas.RUNS: [*past, vars(run)]})
            self.touched = True
            self._drop_comparisons()
            with ThreadPoolExecutor(4) as pool:
                for _ in pool.map(self._write, staged, staged.values(), repeat(self._key)):
                    advance()
            now, length = datetime.now(UTC), json.loads(run.settings)["segment_length"]
            self.replace({schemas.HISTORY: [vars(_history_row(text, length, now)) for text in texts]})
            self.replace({schemas.RUNS: [*past, vars(run) | {"status": "finished", "finished_at": now}]})

    def _drop_comparisons(self) -> None:
        """Those that the corpus's earlier tokens took part in."""
        if schemas.COMPARISONS.name in self._warehouse.tables():
            rows = self._engine.read(self._warehouse.path(schemas.COMPARISONS.name)).to_pylist()
            for name in {row["comparison"] for row in rows if row["corpus"] == self._staging.corpus}:
                self.replace(dict.fromkeys(_OF_COMPARISONS, ()), name)

    def _write(self, table: Table, files: Sequence[str], key: str) -> None:
        self._engine.write(self._warehouse.path(table.name), table, key, files)


def _spectrum_rows(text: Text) -> Iterator[Row]:
    for frequency, types in zip(text.spectrum.frequency.tolist(), text.spectrum.types.tolist(), strict=True):
        yield {"text": text.text, "frequency": frequency, "types": types}


def _history_row(text: Text, length: int, now: datetime) -> HistoryRow:
    betas = {fit.model: fit.beta for fit in text.zipf}
    alpha, epsilon = (fit.alpha, fit.epsilon) if (fit := text.taylor_at(length)) else (None, None)
    return HistoryRow(
        text.text, now, text.tokens, text.types, length, alpha, epsilon, *map(betas.get, ("f1", "f2", "f3"))
    )
