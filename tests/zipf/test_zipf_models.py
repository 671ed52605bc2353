"""The formulas and the fast paths, against plain versions written with scipy."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, special, stats

from lexscale.errors import LexscaleError
from lexscale.laws.zipf import Spectrum, fit_zipf
from lexscale.laws.zipf.models import F1, F2, F3, log_pmf, log_zeta, survival
from lexscale.laws.zipf.refit import refit
from lexscale.laws.zipf.sampling import Population, Sampler

MODELS = (F1, F2, F3)


def plain_survival(model, n, beta, a):
    if model == F1:
        return special.zeta(beta, n) / special.zeta(beta, a)
    if model == F2:
        return (a / n) ** (beta - 1)
    return special.poch(n, 1 - beta) / special.poch(a, 1 - beta)


def plain_log_pmf(model, n, beta, a):
    if model == F1:
        return -beta * np.log(n) - np.log(special.zeta(beta, a))
    hazard = -np.expm1((beta - 1) * np.log1p(-1 / (n + 1))) if model == F2 else (beta - 1) / n
    return np.log(hazard * plain_survival(model, n, beta, a))


def plain_fit(model, counts, a):
    """β, the log-likelihood and the KS distance."""
    counts = np.sort(counts[counts >= a]).astype(float)
    found = optimize.minimize_scalar(
        lambda beta: -plain_log_pmf(model, counts, beta, a).sum(),
        bounds=(1 + 1e-6, 2 - 1e-6 if model == F3 else min(50, 600 / math.log(counts[-1] + 1))),
        options={"xatol": 1e-10},
    )
    sides = np.unique([counts, counts + 1])
    seen = 1 - np.searchsorted(counts, sides) / len(counts)
    return found.x, -found.fun, np.abs(seen - plain_survival(model, sides, found.x, a)).max()


def zipf_counts(beta, size, seed):
    return np.random.default_rng(seed).zipf(beta, size)


@pytest.mark.parametrize("beta", [1.000001, 1.3, 2, 3.7, 12, 50])
@pytest.mark.parametrize("n", [1, 2, 13, 14, 70, 1e4])
def test_zeta(beta, n):
    assert log_zeta(float(beta), float(n)) == pytest.approx(math.log(special.zeta(beta, n)), abs=1e-12)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(("beta", "a"), [(1.05, 1), (1.5, 1), (1.95, 7), (1.7, 1000)])
def test_mass_and_survival(model, beta, a):
    n = a + np.array([0, 1, 2, 28, 29, 30, 500, 1e6, 1e10, 1e15])
    assert log_pmf(model, n, beta, a) == pytest.approx(plain_log_pmf(model, n, beta, a), abs=1e-9)
    assert [survival(model, k, beta, a) for k in n] == pytest.approx(plain_survival(model, n, beta, a), rel=1e-9, abs=0)
    head = np.exp(log_pmf(model, np.arange(a, a + 100.0), beta, a)).sum()
    assert head + survival(model, a + 100, beta, a) == pytest.approx(1, abs=1e-12)


def test_f3_is_equation_8():
    n, beta = np.arange(1.0, 200), 1.47
    expected = special.beta(n + 1 - beta, beta) / special.beta(2 - beta, beta - 1)
    assert np.exp(log_pmf(F3, n, beta, 1)) == pytest.approx(expected, rel=1e-10)


@settings(max_examples=60)
@given(st.lists(st.integers(1, 12) | st.integers(1, 10**4), min_size=2, max_size=60), st.integers(1, 20))
def test_any_fit_equals_the_plain_one(counts, xmin):
    counts = np.array([xmin, xmin + 3, *counts])
    fits = fit_zipf(Spectrum.from_counts(counts), xmin=xmin, simulations=0, seed=0).fits
    null = plain_log_pmf(F1, counts[counts >= xmin], 2, xmin).sum()
    for model, fit in zip(MODELS, fits, strict=True):
        beta, value, ks = plain_fit(model, counts, xmin)
        assert (fit.beta, fit.ks) == pytest.approx((beta, ks), rel=1e-6, abs=1e-6)
        assert (fit.log_likelihood, fit.lr) == pytest.approx((value, 2 * (value - null)), abs=1e-5)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(("beta", "xmin", "size"), [(1.5, 1, 3000), (1.9, 40, 300), (1.8, 1, 6)])
def test_refits_of_simulated_samples_equal_the_plain_ones(model, beta, xmin, size):
    samples = Sampler(Population(model, beta, xmin, size), np.random.default_rng(1)).draw(10)
    found = refit(samples, {model: beta}, xmin)
    for i, (n, types) in enumerate(samples):
        if n[-1] > xmin:
            counts = np.repeat(n, types.astype(int))
            expected, value, ks = plain_fit(model, counts, xmin)
            lr = 2 * (value - plain_log_pmf(F1, counts, 2, xmin).sum())
            assert (found.beta[0, i], found.ks[0, i]) == pytest.approx((expected, ks), abs=2e-6)
            assert found.lr[0, i] == pytest.approx(lr, abs=1e-4)


@pytest.mark.parametrize("size", [30, 10**4, 10**9, 10**13])
def test_the_error_of_f1_is_the_fisher_information(size):
    shares = np.array([20, 5, 2, 1, 1, 1]) / 30
    spectrum = Spectrum([1, 2, 3, 5, 17, 400], np.round(size * shares))
    fit = fit_zipf(spectrum, simulations=0, seed=0).fits[F1]
    logs = np.log(special.zeta(fit.beta + np.array([-1e-4, 0, 1e-4])))
    information = np.diff(logs, 2)[0] / 1e-8
    assert fit.beta_error == pytest.approx(1 / math.sqrt(size * information), rel=1e-3)


@pytest.mark.parametrize("seed", range(3))
def test_the_chosen_cutoff_has_the_least_distance_of_all(seed):
    counts = np.concatenate([zipf_counts(2.1, 1500, seed), np.random.default_rng(seed).integers(1, 6, 1500)])
    distances = {int(a): plain_fit(F1, counts, a)[2] for a in np.unique(counts)[:-1]}
    fits = fit_zipf(Spectrum.from_counts(counts), xmin="auto", simulations=0, seed=0).fits
    assert {fit.xmin for fit in fits} == {min(distances, key=distances.get)} != {1}


def test_vuong_equals_the_plain_test():
    counts = zipf_counts(1.8, 2000, 0).astype(float)
    fits = fit_zipf(Spectrum.from_counts(counts), simulations=0, seed=0).fits
    assert [fit.best for fit in fits] == [True, False, False]
    assert fits[F1].vuong is None
    for model in (F2, F3):
        gains = plain_log_pmf(model, counts, fits[model].beta, 1) - plain_log_pmf(F1, counts, fits[F1].beta, 1)
        z = gains.sum() / gains.std() / math.sqrt(len(counts))
        assert (fits[model].vuong, fits[model].vuong_p_value) == pytest.approx((z, 2 * stats.norm.sf(abs(z))))


def test_a_spectrum_is_put_in_order():
    spectrum = Spectrum([5, 0, 1, 5, 9], [1, 7, 3, 2, 0])
    assert (spectrum.frequency.tolist(), spectrum.types.tolist()) == ([1, 5], [3, 3])
    assert spectrum == Spectrum.from_counts([5, 1, 1, 0, 5, 5, 1])
    assert Spectrum([10**15], [10**6]).total_tokens == 10**21


@pytest.mark.parametrize("counts", [[1, -2], [1.5], [math.nan], [math.inf], [10**16], [10**400], ["a"], [[1, 2]], 3])
def test_a_spectrum_takes_only_counts(counts):
    with pytest.raises(LexscaleError, match="whole numbers"):
        Spectrum.from_counts(counts)
