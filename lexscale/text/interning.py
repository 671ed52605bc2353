"""The hash table behind a lexicon.

A slot is two uint64: a 12-byte key, then the string's id plus one, so that zero means empty. A string of up to
12 bytes is its own key, filled out with 0xFF, which UTF-8 never holds. A longer string's key is its hash and a
mark, and its bytes are compared as well, so a collision never merges two strings.
"""

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from lexscale.jit import kernel
from lexscale.text.intrinsics import copy, count_bits, load_word, prefetch
from lexscale.text.strings import Bytes, Ids, Offsets

Slots = NDArray[np.uint64]

KEY_BYTES = 12
_BLOCK = 256  # Keys are made a block ahead of their look-ups, so that the slots are in the cache by then.
_LONG = uint64(0xFEFF)  # Filling followed by a byte: the end of no short key.
_UNMATCHED = _LONG | uint64(1 << 32)  # A long key in this form equals no slot's, so its bytes get compared.
_LOW = uint64(0xFFFFFFFF)
_FILL = np.array([2**64 - 256 ** min(max(size, 0), 8) for size in range(-8, KEY_BYTES + 1)], uint64)
_ODD, _OTHER_ODD = uint64(0x9E3779B97F4A7C15), uint64(0xD6E8FEB86659FD93)


@kernel
def _mix(first: uint64, second: uint64) -> uint64:
    mixed = first * _ODD + second
    return (mixed ^ (mixed >> uint64(32))) * _ODD


@kernel
def _home(first: uint64, second: uint64, mask: uint64) -> uint64:
    return (first * _ODD + second * _OTHER_ODD) >> uint64(63 - count_bits(mask)) & mask


@kernel
def intern(
    data: Bytes, edges: Offsets, step: int, ids: Ids, done: int, slots: Slots, store: Bytes, ends: Offsets, size: int
) -> tuple[int, int]:
    """Set ``ids[i]``, from ``i = done`` on, to the id of ``data[edges[step * i]:edges[step * i + 1]]``.

    New strings are appended to the ``size`` already in ``store`` and ``ends``. Stops early if ``ends`` is nearly
    full. Returns the new ``done`` and ``size``.
    """
    mask, one = uint64(len(slots) - 2), uint64(1)
    keys, cases = np.empty((_BLOCK, 3), uint64), np.empty(_BLOCK, uint64)
    while done < len(ids) and size + _BLOCK < len(ends):
        block, first_edge = uint64(min(_BLOCK, len(ids) - done)), uint64(step * done)
        # The two loops over the whole block have no branch to mispredict: each lists its hard cases for the next.
        long = missed = uint64(0)
        for i in range(block):
            edge = first_edge + uint64(step) * i
            start, length = edges[edge], uint64(edges[edge + one] - edges[edge])
            cases[long] = i
            long += uint64(length > uint64(KEY_BYTES))
            length = min(length, uint64(KEY_BYTES))
            first = load_word(data, start) | _FILL[length + uint64(8)]
            second = (load_word(data, start + 8) | _FILL[length]) & _LOW
            slot = _home(first, second, mask)
            keys[i, 0], keys[i, 1], keys[i, 2] = first, second, slot
            prefetch(slots, slot)
        for case in range(long):
            i = cases[case]
            start, stop = edges[first_edge + uint64(step) * i], edges[first_edge + uint64(step) * i + one]
            first = _mix(load_word(data, stop - 8), uint64(stop - start))
            for at in range(start, stop - 8, 8):
                first = _mix(first ^ load_word(data, at), first >> uint64(29))
            keys[i, 0], keys[i, 1], keys[i, 2] = first, _UNMATCHED, _home(first, _LONG, mask)
            prefetch(slots, keys[i, 2])
        for i in range(block):
            key, held = slots[keys[i, 2]], slots[keys[i, 2] + one]
            differs = (key ^ keys[i, 0]) | (held & _LOW ^ keys[i, 1])
            ids[uint64(done) + i], cases[missed] = (held >> uint64(32)) - one, i
            missed += uint64((differs != 0) | (held == 0))
        for case in range(missed):
            i = cases[case]
            start, stop = edges[first_edge + uint64(step) * i], edges[first_edge + uint64(step) * i + one]
            first, second, slot = keys[i, 0], keys[i, 1] & _LOW, keys[i, 2]
            while True:
                held = slots[slot + one]
                if not held:
                    shift, size = ends[uint64(size)] - start, size + 1
                    held, ends[uint64(size)] = second | uint64(size) << uint64(32), stop + shift
                    slots[slot], slots[slot + one] = first, held
                    copy(data, start, stop, store, start + shift)
                    break
                if slots[slot] == first and held & _LOW == second:
                    if second != _LONG:
                        break
                    shift = ends[(held >> uint64(32)) - one] - start
                    if ends[held >> uint64(32)] == stop + shift:
                        differs = load_word(data, stop - 8) ^ load_word(store, stop - 8 + shift)
                        for at in range(start, stop - 8, 8):
                            differs |= load_word(data, at) ^ load_word(store, at + shift)
                        if not differs:
                            break
                slot = (slot + uint64(2)) & mask
            ids[uint64(done) + i] = (held >> uint64(32)) - one
        done = min(done + _BLOCK, len(ids))
    return done, size


@kernel
def rehash(old: Slots, new: Slots) -> None:
    """Move every key into a larger, empty table."""
    mask = uint64(len(new) - 2)
    for at in range(0, len(old), 2):
        if old[at + 1]:
            slot = _home(old[at], old[at + 1] & _LOW, mask)
            while new[slot + uint64(1)]:
                slot = (slot + uint64(2)) & mask
            new[slot], new[slot + uint64(1)] = old[at], old[at + 1]
