"""From finished tallies to rows of ``word_stats``, and to what the fits need."""

import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from lexscale import locations
from lexscale.engines.protocol import Engine
from lexscale.laws.alike import kinds_of
from lexscale.laws.arrays import Floats
from lexscale.laws.moments import Tally, mean_and_std
from lexscale.laws.taylor import TaylorFit, TaylorSums, residuals
from lexscale.laws.zipf.spectrum import Spectrum
from lexscale.pipeline.views import View
from lexscale.text.strings import Strings, as_arrow
from lexscale.warehouse.schemas import WORD_STATS
from lexscale.warehouse.staging import Staging

_ROWS_IN_A_FILE = 1_000_000


class Summary(NamedTuple):
    """What the fits need of some of a view's words."""

    view: View
    spectrum: Spectrum
    taylor: tuple[TaylorSums, ...]  # for each length


class WordFile(NamedTuple):
    """An Arrow file with a batch for each of these texts: its words, less their residuals, which await the fit."""

    path: str
    texts: list[str]


@dataclass(frozen=True)
class Counted:
    files: list[WordFile] = field(default_factory=list)
    summaries: list[Summary] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # the names of the files of sums that were read or written

    @classmethod
    def of(cls, parts: Sequence["Counted"]) -> "Counted":
        return cls(*([one for part in parts for one in getattr(part, each.name)] for each in fields(cls)))


def summarise(view: View, words: Strings, tally: Tally) -> tuple[pa.RecordBatch, Summary]:
    """Each word of a finished tally with its kind: a dictionary of count, mean and std, where NaN is undefined."""
    sums = []
    for which, segments in enumerate(view.segments):
        counts, totals, squares = (tally.sums[row] for row in (0, 1 + 2 * which, 2 + 2 * which))
        kinds, firsts, sizes = kinds_of(counts, totals, squares)
        mean, std = mean_and_std(totals[firsts], squares[firsts], segments)
        sums.append(TaylorSums.of(mean, std, sizes))
        if not which:
            values = pa.StructArray.from_arrays([*map(as_arrow, (counts[firsts], mean, std))], ["count", "mean", "std"])
            kind = pa.DictionaryArray.from_arrays(as_arrow(kinds), values, safe=False)
            spectrum = Spectrum(counts[firsts], sizes)
    found = words.to_arrow().take(as_arrow(tally.words))
    return pa.RecordBatch.from_arrays([found, kind], ["word", "kind"]), Summary(view, spectrum, tuple(sums))


def with_residuals(batch: pa.RecordBatch, fit: TaylorFit | None) -> pa.RecordBatch:
    """The word, count, mean, std and residual from its text's line of each word of ``summarise``; null for NaN."""
    count, mean, std = map(np.asarray, batch["kind"].dictionary.flatten())
    residual = residuals(mean, std, *((fit.alpha, fit.c) if fit else (np.nan, np.nan)))
    kinds = np.asarray(batch["kind"].indices, np.intp)
    columns = [batch["word"], as_arrow(count[kinds]), *(_nullable(values[kinds]) for values in (mean, std, residual))]
    return pa.RecordBatch.from_arrays(columns, ["word", "count", "mean", "std", "residual"])


def _nullable(values: Floats) -> pa.Array:
    valid = np.packbits(~np.isnan(values), bitorder="little")
    return pa.Array.from_buffers(pa.float64(), len(values), [pa.py_buffer(valid), pa.py_buffer(values)])


class Finisher:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._waiting: dict[str, pa.RecordBatch] = {}
        self._rows = 0
        self._counted = Counted()

    def add(self, view: View, words: Strings, tally: Tally) -> None:
        batch, summary = summarise(view, words, tally)
        self._counted.summaries.append(summary)
        if view.whole:
            self._waiting[view.text] = batch
            self._rows += len(batch)
        if self._rows >= _ROWS_IN_A_FILE:
            self.close()

    def close(self) -> Counted:
        if self._waiting:
            file = WordFile(f"{self._folder}/words-{uuid.uuid4().hex}.arrow", list(self._waiting))
            filesystem, path = locations.resolve(file.path)
            schema = self._waiting[file.texts[0]].schema
            with filesystem.open_output_stream(path) as sink, pa.ipc.new_stream(sink, schema) as writer:
                for batch in self._waiting.values():
                    writer.write_batch(batch)
            self._counted.files.append(file)
            self._waiting, self._rows = {}, 0
        return self._counted


def stage_word_stats(
    engine: Engine, staging: Staging, files: Sequence[WordFile], length: int, fits: Mapping[str, TaylorFit]
) -> list[str]:
    """Give the words their residuals, and stage them as rows of the table."""
    tasks = [(file, [fits.get(text) for text in file.texts]) for file in files]
    return engine.map(partial(_stage_file, staging, length), tasks, lambda: None)


def read_words(file: WordFile, fits: Sequence[TaylorFit | None] | None = None) -> list[pa.RecordBatch]:
    """Each text's words as ``with_residuals`` gives them."""
    filesystem, path = locations.resolve(file.path)
    with filesystem.open_input_stream(path) as source:
        return list(map(with_residuals, pa.ipc.open_stream(source), fits or [None] * len(file.texts)))


def _stage_file(staging: Staging, length: int, task: tuple[WordFile, list[TaylorFit | None]]) -> str:
    file, fits = task
    batches = read_words(file, fits)
    rows = pa.Table.from_batches(batches)
    codes = np.repeat(np.arange(len(batches), dtype=np.int32), [len(batch) for batch in batches])
    columns = {
        "text": pa.DictionaryArray.from_arrays(as_arrow(codes), file.texts),
        "segment_length": as_arrow(np.full(len(rows), length)),
        **dict(zip(rows.column_names, rows.columns, strict=True)),
    }
    return staging.columns(WORD_STATS, columns)
