"""How far α would move in another text of the same kind and length."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lexscale.laws.moments import mean_and_std
from lexscale.laws.series import Series
from lexscale.laws.taylor import MIN_SEGMENTS, TaylorFit, TaylorSums, fit_taylor

BLOCKS = MIN_SEGMENTS  # Few and long, so that a burst seldom spans two.
_STUDENT = 2.262157162798205  # The 97.5% point of t with BLOCKS - 1 degrees of freedom. SciPy is slow to import.


class Interval(NamedTuple):
    error: float
    low: float
    high: float


def alpha_with_interval(series: Series, length: int) -> tuple[TaylorFit | None, Interval | None]:
    """The fit, and a 95% interval from the fits that each leave out one block of consecutive segments.

    Those fits give only its width. α drifts with the number of segments, so the interval is centred on the text's
    own α, and is for the mean α of texts of this length. The blocks are taken as independent.
    """
    ranges = series.ranges(length)
    before = np.append(0, np.cumsum(np.diff(ranges) // length))  # the segments before each range
    whole, segments = series.sums(ranges, length), int(before[-1])

    def fit_of(sums: np.typing.NDArray[np.int64], summed: int) -> TaylorFit | str:
        return fit_taylor(TaylorSums.of(*mean_and_std(sums[0], sums[1], summed)), length, segments)

    if isinstance(fit := fit_of(whole, segments), str):
        return None, None
    alphas = []
    for first, last in pairwise(segments * block // BLOCKS for block in range(BLOCKS + 1)):
        inside = np.clip(np.column_stack([before[:-1], before[1:]]), first, last)
        block = (ranges[:, :1] + (inside - before[:-1, None]) * length)[inside[:, 0] < inside[:, 1]]
        if isinstance(rest := fit_of(whole - series.sums(block, length), segments - (last - first)), str):
            return fit, None
        alphas.append(rest.alpha)
    error = math.sqrt((BLOCKS - 1) * np.var(alphas))
    reach = _STUDENT * error
    return fit, Interval(error, fit.alpha - reach, fit.alpha + reach)
