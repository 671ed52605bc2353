"""ICU's word breaker. icu4py holds the GIL and makes an object of each word, so a kernel calls its library instead."""

import ctypes
import functools
from collections.abc import Callable
from ctypes import POINTER, c_char_p, c_int, c_int32, c_void_p
from typing import Any, NamedTuple

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from lexscale.jit import kernel
from lexscale.text.intrinsics import call_address, copy, load_word
from lexscale.text.strings import PADDING, Bytes, Offsets
from lexscale.text.utf8 import decode

_UBRK_WORD = 1
_LINE_FEED, _RETURN = b"\n\r"


class _Library(NamedTuple):
    open: Callable[..., int | None]
    close: Callable[[int], None]
    next_address: int


@functools.cache
def word_breaker() -> Any:
    from icu4py.breakers import WordBreaker

    # ICU loads a dictionary when it first meets its script. Until then it would treat the long-vowel mark, which
    # belongs to no script, differently, and a result would depend on what the process had read before.
    list(WordBreaker("\u6f22\u5b57", "root"))
    return WordBreaker


@functools.cache
def library() -> _Library | None:
    """The C interface of the ICU that icu4py has loaded; None where the system does not show it, as on Windows."""
    import icu4py.breakers

    word_breaker()
    try:
        loaded, major = ctypes.CDLL(icu4py.breakers.__file__), icu4py.icu_version_info[0]
        open, close, next = (loaded[f"ubrk_{name}_{major}"] for name in ("open", "close", "next"))
    except (OSError, AttributeError):
        return None
    open.argtypes, open.restype = [c_int, c_char_p, c_void_p, c_int32, POINTER(c_int)], c_void_p
    close.argtypes, close.restype = [c_void_p], None
    return _Library(open, close, ctypes.cast(next, c_void_p).value or 0)


def break_runs(text: Bytes, runs: Offsets) -> Bytes:
    """Padded ``text`` with a line feed put between the words of ``text[runs[0]:runs[1]]``, and so on.

    The runs hold no character of four bytes, and there must be a ``library``.
    """
    icu, status = library(), c_int(0)
    assert icu
    units, places = _in_utf16(text, runs)
    breaker = icu.open(_UBRK_WORD, b"root", units.ctypes.data, len(units), status)
    if not breaker:
        raise RuntimeError(f"ICU could not make a word breaker (error {status.value})")
    try:
        return _with_breaks(text, places, icu.next_address, breaker)
    finally:
        icu.close(breaker)


@kernel
def _in_utf16(text: Bytes, runs: Offsets) -> tuple[NDArray[np.uint16], Offsets]:
    """The runs, each ended by a carriage return, and the place in ``text`` of each code unit."""
    units, places = np.empty(len(text), np.uint16), np.empty(len(text), np.int64)
    count = 0
    for run in range(0, len(runs), 2):
        at = runs[run]
        while at < runs[run + 1]:
            code, size = decode(load_word(text, at))
            units[uint64(count)], places[uint64(count)] = code, at
            at, count = at + size, count + 1
        units[count], places[count] = _RETURN, at
        count += 1
    return units[:count], places[:count]


@kernel
def _with_breaks(text: Bytes, places: Offsets, next_address: int, breaker: int) -> Bytes:
    broken = np.empty(len(text) + len(places), np.uint8)
    done = size = 0
    while True:
        unit = call_address(next_address, breaker)
        stop = places[unit] if 0 <= unit < len(places) else len(text) - PADDING
        copy(text, done, stop, broken, size)
        size, done = size + stop - done, stop
        if not 0 <= unit < len(places):
            return broken[: size + PADDING]
        broken[size] = _LINE_FEED
        size += 1
