"""How much of a sample is found in a reference text: its words, its pairs of words and its longer runs."""

import math

import numpy as np
from numpy.typing import NDArray

from lexscale.laws.results import Overlap
from lexscale.laws.segments import Ids
from lexscale.laws.series import Series
from lexscale.laws.streams import random_stream

COPIED_RUN = 8
_BLOCK = 1 << 20


def valid_words(ids: Ids, reference: Series) -> tuple[float, float]:
    """The share of tokens whose word occurs more than once in the reference, and its binomial error.

    The ids are the reference's, and go on past them for other words.
    """
    share = float(np.append(reference.counts > 1, False)[np.minimum(ids, len(reference.counts))].mean())
    return share, math.sqrt(share * (1 - share) / len(ids))


def overlap(ids: Ids, reference: Series) -> Overlap:
    starts = np.flatnonzero(_runs_found(ids, reference.ids, COPIED_RUN))
    copied = np.minimum(np.diff(starts, append=len(ids)), COPIED_RUN).sum() / len(ids)
    both = _runs_found(np.concatenate([ids, random_stream(0).permutation(ids)]), reference.ids, 2)
    pairs = [float(some.mean()) if len(ids) > 1 else None for some in (both[: len(ids) - 1], both[len(ids) :])]
    return Overlap(len(ids), *valid_words(ids, reference), float(copied), *pairs)


def own_overlap(reference: Series) -> Overlap:
    """The valid words that fresh text like the reference would have: each token is judged by the other tokens."""
    tokens = len(reference.ids)
    share = float(reference.counts[reference.counts > 2].sum() / tokens)
    return Overlap(tokens, share, math.sqrt(share * (1 - share) / tokens), None, None, None)


def _runs_found(ids: Ids, reference: Ids, length: int) -> NDArray[np.bool_]:
    """Whether the run that begins at each place occurs in the reference, by a 64-bit hash."""
    keys, places = np.unique(_hashes(ids, length), return_inverse=True)
    found = np.zeros(len(keys), bool)
    for start in range(0, len(reference) if len(keys) else 0, _BLOCK):
        theirs = np.sort(_hashes(reference[start : start + _BLOCK + length - 1], length))
        at = keys.searchsorted(theirs).clip(max=len(keys) - 1)
        found[at[keys[at] == theirs]] = True
    return found[places]


def _hashes(ids: Ids, length: int) -> NDArray[np.uint64]:
    hashes = np.zeros(max(len(ids) - length + 1, 0), np.uint64)
    for offset in range(length):
        hashes = (hashes + ids[offset : offset + len(hashes)].astype(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
        hashes ^= hashes >> np.uint64(32)
    return hashes
