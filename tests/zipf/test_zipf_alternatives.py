"""The rivals of Zipf's law."""

import dataclasses
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, stats

from lexscale.laws.zipf import Spectrum, fit_zipf
from lexscale.laws.zipf.alternatives import cutoff_log_pmf, exponential_log_pmf, fit_alternatives, lognormal_log_pmf
from lexscale.laws.zipf.models import F1, log_pmf
from lexscale.laws.zipf.verdict import rivals_verdict


def compare(counts, xmin=1):
    spectrum = Spectrum.from_counts(counts)
    fits = fit_zipf(spectrum, xmin=xmin, simulations=0, seed=0).fits
    rivals = fit_alternatives(spectrum, fits)
    return {rival.model: rival for rival in rivals}, rivals_verdict(fits, rivals)


@pytest.mark.parametrize("xmin", [1, 40])
@pytest.mark.parametrize(
    ("function", "parameters"),
    [
        (lognormal_log_pmf, (3, 1.2)),
        (lognormal_log_pmf, (-5, 1.5)),
        (exponential_log_pmf, (0.01,)),
        (cutoff_log_pmf, (1.7, 5e-5)),
        (cutoff_log_pmf, (-2, 1e-3)),
        (cutoff_log_pmf, (9, 2.0)),
    ],
)
def test_each_mass_function_sums_to_one(function, parameters, xmin):
    assert np.exp(function(np.arange(xmin, 1e6), *parameters, xmin)).sum() == pytest.approx(1, abs=1e-8)


def test_the_lognormal_is_a_rounded_one():
    n, law = np.array([3, 4, 50, 1e3, 1e5]), stats.lognorm(2, scale=np.e)
    expected = (law.sf(n - 0.5) - law.sf(n + 0.5)) / law.sf(2.5)
    assert lognormal_log_pmf(n, 1, 2, 3) == pytest.approx(np.log(expected), abs=1e-7)


@pytest.mark.parametrize(("beta", "xmin"), [(1.9, 1), (45, 10**6)])
def test_without_its_cutoff_the_power_law_is_f1(beta, xmin):
    n = xmin + np.array([0, 5, 1e4])
    assert cutoff_log_pmf(n, beta, 1e-18, xmin) == pytest.approx(log_pmf(F1, n, beta, xmin), abs=1e-9)


@pytest.mark.parametrize(("mu", "sigma", "xmin"), [(2, 1, 1), (1, 2, 5), (8, 2, 1)])
def test_a_lognormal_is_recognised(mu, sigma, xmin):
    counts = np.round(np.random.default_rng(0).lognormal(mu, sigma, 20_000))
    rivals, verdict = compare(counts, xmin)
    found = rivals["lognormal"]
    assert found.parameters == pytest.approx({"mu": mu, "sigma": sigma}, abs=0.4)
    assert found.vuong > 3
    assert verdict.startswith("The lognormal")
    polished = optimize.minimize(
        lambda p: -lognormal_log_pmf(counts[counts >= xmin], *p, xmin).sum(), [mu, sigma], method="Nelder-Mead"
    )
    assert found.log_likelihood == pytest.approx(-polished.fun, abs=1e-3)


def test_an_exponential_is_recognised():
    counts = np.random.default_rng(0).geometric(0.2, 5000)
    found = compare(counts)[0]["exponential"]
    assert found.log_likelihood == pytest.approx(stats.geom.logpmf(counts, 1 / counts.mean()).sum())
    assert found.parameters["lambda"] == pytest.approx(-np.log(0.8), rel=0.05)
    assert found.vuong > 3


def test_a_cutoff_is_recognised():
    rng = np.random.default_rng(0)
    counts = rng.zipf(1.6, 50_000)
    rivals, verdict = compare(counts[rng.random(len(counts)) < np.exp(-0.01 * counts)])
    assert rivals["cutoff"].parameters == pytest.approx({"beta": 1.6, "lambda": 0.01}, rel=0.1)
    assert rivals["cutoff"].nested_p_value < 1e-9
    assert verdict.startswith("The cut-off power law")


def test_a_true_power_law_is_rarely_beaten_and_nested_models_get_no_vuong_test():
    results = [compare(np.random.default_rng(seed).zipf(2.2, 5000)) for seed in range(30)]
    assert sum(verdict.startswith("No rival") for _, verdict in results) >= 25
    assert all(rivals["cutoff"].vuong is None and rivals["exponential"].vuong < 0 for rivals, _ in results)


@settings(max_examples=40)
@given(st.sets(st.integers(1, 5) | st.integers(1, 10**15), min_size=2, max_size=6), st.booleans())
def test_any_counts_give_finite_fits(counts, from_least):
    for rival in compare(list(counts), min(counts) if from_least else 1)[0].values():
        assert rival.log_likelihood < 0
        json.dumps(dataclasses.asdict(rival), allow_nan=False)
