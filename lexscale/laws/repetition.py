"""How much a text repeats itself. Loops raise α as bursts do, and this tells them apart."""

import numpy as np
from numpy import uint64

from lexscale.jit import kernel
from lexscale.laws.arrays import Ids, Integers
from lexscale.laws.series import Series

RUN = 4


def repetition(series: Series, length: int) -> float | None:
    """The share of the runs of four tokens that occurred earlier in their segment."""
    ranges = series.ranges(length)
    runs = int(np.diff(ranges).sum()) // length * (length - RUN + 1)
    return _repeats(series.ids, ranges, length, np.full(4 << length.bit_length(), -1)) / runs if runs > 0 else None


@kernel
def _repeats(ids: Ids, ranges: Integers, length: int, places: Integers) -> int:
    """``places`` is a hash table of where runs begin, in which an earlier segment's place reads as empty."""
    repeats, mask = 0, uint64(len(places) - 1)
    for index in range(len(ranges)):
        for start in range(ranges[index, 0], ranges[index, 1], length):
            for at in range(start, start + length - RUN + 1):
                key = uint64(0)
                for offset in range(RUN):
                    key = (key + uint64(ids[uint64(at + offset)])) * uint64(0x9E3779B97F4A7C15)
                slot, same = (key >> uint64(32)) & mask, False
                while not same and places[slot] >= start:
                    same = True
                    for offset in range(RUN):
                        same &= ids[uint64(places[slot] + offset)] == ids[uint64(at + offset)]
                    slot = (slot + uint64(not same)) & mask
                places[slot] = at
                repeats += same
    return repeats
