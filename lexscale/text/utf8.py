"""UTF-8, for kernels."""

import numpy as np
from numpy import uint8, uint64

from lexscale.jit import kernel
from lexscale.text.strings import Bytes

BEYOND = 0xFFFF  # stands for every character of four bytes


@kernel
def decode(word: uint64) -> tuple[uint64, int]:
    """The code point and the size of the character that ``load_word`` found at the start of a word."""
    lead = word & uint64(0xFF)
    if lead < 0x80:
        return lead, 1
    code = (lead & uint64(0x1F)) << uint64(6) | word >> uint64(8) & uint64(0x3F)
    if lead < 0xE0:
        return code, 2
    if lead < 0xF0:
        return code << uint64(6) | word >> uint64(16) & uint64(0x3F), 3
    return uint64(BEYOND), 4


@kernel
def _is_wrong(third: uint8, second: uint8, last: uint8, byte: uint8) -> bool:
    """Whether a byte cannot follow these three."""
    goes_on = (last >= uint8(0xC0)) | (second >= uint8(0xE0)) | (third >= uint8(0xF0))
    wrong = goes_on != (uint8(byte & 0xC0) == uint8(0x80))
    wrong |= (byte > uint8(0xF4)) | (uint8(byte & 0xFE) == uint8(0xC0))
    # Some leads allow only a part of the range: the rest is overlong, a surrogate, or beyond Unicode.
    wrong |= last == (uint8(0xE0) if byte < uint8(0xA0) else uint8(0xED))
    return wrong | (last == (uint8(0xF0) if byte < uint8(0x90) else uint8(0xF4)))


@kernel
def is_utf8(data: Bytes) -> bool:
    """Whether three or more bytes are valid."""
    wrong, none = False, uint8(0)
    for at in range(uint64(len(data) - 3)):  # This loop has no branch, so it is compiled to vector instructions.
        wrong |= _is_wrong(data[at], data[at + uint64(1)], data[at + uint64(2)], data[at + uint64(3)])
    rim = np.array([data[-3], data[-2], data[-1], none, data[0], data[1], data[2]])
    for first in range(4):  # The end must be able to come before a space, and the start after one.
        wrong |= _is_wrong(rim[first], rim[first + 1], rim[first + 2], rim[first + 3])
    return not wrong
