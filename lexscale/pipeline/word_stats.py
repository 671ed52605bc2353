"""From finished tallies to rows of ``word_stats``, and to what the fits need."""

import uuid
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from lexscale import locations
from lexscale.engines.protocol import Engine
from lexscale.laws.moments import Tally
from lexscale.laws.taylor import TaylorFit, TaylorSums, residuals
from lexscale.laws.zipf.spectrum import Spectrum
from lexscale.pipeline.views import View
from lexscale.text.strings import as_arrow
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


def summarise(view: View, words: pa.Array, tally: Tally) -> tuple[pa.RecordBatch, Summary]:
    """The word, count, mean and std of each word of a finished tally; NaN stands for undefined."""
    main = tally.moments(0, view.segments[0])
    others = (tally.moments(which, view.segments[which]) for which in range(1, len(view.lengths)))
    sums = (TaylorSums.of(*main), *(TaylorSums.of(*moments) for moments in others))
    columns = [words, *map(as_arrow, (tally.sums[:, 0], *main))]
    batch = pa.RecordBatch.from_arrays(columns, ["word", "count", "mean", "std"])
    return batch, Summary(view, Spectrum.from_counts(tally.sums[:, 0]), sums)


def with_residuals(batches: Iterable[tuple[pa.RecordBatch, TaylorFit | None]]) -> pa.Table:
    """Batches of ``summarise`` as one table, with each word's residual from its text's line, and null for NaN."""
    words, fits = zip(*batches, strict=True)
    table, rows = pa.Table.from_batches(words), [len(batch) for batch in words]
    mean, std = table["mean"].to_numpy(), table["std"].to_numpy()
    alpha, c = np.repeat([(fit.alpha, fit.c) if fit else (np.nan, np.nan) for fit in fits], rows, axis=0).T
    floats = {"mean": mean, "std": std, "residual": residuals(mean, std, alpha, c)}
    columns = {name: pa.array(values, mask=np.isnan(values)) for name, values in floats.items()}
    return pa.table({"word": table["word"], "count": table["count"], **columns})


class Finisher:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._waiting: dict[str, pa.RecordBatch] = {}
        self._rows = 0
        self._counted = Counted()

    def add(self, view: View, words: pa.Array, tally: Tally) -> None:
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


def read_words(file: WordFile) -> list[pa.RecordBatch]:
    filesystem, path = locations.resolve(file.path)
    with filesystem.open_input_stream(path) as source:
        return list(pa.ipc.open_stream(source))


def _stage_file(staging: Staging, length: int, task: tuple[WordFile, list[TaylorFit | None]]) -> str:
    file, fits = task
    batches = read_words(file)
    rows = with_residuals(zip(batches, fits, strict=True))
    codes = np.repeat(np.arange(len(batches), dtype=np.int32), [len(batch) for batch in batches])
    columns = {
        "text": pa.DictionaryArray.from_arrays(as_arrow(codes), file.texts),
        "segment_length": as_arrow(np.full(len(rows), length)),
        **dict(zip(rows.column_names, rows.columns, strict=True)),
    }
    return staging.columns(WORD_STATS, columns)
