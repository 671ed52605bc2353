"""The Kolmogorov-Smirnov distance, and the cut-off that makes it least."""

import math

from lexscale.jit import kernel
from lexscale.laws.zipf.likelihood import maximise
from lexscale.laws.zipf.models import log_tail
from lexscale.laws.zipf.spectrum import Floats


@kernel
def ks_distance(model: int, beta: float, xmin: float, n: Floats, at_least: Floats, enough: float) -> float:
    """The largest gap between the observed and the model's survival functions, on both sides of every jump.

    ``at_least`` is as ``accumulate`` leaves it. The search ends early at a gap of ``enough``. Both functions fall, so
    the ends of a run of frequencies bound every gap inside it, and a run that cannot hold the largest is passed over.
    """
    norm, distance = log_tail(model, xmin, beta), 0.0
    start, stride = 0, 1
    top = math.exp(log_tail(model, n[0], beta) - norm)
    while distance < enough:
        stop = start + stride if start + stride < len(n) else len(n)
        bottom = math.exp(log_tail(model, n[stop - 1] + 1, beta) - norm)
        seen_top, seen_bottom = at_least[start] / at_least[0], at_least[stop] / at_least[0]
        if stop == start + 1:
            for gap in (abs(seen_top - top), abs(seen_bottom - bottom)):
                distance = gap if gap > distance else distance
        elif seen_top - bottom > distance or top - seen_bottom > distance:
            stride = (stop - start) // 2
            continue
        if stop == len(n):
            break
        start, stride = stop, 2 * stride
        top = bottom if n[start] == n[start - 1] + 1 else math.exp(log_tail(model, n[start], beta) - norm)
    return distance


@kernel
def accumulate(types: Floats, at_least: Floats) -> None:
    """Write the number of types at or above each frequency, then a 0, to ``at_least``."""
    at_least[len(types)] = 0.0
    for i in range(len(types) - 1, -1, -1):
        at_least[i] = at_least[i + 1] + types[i]


@kernel
def choose_cutoff(f1: int, n: Floats, at_least: Floats, scratch: Floats) -> int:
    """The position in ``n`` of the cut-off whose f1 fit has the least distance (Clauset, Shalizi and Newman, 2009).

    Every frequency but the last is tried. ``scratch`` is as long as ``n``.
    """
    total = 0.0
    for i in range(len(n) - 1, -1, -1):
        total += (at_least[i] - at_least[i + 1]) * math.log(n[i])
        scratch[i] = total
    best, least = 0, math.inf
    for i in range(len(n) - 1):
        # The likelihood of f1 depends only on the number of types and on their sum of ln n.
        excess = scratch[i] - at_least[i] * math.log(n[i])
        guess = 1 + 1 / (excess / at_least[i] - math.log1p(-0.5 / n[i]))
        beta = maximise(f1, guess, n[i], n[i : i + 1], at_least[i : i + 1], excess)
        distance = ks_distance(f1, beta, n[i], n[i:], at_least[i:], least)
        if distance < least:
            best, least = i, distance
    return best
