"""Finding the documents that repeat, token for token, an earlier one of their text."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from lexscale.engines.protocol import Engine
from lexscale.laws.moments import grouped
from lexscale.pipeline.stretches import Stretch, read_ranges, write_ranges
from lexscale.text.fingerprints import joined
from lexscale.text.strings import Offsets

_DOCUMENTS_IN_A_BUCKET = 2_000_000
_HASH, _TOKENS, _TEXT, _FIRST_ROW, _END_ROW = range(5)


class _Documents(NamedTuple):
    table: Offsets  # (documents, 5)
    texts: list[str]  # the names for the column _TEXT


def find_duplicates(
    engine: Engine, stretches: Sequence[Stretch], folder: str | None
) -> tuple[Counter[str], list[Stretch]]:
    """The number of duplicates in each text, and the stretches: without them, given a ``folder`` to list them in.

    A document without tokens is never a duplicate.
    """
    buckets = 1 + sum(part.rows for stretch in stretches for part in stretch.slices) // _DOCUMENTS_IN_A_BUCKET
    results = engine.shuffle(partial(_scatter, buckets), stretches, partial(_gather, folder), buckets, lambda: None)
    dropped = {}
    if folder and (files := [file for _, file in results if file]):
        scatter = partial(_by_stretch, np.array([stretch.slices[0].corpus_row for stretch in stretches]))
        dropped = dict(engine.shuffle(scatter, files, partial(_of_stretch, folder), len(stretches), lambda: None))
    totals = Counter[str]()
    for counts, _ in results:
        totals.update(counts)
    return totals, [replace(stretch, dropped=dropped.get(index)) for index, stretch in enumerate(stretches)]


def _scatter(buckets: int, stretch: Stretch) -> Iterator[tuple[int, _Documents]]:
    waiting, size = [], 0
    for part, rows in stretch.rows("hash", "tokens"):
        first_rows = part.corpus_row + np.arange(part.rows)
        table = np.column_stack([rows["hash"], rows["tokens"], rows.codes, first_rows, first_rows + 1])
        # A document belongs to the slice in which it begins.
        table[-1, _HASH] = joined(int(table[-1, _HASH]), part.after_hash, part.after)
        table[-1, [_TOKENS, _END_ROW]] += part.after, part.after_rows
        table = table[int(part.continued) :]
        waiting.append(_Documents(table[table[:, _TOKENS] > 0], rows.texts))
        if (size := size + len(table)) >= _DOCUMENTS_IN_A_BUCKET or part is stretch.slices[-1]:
            table, texts = _concatenated(waiting)
            waiting, size = [], 0
            for bucket, chosen in grouped(table[:, _HASH] % buckets):
                some = table[chosen]
                used, some[:, _TEXT] = np.unique(some[:, _TEXT], return_inverse=True)
                yield bucket, _Documents(some, [texts[code] for code in used])


def _gather(folder: str | None, received: Iterator[_Documents]) -> tuple[Counter[str], str | None]:
    table, texts = _concatenated(received)
    hashes, times = np.unique(table[:, _HASH], return_counts=True)
    table = table[np.isin(table[:, _HASH], hashes[times > 1])]
    table = table[np.lexsort(table[:, [_FIRST_ROW, _TEXT, _TOKENS, _HASH]].T)]
    repeats = table[1:][(table[1:, :_FIRST_ROW] == table[:-1, :_FIRST_ROW]).all(axis=1)]
    counts = Counter(texts[code] for code in repeats[:, _TEXT].tolist())
    return counts, write_ranges(folder, repeats[:, _FIRST_ROW:].T) if folder and len(repeats) else None


def _by_stretch(first_rows: Offsets, file: str) -> Iterator[tuple[int, tuple[int, Offsets]]]:
    """A long document's rows may lie in several stretches."""
    ranges = read_ranges(file)
    first, last = first_rows.searchsorted(ranges - [[0], [1]], "right") - 1
    for step in range((last - first).max() + 1):
        reaching = np.flatnonzero(first + step <= last)
        for stretch, chosen in grouped(first[reaching] + step):
            yield stretch, (stretch, ranges[:, reaching[chosen]])


def _of_stretch(folder: str, received: Iterator[tuple[int, Offsets]]) -> tuple[int, str]:
    stretches, ranges = zip(*received, strict=True)
    return stretches[0], write_ranges(folder, np.hstack(ranges))


def _concatenated(parts: Iterable[_Documents]) -> _Documents:
    code_of, tables = dict[str, int](), []
    for table, texts in parts:
        table[:, _TEXT] = np.array([code_of.setdefault(text, len(code_of)) for text in texts])[table[:, _TEXT]]
        tables.append(table)
    return _Documents(np.concatenate(tables), list(code_of))
