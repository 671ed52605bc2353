"""The hash table behind a lexicon.

A slot is two uint64: a 12-byte key, then the string's id plus one, so that zero means empty. A string of up to
12 bytes is its own key, filled out with 0xFF, which UTF-8 never holds. A longer string's key is its hash and a
mark, and its bytes are compared as well, so a collision never merges two strings.
"""

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from lexscale.jit import kernel
from lexscale.text.intrinsics import load_word, prefetch
from lexscale.text.strings import Bytes, Ids, Offsets

Slots = NDArray[np.uint64]

KEY_BYTES = 12
_BLOCK = 128  # Keys are made a block ahead of their look-ups, so that the slots are in the cache by then.
_LONG = uint64(0xFEFF)  # Filling followed by a byte: the end of no short key.
_LOW = uint64(0xFFFFFFFF)
_FILL = np.array([2**64 - 256 ** min(max(size, 0), 8) for size in range(-8, KEY_BYTES + 1)], uint64)
_ODD = uint64(0x9E3779B97F4A7C15)


@kernel
def _mix(first: uint64, second: uint64) -> uint64:
    mixed = first * _ODD + second
    return (mixed ^ (mixed >> uint64(32))) * _ODD


@kernel
def _home(first: uint64, second: uint64, mask: uint64) -> uint64:
    return (_mix(first, second) >> uint64(31)) & mask


@kernel
def intern(
    data: Bytes, edges: Offsets, step: int, ids: Ids, done: int, slots: Slots, store: Bytes, ends: Offsets, size: int
) -> tuple[int, int]:
    """Set ``ids[i]``, from ``i = done`` on, to the id of ``data[edges[step * i]:edges[step * i + 1]]``.

    New strings are appended to the ``size`` already in ``store`` and ``ends``. Stops early if ``ends`` is nearly
    full. Returns the new ``done`` and ``size``.
    """
    mask = uint64(len(slots) - 2)
    keys = np.empty((_BLOCK, 3), uint64)
    while done < len(ids) and size + _BLOCK < len(ends):
        block = min(_BLOCK, len(ids) - done)
        for i in range(block):
            edge = uint64(step * (done + i))
            start, stop = edges[edge], edges[edge + uint64(1)]
            if stop - start <= KEY_BYTES:
                first = load_word(data, start) | _FILL[uint64(stop - start + 8)]
                second = (load_word(data, start + 8) | _FILL[uint64(stop - start)]) & _LOW
            else:
                first, second = _mix(load_word(data, stop - 8), uint64(stop - start)), _LONG
                for at in range(start, stop - 8, 8):
                    first = _mix(first ^ load_word(data, at), first >> uint64(29))
            slot = _home(first, second, mask)
            prefetch(slots, slot)
            keys[i, 0], keys[i, 1], keys[i, 2] = first, second, slot
        for i in range(block):
            first, second, slot = keys[i, 0], keys[i, 1], keys[i, 2]
            while True:
                held = slots[slot + uint64(1)]
                found: int | np.int64 = np.int64(held >> uint64(32)) - 1
                if slots[slot] == first and held & _LOW == second and second != _LONG and found >= 0:
                    break
                start, stop = edges[step * (done + i)], edges[step * (done + i) + 1]
                if found < 0:
                    found, size = size, size + 1
                    slots[slot], slots[slot + uint64(1)] = first, second | uint64(size) << uint64(32)
                    shift = ends[found] - start
                    ends[size] = stop + shift
                    for at in range(start, stop):
                        store[uint64(at + shift)] = data[uint64(at)]
                    break
                if slots[slot] == first and held & _LOW == second and ends[found + 1] - ends[found] == stop - start:
                    shift = ends[found] - start
                    differs = load_word(data, stop - 8) ^ load_word(store, stop - 8 + shift)
                    for at in range(start, stop - 8, 8):
                        differs |= load_word(data, at) ^ load_word(store, at + shift)
                    if not differs:
                        break
                slot = (slot + uint64(2)) & mask
            ids[uint64(done + i)] = found
        done += block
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
