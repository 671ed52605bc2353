"""Ebeling's fluctuation law: the summed variance of the characters' counts against the length of a window."""

from collections.abc import Sequence

import numpy as np

from lexscale.laws.arrays import Ids
from lexscale.laws.moments import tally_stream
from lexscale.laws.scales import LONGEST_IN_A_SWEEP, ladder
from lexscale.laws.series import Series, copy_ranges
from lexscale.laws.taylor import MIN_SEGMENTS

_SHORTEST_WINDOW = 100  # A shorter window measures spelling.
_BLOCK = 1 << 18  # tokens


def ebeling_curve(series: Series, spellings: Sequence[str]) -> dict[int, float]:
    """The variance at each window length, in the text that has ``spellings[id]`` for each token."""
    codes = np.frombuffer("".join(spellings).encode("utf-32-le"), np.uint32)
    alphabet, inverse = np.unique(codes, return_inverse=True)
    sizes = np.fromiter(map(len, spellings), np.int64, len(spellings))
    stops, letters, total = np.cumsum(sizes), inverse.astype(np.int32), int(sizes @ series.counts)
    lengths = tuple(ladder(_SHORTEST_WINDOW, min(total // MIN_SEGMENTS, LONGEST_IN_A_SWEEP)))
    if not lengths:
        return {}

    def spelt(start: int) -> Ids:
        ids = series.ids[start : start + _BLOCK]
        characters = np.empty(sizes[ids].sum(), np.int32)
        copy_ranges(letters, stops[ids] - sizes[ids], stops[ids], characters)
        return characters

    tally = tally_stream(map(spelt, range(0, len(series.ids), _BLOCK)), len(alphabet), lengths, total)
    deviations = (tally.moments(which, total // length)[1] for which, length in enumerate(lengths))
    return {length: float(std @ std) for length, std in zip(lengths, deviations, strict=True)}
