"""Each word's mean and deviation across segments, from integer sums that add up however a text is split."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from lexscale.laws.arrays import Floats, Ids, Integers
from lexscale.laws.segments import add_at, count_outside, densify, sum_segments
from lexscale.stopping import stop_if_asked

_LENGTH, _START, _WORD, _COUNT = range(4)
_TOKENS_PER_WORD = 4  # With fewer for each word of the vocabulary, it pays to number the words that occur afresh.


@dataclass(frozen=True)
class Tally:
    """The counts in a stretch of a text, for one or more segment lengths."""

    lengths: tuple[int, ...]
    words: Ids  # every word of the stretch, once
    # A column for each word: its count, then for each length its count and squared count summed over segments.
    sums: Integers
    # The segments that the stretch holds only a part of, in rows of: which length, the segment's start, word, count.
    fragments: Integers
    room: Integers | None = None  # if ``sums`` is the start of a wider array of zeros, in which it can grow

    @property
    def nbytes(self) -> int:
        return self.words.nbytes + self.sums.nbytes + self.fragments.nbytes

    def moments(self, which: int, segments: int) -> tuple[Floats, Floats]:
        """Each word's mean and deviation at ``lengths[which]``. The tally must be of a whole text."""
        return mean_and_std(self.sums[1 + 2 * which], self.sums[2 + 2 * which], segments)

    def at_first_length(self) -> "Tally":
        fragments = self.fragments[self.fragments[:, _LENGTH] == 0]
        return Tally(self.lengths[:1], self.words, self.sums[:3].copy(), fragments)

    def renumbered(self, new_ids: Ids) -> "Tally":
        fragments = self.fragments.copy()
        fragments[:, _WORD] = new_ids[fragments[:, _WORD]]
        return Tally(self.lengths, new_ids[self.words], self.sums, fragments)

    def split(self, group_of_word: Integers) -> Iterator[tuple[int, "Tally"]]:
        """A tally for each group of words that occurs."""
        fragments = dict(grouped(group_of_word[self.fragments[:, _WORD]]))
        for group, rows in grouped(group_of_word[self.words]):
            sums = np.empty((len(self.sums), len(rows)), np.int64)
            for chosen, values in zip(sums, self.sums, strict=True):  # ``take`` would first copy all that has room.
                values.take(rows, out=chosen, mode="clip")
            yield group, Tally(self.lengths, self.words[rows], sums, self.fragments[fragments.get(group, slice(0))])


def grouped(groups: Integers) -> Iterator[tuple[int, Integers]]:
    """Each group that occurs, with its ascending positions."""
    order = np.argsort(groups.astype(np.min_scalar_type(groups.max(initial=0))), kind="stable")
    firsts = np.flatnonzero(np.diff(groups[order], prepend=-1))
    return zip(groups[order[firsts]].tolist(), np.split(order, firsts[1:]), strict=False)


class Tallier:
    """Makes and merges tallies. It keeps working space, so each thread needs its own.

    Words come in no set order, unless they must be ``in_order`` of first appearance, which takes another pass.
    """

    def __init__(self, in_order: bool = False) -> None:
        self._scratch, self._in_order = np.zeros(0, np.int32), in_order

    def tally(self, ids: Ids, vocabulary: int, lengths: tuple[int, ...], position: int, bounds: Integers) -> Tally:
        """Count ``ids``, which are below ``vocabulary`` and start at ``position`` in their text.

        No segment crosses one of the ascending ``bounds``: the text's two ends, or those of the documents that the
        ids lie in. Segments are laid from each bound on, and what is left before the next adds to the counts alone.
        """
        afresh = self._in_order or len(ids) < _TOKENS_PER_WORD * vocabulary
        dense, words = self._densify(ids, vocabulary) if afresh else (ids, np.arange(vocabulary, dtype=np.int32))
        sums = np.zeros((1 + 2 * len(lengths), len(words)), np.int64)
        starts, stops, fragments = bounds[:-1] - position, bounds[1:] - position, [np.zeros((0, 4), np.int64)]
        for which, length in enumerate(lengths):
            ends = stops - (stops - starts) % length  # of the last whole segment
            firsts = np.where(starts < 0, starts % length, starts)
            lasts = np.maximum(np.minimum(ends, len(ids) - (len(ids) - starts) % length), firsts)
            ranges = np.column_stack([firsts, lasts])[firsts < lasts]
            sum_segments(dense, ranges, length, sums[1 + 2 * which], sums[2 + 2 * which])
            if not which:
                sums[0] = sums[1]
                count_outside(dense, ranges, sums[0])
            head, tail = firsts[0] - length, lasts[-1]
            for start in [head] * int(head > -length and firsts[0] <= ends[0]) + [tail] * int(tail < ends[-1]):
                found, times = np.unique(ids[max(start, 0) : start + length], return_counts=True)
                fragments.append(np.column_stack(np.broadcast_arrays(which, position + start, found, times)))
        if not sums[0].all():
            words, sums = words[sums[0] > 0], sums.compress(sums[0] > 0, axis=1)
        return Tally(lengths, words, sums, np.concatenate(fragments))

    def merge(self, tallies: Sequence[Tally], vocabulary: int, start: int, stop: int) -> Tally:
        """Add up tallies that between them hold the tokens from ``start`` to ``stop``, and complete those segments.

        The first is used up: the others may be added to it in place.
        """
        lengths, fragments = tallies[0].lengths, np.concatenate([tally.fragments for tally in tallies])
        if len(tallies) == 1 and not len(fragments):
            return tallies[0]
        ends = fragments[:, _START] + np.array(lengths, np.int64)[fragments[:, _LENGTH]]
        complete = (fragments[:, _START] >= start) & (ends <= stop)
        which, segment, word, count = fragments[complete].T
        places, words = self._densify(np.concatenate([*(t.words for t in tallies), word], dtype=np.int32), vocabulary)
        room = tallies[0].room
        if room is None or room.shape[1] < len(words):
            room = np.zeros((1 + 2 * len(lengths), len(words) * 3 // 2), np.int64)
        for tally in tallies:
            if tally.room is not room:
                for total, values in zip(room, tally.sums, strict=True):
                    add_at(total, places[: len(values)], values)
            places = places[len(tally.words) :]
        cells = (1 + 2 * which) * room.shape[1] + places  # in the flattened room
        keys, inverse = np.unique(np.unique(segment, return_inverse=True)[1] * room.size + cells, return_inverse=True)
        counts = np.bincount(inverse, count).astype(np.int64)
        for power in (1, 2):
            np.add.at(room.reshape(-1), keys % room.size + (power - 1) * room.shape[1], counts**power)
        return Tally(lengths, words, room[:, : len(words)], fragments[~complete], room)

    def _densify(self, ids: Ids, vocabulary: int) -> tuple[Ids, Ids]:
        if vocabulary > len(self._scratch):
            self._scratch = np.full(2 * vocabulary, -1, np.int32)
        dense = np.empty(len(ids), np.int32)
        return dense, densify(ids, self._scratch, dense)


def tally_stream(blocks: Iterable[Ids], vocabulary: int, lengths: tuple[int, ...], tokens: int) -> Tally:
    """Count the first so many ``tokens`` of a text that comes a block at a time."""
    tallier, tallies, position = Tallier(in_order=True), list[Tally](), 0
    for block in blocks:
        stop_if_asked()
        if len(block := block[: tokens - position]):
            tallies.append(tallier.tally(block, vocabulary, lengths, position, np.array([0, tokens])))
            position += len(block)
            tallies = [tallier.merge(tallies, vocabulary, 0, position)]
    return tallies[0]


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
