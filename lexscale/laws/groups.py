"""Whether α differs between groups of texts, by the test of Brunner and Munzel (2000)."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, combinations

import numpy as np

from lexscale.laws.arrays import Floats
from lexscale.laws.results import GroupTest

_MOST_GROUPS_IN_PAIRS = 20
_FEWEST_FOR_T = 10  # texts in each group; with fewer, the t approximation rejects too often
_PERMUTATIONS = 9_999


def between_groups(alphas: Mapping[str, Sequence[float]], seed: int) -> list[GroupTest]:
    """A test of each two groups of two or more texts or, with very many groups, of each against the largest."""
    groups = [name for name in alphas if len(alphas[name]) > 1]
    pairs = list(combinations(groups, 2)) if len(groups) <= _MOST_GROUPS_IN_PAIRS else []
    if len(groups) > _MOST_GROUPS_IN_PAIRS:
        largest = max(groups, key=lambda name: len(alphas[name]))
        pairs = [(name, largest) for name in groups if name != largest]
    tests = sorted((_test(a, b, alphas[a], alphas[b], seed) for a, b in pairs), key=lambda test: test.p_value)
    holm = accumulate(((len(tests) - rank) * test.p_value for rank, test in enumerate(tests)), max)
    return [replace(test, adjusted_p_value=min(p, 1.0)) for test, p in zip(tests, holm, strict=True)]


def _test(name_a: str, name_b: str, a: Sequence[float], b: Sequence[float], seed: int) -> GroupTest:
    from scipy import stats  # It is slow to import, and texts that stand alone are not tested.

    ranks = stats.rankdata([*a, *b])
    superiority = float(ranks[: len(a)].mean() - (len(a) + 1) / 2) / len(b)
    statistic = float(_statistic(np.array(a), np.array(b)))
    if min(len(a), len(b)) >= _FEWEST_FOR_T and 0 < abs(statistic) < math.inf:
        method, p_value = "t", stats.brunnermunzel(a, b).pvalue
    else:  # This takes every split of the texts, if there are few enough.
        method, p_value = (
            "permutation",
            stats.permutation_test(
                (a, b),
                lambda x, y, axis: np.minimum(abs(_statistic(x, y)), 1e6),
                vectorized=True,
                n_resamples=_PERMUTATIONS,
                batch=1 + 10**6 // len(ranks),
                alternative="greater",
                random_state=np.random.default_rng(seed),
            ).pvalue,
        )
    finite = statistic if math.isfinite(statistic) else None
    return GroupTest(name_a, name_b, len(a), len(b), superiority, finite, float(p_value), float(p_value), method)


def _statistic(a: Floats, b: Floats) -> Floats:
    """The statistic along the last axis: positive where ``a`` is higher, and infinite where the two are apart."""
    from scipy import stats

    m, n = a.shape[-1], b.shape[-1]
    ranks_a, ranks_b = np.split(stats.rankdata(np.concatenate([a, b], -1), axis=-1), [m], -1)
    spread = m * np.var(ranks_a - stats.rankdata(a, axis=-1), -1, ddof=1)
    spread += n * np.var(ranks_b - stats.rankdata(b, axis=-1), -1, ddof=1)
    shift = m * n * (ranks_a.mean(-1) - ranks_b.mean(-1)) / (m + n)
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(shift == 0, 0, shift / np.sqrt(spread))
