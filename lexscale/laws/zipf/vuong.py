"""Vuong's test between two models of which neither contains the other."""

import math

from lexscale.laws.zipf.spectrum import Floats


def vuong(pointwise: Floats, rival: Floats, types: Floats) -> tuple[float, float] | tuple[None, None]:
    """z = Σd / (σ√N), where d is each type's ln f − ln f_rival, and its two-sided p-value.

    z is negative when the rival is better. There is no test where the two models give the data the same chances.
    """
    difference, size = pointwise - rival, types.sum()
    mean = (types * difference).sum() / size
    deviation = math.sqrt((types * (difference - mean) ** 2).sum() / size)
    if deviation < 1e-9:
        return None, None
    z = float(mean * math.sqrt(size) / deviation)
    return z, math.erfc(abs(z) / math.sqrt(2))
