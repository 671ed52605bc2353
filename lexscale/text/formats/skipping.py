"""Passing quickly over the bytes that mean nothing to a parser."""

from lexscale.jit import kernel
from lexscale.text.intrinsics import VECTOR, between, lowest_bit
from lexscale.text.strings import Bytes


@kernel
def skip_to(data: Bytes, at: int, byte: int, low: int, high: int) -> int:
    """The first place from ``at`` on that holds ``byte``, or one from ``low`` to ``high``; else the data's length."""
    while at + VECTOR <= len(data):
        found = between(data, at, byte, byte) | between(data, at, low, high)
        if found:
            return at + lowest_bit(found)
        at += VECTOR
    while at < len(data) and data[at] != byte and not low <= data[at] <= high:
        at += 1
    return min(at, len(data))
