"""Kernels that cut bytes into chunks and turn chunks into tokens.

A chunk is a stretch of bytes that is found at a glance and gives the same tokens, any number of them, wherever it is.
"""

from collections.abc import Iterable

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from lexscale.jit import kernel
from lexscale.text.strings import Bytes, Ids, Offsets

PLAIN, INNER = 1, 2


def byte_set(members: Iterable[int]) -> Bytes:
    """A table with 1 for each of these bytes and 0 for the rest."""
    table = np.zeros(256, np.uint8)
    table[list(members)] = 1
    return table


@kernel
def find_chunks(data: Bytes, offsets: Offsets, inside: Bytes) -> tuple[Offsets, Offsets]:
    """The start and stop of each run of ``inside`` bytes, interleaved, and the number of runs up to each string's end.

    No run crosses from one string to the next.
    """
    edges = np.empty(offsets[-1] - offsets[0] + len(offsets), np.int64)
    ends = np.empty(len(offsets) - 1, np.int64)
    count = uint64(0)
    for string in range(len(ends)):
        before = uint64(0)
        for at in range(uint64(offsets[string]), uint64(offsets[string + 1])):
            # Always storing, and moving on only at an edge, spares a branch that no processor can predict.
            edges[count] = at
            now = uint64(inside[data[at]])
            count += now ^ before
            before = now
        edges[count] = offsets[string + 1]
        count += before
        ends[string] = count >> uint64(1)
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
def are_plain(data: Bytes, offsets: Offsets, roles: Bytes) -> NDArray[np.bool_]:
    """Whether each string is characters of role ``PLAIN``, with at most one of role ``INNER`` between any two.

    ``roles`` covers the characters of one and two bytes.
    """
    result = np.empty(len(offsets) - 1, np.bool_)
    for string in range(len(result)):
        at, before, plain = offsets[string], INNER, True
        while plain and at < offsets[string + 1]:
            code = np.int64(data[at])
            if code >= 0x80:
                at += 1
                code = (code - 0xC0) << 6 | data[at] & 0x3F
            role = roles[code] if code < len(roles) else 0
            plain = role == PLAIN or (role == INNER and before == PLAIN)
            at, before = at + 1, role
        result[string] = plain and before == PLAIN
    return result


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
