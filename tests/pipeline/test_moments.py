from collections import Counter
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
import reference
from hypothesis import given
from hypothesis import strategies as st

import lexscale
from lexscale.laws import segments
from lexscale.laws.alike import kinds_of
from lexscale.laws.moments import Tallier, mean_and_std
from lexscale.laws.taylor import TaylorSums, shorter_length


def plain_sums(ids, length, bounds):
    totals, squares = Counter(), Counter()
    for start, stop in pairwise(bounds):
        for at in range(start, stop - length + 1, length):
            for word, count in Counter(ids[at : at + length]).items():
                totals[word] += count
                squares[word] += count**2
    return totals, squares


@given(st.lists(st.integers(0, 6), min_size=1, max_size=120), st.sets(st.integers(2, 40), min_size=1), st.data())
def test_tallies_of_any_split_add_up_to_the_plain_sums(ids, lengths, data):
    places = st.sets(st.integers(0, len(ids)), max_size=7).map(lambda inner: sorted({0, len(ids), *inner}))
    bounds, cuts, lengths, tallier = np.array(data.draw(places)), data.draw(places), tuple(lengths), Tallier()
    parts = []
    for start, stop in pairwise(cuts):
        near = bounds[bounds.searchsorted(start, "right") - 1 : bounds.searchsorted(stop) + 1]
        parts.append(tallier.tally(np.array(ids[start:stop], np.int32), 7, lengths, start, near))
    early = data.draw(st.integers(1, len(parts)))
    whole = tallier.merge([*parts[early:], tallier.merge(parts[:early], 7, 0, cuts[early])], 7, 0, len(ids))

    sums = [plain_sums(ids, length, bounds.tolist()) for length in lengths]
    expected = {word: [n, *(one[word] for pair in sums for one in pair)] for word, n in Counter(ids).items()}
    assert dict(zip(whole.words.tolist(), whole.sums.T.tolist(), strict=True)) == expected
    assert not len(whole.fragments)


@pytest.mark.parametrize("last_tick", [7, 30, 2**32 - 1])
def test_the_kernel_starts_its_clock_again_before_it_overflows(monkeypatch, last_tick):
    monkeypatch.setattr(segments, "_LAST_TICK", last_tick)
    ids, sums = np.random.default_rng(0).integers(0, 5, 140, np.int32), np.zeros((2, 5), np.int64)
    segments.sum_segments.py_func(ids, np.array([[0, 70], [70, 140]]), 7, *sums)
    assert [dict(enumerate(row)) for row in sums.tolist()] == list(plain_sums(ids.tolist(), 7, [0, 140]))


@given(st.lists(st.tuples(*[st.sampled_from([0, 1, 2, 2**40])] * 3), max_size=200))
def test_words_with_the_same_sums_are_of_one_kind(triples):
    kinds, firsts, sizes = kinds_of(*np.array(triples, np.int64).reshape(-1, 3).T.copy())
    assert [triples[first] for first in firsts[kinds]] == triples
    assert [(triples[first], size) for first, size in zip(firsts, sizes, strict=True)] == [*Counter(triples).items()]


def test_positions_and_squares_past_32_bits():
    length, position, tallier = 100_000, 10**12 + 30_000, Tallier()
    bounds = np.array([0, 2 * 10**12])
    left = tallier.tally(np.zeros(100_000, np.int32), 1, (length,), position, bounds)
    right = tallier.tally(np.zeros(200_000, np.int32), 1, (length,), position + 100_000, bounds)
    merged = tallier.merge([left, right], 1, position, position + 300_000)
    assert merged.sums.T.tolist() == [[300_000, 200_000, 2 * 10**10]]
    assert merged.fragments[:, [1, 3]].tolist() == [[10**12, 70_000], [10**12 + 300_000, 30_000]]


@pytest.mark.parametrize("odd_ones", [0, 1, 12_345_678])
def test_the_deviation_is_exact_for_a_word_that_occurs_1e11_times(odd_ones):
    segments, usual = 300_000_000, 400
    total = usual * segments + odd_ones
    squares = usual**2 * (segments - odd_ones) + (usual + 1) ** 2 * odd_ones
    mean, std = mean_and_std(np.array([total]), np.array([squares]), segments)
    assert mean[0] == total / segments
    assert std[0] ** 2 == pytest.approx(Fraction(segments * squares - total**2, segments * (segments - 1)), rel=1e-14)


def test_taylor_sums_do_not_depend_on_order_or_split():
    mean, std = np.random.default_rng(0).lognormal(0, 4, (2, 5000))
    order = np.random.default_rng(1).permutation(5000)
    parts = [TaylorSums.of(mean[rows], std[rows]) for rows in np.array_split(order, 17)]
    assert sum(parts, TaylorSums()) == TaylorSums.of(mean, std)
    assert TaylorSums.of(mean, std, order % 5 + 1) == TaylorSums.of(*np.repeat([mean, std], order % 5 + 1, axis=1))


@pytest.mark.parametrize("seed", range(3))
def test_measure_matches_the_plain_definition(seed):
    tokens = reference.bursty_tokens(seed, 6010)
    result = lexscale.measure(tokens, segment_length=200, simulations=0)
    (fit,) = result.taylor
    assert (fit.alpha, fit.c, fit.epsilon) == pytest.approx(reference.taylor(tokens, 200), rel=1e-10)
    assert (result.tokens, result.types, fit.segments) == (6010, len(set(tokens)), 30)
    expected = reference.word_stats(tokens, 200)
    for row in result.word_stats.to_pylist():
        count, mean, std = expected.pop(row["word"])
        residual = np.log10(std / (fit.c * mean**fit.alpha)) if std else None
        assert list(row.values())[1:] == pytest.approx([count, mean, std, residual])
    assert not expected
    assert lexscale.measure(" ".join(tokens), segment_length=200, simulations=0).taylor == result.taylor


def test_independent_words_give_one_half():
    ids = np.random.default_rng(0).zipf(1.3, 400_000) % 5000
    assert lexscale.measure(ids, segment_length=1000, simulations=0).taylor[0].alpha == pytest.approx(0.5, abs=0.005)


@pytest.mark.parametrize(
    ("tokens", "length", "reason"),
    [
        (reference.bursty_tokens(0, 56_199), 5620, "10 whole segments of 5,620 tokens; try --segment-length 5000"),
        ([f"w{n % 37}" for n in range(100_000)], 5620, "as in text that loops"),
        (reference.bursty_tokens(0, 5000, vocabulary=19), 100, "fewer than 20 words"),
        (["only", "once"], 5620, "no finite estimate"),
        ([], 5620, "no tokens"),
    ],
)
def test_a_text_that_cannot_be_fitted_gets_counts_and_a_note(tokens, length, reason):
    result = lexscale.measure(tokens, segment_length=length, simulations=0)
    assert result.taylor == ()
    assert reason in result.note
    assert dict(zip(*result.word_stats.select(["word", "count"]).to_pydict().values(), strict=True)) == Counter(tokens)


def test_one_shorter_length_serves_every_text_that_is_not_hopeless():
    assert shorter_length([900_000, 31_000, 7_400, 12], 5620) == 500
    assert shorter_length([900_000, 12], 5620) is None


def test_measure_sends_a_path_to_analyze(tmp_path):
    with pytest.raises(lexscale.LexscaleError, match=r"lexscale\.analyze"):
        lexscale.measure(tmp_path)
