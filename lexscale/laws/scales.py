"""Sizes that are evenly spaced in their logarithm, and the power law through values at them."""

import numpy as np
from numpy.typing import ArrayLike

LONGEST_IN_A_SWEEP = 100_000


def ladder(least: int, most: int) -> list[int]:
    """Four numbers a decade, to three figures: 1, 2, 3, 6, 10, 18, 32, 56, 100, 178, ... 5620, 10000, and so on."""
    steps = (round(float(f"{10 ** (step / 4):.3g}")) for step in range(4 * len(str(most)) + 1))
    return [step for step in steps if least <= step <= most]


def power_law(x: ArrayLike, y: ArrayLike) -> tuple[float, float] | tuple[None, None]:
    """The exponent and the factor of y = factor · x^exponent, by least squares on logarithms of three or more."""
    if np.size(x) < 3 or np.min(y) <= 0:
        return None, None
    exponent, intercept = np.polyfit(np.log10(x), np.log10(y), 1)
    return float(exponent), float(10**intercept)
