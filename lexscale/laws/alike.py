"""Words with the same sums. Most words are rare, so a vocabulary has few kinds of them, each worked out once."""

import numpy as np
from numpy import uint64

from lexscale.jit import kernel
from lexscale.laws.arrays import Ids, Integers

_ODD = uint64(0x9E3779B97F4A7C15)


@kernel
def kinds_of(counts: Integers, totals: Integers, squares: Integers) -> tuple[Ids, Ids, Integers]:
    """Number the distinct triples by first appearance: each word's kind, and each kind's first word and size."""
    bits = 1
    while 1 << bits < 2 * len(counts):
        bits += 1
    slots, mask = np.zeros(1 << bits, np.int32), uint64((1 << bits) - 1)  # A slot holds a kind plus one.
    kinds, firsts, sizes = np.empty(len(counts), np.int32), np.empty(len(counts), np.int32), np.empty_like(counts)
    found = 0
    for word in range(len(counts)):
        count, total, square = counts[word], totals[word], squares[word]
        slot = ((uint64(count) * _ODD + uint64(total)) * _ODD + uint64(square)) * _ODD >> uint64(64 - bits)
        while slots[slot]:
            first = uint64(firsts[uint64(slots[slot] - 1)])
            if counts[first] == count and totals[first] == total and squares[first] == square:
                break
            slot = (slot + uint64(1)) & mask
        else:
            firsts[found], sizes[found] = word, 0
            found += 1
            slots[slot] = found
        kinds[word] = slots[slot] - 1
        sizes[uint64(kinds[word])] += 1
    return kinds, firsts[:found], sizes[:found]
