"""The kernels that sum counts over segments."""

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from lexscale.jit import kernel
from lexscale.laws.arrays import Ids, Integers

_HALF, _LOW = uint64(32), uint64(2**32 - 1)
_LAST_TICK = 2**32 - 1


@kernel
def densify(ids: Ids, scratch: Ids, dense: Ids) -> Ids:
    """Renumber the ids from 0 in order of first appearance; return the old id of each new one.

    The new ids go to ``dense``, which may be ``ids``. ``scratch`` has a place for every id, and holds -1 before and
    after, so the cost follows ``len(ids)`` alone.
    """
    words = np.empty(min(len(ids), len(scratch)), np.int32)
    distinct = 0
    for at in range(len(ids)):
        word = scratch[uint64(np.uint32(ids[at]))]
        if word < 0:
            word = scratch[ids[at]] = distinct
            words[distinct] = ids[at]
            distinct += 1
        dense[at] = word
    for at in range(distinct):
        scratch[words[at]] = -1
    return words[:distinct]


@kernel
def sum_segments(ids: Ids, ranges: Integers, length: int, totals: Integers, squares: Integers) -> None:
    """Add each word's count, and its squared count, in every segment of ``length`` to ``totals`` and ``squares``.

    The segments fill the ``ranges``, which are rows of start and stop.
    """
    # A word has two cells. The first holds its total and, above that, a mark: the clock at the start of the last
    # segment that had the word, plus its count there. An older segment's mark lies below the clock and reads as zero,
    # so nothing is cleared between segments. The second cell sums the counts that each token found before it.
    state, clock = np.zeros(2 * len(totals), uint64), 0
    for index in range(len(ranges)):
        for start in range(ranges[index, 0], ranges[index, 1], length):
            if clock + length > _LAST_TICK:
                _empty(state, totals, squares)
                clock = 0
            floor = uint64(clock) << _HALF
            for place in range(uint64(start), uint64(start + length)):
                slot = uint64(2) * uint64(np.uint32(ids[place]))
                # In this form LLVM makes no branch of the maximum, which would be mispredicted and thrice as slow.
                cell = max(state[slot], floor | (state[slot] & _LOW))
                state[slot] = cell + uint64(2**32 + 1)
                state[slot + uint64(1)] += (cell - floor) >> _HALF
            clock += length
    _empty(state, totals, squares)


@kernel
def _empty(state: NDArray[np.uint64], totals: Integers, squares: Integers) -> None:
    for word in range(len(totals)):  # c² = 2(0 + 1 + ... + (c - 1)) + c
        total = np.int64(state[2 * word] & _LOW)
        totals[word] += total
        squares[word] += 2 * np.int64(state[2 * word + 1]) + total
        state[2 * word] = state[2 * word + 1] = 0


@kernel
def count_outside(ids: Ids, ranges: Integers, counts: Integers) -> None:
    """Add the tokens that lie in none of the ascending ``ranges`` to their words' ``counts``."""
    for index in range(len(ranges) + 1):
        for at in range(ranges[index - 1, 1] if index else 0, ranges[index, 0] if index < len(ranges) else len(ids)):
            counts[uint64(ids[at])] += 1


@kernel
def add_at(total: Integers, places: Ids, values: Integers) -> None:
    """``total[places] += values``, without numpy's two copies."""
    for at in range(len(places)):
        total[uint64(places[at])] += values[at]
