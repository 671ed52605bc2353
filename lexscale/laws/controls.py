"""Versions of a text that keep some of its structure and lose the rest. Each is written into an array ``out``."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean, stdev

import numpy as np
from numpy import uint64
from numpy.random import Generator

from lexscale.jit import kernel
from lexscale.laws.arrays import Floats, Ids, Integers
from lexscale.laws.results import ControlTest
from lexscale.laws.series import Series, copy_ranges, count_ids
from lexscale.laws.taylor import TaylorFit

_BLOCK = 1 << 20  # the tokens that are in memory at once
_LANES = 15  # Not a power of two, or their places would compete for one set of the cache.


def shuffled(series: Series, out: Ids, rng: Generator) -> Series:
    """The same tokens in any order, each as likely as the next."""
    _deal(series.counts, out, rng)
    return replace(series, ids=out)


def shuffled_documents(series: Series, out: Ids, rng: Generator) -> Series:
    order = rng.permutation(len(series.bounds) - 1)
    copy_ranges(series.ids, series.bounds[order], series.bounds[order + 1], out)
    return replace(series, ids=out, bounds=np.append(0, np.cumsum(np.diff(series.bounds)[order])))


def shuffled_within_documents(series: Series, out: Ids, rng: Generator) -> Series:
    bounds, first = series.bounds, 0
    while first < len(bounds) - 1:
        last = max(int(bounds.searchsorted(bounds[first] + _BLOCK, "right")) - 1, first + 1)
        ids, part = series.ids[bounds[first] : bounds[last]], out[bounds[first] : bounds[last]]
        if len(ids) > _BLOCK:
            _deal(count_ids(ids, len(series.counts)), part, rng)
        else:
            _shuffle_each(ids, bounds[first : last + 1] - bounds[first], rng.random(len(ids)), part)
        first = last
    return replace(series, ids=out)


def successors_of(series: Series, out: Ids) -> Ids:
    """What follows each token, grouped by the token's word. The first token follows the last, so no walk ends."""
    _group_successors(series.ids, np.cumsum(series.counts) - series.counts, out)
    return out


def bigram_walk(successors: Ids, series: Series, out: Ids, rng: Generator) -> Series:
    """A text in which each word is followed by a word as often as it is in the original."""
    firsts, word = np.cumsum(series.counts) - series.counts, int(series.ids[rng.integers(len(series.ids))])
    for start in range(0, len(out), _BLOCK):
        part = out[start : start + _BLOCK]
        word = _walk(successors, firsts, series.counts, word, rng.random(len(part)), part)
    return replace(series, ids=out, counts=count_ids(out, len(series.counts)))


def against_controls(fit: TaylorFit, alphas: Sequence[float]) -> ControlTest:
    """The Monte Carlo test of whether the text's α is above its controls'. For a shuffle it is exact."""
    mean, std = fmean(alphas), stdev(alphas) if len(alphas) > 1 else None
    p_value = (1 + sum(alpha >= fit.alpha for alpha in alphas)) / (1 + len(alphas))
    z = (fit.alpha - mean) / std if std else None
    return ControlTest(fit.segment_length, len(alphas), fit.alpha, mean, std, z, p_value)


def piles(counts: Integers, rng: Generator) -> Iterator[Ids]:
    """A shuffle of a text with these counts, a block at a time: each token is dealt to a pile, which is shuffled."""
    words = np.flatnonzero(counts).astype(np.int32)
    left = counts[words]
    for remaining in range(-(-int(left.sum()) // max(_BLOCK, 4 * len(words))), 0, -1):
        dealt = rng.binomial(left, 1 / remaining)
        left, pile = left - dealt, np.empty(dealt.sum(), np.int32)
        _shuffle_each(np.repeat(words, dealt), np.array([0, len(pile)]), rng.random(len(pile)), pile)
        yield pile


def _deal(counts: Integers, out: Ids, rng: Generator) -> None:
    for pile in piles(counts, rng):
        out[: len(pile)], out = pile, out[len(pile) :]


@kernel
def _shuffle_each(ids: Ids, bounds: Integers, uniforms: Floats, out: Ids) -> None:
    """Fisher and Yates's shuffle between each two bounds."""
    for document in range(len(bounds) - 1):
        start = bounds[document]
        for at in range(start, bounds[document + 1]):
            other = start + int(uniforms[at] * (at - start + 1))
            out[at] = out[other]
            out[other] = ids[at]


@kernel
def _group_successors(ids: Ids, places: Integers, out: Ids) -> None:
    for at in range(len(ids)):
        word = ids[at - 1]
        out[places[word]] = ids[at]
        places[word] += 1


@kernel
def _walk(successors: Ids, firsts: Integers, counts: Integers, word: int, uniforms: Floats, out: Ids) -> int:
    """The walk from ``word`` that the ``uniforms`` choose, and its last word.

    Each step waits for memory, so several stretches are walked at once, each from a guess. Two walks that meet stay
    together, so the true one need only be followed until it meets each guessed one.
    """
    size, guesses = len(out) // _LANES, np.full(_LANES, word)
    for step in range(size):
        for lane in range(_LANES):
            at = lane * size + step
            guesses[lane] = out[at] = _step(successors, firsts, counts, guesses[lane], uniforms[at])
    at = 0
    while at < len(out):
        word = _step(successors, firsts, counts, word, uniforms[at])
        if at < _LANES * size and word == out[at]:
            at += size - 1 - at % size
            word = out[at]
        out[at] = word
        at += 1
    return word


@kernel
def _step(successors: Ids, firsts: Integers, counts: Integers, word: int, uniform: float) -> int:
    return successors[uint64(firsts[uint64(word)] + int(uniform * counts[uint64(word)]))]
