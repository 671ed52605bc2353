"""From finished tallies to rows of ``word_stats``, and to what the fits need."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from lexscale.laws.moments import Tally, mean_and_std
from lexscale.laws.taylor import TaylorSums
from lexscale.laws.zipf.spectrum import Spectrum
from lexscale.text.strings import as_arrow
from lexscale.warehouse.schemas import WORD_STATS
from lexscale.warehouse.staging import Staging

_ROWS_IN_A_FILE = 1_000_000


class Summary(NamedTuple):
    """What the fits need of some of a text's words."""

    spectrum: Spectrum
    taylor: TaylorSums


@dataclass(frozen=True)
class Counted:
    files: list[str] = field(default_factory=list)  # staged rows of word_stats
    summaries: list[tuple[str, Summary]] = field(default_factory=list)


def word_stats(words: pa.Array, tally: Tally, segments: int) -> tuple[pa.Table, Summary]:
    """The word, count, mean and std of each word of a tally that has no fragments left."""
    count, total, squares = tally.sums.T
    mean, std = mean_and_std(total, squares, segments)
    undefined = pa.nulls(len(words), pa.float64())
    columns = [words, as_arrow(count), *(as_arrow(x) if segments > n else undefined for n, x in enumerate((mean, std)))]
    table = pa.Table.from_arrays(columns, ["word", "count", "mean", "std"])
    return table, Summary(Spectrum.from_counts(count), TaylorSums.of(mean, std))


class WordStatsWriter:
    def __init__(self, staging: Staging, length: int) -> None:
        self._staging, self._length = staging, length
        self._waiting: dict[str, pa.Table] = {}
        self._rows = 0
        self._counted = Counted()

    def add(self, text: str, text_tokens: int, words: pa.Array, tally: Tally) -> None:
        self._waiting[text], summary = word_stats(words, tally, text_tokens // self._length)
        self._counted.summaries.append((text, summary))
        self._rows += len(words)
        if self._rows >= _ROWS_IN_A_FILE:
            self._stage()

    def close(self) -> Counted:
        if self._waiting:
            self._stage()
        return self._counted

    def _stage(self) -> None:
        rows = pa.concat_tables(self._waiting.values())
        codes = np.repeat(np.arange(len(self._waiting), dtype=np.int32), [len(t) for t in self._waiting.values()])
        columns = {
            "text": pa.DictionaryArray.from_arrays(as_arrow(codes), list(self._waiting)),
            "segment_length": as_arrow(np.full(len(rows), self._length)),
            **dict(zip(rows.column_names, rows.columns, strict=True)),
        }
        self._counted.files.append(self._staging.columns(WORD_STATS, columns))
        self._waiting, self._rows = {}, 0
