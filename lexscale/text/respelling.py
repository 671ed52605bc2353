"""Kernels that tokenise chunks from a table of characters, which ``Alphabet`` fills."""

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from lexscale.jit import kernel
from lexscale.text.intrinsics import between, load_word, lowest_bit, store_word
from lexscale.text.strings import PADDING, Bytes, Offsets
from lexscale.text.utf8 import decode
from lexscale.text.words import GLUE

Table = NDArray[np.uint64]
Flags = NDArray[np.bool_]

LETTER = 1  # a part of a token
UNSPACED = 2  # the same, and a dictionary must break that token
GAP = 4  # ends a token
SIGN = 8  # a token by itself
HARD = 16  # only the rule can tell
JOINS = 32  # a letter where it stands between two; elsewhere it has its other role
WRAP = 64  # a line end: nothing between two unspaced letters, and else a gap
_RESPELT = 128
_LETTERS = LETTER | UNSPACED
_LINE_FEED, _RETURN, _A, _Z = b"\n\raz"


def entry(role: int, character: str = "", spelling: str = "") -> int:
    """From the lowest byte up: the role, the size of the spelling in a token, and that spelling."""
    spelt = spelling.encode()
    return int.from_bytes(bytes([role | _RESPELT * (spelling != character), len(spelt), *spelt]), "little")


@kernel
def _character(word: uint64) -> tuple[uint64, int]:
    """``decode``, with a line feed for glue."""
    if word & uint64(0xFF) == GLUE:
        return uint64(_LINE_FEED), 2 if word >> uint64(8) & uint64(0xFF) == GLUE else 1
    return decode(word)


@kernel
def are_plain(data: Bytes, offsets: Offsets, table: Table) -> tuple[Flags, Flags]:
    """Whether each string is a token as it stands, and whether each code point was met and is not in the table."""
    plain, unknown = np.empty(len(offsets) - 1, np.bool_), np.zeros(len(table), np.bool_)
    for string in range(len(plain)):
        start, stop = offsets[string], offsets[string + 1]
        at = start + lowest_bit(~between(data, start, _A, _Z))  # Every rule leaves these alone.
        good, joinable = True, at > start
        while at < stop:
            code, size = _character(load_word(data, at))
            role = np.int64(table[code]) & 0xFF
            if not role:
                unknown[code] = True
            good &= (role == LETTER) | (joinable & (role & (JOINS | _RESPELT) == JOINS))
            at, joinable = at + size, role == LETTER
        plain[string] = good & joinable
    return plain, unknown


@kernel
def respell(data: Bytes, offsets: Offsets, table: Table) -> tuple[Bytes, Offsets, Flags]:
    """What the rule would write, padded; the edges in it of the runs for a dictionary; and which chunks are hard.

    A hard chunk is given no tokens.
    """
    room = 4 * (offsets[-1] - offsets[0]) + 2 * len(offsets)
    text, runs = np.empty(room + PADDING, np.uint8), np.empty(room // 4 + 2, np.int64)
    hard = np.empty(len(offsets) - 1, np.bool_)
    size = edges = 0
    for chunk in range(len(hard)):
        at, stop, first, first_edge = offsets[chunk], offsets[chunk + 1], size, edges
        token, before, roles, faults = size, GAP, 0, 0
        while True:
            found, role, ended = uint64(0), GAP, at >= stop
            if not ended:
                code, step = _character(load_word(data, at))
                found, at = table[code], at + step
                role = int(np.int64(found)) & 0xFF if found else HARD
            if role & (JOINS | WRAP):
                after = np.int64(table[_character(load_word(data, at))[0]]) if at < stop else GAP
                if role & WRAP and before & after & UNSPACED:
                    continue
                if role & JOINS and before & _LETTERS and after & _LETTERS:
                    role = JOINS | LETTER
            if not role & _LETTERS:
                if roles & UNSPACED:
                    # A dictionary might make a piece with no letter out of the others, and the rule drops those.
                    faults |= roles & (JOINS | _RESPELT)
                    runs[edges], runs[edges + 1] = token, size
                    edges += 2
                text[size] = _LINE_FEED
                size += 1
            store_word(text, size, found >> uint64(16))
            size += int(np.int64(found)) >> 8 & 0xFF if role & (_LETTERS | SIGN) else 0
            if role & SIGN:
                text[size] = _LINE_FEED
                size += 1
            token, roles = (token, roles | role) if role & _LETTERS else (size, 0)
            before, faults = role, faults | role & HARD
            if ended:
                break
        if faults:
            size, edges = first, first_edge
        text[size], hard[chunk] = _RETURN, faults != 0
        size += 1
    return text[: size + PADDING], runs[:edges], hard
