"""A growing set of strings, each with an integer id."""

import numpy as np

from lexscale.text.interning import Slots, intern, rehash
from lexscale.text.strings import PADDING, Bytes, Ids, Offsets, Strings, pooled

_SLOTS_PER_STRING = 2
_BYTES_PER_STRING = 16  # a generous guess: pages that are never touched cost nothing


class Lexicon:
    """Gives ids 0, 1, 2, ... to strings, in the order in which they first appear."""

    def __init__(self, expected: int = 0) -> None:
        room = 1 << max(expected, 512).bit_length()
        self._slots = _empty_table(2 * _SLOTS_PER_STRING * room)
        self._ends = pooled(room, np.int64)
        self._ends[0] = 0
        self._store = pooled(_BYTES_PER_STRING * room, np.uint8)
        self._size = 0

    def __len__(self) -> int:
        return self._size

    @property
    def nbytes(self) -> int:
        return self._slots.nbytes + self._ends.nbytes + int(self._ends[self._size])

    @property
    def strings(self) -> Strings:
        """The strings in order of id."""
        return Strings(self._store[: self._ends[self._size] + PADDING], self._ends[: self._size + 1])

    def add(self, strings: Strings) -> Ids:
        """The id of each string."""
        return self._intern(strings.data, strings.offsets, 1, len(strings))

    def add_slices(self, data: Bytes, edges: Offsets) -> Ids:
        """The ids of ``data[edges[0]:edges[1]]``, ``data[edges[2]:edges[3]]`` and so on. ``data`` is padded."""
        return self._intern(data, edges, 2, len(edges) // 2)

    def _intern(self, data: Bytes, edges: Offsets, step: int, count: int) -> Ids:
        used = self._ends[self._size]
        if used + len(data) > len(self._store):
            self._store, old = pooled(2 * used + len(data), np.uint8), self._store
            self._store[:used] = old[:used]
        ids, done = pooled(count, np.int32), 0
        while True:
            done, self._size = intern(data, edges, step, ids, done, self._slots, self._store, self._ends, self._size)
            if done == count:
                return ids
            self._slots, full = _empty_table(2 * len(self._slots)), self._slots
            rehash(full, self._slots)
            self._ends = np.tile(self._ends, 2)


def _empty_table(size: int) -> Slots:
    table = pooled(size, np.uint64)
    table.fill(0)
    return table
