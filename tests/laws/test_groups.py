from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from lexscale.laws.groups import between_groups
from lexscale.laws.matching import best_match, piece_starts


def test_the_example_of_brunner_and_munzel():
    a, b = [1, 2, 1, 1, 1, 1, 1, 1, 1, 1, 2, 4, 1, 1], [3, 3, 4, 3, 1, 2, 3, 1, 1, 5, 4]
    (test,) = between_groups({"a": a, "b": b}, 0)
    assert (test.method, test.texts_a, test.texts_b) == ("t", 14, 11)
    assert (test.statistic, test.p_value) == pytest.approx((-stats.brunnermunzel(a, b).statistic, 0.005786), rel=1e-3)
    assert test.superiority == pytest.approx(np.mean([(x > y) + (x == y) / 2 for x in a for y in b]))


def test_groups_that_do_not_overlap_get_the_exact_p_value_and_holms_correction():
    tests = between_groups({"low": [1, 2, 3, 4], "high": [5, 6, 7, 8], "same": [5, 6, 7, 8], "alone": [9]}, 0)
    found = [(one.group_a, one.group_b, one.superiority, one.statistic, one.method) for one in tests]
    assert found == [
        ("low", "high", 0, None, "permutation"),
        ("low", "same", 0, None, "permutation"),
        ("high", "same", 0.5, 0, "permutation"),
    ]
    assert [one.p_value for one in tests] == pytest.approx([2 / 70, 2 / 70, 1])
    assert [one.adjusted_p_value for one in tests] == pytest.approx([6 / 70, 6 / 70, 1])


def test_very_many_groups_are_each_tested_against_the_largest():
    tests = between_groups({f"g{n}": [n, n + 0.5] for n in range(30)} | {"largest": [1, 2, 3]}, 0)
    assert Counter(test.group_b for test in tests) == {"largest": 30}


def match(texts, groups=None, segment=None, document=None, tokens=None):
    lengths = {name: Counter(documents) for name, documents in texts.items()}
    return tuple(best_match(lengths, groups or [[name] for name in texts], 5620, segment, document, tokens))


def test_what_is_matched():
    book, play, posts = [200_000], [25_000], {150: 100, 200: 500, 900: 50}
    assert match({"a": book, "b": [70_000]}) == (["a", "b"], 70_000, 5620, None)
    assert match({"a": book, "b": play}) == (["a", "b"], 25_000, 2000, None)
    assert match({"a": book, "b": book, "c": play}, [["a", "b", "c"]]) == (["a", "b"], 200_000, 5620, None)
    assert match({"a": book, "b": book, "c": [70_000]}, tokens=90_000) == (["a", "b"], 90_000, 5620, None)
    assert match({"a": book, "b": play * 40}) == (["a", "b"], 8 * 22_480, 5620, 22_480)
    assert match({"a": book, "b": posts}) == (["a", "b"], 140_000, 50, 200)
    assert match({"a": book, "b": posts}, segment=60) == (["a", "b"], 750 * 180, 60, 180)
    assert match({"a": book, "b": posts}, document=100, tokens=5050) == (["a", "b"], 5000, 20, 100)
    streams = [22_310, 22_400, 22_290, 22_470]
    assert match({"a": book, "b": streams}) == (["a", "b"], 80_000, 5000, 20_000)
    assert match({"a": book, "b": [100] * 600, "c": [100] * 90}, ["a", "bc"])[:2] == (["a", "b", "c"], 9000)
    assert match({"a": book, "b": posts}, segment=1000)[0] == ["a"]


@given(st.lists(st.integers(1, 30), min_size=1), st.integers(1, 12))
def test_piece_starts(sizes, length):
    bounds = np.cumsum([0, *sizes])
    plain = [at for start, stop in pairwise(bounds) for at in range(start, stop - length + 1, length)]
    assert piece_starts(bounds, length).tolist() == plain
