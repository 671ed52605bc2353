"""Long-range correlation: the autocorrelation of the gaps between rare words (Tanaka-Ishii and Bunde, 2016)."""

import math
import zlib
from itertools import takewhile
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexscale.jit import kernel
from lexscale.laws.arrays import Ids, Integers
from lexscale.laws.scales import ladder, power_law
from lexscale.laws.series import Series
from lexscale.laws.streams import random_stream

_RARE_SHARE = 16  # The rare words make up one token in so many.
_TESTED_LAGS = 10
_LOTS = 2**31  # a stream that no sample of a control is drawn from
_CORRELATED_Z = 3


class Correlation(NamedTuple):
    curve: dict[int, float]  # by lag
    z: float | None = None
    exponent: float | None = None
    factor: float | None = None


def rare_words(counts: Integers) -> NDArray[np.bool_]:
    """The rarest words, until they make up a sixteenth of the tokens.

    Lots are drawn among words of equal count: taking the first to appear would crowd them at the start of the text.
    The counts seed the lots, since the same lots would lay one pattern of gaps over every text.
    """
    seed = zlib.crc32(counts.astype("<i8").tobytes())
    order = np.lexsort([random_stream(seed, _LOTS).random(len(counts)), counts])
    rare = np.zeros(len(counts), bool)
    rare[order[np.cumsum(counts[order]) - counts[order] < counts.sum() / _RARE_SHARE]] = True
    return rare


def long_range_correlation(series: Series, scratch: Ids) -> Correlation:
    """The autocorrelation for lags up to 1% of the gaps and, if it is beyond chance, its power law.

    ``scratch`` is as long as the text. The law is fitted up to the first lag whose value is not positive.
    """
    gaps = scratch[: _find_gaps(series.ids, rare_words(series.counts), scratch)]
    if len(gaps) < 100 * _TESTED_LAGS:
        return Correlation({})
    mean, longest = gaps.sum() / len(gaps), len(gaps) // 100
    if not (variance := _covariance(gaps, mean, 0, 0)):
        return Correlation({})
    # One lag's value is mostly noise, so each point is the mean over the lags that are nearer to it than to the next.
    bands = {lag: (-(-3 * lag // 4), min(4 * lag // 3, longest)) for lag in ladder(1, longest)}
    curve = {lag: _covariance(gaps, mean, *band) / variance for lag, band in bands.items()}
    # Without correlation the lags are independent, and for n gaps each has a mean of -1/n and a variance of 1/n.
    z = (_covariance(gaps, mean, 1, _TESTED_LAGS) / variance + 1 / len(gaps)) * math.sqrt(len(gaps) * _TESTED_LAGS)
    fitted = list(takewhile(lambda lag: curve[lag] > 0, curve)) if z > _CORRELATED_Z else []
    slope, factor = power_law(fitted, [curve[lag] for lag in fitted])
    return Correlation(curve, z, slope and -slope, factor)


@kernel
def _find_gaps(ids: Ids, rare: NDArray[np.bool_], gaps: Ids) -> int:
    found, last = 0, -1
    for at in range(len(ids)):
        if rare[ids[at]]:
            gaps[found] = at - last
            found, last = found + (last >= 0), at
    return found


@kernel
def _covariance(values: Ids, mean: float, least: int, most: int) -> float:
    """The mean autocovariance over the lags from ``least`` to ``most``, by a running sum of the values ahead."""
    total, ahead, lags = 0.0, 0, most - least + 1
    for lag in range(least, most):
        ahead += values[lag]
    for at in range(len(values) - most):
        ahead += values[at + most]
        total += (values[at] - mean) * (ahead - lags * mean)
        ahead -= values[at + least]
    return total / (lags * (len(values) - most))
