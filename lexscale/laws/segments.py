"""The kernels that sum counts over segments."""

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from lexscale.jit import kernel

Ids = NDArray[np.int32]
Integers = NDArray[np.int64]


@kernel
def densify(ids: Ids, scratch: Ids, dense: Ids) -> tuple[Ids, Integers]:
    """Renumber the ids from 0 in order of first appearance; return the old id, and the count, of each new one.

    The new ids go to ``dense``, which may be ``ids``. ``scratch`` has a place for every id, and holds -1 before and
    after, so the cost follows ``len(ids)`` alone.
    """
    words = np.empty(min(len(ids), len(scratch)), np.int32)
    counts = np.zeros(len(words), np.int64)
    distinct = 0
    for at in range(len(ids)):
        word = scratch[uint64(ids[at])]
        if word < 0:
            word = scratch[ids[at]] = distinct
            words[distinct] = ids[at]
            distinct += 1
        dense[at] = word
        counts[uint64(word)] += 1
    for at in range(distinct):
        scratch[words[at]] = -1
    return words[:distinct], counts[:distinct]


@kernel
def sum_segments(ids: Ids, ranges: Integers, length: int, sums: Integers, column: int) -> None:
    """Sum each word's count, and its squared count, over segments of ``length``.

    The segments fill the ``ranges``, which are ascending rows of start and stop. ``sums[:, 0]`` holds each word's
    count in all of ``ids``; the two results go to ``sums[:, column]`` and ``sums[:, column + 1]``.
    """
    state = np.zeros(2 * len(sums), np.int64)
    for word in range(len(sums)):
        sums[word, column] = sums[word, 0]
    reached = 0
    for index in range(len(ranges) + 1):
        first, last = (ranges[index, 0], ranges[index, 1]) if index < len(ranges) else (len(ids), len(ids))
        for at in range(reached, first):
            sums[ids[at], column] -= 1
        for start in range(first, last, length):
            for place in range(uint64(start), uint64(start + length)):
                # A word's mark is the segment's start plus its count there, so an older segment's reads as zero.
                slot = uint64(2) * uint64(ids[place])
                mark = max(state[slot], start)
                state[slot] = mark + 1
                state[slot + uint64(1)] += mark - start
        reached = last
    for word in range(len(sums)):  # c² = 2(0 + 1 + ... + (c - 1)) + c
        sums[word, column + 1] = 2 * state[2 * word + 1] + sums[word, column]


@kernel
def add_rows(total: Integers, rows: Ids, values: Integers) -> None:
    """``total[rows] += values``, without numpy's two copies."""
    for at in range(len(rows)):
        for column in range(values.shape[1]):
            total[rows[at], column] += values[at, column]
