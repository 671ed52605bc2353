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
from lexscale.laws.arrays import Floats, Ids, Integers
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
    """An Arrow file with the words of these texts, as ``as_batch`` lays them out. Their residuals await the fit."""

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


class Vocabulary(NamedTuple):
    """A text's words, and the statistics that each kind of them shares; NaN stands for undefined."""

    words: pa.Array
    kinds: Ids  # of each word
    counts: Integers
    mean: Floats
    std: Floats


def summarise(view: View, words: Strings, tally: Tally) -> tuple[Vocabulary, Summary]:
    """The tally must be finished. The vocabulary is at its first length."""
    sums = []
    for which, segments in enumerate(view.segments):
        counts, totals, squares = (tally.sums[row] for row in (0, 1 + 2 * which, 2 + 2 * which))
        kinds, firsts, sizes = kinds_of(counts, totals, squares)
        mean, std = mean_and_std(totals[firsts], squares[firsts], segments)
        sums.append(TaylorSums.of(mean, std, sizes))
        if not which:
            main = Vocabulary(words.to_arrow().take(as_arrow(tally.words)), kinds, counts[firsts], mean, std)
            spectrum = Spectrum(main.counts, sizes)
    return main, Summary(view, spectrum, tuple(sums))


def as_batch(texts: Sequence[Vocabulary]) -> pa.RecordBatch:
    """Each word with its kind, from a dictionary of the text's place in ``texts``, the count, the mean and the std."""
    words, kinds, *statistics = zip(*texts, strict=True)
    sizes = np.array([len(text.counts) for text in texts], np.int32)
    codes = np.concatenate(kinds) + np.repeat(np.cumsum(sizes, dtype=np.int32) - sizes, list(map(len, kinds)))
    fields = [np.repeat(np.arange(len(texts), dtype=np.int32), sizes), *map(np.concatenate, statistics)]
    values = pa.StructArray.from_arrays([*map(as_arrow, fields)], ["text", "count", "mean", "std"])
    kind = pa.DictionaryArray.from_arrays(as_arrow(codes), values, safe=False)
    return pa.RecordBatch.from_arrays([pa.concat_arrays(words), kind], ["word", "kind"])


def with_residuals(batch: pa.RecordBatch, fits: Sequence[TaylorFit | None]) -> dict[str, pa.Array]:
    """The columns of ``as_batch`` for each word, with its residual from its text's line, and null for NaN."""
    text, count, mean, std = map(np.asarray, batch["kind"].dictionary.flatten())
    alpha, c = np.array([(fit.alpha, fit.c) if fit else (np.nan, np.nan) for fit in fits]).T
    kinds = np.asarray(batch["kind"].indices, np.intp)
    floats = {"mean": mean, "std": std, "residual": residuals(mean, std, alpha[text], c[text])}
    columns = {"text": as_arrow(text[kinds]), "word": batch["word"], "count": as_arrow(count[kinds])}
    return columns | {name: _nullable(values[kinds]) for name, values in floats.items()}


def _nullable(values: Floats) -> pa.Array:
    valid = np.packbits(~np.isnan(values), bitorder="little")
    return pa.Array.from_buffers(pa.float64(), len(values), [pa.py_buffer(valid), pa.py_buffer(values)])


class Finisher:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._waiting: dict[str, Vocabulary] = {}
        self._rows = 0
        self._counted = Counted()

    def add(self, view: View, words: Strings, tally: Tally) -> None:
        vocabulary, summary = summarise(view, words, tally)
        self._counted.summaries.append(summary)
        if view.whole:
            self._waiting[view.text] = vocabulary
            self._rows += len(vocabulary.kinds)
        if self._rows >= _ROWS_IN_A_FILE:
            self.close()

    def close(self) -> Counted:
        if self._waiting:
            file = WordFile(f"{self._folder}/words-{uuid.uuid4().hex}.arrow", list(self._waiting))
            filesystem, path = locations.resolve(file.path)
            batch = as_batch(list(self._waiting.values()))
            with filesystem.open_output_stream(path) as sink, pa.ipc.new_stream(sink, batch.schema) as writer:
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


def read_words(file: WordFile, fits: Sequence[TaylorFit | None] | None = None) -> dict[str, pa.Array]:
    """The columns that ``with_residuals`` gives."""
    filesystem, path = locations.resolve(file.path)
    with filesystem.open_input_stream(path) as source:
        (batch,) = pa.ipc.open_stream(source)
    return with_residuals(batch, fits or [None] * len(file.texts))


def _stage_file(staging: Staging, length: int, task: tuple[WordFile, list[TaylorFit | None]]) -> str:
    file, fits = task
    columns = read_words(file, fits)
    columns["text"] = pa.DictionaryArray.from_arrays(columns["text"], file.texts)
    return staging.columns(WORD_STATS, columns | {"segment_length": as_arrow(np.full(len(columns["text"]), length))})
