"""The kernels that sum counts over segments."""

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from lexscale.jit import kernel

Ids = NDArray[np.int32]
Integers = NDArray[np.int64]


@kernel
def segment_sums(ids: Ids, length: int, scratch: Integers) -> tuple[Ids, Integers]:
    """The distinct ids, and for each the sum and the sum of squares of its counts in segments of ``length``.

    ``scratch`` has shape (vocabulary, 3); it holds zeros before and after. The cost follows ``len(ids)`` alone.
    """
    flat = scratch.reshape(-1)
    words = np.empty(min(len(ids), len(scratch)) + 1, np.int32)
    distinct = uint64(0)
    for start in range(0, len(ids), length):
        for at in range(uint64(start), uint64(min(start + length, len(ids)))):
            row = uint64(3) * uint64(ids[at])
            # The third column is a segment's start plus the count in it, so an older segment's reads as zero.
            count = max(flat[row + uint64(2)] - start, 0)
            words[distinct] = ids[at]
            distinct += uint64(flat[row] == 0)
            flat[row] += 1
            flat[row + uint64(1)] += 2 * count + 1  # (c + 1)² - c²
            flat[row + uint64(2)] = start + count + 1
    return words[:distinct], _drain(scratch, words[:distinct], 2)


@kernel
def sum_by_word(ids: Ids, values: Integers, scratch: Integers) -> tuple[Ids, Integers]:
    """The distinct ids, and the sum of the rows of ``values`` for each. No row is all zeros or has a negative."""
    words = np.empty(min(len(ids), len(scratch)) + 1, np.int32)
    distinct = 0
    for at in range(len(ids)):
        word = ids[at]
        words[distinct] = word
        distinct += (scratch[word, 0] | scratch[word, 1] | scratch[word, 2]) == 0
        for column in range(3):
            scratch[word, column] += values[at, column]
    return words[:distinct], _drain(scratch, words[:distinct], 3)


@kernel
def _drain(scratch: Integers, words: Ids, columns: int) -> Integers:
    sums = np.empty((len(words), columns), np.int64)
    for at in range(len(words)):
        for column in range(3):
            if column < columns:
                sums[at, column] = scratch[words[at], column]
            scratch[words[at], column] = 0
    return sums
