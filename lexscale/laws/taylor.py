"""Taylor's law, σ = c μ^α, fitted as Kobayashi and Tanaka-Ishii (ACL 2018) fit it."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from lexscale.laws.arrays import Floats, Integers
from lexscale.laws.results import column

# Below these a fit says more about the text's length, or about a handful of words, than about its language.
MIN_SEGMENTS, MIN_POINTS, MIN_SPREAD = 10, 20, 10

_SHORTEST_USEFUL_SEGMENT = 50
_LIMB = 2**28


@dataclass(frozen=True)
class TaylorFit:
    """The least-squares line through log σ against log μ, with one point for each word whose count varies."""

    segment_length: int = column("The tokens in a segment; compare alpha only at equal lengths")
    segments: int = column("The number of whole segments; the partial last one is left out")
    points: int = column("The number of words whose count varies between segments")
    alpha: float = column("The Taylor exponent: near 0.5 for shuffled words, higher for bursts")
    c: float = column("The factor in std = c * mean^alpha")
    epsilon: float = column("The root mean square distance from the line, in log10 of std")


@dataclass(frozen=True)
class TaylorSums:
    """All that the fit needs of some words. The sums are exact, so their order cannot change a digit."""

    points: int = 0
    sums: tuple[Fraction, ...] = (Fraction(0),) * 5  # of x, y, x², xy and y², where x = log10 μ and y = log10 σ
    least_mean: float = math.inf
    greatest_mean: float = 0.0

    @classmethod
    def of(cls, mean: Floats, std: Floats, words: Integers | None = None) -> "TaylorSums":
        """The sums of one word at each mean and deviation, or of so many ``words``."""
        varies = std > 0
        mean, std = mean[varies], std[varies]
        if not len(mean):
            return cls()
        words = np.ones(len(mean), np.int64) if words is None else words[varies]
        x, y = np.log10(mean), np.log10(std)
        sums = tuple(_exact_sum(values, words) for values in (x, y, x * x, x * y, y * y))
        return cls(int(words.sum()), sums, float(mean.min()), float(mean.max()))

    def __add__(self, other: "TaylorSums") -> "TaylorSums":
        return TaylorSums(
            self.points + other.points,
            tuple(mine + theirs for mine, theirs in zip(self.sums, other.sums, strict=True)),
            min(self.least_mean, other.least_mean),
            max(self.greatest_mean, other.greatest_mean),
        )


def _exact_sum(values: Floats, times: Integers) -> Fraction:
    """The sum of the values, so many times each, rounded to a multiple of 2^-56 and held as two integers."""
    high = np.rint(values * _LIMB)
    low = np.rint((values * _LIMB - high) * _LIMB)
    return Fraction(int(high.astype(np.int64) @ times) * _LIMB + int(low.astype(np.int64) @ times), _LIMB**2)


def fit_taylor(sums: TaylorSums, length: int, segments: int) -> TaylorFit | str:
    """The fit of equation 1, or the reason why there is none."""
    if segments < MIN_SEGMENTS:
        return f"the text is too short to give {MIN_SEGMENTS} whole segments of {length:,} tokens"
    if sums.points < MIN_POINTS:
        return f"fewer than {MIN_POINTS} words vary in count from one segment to the next"
    if sums.greatest_mean < MIN_SPREAD * sums.least_mean:
        return f"no word is {MIN_SPREAD} times as frequent as another, as in text that loops"
    x, y, xx, xy, yy = (total / sums.points for total in sums.sums)
    alpha = (xy - x * y) / (xx - x * x)
    residual = (yy - y * y) - alpha * (xy - x * y)
    c, epsilon = 10 ** float(y - alpha * x), math.sqrt(max(float(residual), 0))
    return TaylorFit(length, segments, sums.points, float(alpha), c, epsilon)


def residuals(mean: Floats, std: Floats, alpha: Floats | float, c: Floats | float) -> Floats:
    """log10 σ less the line's value: high for a word that comes in bursts. NaN for a word that is not a point."""
    mean, std = (np.where(std > 0, values, np.nan) for values in (mean, std))
    return np.log10(std) - np.log10(c) - alpha * np.log10(mean)


def shorter_length(text_tokens: list[int], length: int) -> int | None:
    """One round segment length at which all of these texts could be fitted, but for the hopelessly short ones."""
    longest = min((t // MIN_SEGMENTS for t in text_tokens if t >= MIN_SEGMENTS * _SHORTEST_USEFUL_SEGMENT), default=0)
    if not 0 < longest < length:
        return None
    decade = 10 ** (len(str(longest)) - 1)
    return max(step * decade for step in (1, 2, 5) if step * decade <= longest)
