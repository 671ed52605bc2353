"""Where JSON records end, and how they are nested, found before a parser is trusted with them."""

import numpy as np
from numpy import uint64

from lexscale.jit import kernel
from lexscale.text.formats.skipping import skip_to
from lexscale.text.strings import Bytes

DEEPEST = 100
_QUOTE, _BACKSLASH, _COMMA, _COLON, _SPACE, _LINE_FEED = b'"\\,: \n'
_OPEN_OBJECT, _CLOSE_OBJECT, _OPEN_ARRAY, _CLOSE_ARRAY = b"{}[]"
_SLOT_BITS = 12


@kernel
def outline(data: Bytes) -> tuple[int, int, int, bool, bool]:
    """Scan objects that follow one another, and blank out the commas between them.

    Returns the end of the last whole object; the line feeds before it; roughly how many keys there are, up to 4,096;
    whether anything but objects came before that end; and whether the scan stopped at nesting beyond ``DEEPEST``.
    """
    seen, parents = np.zeros(1 << _SLOT_BITS, np.bool_), np.zeros(DEEPEST + 1, np.uint64)
    at = opened = key = uint64(0)
    size, one = uint64(len(data)), uint64(1)
    end = depth = keys = lines = lines_before_end = 0
    first_stray = len(data)
    while at < size:
        byte = data[at]
        if byte == _QUOTE and depth:
            opened = at
            close = skip_to(data, int(np.int64(at)) + 1, _QUOTE, _BACKSLASH, _BACKSLASH)
            while close < len(data) and data[close] != _QUOTE:
                close = skip_to(data, close + 2, _QUOTE, _BACKSLASH, _BACKSLASH)
            at = uint64(close)
        elif byte == _COLON and depth:
            key = parents[depth]
            for inside in range(opened, at):
                key = (key + uint64(data[inside])) * uint64(0x9E3779B97F4A7C15)
            opened, slot = at, key >> uint64(64 - _SLOT_BITS)
            keys += not seen[slot]
            seen[slot] = True
        elif byte == _OPEN_OBJECT or (byte == _OPEN_ARRAY and depth):
            if depth == DEEPEST:
                return end, lines_before_end, keys, first_stray < end, True
            parents[depth + 1] = key if depth else uint64(0)
            depth += 1
        elif ((byte == _CLOSE_OBJECT) | (byte == _CLOSE_ARRAY)) and depth:
            depth -= 1
            key = parents[depth + 1]
            if not depth:
                end, lines_before_end = int(np.int64(at)) + 1, lines
        elif byte == _LINE_FEED:
            lines += 1
        elif not depth:
            if byte == _COMMA:
                data[at] = _SPACE
            elif byte > _SPACE:
                first_stray = min(first_stray, int(np.int64(at)))
        at += one
    return end, lines_before_end, keys, first_stray < end, False
