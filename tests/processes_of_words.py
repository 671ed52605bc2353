"""Random texts whose laws are known, as arrays of ids."""

import numpy as np

from lexscale.laws.segments import densify
from lexscale.laws.series import Series

_WEIGHTS = np.cumsum((np.arange(20_000) + 3.0) ** -1.1)


def independent(random, tokens):
    return _WEIGHTS.searchsorted(random.random(tokens) * _WEIGHTS[-1])


def topical(random, tokens, topic_length=250, heavy_tail=False):
    """Independent words, but for 15% that come from the 150 of a passing topic."""
    ids, start = independent(random, tokens), 0
    while start < tokens:
        scale = 0.375 * (1 + random.pareto(1.6)) if heavy_tail else random.exponential()
        passage = ids[start : (start := start + 1 + int(topic_length * scale))]
        topic = np.maximum(independent(random, 150), random.integers(0, 300, 150))
        chosen = random.random(len(passage)) < 0.15
        passage[chosen] = topic[(150 * random.random(chosen.sum()) ** 2).astype(int)]
    return ids


def series_of(tokens, bounds=None, within=False):
    words, ids = np.unique(tokens, return_inverse=True)
    ids = ids.astype(np.int32)
    densify(ids, np.full(len(words), -1, np.int32), ids)
    counts = np.bincount(ids)
    return Series(ids, counts, np.array(bounds or [0, len(ids)]), within)
