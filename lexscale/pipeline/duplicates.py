"""Finding the documents that repeat, token for token, an earlier one of their text."""

import uuid
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from lexscale import locations
from lexscale.engines.protocol import Engine
from lexscale.laws.moments import grouped
from lexscale.pipeline.stretches import Stretch
from lexscale.text.fingerprints import joined
from lexscale.text.strings import Offsets

_DOCUMENTS_IN_A_BUCKET = 2_000_000
_HASH, _TOKENS, _TEXT, _FIRST_ROW, _END_ROW = range(5)


class _Documents(NamedTuple):
    table: Offsets  # (documents, 5)
    texts: list[str]  # the names for the column _TEXT


def find_duplicates(
    engine: Engine, stretches: Sequence[Stretch], folder: str | None
) -> tuple[Counter[str], tuple[str, ...]]:
    """The number of duplicates in each text and, given a ``folder``, the files there that list their rows.

    A document without tokens is never a duplicate.
    """
    buckets = 1 + sum(part.rows for stretch in stretches for part in stretch.slices) // _DOCUMENTS_IN_A_BUCKET
    results = engine.shuffle(partial(_scatter, buckets), stretches, partial(_gather, folder), buckets, lambda: None)
    return sum((counts for counts, _ in results), Counter()), tuple(file for _, file in results if file)


def _scatter(buckets: int, stretch: Stretch) -> Iterator[tuple[int, _Documents]]:
    for part, rows in stretch.rows("hash", "tokens"):
        first_rows = part.corpus_row + np.arange(part.rows)
        table = np.column_stack([rows["hash"], rows["tokens"], rows.codes, first_rows, first_rows + 1])
        # A document belongs to the slice in which it begins.
        table[-1, _HASH] = joined(int(table[-1, _HASH]), part.after_hash, part.after)
        table[-1, [_TOKENS, _END_ROW]] += part.after, part.after_rows
        table = table[int(part.continued) :]
        table = table[table[:, _TOKENS] > 0]
        for bucket, chosen in grouped(table[:, _HASH] % buckets):
            yield bucket, _Documents(table[chosen], rows.texts)


def _gather(folder: str | None, received: Iterator[_Documents]) -> tuple[Counter[str], str | None]:
    table, texts = _concatenated(received)
    hashes, times = np.unique(table[:, _HASH], return_counts=True)
    table = table[np.isin(table[:, _HASH], hashes[times > 1])]
    table = table[np.lexsort(table[:, [_FIRST_ROW, _TEXT, _TOKENS, _HASH]].T)]
    repeats = table[1:][(table[1:, :_FIRST_ROW] == table[:-1, :_FIRST_ROW]).all(axis=1)]
    counts = Counter(dict(zip(texts, np.bincount(repeats[:, _TEXT], minlength=len(texts)).tolist(), strict=True)))
    if not folder or not len(repeats):
        return counts, None
    file = f"{folder}/dropped-{uuid.uuid4().hex}.parquet"
    filesystem, path = locations.resolve(file)
    ranges = pa.table({"first": np.sort(repeats[:, _FIRST_ROW]), "end": np.sort(repeats[:, _END_ROW])})
    pq.write_table(ranges, path, 1 << 16, filesystem=filesystem)
    return counts, file


def _concatenated(parts: Iterable[_Documents]) -> _Documents:
    code_of, tables = dict[str, int](), []
    for table, texts in parts:
        table[:, _TEXT] = np.array([code_of.setdefault(text, len(code_of)) for text in texts])[table[:, _TEXT]]
        tables.append(table)
    return _Documents(np.concatenate(tables), list(code_of))
