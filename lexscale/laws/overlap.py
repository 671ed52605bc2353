"""How much of a sample is found in a reference text: its words, its pairs of words and its longer runs."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lexscale.laws.arrays import Ids
from lexscale.laws.results import Overlap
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


def overlaps(texts: Sequence[Ids], reference: Series) -> list[Overlap]:
    """For texts that each have a token. The reference is read twice, however many they are."""
    pairs = _runs_found([*texts, *map(random_stream(0).permutation, texts)], reference.ids, 2)
    shares, results = [float(found.mean()) if len(found) else None for found in pairs], []
    for index, (ids, runs) in enumerate(zip(texts, _runs_found(texts, reference.ids, COPIED_RUN), strict=True)):
        copied = float(np.minimum(np.diff(np.flatnonzero(runs), append=len(ids)), COPIED_RUN).sum() / len(ids))
        results.append(
            Overlap(len(ids), *valid_words(ids, reference), copied, shares[index], shares[len(texts) + index])
        )
    return results


def own_overlap(reference: Series) -> Overlap:
    """The valid words that fresh text like the reference would have: each token is judged by the other tokens."""
    tokens = len(reference.ids)
    share = float(reference.counts[reference.counts > 2].sum() / tokens)
    return Overlap(tokens, share, math.sqrt(share * (1 - share) / tokens), None, None, None)


def _runs_found(texts: Sequence[Ids], reference: Ids, length: int) -> list[NDArray[np.bool_]]:
    """Whether the run that begins at each place of each text occurs in the reference, by a 64-bit hash."""
    hashes = [_hashes(ids, length) for ids in texts]
    keys, places = np.unique(np.concatenate(hashes), return_inverse=True)
    found = np.zeros(len(keys), bool)
    for start in range(0, len(reference) if len(keys) else 0, _BLOCK):
        theirs = np.sort(_hashes(reference[start : start + _BLOCK + length - 1], length))
        at = keys.searchsorted(theirs).clip(max=len(keys) - 1)
        found[at[keys[at] == theirs]] = True
    return np.split(found[places], np.cumsum(list(map(len, hashes)))[:-1])


def _hashes(ids: Ids, length: int) -> NDArray[np.uint64]:
    hashes = np.zeros(max(len(ids) - length + 1, 0), np.uint64)
    for offset in range(length):
        hashes = (hashes + ids[offset : offset + len(hashes)].astype(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
        hashes ^= hashes >> np.uint64(32)
    return hashes
