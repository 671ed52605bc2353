"""A hash of each document's tokens, by which duplicates are found.

It is the polynomial Σ h(wᵢ) Bⁿ⁻ⁱ modulo the prime 2⁶¹ - 1, so the hashes of a document's passages join into the
hash of the whole. Shards store it: changing it changes their format.
"""

import numpy as np
from numpy import uint64

from lexscale.jit import kernel
from lexscale.text.intrinsics import add_product
from lexscale.text.strings import Bytes, Ids, Offsets

_PRIME = 2**61 - 1
_BASE = 0x0A3B5C7D9E1F2437
_BYTE_BASE = uint64(0x1B873593CC9E2D51)
_MASK = uint64(_PRIME)
_GROUP = 32  # So many products of 61-bit numbers, and one more, add up within 128 bits.
_POWERS = np.array([pow(_BASE, power, _PRIME) for power in range(_GROUP, -1, -1)], uint64)


def joined(first: int, second: int, second_tokens: int) -> int:
    """The hash of one passage followed by another."""
    return (first * pow(_BASE, second_tokens, _PRIME) + second) % _PRIME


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
        value, stop = uint64(0), offsets[document + 1]
        for start in range(offsets[document], stop, _GROUP):
            size = min(stop - start, _GROUP)
            high = low = uint64(0)
            for at in range(size):
                word = uint64(hashes_of_words[np.uint32(ids[uint64(start + at)])])
                high, low = add_product(high, low, word, _POWERS[uint64(_GROUP + 1 - size + at)])
            high, low = add_product(high, low, value, _POWERS[uint64(_GROUP - size)])
            # 2⁶¹ is 1 modulo the prime, so a number is congruent to the sum of its digits in that base.
            value = (low & _MASK) + ((high << uint64(3) | low >> uint64(61)) & _MASK) + (high >> uint64(58))
            value = (value & _MASK) + (value >> uint64(61))
        hashes[document] = value % _MASK
    return hashes
