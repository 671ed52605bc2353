"""The fit of the three models to data, with Minuit."""

import math
from dataclasses import dataclass

import numpy as np
from iminuit import Minuit

from lexscale.laws.zipf.likelihood import log_likelihood
from lexscale.laws.zipf.models import F1, F2, F3, HIGHEST_BETA, LOWEST_BETA, NULL_BETA, log_pmf
from lexscale.laws.zipf.refit import choose_cutoffs, refit
from lexscale.laws.zipf.sampling import Samples
from lexscale.laws.zipf.spectrum import Floats, Spectrum

_EDGE = 1e-4  # Nearer than this to the end of its range, β has no meaningful error.


@dataclass(frozen=True)
class Estimate:
    """One model's fit. ``pointwise`` is ln f(n) at each frequency."""

    model: int
    beta: float
    beta_error: float | None
    log_likelihood: float
    lr: float
    ks: float
    at_edge: bool
    pointwise: Floats


def choose_xmin(spectrum: Spectrum) -> int:
    """The cut-off at which f1 comes closest to the data."""
    return int(spectrum.frequency[choose_cutoffs(_as_batch(*spectrum.tail(1)))[0]])


def estimate(n: Floats, types: Floats, xmin: int) -> list[Estimate]:
    """Fit f1, f2 and f3 to the part of a spectrum from ``xmin`` up."""
    found = refit(_as_batch(n, types), {F1: 1.8, F2: 1.9, F3: 1.5}, xmin)
    null = log_likelihood(F1, NULL_BETA, float(xmin), n, types, 0.0)
    estimates = []
    for model in (F1, F2, F3):
        beta, error = float(found.beta[model, 0]), None
        at_edge = not LOWEST_BETA + _EDGE < beta < HIGHEST_BETA[model] - _EDGE
        if not at_edge:
            beta, error = _minuit(model, beta, float(xmin), n, types)
        value = log_likelihood(model, beta, float(xmin), n, types, 0.0)
        ks, pointwise = float(found.ks[model, 0]), log_pmf(model, n, beta, xmin)
        estimates.append(Estimate(model, beta, error, value, 2 * (value - null), ks, at_edge, pointwise))
    return estimates


def _minuit(model: int, start: float, xmin: float, n: Floats, types: Floats) -> tuple[float, float | None]:
    """β and its error from the full likelihood. As in the paper, Minuit starts from the best value found before."""
    # Minuit's steps follow the error. Weighting the types as if there were 1e4 to 1e8 keeps those steps short
    # enough to see the curvature at the maximum, and long enough to rise above rounding.
    size = float(types.sum())
    weight = min(max(size, 1e4), 1e8) / size

    def cost(beta: float) -> float:
        return -weight * log_likelihood(model, beta, xmin, n, types, 0.0)

    minuit = Minuit(cost, start, name=["beta"])
    minuit.errordef = Minuit.LIKELIHOOD
    minuit.limits = [(LOWEST_BETA, HIGHEST_BETA[model])]
    minuit.errors = [(start - 1) / math.sqrt(weight * size)]
    minuit.migrad().hesse()
    covariance = minuit.covariance
    return minuit.values[0], None if covariance is None else math.sqrt(weight * covariance[0, 0])


def _as_batch(n: Floats, types: Floats) -> Samples:
    return Samples(n, types, np.array([0, len(n)], np.int64))
