"""Each word's mean and deviation across segments, from integer sums that add up however a text is split."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexscale.laws.segments import Ids, Integers, segment_sums, sum_by_word

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Tally:
    """The counts in a stretch of a text."""

    words: Ids  # every word of the stretch, once
    sums: Integers  # (words, 3): its count; the sum, and the sum of squares, of its counts in whole segments
    fragments: Integers  # (any, 3): segment, word and count, for the segments that the stretch holds only a part of

    @property
    def nbytes(self) -> int:
        return self.words.nbytes + self.sums.nbytes + self.fragments.nbytes

    def split(self, group_of_word: Integers) -> Iterator[tuple[int, "Tally"]]:
        """A tally for each group of words that occurs."""
        fragments = dict(_grouped(group_of_word[self.fragments[:, 1]]))
        for group, rows in _grouped(group_of_word[self.words]):
            yield group, Tally(self.words[rows], self.sums[rows], self.fragments[fragments.get(group, slice(0))])

    def renumbered(self, new_ids: Ids) -> "Tally":
        fragments = self.fragments.copy()
        fragments[:, 1] = new_ids[fragments[:, 1]]
        return Tally(new_ids[self.words], self.sums, fragments)


def _grouped(groups: Integers) -> Iterator[tuple[int, Integers]]:
    order = np.argsort(groups.astype(np.min_scalar_type(groups.max(initial=0))), kind="stable")
    firsts = np.flatnonzero(np.diff(groups[order], prepend=-1))
    return zip(groups[order[firsts]].tolist(), np.split(order, firsts[1:]), strict=False)


class Tallier:
    """Makes and merges tallies for one segment length."""

    def __init__(self, length: int) -> None:
        self.length = length
        self._rows = np.zeros((0, 3), np.int64)

    def tally(self, ids: Ids, vocabulary: int, position: int, text_tokens: int) -> Tally:
        """Count ``ids``, which are below ``vocabulary`` and start at ``position`` in a text of ``text_tokens``."""
        length, scratch = self.length, self._scratch(vocabulary)
        head = min(-position % length, len(ids))
        tail = len(ids) - (len(ids) - head) % length
        words, sums = segment_sums(ids[head:tail], length, scratch)
        parts = [Tally(words, sums[:, [0, 0, 1]], _NO_FRAGMENTS)]
        for start, stop in ((0, head), (tail, len(ids))):
            words, sums = segment_sums(ids[start:stop], length, scratch)
            segment = (position + start) // length
            fragments = np.column_stack([np.full(len(words), segment), words, sums[:, 0]])
            # The text's last, partial segment adds to the counts alone.
            whole = segment < text_tokens // length
            parts.append(Tally(words, sums[:, [0, 0, 0]] * [1, 0, 0], fragments if whole else _NO_FRAGMENTS))
        return self.merge(parts, vocabulary, 0, 0)

    def merge(self, tallies: Sequence[Tally], vocabulary: int, start: int, stop: int) -> Tally:
        """Add up tallies that between them hold the tokens from ``start`` to ``stop``, and complete those segments."""
        words, sums = [tally.words for tally in tallies], [tally.sums for tally in tallies]
        fragments = np.concatenate([tally.fragments for tally in tallies])
        complete = (fragments[:, 0] * self.length >= start) & ((fragments[:, 0] + 1) * self.length <= stop)
        if complete.any():
            segment, word, count = fragments[complete].T
            _, segment = np.unique(segment, return_inverse=True)
            keys, row = np.unique(segment * vocabulary + word, return_inverse=True)
            counts = np.bincount(row, count).astype(np.int64)
            words.append((keys % vocabulary).astype(np.int32))
            sums.append(np.column_stack([np.zeros_like(counts), counts, counts * counts]))
        values = np.ascontiguousarray(np.concatenate(sums))
        return Tally(*sum_by_word(np.concatenate(words), values, self._scratch(vocabulary)), fragments[~complete])

    def _scratch(self, vocabulary: int) -> Integers:
        if vocabulary > len(self._rows):
            self._rows = np.zeros((2 * vocabulary, 3), np.int64)
        return self._rows


_NO_FRAGMENTS = np.zeros((0, 3), np.int64)


def mean_and_std(total: Integers, squares: Integers, segments: int) -> tuple[Floats, Floats]:
    """The mean and the sample deviation (with n - 1) of counts in ``segments`` segments; NaN where undefined.

    n Σc² - (Σc)² would overflow, and in floats it would cancel. With Σc = qn + r, the squared deviations sum to
    (Σ(c - q)² - r) + r(n - r)/n: two terms that are never negative, of which the first is an exact integer.
    """
    undefined = np.full(len(total), np.nan)
    if segments < 2:
        return (total / segments if segments else undefined), undefined
    quotient, remainder = np.divmod(total, segments)
    deviations = (squares - quotient * (total + remainder) - remainder) + remainder * (
        (segments - remainder) / segments
    )
    return total / segments, np.sqrt(deviations / (segments - 1))
