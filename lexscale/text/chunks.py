"""Kernels that cut bytes into chunks and turn chunks into tokens.

A chunk is a stretch of bytes that is found at a glance and gives the same tokens, any number of them, wherever it is.
"""

from collections.abc import Iterable

import numpy as np
from numpy import uint64

from lexscale.jit import kernel
from lexscale.text.intrinsics import VECTOR, between, copy, list_bits, low_bits
from lexscale.text.strings import PADDING, Bytes, Ids, Offsets, pooled

_RANGES = 4


def byte_set(members: Iterable[int]) -> Bytes:
    """A table with 1 for each of these bytes and 0 for the rest."""
    table = np.zeros(256, np.uint8)
    table[list(members)] = 1
    return table


def byte_ranges(table: Bytes) -> Bytes:
    """The first and last byte of each of the few ranges that make up a ``byte_set``."""
    ranges = np.flatnonzero(np.diff(table, prepend=0, append=0)).reshape(-1, 2) - [0, 1]
    return np.pad(ranges, [(0, _RANGES - len(ranges)), (0, 0)], "edge").astype(np.uint8)


def find_chunks(data: Bytes, offsets: Offsets, inside: Bytes) -> tuple[Offsets, Offsets]:
    """The start and stop of each run of bytes, interleaved, and the number of runs up to each string's end.

    ``inside`` is the ``byte_ranges`` of a run's bytes. No run crosses from one string to the next.
    """
    return _find_chunks(data, offsets, inside, pooled(offsets[-1] - offsets[0] + len(offsets) + VECTOR, np.int64))


@kernel
def _find_chunks(data: Bytes, offsets: Offsets, inside: Bytes, edges: Offsets) -> tuple[Offsets, Offsets]:
    ends = np.empty(len(offsets) - 1, np.int64)
    # Held in variables, the ranges are spread over vectors once and not at every step.
    a, b = (inside[0, 0], inside[0, 1]), (inside[1, 0], inside[1, 1])
    c, d = (inside[2, 0], inside[2, 1]), (inside[3, 0], inside[3, 1])
    count = 0
    for string in range(len(ends)):
        before, stop = uint64(0), offsets[string + 1]
        for at in range(offsets[string], stop + 1, VECTOR):
            now = between(data, at, *a) | between(data, at, *b) | between(data, at, *c) | between(data, at, *d)
            now &= low_bits(stop - at)
            count = list_bits(now ^ (now << uint64(1) | before), at, edges, count)
            before = now >> uint64(VECTOR - 1)
        ends[string] = count >> 1
    return edges[:count], ends


@kernel
def cut_before(data: Bytes, offsets: Offsets, first: Bytes, after: Bytes) -> tuple[Offsets, Offsets]:
    """Like ``find_chunks``, but the chunks leave out no byte.

    A new one begins at each ``first`` byte that follows a character which begins with an ``after`` byte.
    """
    edges = np.empty(2 * (offsets[-1] - offsets[0] + 1), np.int64)
    ends = np.empty(len(offsets) - 1, np.int64)
    count = uint64(0)
    for string in range(len(ends)):
        start, stop = offsets[string], offsets[string + 1]
        if start < stop:
            edges[count], lead = start, data[start]
            count += uint64(1)
            for at in range(uint64(start + 1), uint64(stop)):
                byte = data[at]
                edges[count] = edges[count + uint64(1)] = at
                count += uint64(2) * uint64(first[byte] & after[lead])
                lead = lead if byte & 0xC0 == 0x80 else byte
            edges[count] = stop
            count += uint64(1)
        ends[string] = count >> uint64(1)
    return edges[:count], ends


@kernel
def gather(data: Bytes, offsets: Offsets, chosen: Offsets) -> tuple[Bytes, Offsets]:
    """The data and offsets of the chosen strings."""
    ends = np.zeros(len(chosen) + 1, np.int64)
    for i, string in enumerate(chosen):
        ends[i + 1] = ends[i] + offsets[uint64(string + 1)] - offsets[uint64(string)]
    gathered = np.empty(ends[-1] + PADDING, np.uint8)
    for i, string in enumerate(chosen):
        copy(data, offsets[uint64(string)], offsets[uint64(string + 1)], gathered, ends[i])
    return gathered, ends


@kernel
def expand(chunks: Ids, ends: Offsets, single: Ids, bounds: Offsets, several: Ids, tokens: Ids) -> tuple[int, Offsets]:
    """Write the token ids of ``chunks`` into ``tokens``; return how many, and ``ends`` counted in tokens.

    Chunk ``c`` is the one token ``single[c]`` or, where that is ``-1 - k``, ``several[bounds[k]:bounds[k + 1]]``.
    Only as many ids as fit are written, so the caller can ask again with the room that it now knows is needed.
    """
    token_ends = np.empty_like(ends)
    count, start, last = 0, 0, len(tokens) - 1
    for string in range(len(ends)):
        for at in range(uint64(start), uint64(ends[string])):
            token = single[uint64(chunks[at])]
            if token >= 0:
                tokens[uint64(min(count, last))] = token
                count += 1
            else:
                for member in range(bounds[-1 - token], bounds[-token]):
                    tokens[min(count, last)] = several[member]
                    count += 1
        start, token_ends[string] = ends[string], count
    return count, token_ends
