"""Each control draws from exactly the distribution that it names."""

from collections import Counter
from itertools import pairwise, permutations, product

import numpy as np
import pytest
from processes_of_words import independent, series_of
from scipy import stats

from lexscale.laws import controls
from lexscale.laws.series import Series
from lexscale.laws.taylor import TaylorFit, TaylorSums, fit_taylor


def draws(make, series, number):
    random, out = np.random.default_rng(0), np.empty(len(series.ids), np.int32)
    return Counter(tuple(make(series, out, random).ids.tolist()) for _ in range(number))


def assert_uniform(found, outcomes):
    assert found.keys() == set(outcomes)
    assert stats.chisquare(list(found.values())).pvalue > 0.001


@pytest.mark.parametrize("block", [2, 1000])
def test_a_shuffle_gives_every_order_equally_often(monkeypatch, block):
    monkeypatch.setattr(controls, "_BLOCK", block)
    tokens = [0, 0, 0, 0, 0, 0, 0, 1, 1]  # Two words allow piles of eight, so there are two piles.
    assert_uniform(draws(controls.shuffled, series_of(tokens), 3000), permutations(tokens))


@pytest.mark.parametrize("block", [2, 1000])
def test_a_shuffle_within_documents(monkeypatch, block):
    monkeypatch.setattr(controls, "_BLOCK", block)
    found = draws(controls.shuffled_within_documents, series_of(range(6), [0, 3, 4, 6]), 1500)
    assert_uniform(found, ((*a, 3, *b) for a, b in product(permutations([0, 1, 2]), permutations([4, 5]))))


def test_a_shuffle_of_documents_keeps_each_whole():
    series, documents = series_of(range(6), [0, 3, 4, 6]), [(0, 1, 2), (3,), (4, 5)]
    assert_uniform(draws(controls.shuffled_documents, series, 900), (sum(one, ()) for one in permutations(documents)))
    moved = controls.shuffled_documents(series, np.empty(6, np.int32), np.random.default_rng(3))
    assert sorted(tuple(moved.ids[start:stop]) for start, stop in pairwise(moved.bounds)) == documents


def test_a_bigram_text_has_the_transitions_of_the_original(monkeypatch):
    monkeypatch.setattr(controls, "_BLOCK", 7)
    tokens = [0, 1, 0, 1, 2, 0, 2, 2, 1, 0, 1, 3]
    series = series_of(tokens)
    successors = controls.successors_of(series, np.empty(len(tokens), np.int32))
    walk = controls.bigram_walk(successors, series, np.empty(60_000, np.int32), np.random.default_rng(0))
    found, expected = Counter(pairwise(walk.ids.tolist())), Counter(pairwise([*tokens, tokens[0]]))
    assert {pair: count / 5000 for pair, count in found.items()} == pytest.approx(dict(expected), rel=0.05)
    assert walk.counts.tolist() == np.bincount(walk.ids).tolist()


def test_the_test_against_controls():
    test = controls.against_controls(TaylorFit(100, 10, 20, 0.6, 1, 0), [0.5, 0.6, 0.4])
    assert (test.samples, test.control_mean, test.control_std, test.z, test.p_value) == pytest.approx(
        (3, 0.5, 0.1, 1, 0.5)
    )


def test_independent_words_are_found_bursty_only_by_chance():
    def fit(series):
        mean, std, segments = series.moments(100)
        return fit_taylor(TaylorSums.of(mean, std), 100, segments)

    random, out, p_values = np.random.default_rng(0), np.empty(1500, np.int32), Counter()
    for _ in range(200):
        series = series_of(independent(random, 1500))
        alphas = [fit(controls.shuffled(series, out, random)).alpha for _ in range(4)]
        p_values[controls.against_controls(fit(series), alphas).p_value] += 1
    assert_uniform(p_values, [0.2, 0.4, 0.6, 0.8, 1.0])


@pytest.mark.parametrize(("tokens", "words"), [(1, 1), (14, 3), (15, 3), (1000, 5), (1000, 300), (5003, 2000)])
def test_the_walk_in_lanes_is_the_plain_walk(tokens, words):
    ids = np.random.default_rng(0).integers(0, words, tokens, np.int32)
    series = Series(ids, np.bincount(ids), np.array([0, tokens]), False)
    successors = controls.successors_of(series, np.empty_like(ids))
    walk = controls.bigram_walk(successors, series, np.empty_like(ids), np.random.default_rng(1))
    rng, firsts = np.random.default_rng(1), np.cumsum(series.counts) - series.counts
    plain = [ids[rng.integers(tokens)]]
    for uniform in rng.random(tokens):
        plain.append(successors[firsts[plain[-1]] + int(uniform * series.counts[plain[-1]])])
    assert walk.ids.tolist() == plain[1:]
