"""Seeded simulations show that the samplers are exact and that the tests and errors mean what they say."""

import numpy as np
import pytest
from scipy import stats

from lexscale.laws.zipf import Spectrum, fit_zipf, montecarlo, sampling
from lexscale.laws.zipf.models import F1, F2, F3, survival
from lexscale.laws.zipf.sampling import Population, Sampler

TRUTHS = [(F1, 1.8), (F2, 1.95), (F3, 1.6)]


def draw(population, samples, seed):
    return Sampler(population, np.random.default_rng(seed)).draw(samples)


def spectra(population, samples, seed):
    return [Spectrum(np.minimum(n, 1e15), types) for n, types in draw(population, samples, seed)]


def agreement(population, samples):
    """The χ² p-value of the pooled samples against the model, in bins that reach the far end of the tail."""
    drawn = draw(population, samples, seed=3)
    n, types = drawn.frequency[: drawn.offsets[-1]], drawn.types[: drawn.offsets[-1]]
    assert types.sum() == samples * population.size
    edges = population.xmin + np.unique(np.floor(np.append(np.arange(40), 1.4 ** np.arange(10, 600))))
    at_least = types.sum() * np.array([survival(population.model, k, population.beta, population.xmin) for k in edges])
    keep = 1 + np.argmax(-np.diff(at_least) < 10)
    seen = np.bincount(np.searchsorted(edges[:keep], n, "right") - 1, types, keep)
    return stats.chisquare(seen, -np.diff(at_least[:keep], append=0)).pvalue


@pytest.mark.parametrize("model", [F1, F2, F3])
@pytest.mark.parametrize(
    ("beta", "xmin", "size", "samples"),
    [(1.7, 1, 10**5, 200), (1.9, 1, 20, 10**5), (1.1, 1, 50, 10**4), (1.5, 30, 999, 999)],
)
def test_each_sampler_matches_its_mass_function(model, beta, xmin, size, samples):
    assert agreement(Population(model, beta, xmin, size), samples) > 0.001


@pytest.mark.parametrize("model", [F1, F3])
def test_the_comparison_would_notice_a_tail_drawn_from_f2(model, monkeypatch):
    monkeypatch.setattr(sampling, "_reject", lambda *arguments: arguments[-1].fill(False))
    assert agreement(Population(model, 1.9, 1, 20), 10**5) < 1e-6


def test_draws_are_not_clipped_to_an_integer_type():
    drawn = draw(Population(F1, 1.1, 1, 1000), 10, seed=0)
    assert drawn.frequency[: drawn.offsets[-1]].max() > 2.0**64


def test_below_a_chosen_cutoff_samples_repeat_the_data():
    drawn = draw(Population(F1, 2.0, 10, 1000, Spectrum([2, 7], [600, 100])), 200, seed=0)
    n, types = drawn.frequency[: drawn.offsets[-1]], drawn.types[: drawn.offsets[-1]]
    seen = [types[n == 2].sum(), types[n == 7].sum(), types[n >= 10].sum()]
    assert stats.chisquare(seen, [120_000, 20_000, 60_000]).pvalue > 0.001


@pytest.mark.parametrize(("model", "beta"), TRUTHS)
@pytest.mark.parametrize("xmin", [1, 5])
def test_under_the_model_p_values_are_uniform_and_errors_cover(model, beta, xmin):
    data = spectra(Population(model, beta, xmin, 500), 400, seed=10 + model)
    fits = [fit_zipf(one, xmin=xmin, simulations=39, seed=seed).fits[model] for seed, one in enumerate(data)]
    ranks = np.round([40 * fit.p_value - 1 for fit in fits]).astype(int)
    assert stats.chisquare(np.bincount(ranks // 4, minlength=10)).pvalue > 0.001
    assert np.mean([abs(fit.beta - beta) < fit.beta_error for fit in fits]) == pytest.approx(0.683, abs=0.07)


def test_under_the_null_lr_p_values_are_uniform():
    data = [Spectrum.from_counts(np.random.default_rng(seed).zipf(2, 500)) for seed in range(300)]
    results = [fit_zipf(one, simulations=39, seed=1000 + seed) for seed, one in enumerate(data)]
    for model in (F1, F2, F3):
        ranks = np.round([40 * result.fits[model].lr_p_value - 1 for result in results]).astype(int)
        assert stats.chisquare(np.bincount(ranks // 4, minlength=10)).pvalue > 0.001


def test_under_the_null_the_ratio_of_f1_follows_wilks():
    ratios = montecarlo.null_ratios(Population(F1, 2.0, 1, 2000), 20_000, seed=0)[F1]
    assert stats.kstest(ratios, stats.chi2(1).cdf).pvalue > 0.001
    assert montecarlo.upper_limit(ratios) == pytest.approx(stats.chi2(1).isf(0.00135), abs=1)


def test_a_chosen_cutoff_is_chosen_again_in_each_simulation():
    """Choosing the cut-off lowers the distance, so simulations that kept it fixed would inflate the p-value."""
    fixed = montecarlo.distances(Population(F1, 2.0, 1, 1000), 500, seed=0)
    chosen = montecarlo.distances(Population(F1, 2.0, 1, 1000, Spectrum([], [])), 500, seed=0)
    assert (chosen <= fixed + 1e-8).all()
    assert (chosen < fixed - 1e-4).sum() > 10


def test_with_a_chosen_cutoff_a_true_tail_is_rarely_rejected():
    data = spectra(Population(F1, 2.2, 6, 1200, Spectrum([1, 2, 3, 4, 5], [100, 200, 200, 150, 150])), 150, seed=0)
    p = np.array([fit_zipf(one, xmin="auto", simulations=19, seed=i).fits[F1].p_value for i, one in enumerate(data)])
    assert np.mean(p <= 0.1) < 0.17
    assert p.mean() == pytest.approx(0.525, abs=0.1)


@pytest.mark.parametrize(("model", "beta"), TRUTHS)
def test_a_wrong_model_is_rejected(model, beta):
    result = fit_zipf(spectra(Population(model, beta, 1, 20_000), 1, seed=0)[0], simulations=200, seed=0)
    assert result.fits[model].best
    assert result.verdict.startswith(f"f{model + 1} is the best")
    assert "It fits the data" in result.verdict
    for fit in result.fits:
        assert fit.best or (fit.p_value == 1 / 201 and fit.vuong < -3)


def test_data_that_follow_no_power_law_fit_no_model():
    counts = np.random.default_rng(0).geometric(0.1, 3000)
    result = fit_zipf(Spectrum.from_counts(counts), simulations=200, seed=0)
    assert [fit.p_value for fit in result.fits] == [1 / 201] * 3
    assert "does not fit the data" in result.verdict
