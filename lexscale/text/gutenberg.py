"""Where Project Gutenberg's headers, footers and licences lie in UTF-8 text.

Boilerplate runs from an opener (the start of the file, or a book's end marker) to a closer within reach (a book's
start marker, the end of an old header's small print or, for a footer, the end of the file). With no closer in
reach, nothing is removed, so a stray marker costs no text.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy import uint64

from lexscale.jit import kernel
from lexscale.text.strings import Bytes, Offsets

VERSION = 1
_REACH = 60_000  # characters, with a CRLF as one
REACH_BYTES = 4 * _REACH + 4096  # Bytes further off than this never decide whether a byte is boilerplate.

_MARKER = re.compile(
    rb"""(?P<start> \*\*\*\ ?START\ OF\ TH(?:E|IS)\ PROJECT\ GUTENBERG
                    (?>\r\n|[^*\x80-\xbf][\x80-\xbf]{0,3}){0,300}+ \*\*\* )
       | (?P<end> (?:\*\*\*\ ?)?END\ OF\ (?:THE\ |THIS\ )?PROJECT\ GUTENBERG )
       | (?P<small_print> \*\*\*\ ?START\*\*\ ?THE\ SMALL\ PRINT )
       | (?P<small_print_end> \*\ ?END[*\ ]+THE\ SMALL\ PRINT [^\r\n]{0,200} | \*SMALL\ PRINT!\ Ver [^\r\n]{0,200} )""",
    re.IGNORECASE | re.VERBOSE,
)
_BLANK_TO_THE_END = re.compile(rb"[\s\x1a]*+\Z")
_BLOCK = 256


class _Marker(NamedTuple):
    start: int
    stop: int
    kind: str


def boilerplate(data: bytes, begin: int = 0) -> list[tuple[int, int]]:
    """The ranges of boilerplate, in order of their starts; they may overlap. The text starts at ``begin``."""
    starts = [begin, *_suspect_lines(np.frombuffer(data, np.uint8)).tolist()]
    markers = [_Marker(*match.span(), str(match.lastgroup)) for at in starts if (match := _MARKER.match(data, at))]
    return sorted(_ranges(data, begin, markers)) if markers else []


def _ranges(data: bytes, begin: int, markers: list[_Marker]) -> Iterator[tuple[int, int]]:
    by_kind: dict[str, list[_Marker]] = {kind: [] for kind in _MARKER.groupindex}
    for marker in [*markers, _Marker(len(data), len(data), "file_end")]:
        by_kind.setdefault(marker.kind, []).append(marker)

    def following(kind: str, at: int) -> _Marker | None:
        index = bisect_left(by_kind[kind], (at,))
        return by_kind[kind][index] if index < len(by_kind[kind]) else None

    def in_reach(kind: str, at: int) -> _Marker | None:
        marker = following(kind, at)
        return marker if marker and _within_reach(data, at, marker.start) else None

    for opener in [_Marker(begin, begin, "file_start"), *by_kind["end"], *by_kind["small_print"]]:
        old = in_reach("small_print_end", opener.stop)
        closer = None if opener.kind == "small_print" else in_reach("start", opener.stop)
        if opener.kind == "end":
            closer = closer or in_reach("file_end", opener.stop)
        if old and closer:  # Small print ends a header, and not a footer, if a book comes between it and the closer.
            book_end = following("end", old.stop)
            closer = old if book_end and book_end.start < closer.start else closer
        elif old and not (opener.kind == "file_start" and _BLANK_TO_THE_END.match(data, old.stop)):
            closer = old
        if closer:
            yield opener.start, closer.stop


def _within_reach(data: bytes, start: int, stop: int) -> bool:
    if stop - start <= _REACH or stop - start > 4 * _REACH:
        return stop - start <= _REACH
    return len(data[start:stop].replace(b"\r\n", b"\n").decode(errors="replace")) <= _REACH


@kernel
def _is_suspect(data: Bytes, at: uint64) -> bool:
    first, second, third = data[at + uint64(1)], data[at + uint64(2)], data[at + uint64(3)]
    stars = (first == 42) & ((second == 42) | (third | 32 == 110) | (third | 32 == 101) | (third | 32 == 109))
    end = (first | 32 == 101) & (second | 32 == 110) & (third | 32 == 100)
    return ((data[at] == 10) | (data[at] == 13)) & (stars | end)


@kernel
def _suspect_lines(data: Bytes) -> Offsets:
    """The starts of the lines that begin as a marker does: with "**", "*EN", "* E", "*SM" or "END"."""
    found = np.empty(len(data) // 2 + 1, np.int64)
    count = 0
    for block in range(0, len(data) - 3, _BLOCK):
        start, stop = uint64(block), uint64(min(block + _BLOCK, len(data) - 3))
        suspect = False
        for at in range(start, stop):  # This loop has no branch, so it is compiled to vector instructions.
            suspect |= _is_suspect(data, at)
        if suspect:
            for at in range(start, stop):
                if _is_suspect(data, at):
                    found[count] = at + uint64(1)
                    count += 1
    return found[:count]
