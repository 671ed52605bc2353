"""Each law against a plain version of itself, and against its value for independent words."""

import statistics
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
import reference
from hypothesis import given
from hypothesis import strategies as st
from processes_of_words import independent, series_of, topical

from lexscale.laws import ebeling
from lexscale.laws.correlation import long_range_correlation, rare_words
from lexscale.laws.jackknife import alpha_with_interval
from lexscale.laws.profile import profile_of
from lexscale.laws.repetition import repetition

TOKENS = reference.bursty_tokens(0, 20_000, vocabulary=3000)


def profile(tokens, length=500):
    spellings = [f"{word} " for word in dict.fromkeys(tokens)]
    return profile_of(series_of(tokens), spellings, length, np.empty(len(tokens), np.int32))


def slope(curve):
    return statistics.linear_regression(*np.log10(list(curve.items())).T).slope


def test_heaps():
    found, curves = profile(TOKENS)
    sizes = [100, 178, 316, 562, 1000, 1780, 3160, 5620, 10_000, 17_800, 20_000]
    assert curves["heaps"] == (plain := {size: len(set(TOKENS[:size])) for size in sizes})
    assert found.heaps_exponent == pytest.approx(slope(plain))


def test_ebeling(monkeypatch):
    monkeypatch.setattr(ebeling, "_BLOCK", 777)
    found, curves = profile(TOKENS)
    text, plain = " ".join(TOKENS) + " ", {}
    for length in (100, 178, 316, 562, 1000, 1780, 3160, 5620):
        windows = [text[at : at + length] for at in range(0, len(text) - length + 1, length)]
        plain[length] = sum(statistics.variance(window.count(letter) for window in windows) for letter in set(text))
    assert curves["ebeling"] == pytest.approx(plain)
    assert found.ebeling_exponent == pytest.approx(slope(plain))
    assert found.ebeling_exponent > 1.1


def test_long_range_correlation():
    series = series_of(topical(np.random.default_rng(0), 60_000, 3000))
    rare = rare_words(series.counts)
    assert series.counts[rare].max() <= series.counts[~rare].min()
    assert 0 <= series.counts[rare].sum() - 60_000 / 16 < series.counts[rare].max()
    gaps = [after - before for before, after in pairwise(at for at, word in enumerate(series.ids) if rare[word])]
    mean, variance = statistics.fmean(gaps), statistics.pvariance(gaps)
    bands = {1: (1, 1), 2: (2, 2), 3: (3, 4), 6: (5, 8), 10: (8, 13), 18: (14, 24), 32: (24, len(gaps) // 100)}
    plain = {
        point: statistics.fmean(
            (gaps[at] - mean) * (gaps[at + lag] - mean) / variance
            for lag in range(least, most + 1)
            for at in range(len(gaps) - most)
        )
        for point, (least, most) in bands.items()
    }
    assert long_range_correlation(series, np.empty(60_000, np.int32)).curve == pytest.approx(plain)


def test_correlation_is_found_where_rare_words_cluster():
    random = np.random.default_rng(0)
    rate = np.repeat(random.uniform(0.01, 0.115, 100), 2000)
    tokens = np.where(random.random(len(rate)) < rate, 50 + np.arange(len(rate)), random.integers(0, 50, len(rate)))
    found = long_range_correlation(series_of(tokens), np.empty(len(tokens), np.int32))
    assert found.z > 10
    assert found.exponent == pytest.approx(-slope({lag: value for lag, value in found.curve.items() if value > 0}))


def test_independent_words_have_the_known_values():
    # Where the word of rank r has a chance of r^-a, the vocabulary grows as n^(1/a).
    found = [profile(np.random.default_rng(seed).zipf(1.5, 100_000).tolist(), 100)[0] for seed in range(12)]
    assert statistics.fmean(one.heaps_exponent for one in found) == pytest.approx(1 / 1.5, abs=0.015)
    assert statistics.fmean(one.ebeling_exponent for one in found) == pytest.approx(1, abs=0.02)
    assert statistics.fmean(one.alpha for one in found) == pytest.approx(0.5, abs=0.002)
    assert [one.correlation_exponent for one in found] == [None] * 12


def test_the_z_of_correlation_has_unit_deviation_about_zero_for_independent_words():
    random, scratch = np.random.default_rng(0), np.empty(20_000, np.int32)
    z = [long_range_correlation(series_of(independent(random, 20_000)), scratch).z for _ in range(400)]
    assert (statistics.fmean(z), statistics.stdev(z)) == (pytest.approx(0, abs=0.15), pytest.approx(1, abs=0.11))
    assert sum(value > 3 for value in z) <= 4


@given(st.lists(st.integers(0, 2), min_size=1, max_size=90), st.integers(2, 30))
def test_repetition(tokens, length):
    segments = [tokens[at : at + length] for at in range(0, len(tokens) - length + 1, length)]
    runs = [Counter(tuple(one[at : at + 4]) for at in range(length - 3)) for one in segments]
    total = sum(counts.total() for counts in runs)
    assert repetition(series_of(tokens), length) == ((total - sum(map(len, runs))) / total if total else None)


@pytest.mark.parametrize("bounds", [None, [0, 130, 5000, 5010, 12_345, 20_000]])
def test_the_interval_is_the_jackknife_over_ten_blocks(bounds):
    documents = [TOKENS[start:stop] for start, stop in pairwise(bounds or [0, 20_000])]
    segments = [one[at : at + 700] for one in documents for at in range(0, len(one) - 699, 700)]

    def alpha(some):
        return reference.taylor([token for segment in some for token in segment], 700)[0]

    cuts = [len(segments) * block // 10 for block in range(11)]
    error = 3 * statistics.pstdev(alpha(segments[:start] + segments[stop:]) for start, stop in pairwise(cuts))
    fit, interval = alpha_with_interval(series_of(TOKENS, bounds, within=True), 700)
    assert fit.alpha == pytest.approx(alpha(segments))
    assert interval == pytest.approx((error, fit.alpha - 2.262157 * error, fit.alpha + 2.262157 * error))


@pytest.mark.parametrize("process", [independent, topical])
def test_the_interval_covers_the_mean_alpha(process):
    random = np.random.default_rng(0)
    fits = [alpha_with_interval(series_of(process(random, 20_000)), 500) for _ in range(200)]
    mean = statistics.fmean(fit.alpha for fit, _ in fits)
    assert 0.91 <= statistics.fmean(interval.low <= mean <= interval.high for _, interval in fits) <= 0.99
    spread = statistics.stdev(fit.alpha for fit, _ in fits)
    assert statistics.fmean(interval.error for _, interval in fits) == pytest.approx(spread, rel=0.25)


@pytest.mark.parametrize("tokens", [["one"], ["a", "b"] * 30, ["same"] * 50_000])
def test_short_and_uniform_texts_have_no_exponents(tokens):
    found, _ = profile(tokens)
    assert (found.alpha, found.alpha_error, found.ebeling_exponent, found.correlation_z) == (None,) * 4
