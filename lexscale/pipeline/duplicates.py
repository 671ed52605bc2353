"""Finding the documents that repeat, token for token, an earlier one of their text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from lexscale.engines.protocol import Engine
from lexscale.pipeline.stretches import Slice, Stretch
from lexscale.text.fingerprints import joined
from lexscale.text.strings import Offsets

_DOCUMENTS_IN_A_BUCKET = 4_000_000
_HASH, _TOKENS, _TEXT, _FIRST_ROW, _END_ROW = range(5)


class _Documents(NamedTuple):
    table: Offsets  # (documents, 5)
    texts: list[str | None]  # the names for the column _TEXT


def find_duplicates(engine: Engine, stretches: Sequence[Stretch]) -> Counter[str | None]:
    """The number of duplicates in each text. A document without tokens is never one."""
    slices = [part for stretch in stretches for part in stretch.slices]
    buckets = 1 + sum(part.rows for part in slices) // _DOCUMENTS_IN_A_BUCKET
    tasks, end = [], 0
    for stretch in stretches:
        end += len(stretch.slices)
        tasks.append((stretch, replace(stretch, slices=tuple(_rest_of_last_document(stretch, slices, end)))))
    return sum(engine.shuffle(partial(_scatter, buckets), tasks, _gather, buckets, lambda: None), Counter())


def _rest_of_last_document(stretch: Stretch, slices: Sequence[Slice], end: int) -> Iterator[Slice]:
    """A document belongs to the stretch in which it begins, which must also read the passages that lie beyond."""
    if all(part.continued and part.rows == 1 for part in stretch.slices):
        return
    for index in range(end, len(slices)):
        if slices[index].continued:
            yield replace(slices[index], rows=1)
        if not slices[index].continued or slices[index].rows > 1:
            return


def _scatter(buckets: int, task: tuple[Stretch, Stretch]) -> Iterator[tuple[int, _Documents]]:
    stretch, beyond = task
    found: list[_Documents] = []
    for part, rows in replace(stretch, slices=stretch.slices + beyond.slices).rows("hash", "tokens"):
        first_rows = part.corpus_row + np.arange(part.rows)
        table = np.column_stack([rows["hash"], rows["tokens"], rows.codes, first_rows, first_rows + 1])
        if part.continued:
            passage, table = table[0].tolist(), table[1:]
            if found:
                document = found[-1].table[-1]
                document[_HASH] = joined(int(document[_HASH]), passage[_HASH], passage[_TOKENS])
                document[_TOKENS] += passage[_TOKENS]
                document[_END_ROW] = passage[_END_ROW]
        if len(table):
            found.append(_Documents(table, rows.texts))
    if found:
        table, texts = _concatenated(found)
        table = table[table[:, _TOKENS] > 0]
        bucket = table[:, _HASH] % buckets
        order = np.argsort(bucket, kind="stable")
        for index, share in enumerate(np.split(table[order], np.searchsorted(bucket[order], range(1, buckets)))):
            yield index, _Documents(share, texts)


def _gather(received: Iterator[_Documents]) -> Counter[str | None]:
    table, texts = _concatenated(list(received))
    table = table[np.lexsort(table[:, [_FIRST_ROW, _TEXT, _TOKENS, _HASH]].T)]
    repeats = table[1:][(table[1:, :_FIRST_ROW] == table[:-1, :_FIRST_ROW]).all(axis=1)]
    return Counter(dict(zip(texts, np.bincount(repeats[:, _TEXT], minlength=len(texts)).tolist(), strict=True)))


def _concatenated(parts: list[_Documents]) -> _Documents:
    code_of: dict[str | None, int] = {}
    for table, texts in parts:
        table[:, _TEXT] = np.array([code_of.setdefault(text, len(code_of)) for text in texts])[table[:, _TEXT]]
    return _Documents(np.concatenate([part.table for part in parts]), list(code_of))
