"""Numbers that Spark's hash partitioning deals out evenly.

Partitioned by their own numbers, as many buckets as cores would leave a third of the cores idle, and give others three
or four. If Spark ever hashes differently, that is all that is lost.
"""

import functools

import numpy as np
from numpy.typing import NDArray

_SEED = 42


@functools.cache
def dealt(partitions: int) -> list[int]:
    """For each partition, a whole number of 32 bits that goes there."""
    places = _murmur3(np.arange(64 * partitions, dtype=np.uint32)).view(np.int32) % partitions
    return np.unique(places, return_index=True)[1].tolist()


def _murmur3(values: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """Austin Appleby's MurmurHash3 of four bytes."""

    def rotated(bits: NDArray[np.uint32], by: int) -> NDArray[np.uint32]:
        return bits << np.uint32(by) | bits >> np.uint32(32 - by)

    mixed = rotated(values * np.uint32(0xCC9E2D51), 15) * np.uint32(0x1B873593)
    state = rotated(mixed ^ np.uint32(_SEED), 13) * np.uint32(5) + np.uint32(0xE6546B64) ^ np.uint32(4)
    for shift, factor in ((16, 0x85EBCA6B), (13, 0xC2B2AE35), (16, 1)):
        state = (state ^ state >> np.uint32(shift)) * np.uint32(factor)
    return state
