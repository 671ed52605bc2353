"""``fit_zipf`` on awkward data, including the faults that users of other power-law tools have met."""

import dataclasses
import json
import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, special

from lexscale.laws.zipf import Spectrum, ZipfFit, fit_zipf, montecarlo
from lexscale.laws.zipf.models import F1
from lexscale.laws.zipf.sampling import Population, Sampler

SMALL = Spectrum([1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 15, 18], [233, 33, 13, 10, 2, 3, 2, 2, 1, 1, 1, 1])


def fit(counts, simulations=0, **options):
    return fit_zipf(Spectrum.from_counts(counts), simulations=simulations, seed=0, **options)


def test_the_likelihood_is_the_exact_discrete_one():
    assert fit_zipf(SMALL, simulations=0, seed=0).fits[F1].beta == pytest.approx(2.594976, abs=1e-6)


@pytest.mark.parametrize(
    ("counts", "xmin", "reason"),
    [
        ([1] * 50, 1, "no finite estimate"),
        ([1] * 50, "auto", "no finite estimate"),
        ([1, 2, 7, 7], 3, "no finite estimate"),
        ([1, 2, 7], 8, "lower --xmin"),
        ([], 1, "no words"),
        ([0, 0], "auto", "no words"),
    ],
)
def test_no_fit_comes_with_a_reason(counts, xmin, reason):
    result = fit(counts, 100, xmin=xmin)
    assert result.fits == ()
    assert reason in result.note
    assert reason in result.verdict


@pytest.mark.parametrize("xmin", [1, "auto"])
@pytest.mark.parametrize("counts", [[9, 8, 3, 3, 2, 2, 2, 1, 1, 1, 1, 1, 1], [2, 1, 1, 1]])
def test_a_degenerate_sample_does_not_stop_the_test(counts, xmin):
    result = fit(counts, 1000, xmin=xmin)
    assert all(0.05 < one.p_value <= 1 and one.simulations == 1000 for one in result.fits)
    assert "too few for a strict test" in result.verdict


def test_a_sample_that_repeats_the_data_counts_as_extreme():
    """With two types the p-value can be summed exactly, and the data themselves make up a fifth of it."""
    observed = fit([1, 2], 4000).fits[F1]
    chance = np.arange(1.0, 61) ** -observed.beta / special.zeta(observed.beta)
    # Equal pairs have no fit as data. As samples, a pair of ones is fitted perfectly and the others badly.
    closer = chance[0] ** 2 + sum(
        2 * chance[i] * chance[j]
        for j in range(60)
        for i in range(min(j, 6))
        if fit([i + 1, j + 1]).fits[F1].ks < observed.ks - 1e-6
    )
    assert observed.p_value == pytest.approx(1 - closer, abs=0.025)


def test_a_billion_types():
    ((n, types),) = Sampler(Population(F1, 2.1, 1, 10**9), np.random.default_rng(0)).draw(1)
    f1 = fit_zipf(Spectrum(n, types), simulations=5, seed=0).fits[F1]
    assert (f1.fitted_types, f1.simulations, f1.best) == (10**9, 5, True)
    assert abs(f1.beta - 2.1) < 4 * f1.beta_error < 2e-4


def test_huge_counts_are_not_cut_off():
    counts = np.array([10**10, 3 * 10**9, 10**7, 4000, 20, 3, 1, 1])
    expected = optimize.minimize_scalar(
        lambda beta: beta * np.log(counts).mean() + math.log(special.zeta(beta)),
        bounds=(1.01, 3),
        options={"xatol": 1e-9},
    )
    assert fit(counts, 200).fits[F1].beta == pytest.approx(expected.x, abs=1e-6)


def test_steep_data_with_a_large_cutoff():
    xmin, beta = 10**9, 40
    assert special.zeta(beta, xmin) == 0
    counts = np.floor(xmin * (1 + np.random.default_rng(0).pareto(beta - 1, 2000)))
    f1, f2, f3 = fit(counts, 100, xmin=xmin).fits
    hill = 1 + 1 / np.log(counts / xmin).mean()  # So far out, the law is as good as continuous.
    assert (f1.beta, f2.beta) == pytest.approx((hill, hill), rel=1e-5)
    assert f1.beta_error == pytest.approx((hill - 1) / math.sqrt(2000), rel=1e-2)
    assert f1.p_value > 0.05
    assert (f3.at_edge, f3.beta_error) == (True, None)


def test_a_fit_at_the_edge_says_so():
    result = fit([1000] * 50 + [1001] * 5, xmin=1000)
    assert [(round(one.beta, 4), one.at_edge, one.beta_error) for one in result.fits] == [
        (50, True, None),
        (50, True, None),
        (2, True, None),
    ]
    assert "at the edge of its range" in result.verdict


def test_samples_too_large_to_hold_are_not_drawn():
    result = fit_zipf(Spectrum([10**6, 10**7], [10**9, 10**8]), simulations=100, seed=0)
    assert [(one.simulations, one.p_value) for one in result.fits] == [(0, None)] * 3
    assert "untested: a simulated sample would have over" in result.verdict


@pytest.mark.parametrize(("simulations", "resolved"), [(0, False), (100, False), (739, False), (740, True)])
def test_a_limit_is_reported_only_when_it_is_resolved(simulations, resolved):
    for one in fit_zipf(SMALL, simulations=simulations, seed=0).fits:
        assert (one.lr_limit is not None) == resolved
        assert (one.p_value is None) == (one.lr_p_value is None) == (simulations == 0)


@pytest.mark.parametrize("simulations", [740, 1000, 1481, 10_000])
def test_the_limit_and_the_p_value_agree(simulations):
    simulated = np.arange(float(simulations))
    limit = montecarlo.upper_limit(simulated)
    assert montecarlo.p_value(limit + 0.5, simulated) <= 0.00135 < montecarlo.p_value(limit, simulated)


def test_too_few_simulations_give_no_verdict_of_fit():
    assert "untested" in fit_zipf(SMALL, simulations=18, seed=0).verdict
    assert "untested" not in fit_zipf(SMALL, simulations=19, seed=0).verdict


def test_default_simulations_resolve_the_limit_up_to_a_thousand_texts():
    found = [montecarlo.default_simulations(texts, 2000) for texts in (0, 1, 1000, 5000, 10**6)]
    assert found == [1000, 1000, 1000, 200, 100]


def test_a_large_vocabulary_gets_fewer_simulations_of_its_fit_and_keeps_its_limit():
    spectrum = Spectrum.from_counts(np.random.default_rng(0).zipf(1.5, 10**6).clip(1, 10**12))
    for one in fit_zipf(spectrum, simulations=None, seed=0).fits:
        assert (100 <= one.simulations < 740, one.lr_simulations, one.lr_limit is None) == (True, 1000, False)


def test_results_depend_on_the_seed_alone():
    def run(seed):
        return fit_zipf(SMALL, xmin="auto", simulations=200, seed=seed)

    with ThreadPoolExecutor(4) as threads:
        results = list(threads.map(run, [5, 6, 5, 6]))
    assert results == [run(5), run(6)] * 2
    assert results[0] != results[1]


@settings(max_examples=150)
@given(
    st.dictionaries(st.integers(1, 5) | st.integers(1, 10**15), st.integers(1, 300), min_size=2, max_size=8),
    st.sampled_from([1, "auto", None]),
)
def test_every_row_holds_plain_finite_values(types, xmin):
    result = fit_zipf(Spectrum(list(types), list(types.values())), xmin=xmin or min(types), simulations=3, seed=0)
    assert [one.model for one in result.fits] == ["f1", "f2", "f3"]
    assert sum(one.best for one in result.fits) == 1
    for one in result.fits:
        row = dataclasses.asdict(one)
        assert {type(value) for value in row.values()} <= {str, int, float, bool, type(None)}
        assert json.loads(json.dumps(row, allow_nan=False)) == row


def test_every_column_has_a_comment():
    assert all(field.metadata["comment"] for field in dataclasses.fields(ZipfFit))


def test_the_tests_may_run_in_any_order():
    def backwards(function, tests):
        return [function(test) for test in tests[::-1]][::-1]

    spectrum = Spectrum.from_counts(np.random.default_rng(0).zipf(1.9, 3000))
    assert fit_zipf(spectrum, simulations=50, seed=1, spread=backwards) == fit_zipf(spectrum, simulations=50, seed=1)
