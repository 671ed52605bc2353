"""Rivals of Zipf's law: the lognormal, the exponential and the power law with an exponential cut-off.

All are discrete and start at the same lower cut-off as the Zipf fits, so their likelihoods can be compared.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import optimize, special

from lexscale.laws.zipf.models import F1, NAMES, log_pmf
from lexscale.laws.zipf.results import Alternative, ZipfFit
from lexscale.laws.zipf.spectrum import Floats, Spectrum
from lexscale.laws.zipf.vuong import vuong

Range = tuple[float, float]

_SIGMA = (1e-3, 100.0)  # As σ grows, a lognormal's tail turns into a power law.
_CUTOFF_BETA = (-10.0, 50.0)
_SUMMED = 500  # Terms of the cut-off power law's constant that are added up; the rest are integrated.
_LEGENDRE = np.polynomial.legendre.leggauss(12)
_PANELS = np.linspace(0, 1, 41) ** 2  # Narrow at first, where a steep law has all its weight.


@dataclass(frozen=True)
class _Found:
    parameters: dict[str, float]
    at_edge: bool
    pointwise: Floats


def fit_alternatives(spectrum: Spectrum, fits: Sequence[ZipfFit]) -> tuple[Alternative, ...]:
    """Fit the rivals by maximum likelihood to the types that ``fits``, the three Zipf fits, were made on."""
    f1, best = fits[F1], next(fit for fit in fits if fit.best)
    n, types = spectrum.tail(f1.xmin)
    best_pointwise = log_pmf(NAMES.index(best.model), n, best.beta, best.xmin)
    alternatives = []
    for name, found in (
        ("lognormal", _fit_lognormal(n, types, f1.xmin)),
        ("exponential", _fit_exponential(n, types, f1.xmin)),
        ("cutoff", _fit_cutoff(n, types, f1)),
    ):
        value = float((types * found.pointwise).sum())
        z, p = (None, None) if name == "cutoff" and best is f1 else vuong(found.pointwise, best_pointwise, types)
        lr = nested_p = None
        if name == "cutoff":
            # f1 lies on the boundary λ = 0, so the ratio is 0 half of the time and χ² with one degree otherwise.
            lr = max(0.0, 2 * (value - f1.log_likelihood)) if found.parameters["lambda"] else 0.0
            nested_p = math.erfc(math.sqrt(lr / 2)) / 2 if lr else 1.0
        alternatives.append(Alternative(name, found.parameters, found.at_edge, value, z, p, lr, nested_p))
    return tuple(alternatives)


def lognormal_log_pmf(n: Floats, mu: float, sigma: float, xmin: int) -> Floats:
    """ln of the chance that a lognormal variable rounds to n, given that it rounds to at least ``xmin``."""
    low, width = (np.log(n - 0.5) - mu) / sigma, np.log1p(1 / (n - 0.5)) / sigma
    middle = np.abs(low + width / 2)  # By symmetry, always work in the upper tail, where logarithms keep their digits.
    mass = np.log(width) - (middle**2 + math.log(2 * math.pi)) / 2
    wide = width * (1 + middle) > 1e-4  # Elsewhere the density is flat and a difference would cancel.
    near, far = (special.log_ndtr(side * width[wide] / 2 - middle[wide]) for side in (1, -1))
    mass[wide] = near + np.log(-np.expm1(np.minimum(far - near, -1e-300)))
    return mass - special.log_ndtr((mu - math.log(xmin - 0.5)) / sigma)


def exponential_log_pmf(n: Floats, rate: float, xmin: int) -> Floats:
    """ln f(n) for f(n) = (1 − e^−λ) e^(−λ(n − xmin))."""
    return math.log(-math.expm1(-rate)) - rate * (n - xmin)


def cutoff_log_pmf(n: Floats, beta: float, rate: float, xmin: int) -> Floats:
    """ln f(n) for f(n) ∝ n^−β e^(−λn)."""
    return -beta * np.log(n / xmin) - rate * (n - xmin) - _cutoff_log_constant(beta, rate, xmin)


def _cutoff_log_constant(beta: float, rate: float, xmin: int) -> float:
    """ln of the sum of (n / xmin)^−β e^(−λ(n − xmin)), by the midpoint form of the Euler-Maclaurin formula."""
    start = xmin + _SUMMED - 0.5
    edges = _PANELS * math.log1p(100 / rate / start)
    halves = np.diff(edges)[:, None] / 2
    x = start * np.exp(edges[:-1, None] + halves * (1 + _LEGENDRE[0]))
    points = np.concatenate([xmin + np.arange(_SUMMED), [start], x.ravel()])
    weights = np.concatenate([np.ones(_SUMMED), [-(beta / start + rate) / 24], (x * halves * _LEGENDRE[1]).ravel()])
    logs = -beta * np.log(points / xmin) - rate * (points - xmin)
    return logs.max() + math.log((weights * np.exp(logs - logs.max())).sum())


def _fit_exponential(n: Floats, types: Floats, xmin: int) -> _Found:
    rate = math.log1p(1 / np.average(n - xmin, weights=types))
    return _Found({"lambda": rate}, False, exponential_log_pmf(n, rate, xmin))


def _fit_lognormal(n: Floats, types: Floats, xmin: int) -> _Found:
    points, shares = _thin(n, types / types.sum())
    floor = math.log(xmin - 0.5)
    spread = np.average(np.log(n) - floor, weights=types)

    def mean_log_likelihood(log_sigma: float, mu: float) -> float:
        return (shares * lognormal_log_pmf(points, mu, math.exp(log_sigma), xmin)).sum()

    def mu_range(log_sigma: float) -> Range:
        # Any lower, and the tail above the cut-off would fall off faster than the data do.
        sigma = math.exp(log_sigma)
        return floor - 5 * sigma - 50 * sigma**2 / spread, math.log(n[-1]) + 1

    log_sigmas = math.log(_SIGMA[0]), math.log(_SIGMA[1])
    log_sigma, mu = _maximise(mean_log_likelihood, log_sigmas, mu_range)
    sigma = math.exp(log_sigma)
    at_edge = _near_end(log_sigma, log_sigmas)
    return _Found({"mu": mu, "sigma": sigma}, at_edge, lognormal_log_pmf(n, mu, sigma, xmin))


def _fit_cutoff(n: Floats, types: Floats, f1: ZipfFit) -> _Found:
    xmin = f1.xmin
    mean_log, mean = np.average(np.log(n / xmin), weights=types), np.average(n - xmin, weights=types)

    def mean_log_likelihood(log_rate: float, beta: float) -> float:
        rate = math.exp(log_rate)
        return -beta * mean_log - rate * mean - _cutoff_log_constant(beta, rate, xmin)

    log_rates = math.log(1e-6 / n[-1]), math.log(30)
    log_rate, beta = _maximise(mean_log_likelihood, log_rates, lambda _: _CUTOFF_BETA)
    if mean_log_likelihood(log_rate, beta) <= f1.log_likelihood / types.sum() + 1e-13:
        return _Found({"beta": f1.beta, "lambda": 0.0}, True, log_pmf(F1, n, f1.beta, xmin))
    rate, at_edge = math.exp(log_rate), _near_end(beta, _CUTOFF_BETA) or _near_end(log_rate, log_rates)
    return _Found({"beta": beta, "lambda": rate}, at_edge, cutoff_log_pmf(n, beta, rate, xmin))


def _maximise(function: Callable[[float, float], float], outer: Range, inner: Callable[[float], Range]) -> Range:
    """The maximum over two parameters, by profiling: these likelihoods have long ridges that stall a joint search."""

    def search(cost: Callable[[float], float], bounds: Range) -> optimize.OptimizeResult:
        return optimize.minimize_scalar(cost, bounds=bounds, options={"xatol": 1e-8})

    def profile(x: float) -> optimize.OptimizeResult:
        return search(lambda y: -function(x, y), inner(x))

    x = float(search(lambda x: profile(x).fun, outer).x)
    return x, float(profile(x).x)


def _near_end(value: float, bounds: Range) -> bool:
    return not bounds[0] + 0.05 < value < bounds[1] - 0.05


def _thin(n: Floats, shares: Floats) -> tuple[Floats, Floats]:
    """For the search, replace each narrow band of a long spectrum by two points with its mean and variance of ln n.

    The lognormal's log-likelihood is all but quadratic in ln n across such a band, so its maximum stays put.
    """
    keep = 200
    if len(n) < 10 * keep:
        return n, shares
    logs, rest = np.log(n[keep:]), shares[keep:]
    band = np.unique(np.floor(keep * (logs - logs[0]) / (logs[-1] - logs[0])), return_inverse=True)[1]
    total = np.bincount(band, rest)
    mean = np.bincount(band, rest * logs) / total
    deviation = np.sqrt(np.bincount(band, rest * (logs - mean[band]) ** 2) / total)
    points = np.concatenate([n[:keep], np.exp(mean - deviation), np.exp(mean + deviation)])
    return points, np.concatenate([shares[:keep], total / 2, total / 2])
