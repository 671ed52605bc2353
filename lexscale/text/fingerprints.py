"""A hash of each document's tokens, by which duplicates are found.

It is the polynomial Σ h(wᵢ) Bⁿ⁻ⁱ modulo the prime 2⁶¹ - 1, so the hashes of a document's passages join into the
hash of the whole. Shards store it: changing it changes their format.
"""

import numpy as np
from numpy import uint64

from lexscale.jit import kernel
from lexscale.text.intrinsics import multiply_high
from lexscale.text.strings import Bytes, Ids, Offsets

_PRIME = 2**61 - 1
_BASE = 0x0A3B5C7D9E1F2437
_BYTE_BASE = uint64(0x1B873593CC9E2D51)
_MASK = uint64(_PRIME)
_BASES = tuple(uint64(pow(_BASE, power, _PRIME)) for power in (1, 2))


def joined(first: int, second: int, second_tokens: int) -> int:
    """The hash of one passage followed by another."""
    return (first * pow(_BASE, second_tokens, _PRIME) + second) % _PRIME


@kernel
def _times(value: uint64, factor: uint64) -> uint64:
    """A number below 2⁶² that is congruent to the product."""
    return multiply_high(value, factor << uint64(3)) + (value * factor & _MASK)


@kernel
def _folded(value: uint64) -> uint64:
    return (value & _MASK) + (value >> uint64(61))


@kernel
def word_hashes(data: Bytes, offsets: Offsets) -> Offsets:
    """h(w) for each string: the same in every process and every shard."""
    hashes = np.empty(len(offsets) - 1, np.int64)
    for word in range(len(hashes)):
        value = uint64(1)
        for at in range(uint64(offsets[word]), uint64(offsets[word + 1])):
            value = (value + data[at]) * _BYTE_BASE
            value ^= value >> uint64(32)
        hashes[word] = (value * _BYTE_BASE) >> uint64(3)
    return hashes


@kernel
def document_hashes(ids: Ids, offsets: Offsets, hashes_of_words: Offsets) -> Offsets:
    hashes = np.empty(len(offsets) - 1, np.int64)
    for document in range(len(hashes)):
        start, stop = offsets[document], offsets[document + 1]
        odd = (stop - start) % 2
        value = uint64(hashes_of_words[ids[start]] if odd else 0)
        for at in range(uint64(start + odd), uint64(stop), uint64(2)):  # two at a time, to halve the chain of products
            first, second = (
                uint64(hashes_of_words[uint64(ids[at])]),
                uint64(hashes_of_words[uint64(ids[at + uint64(1)])]),
            )
            value = _folded(_times(value, _BASES[1]) + (_times(first, _BASES[0]) + second))
        hashes[document] = value % _MASK
    return hashes
