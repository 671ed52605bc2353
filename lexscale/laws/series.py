"""One text as an array, for the laws that need its order. The array may be a file's: nothing here copies it."""

from dataclasses import dataclass

import numpy as np
from numpy import uint64

from lexscale.jit import kernel
from lexscale.laws.arrays import Floats, Ids, Integers
from lexscale.laws.moments import mean_and_std
from lexscale.laws.segments import sum_segments


@dataclass(frozen=True)
class Series:
    ids: Ids
    counts: Integers  # of each id
    bounds: Integers  # of the documents, ascending from 0 to the length
    within_documents: bool  # whether no segment may cross a bound

    def ranges(self, length: int) -> Integers:
        """Rows of start and stop, which the whole segments fill."""
        bounds = self.bounds if self.within_documents else self.bounds[[0, -1]]
        ranges = np.column_stack([bounds[:-1], bounds[1:] - np.diff(bounds) % length])
        return ranges[ranges[:, 0] < ranges[:, 1]]

    def sums(self, ranges: Integers, length: int) -> Integers:
        """Each word's count and squared count (the two rows), summed over the segments in ``ranges``."""
        sums = np.zeros((2, len(self.counts)), np.int64)
        sum_segments(self.ids, ranges, length, *sums)
        return sums

    def moments(self, length: int) -> tuple[Floats, Floats, int]:
        """Each word's mean and deviation, and the number of segments."""
        ranges = self.ranges(length)
        sums, segments = self.sums(ranges, length), int(np.diff(ranges).sum()) // length
        return *mean_and_std(sums[0], sums[1], segments), segments


@kernel
def count_ids(ids: Ids, vocabulary: int) -> Integers:
    """``np.bincount``, which would first copy the ids."""
    counts = np.zeros(vocabulary, np.int64)
    for at in range(len(ids)):
        counts[uint64(ids[at])] += 1
    return counts


@kernel
def copy_ranges(ids: Ids, starts: Integers, stops: Integers, out: Ids) -> None:
    """Lay these ranges of the ids end to end in ``out``."""
    filled = uint64(0)
    for index in range(len(starts)):
        for at in range(uint64(starts[index]), uint64(stops[index])):
            out[filled] = ids[at]
            filled += uint64(1)
