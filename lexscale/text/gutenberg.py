"""Where Project Gutenberg's headers, footers and licences lie in UTF-8 text.

Boilerplate runs from an opener (the start of the file, or a book's end marker) to a closer within reach (a book's
start marker, the end of an old header's small print or, for a footer, the end of the file). With no closer in
reach, nothing is removed, so a stray marker costs no text. Where an unmarked text follows a footer, the last line of
the licence closes it.
"""

import codecs
import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy import uint64

from lexscale.jit import kernel
from lexscale.text.strings import Bytes, Offsets, Strings, read_only

VERSION = 3
_REACH = 60_000  # characters, with a CRLF as one
REACH_BYTES = 4 * _REACH + 4096  # Bytes further off than this never decide whether a byte is boilerplate.

_MARKERS = rb"""
         (?P<start> (?:\xef\xbb\xbf|\ {1,8})?\*{3,5}\ ?START\ OF\ (?:THE\ |THIS\ )?(?:COPYRIGHTED\ )?PROJECT\ GUTENBERG
                    (?>\r\n|[^*\x80-\xbf][\x80-\xbf]{0,3}){0,300}+ \*{3,5} )
       | (?P<end> (?:\ {0,8}\*{2,5}\ ?)? (?:END\ OF\ (?:THE\ |THIS\ )?(?:COPYRIGHTED\ )?
                                           | (?-i:The\ [Ee]nd\ of\ (?:[Tt]he\ )?(?=Project\ Gutenberg\ [Ee]-?[TtBb]))
                                           | (?-i:End\ |Ende\ dieses\ |Fin\ de\ )) PROJE[CK]T\ GUTENBERG )
       | (?P<small_print> \*\*\*\ ?START\*\*\ ?THE\ SMALL\ PRINT )
       | (?P<small_print_end> (?:\*{1,3}\ ?END[*\x20]+THE\ SMALL\ PRINT | \*SMALL\ PRINT!\ Ver | \["SMALL\ PRINT"\ V\.)
                              [^\r\n]{0,200} )
       | (?P<licence_end> [^\r\n]{0,60}?HEAR\ ABOUT\ NEW\ EBOOKS\. )
       | (?P<notice> <<THIS\ ELECTRONIC\ VERSION\ OF\ THE\ COMPLETE\ WORKS [^>]{0,1000}+ >> )"""
# Text that was copied from a web page has no-break spaces.
_MARKER = re.compile(_MARKERS.replace(rb"\ ", rb"(?:\ |\xc2\xa0)"), re.IGNORECASE | re.VERBOSE)
_CLUES = np.array([list(clue) for clue in (b"gutenber", b"small pr", b"new eboo", b"<<this e")], np.uint8)
_LEAD = 80  # A marker's clue lies within this many bytes of the start of its line.
_AFTERWORD = 2_000  # So few bytes after the licence are more of the footer, and not another text.
_BLANK_TO_THE_END = re.compile(rb"[\s\x1a]*+\Z")
_BLOCK = 256


class _Marker(NamedTuple):
    start: int
    stop: int
    kind: str


def boilerplate(data: bytes, begin: int = 0) -> list[tuple[int, int]]:
    """The ranges of boilerplate, in order of their starts; they may overlap. The text starts at ``begin``."""
    if not (clues := _clues(read_only(data)).tolist()):
        return []
    starts = dict.fromkeys(_line_start(data, begin, at) for at in clues)
    matches = (_MARKER.match(data, at) for at in starts if at is not None)
    markers = [_Marker(*match.span(), str(match.lastgroup)) for match in matches if match]
    return sorted(_ranges(data, begin, markers)) if markers else []


def without_boilerplate(texts: Strings) -> Strings:
    """Each text as it would be read from a file of its own."""
    whole, pieces, done = memoryview(texts.data), [], 0  # type: ignore[arg-type]
    removed = np.zeros(len(texts.offsets), np.int64)
    suspects = np.searchsorted(texts.offsets, _clues(read_only(texts.data[: texts.offsets[-1]])), "right") - 1
    for index in dict.fromkeys(suspects.tolist()):
        start, stop = texts.offsets[index : index + 2].tolist()
        data = bytes(whole[start:stop])
        for first, last in boilerplate(data, len(codecs.BOM_UTF8) * data.startswith(codecs.BOM_UTF8)):
            first, last = max(start + first, done), max(start + last, done)
            pieces.append(whole[done:first])
            removed[index + 1] += last - first
            done = last
    if not pieces:
        return texts
    return Strings(Strings.join([*pieces, whole[done : texts.offsets[-1]]]).data, texts.offsets - removed.cumsum())


def _line_start(data: bytes, begin: int, at: int) -> int | None:
    earliest = max(at - _LEAD, begin)
    line_end = max(data.rfind(b"\n", earliest, at), data.rfind(b"\r", earliest, at))
    return line_end + 1 if line_end >= 0 else begin if earliest == begin else None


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

    yield from ((notice.start, notice.stop) for notice in by_kind["notice"])
    for opener in [_Marker(begin, begin, "file_start"), *by_kind["end"], *by_kind["small_print"]]:
        old = in_reach("small_print_end", opener.stop)
        closer = None if opener.kind == "small_print" else in_reach("start", opener.stop)
        if opener.kind == "end" and not closer:
            licence = None if old else in_reach("licence_end", opener.stop)
            more = licence and len(data) - licence.stop > _AFTERWORD
            closer = licence if more else in_reach("file_end", opener.stop) or licence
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
def _is_clue(data: Bytes, at: uint64) -> bool:
    found = False
    for clue in range(len(_CLUES)):
        same = True
        for offset in (0, 1, 4, 6, 7):  # Five bytes of the eight seldom agree by chance.
            same &= np.uint8(data[at + uint64(offset)] | 32) == _CLUES[clue, offset]
        found |= same
    return found


@kernel
def _clues(data: Bytes) -> Offsets:
    """Where a word that every marker holds may begin."""
    found = np.empty(len(data) // 2 + 1, np.int64)
    count = 0
    for block in range(0, len(data) - 7, _BLOCK):
        start, stop = uint64(block), uint64(min(block + _BLOCK, len(data) - 7))
        suspect = False
        for at in range(start, stop):  # This loop has no branch, so it is compiled to vector instructions.
            suspect |= _is_clue(data, uint64(at))
        if suspect:
            for at in range(start, stop):
                if _is_clue(data, uint64(at)):
                    found[count] = at
                    count += 1
    return found[:count]
