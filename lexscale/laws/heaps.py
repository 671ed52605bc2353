"""Heaps' law: the vocabulary against the length of the text."""

from itertools import accumulate, pairwise

from lexscale.laws.arrays import Ids
from lexscale.laws.scales import ladder

_FEWEST_TOKENS = 100  # Before this, nearly every token is new in any text.


def heaps_curve(ids: Ids) -> dict[int, float]:
    """The distinct words in ever longer starts of a text whose ids are numbered in order of first appearance."""
    sizes = [*ladder(_FEWEST_TOKENS, len(ids) - 1), len(ids)] if len(ids) >= _FEWEST_TOKENS else []
    newest = (float(ids[start:stop].max()) + 1 for start, stop in pairwise([0, *sizes]))
    return dict(zip(sizes, accumulate(newest, max), strict=True))
