"""Plain text, from a stream of any length or from any part of a file, less Project Gutenberg's boilerplate.

Text is handled a window at a time. A window's margins are wide enough that nothing beyond them bears on its
middle, so two neighbours, even in different workers, agree on where one's text ends and the other's begins.
"""

import codecs
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import pairwise
from typing import IO, NamedTuple

from lexscale.errors import LexscaleError
from lexscale.text import gutenberg
from lexscale.text.decoding import check_utf8, transcode
from lexscale.text.documents import Documents
from lexscale.text.strings import Strings
from lexscale.text.tokenizers import LONGEST_RUN, Tokenizer

LARGEST_RECORD = 100_000_000  # bytes; the longest novels take a tenth of this
BLOCK_BYTES = 8 << 20
_MARGIN = gutenberg.REACH_BYTES + LONGEST_RUN
_PASSAGE_BYTES = 1 << 20  # small enough for the tokenizer's arrays to stay in the cache


class _Window(NamedTuple):
    data: bytes
    start: int  # data[start:stop] is the middle
    stop: int
    offset: int  # of data[0] in the file, if that is in UTF-8


def read_plain(
    file: IO[bytes], name: str, encoding: str, tokenizer: Tokenizer, start: int = 0, stop: int | None = None
) -> Iterator[Documents]:
    """The file as one document, in passages if the tokenizer allows.

    With ``start`` or ``stop``, it must allow them, and the encoding must be seekable.
    """
    if not tokenizer.can_cut:
        yield Documents(gutenberg.without_boilerplate(read_whole(file, name, encoding)))
        return
    continued = start > 0
    for window in _windows(file, name, encoding, start, stop):
        for first, last in _passages(window, tokenizer):
            text = memoryview(window.data)[first:last]
            if encoding == "utf-8":
                check_utf8(text, name, window.offset + first)
            yield Documents(Strings.join([text]), continued)
            continued = True
    if not continued:
        yield Documents(Strings.join([b""]))


def read_whole(file: IO[bytes], name: str, encoding: str) -> Strings:
    """All of a file as one string, less its byte order mark."""
    data = bytearray()
    for block in transcode(_blocks(file, 0, None), encoding, name):
        data += block
        if len(data) > LARGEST_RECORD:
            raise LexscaleError(
                f"{name}: over {LARGEST_RECORD:,} bytes, and this format or tokenizer takes a file whole; split it"
            )
    begin = len(codecs.BOM_UTF8) * data.startswith(codecs.BOM_UTF8)
    check_utf8(data, name, 0)
    return Strings.join([memoryview(data)[begin:]])


def _windows(file: IO[bytes], name: str, encoding: str, start: int, stop: int | None) -> Iterator[_Window]:
    offset = max(start - _MARGIN, 0)
    if offset:
        file.seek(offset)
    parts = list(transcode([file.read(start - offset)], encoding, name, offset)) if start else []
    middle = size = sum(map(len, parts))
    for block in transcode(_blocks(file, start, stop), encoding, name, start):
        if size - middle >= 2 * _MARGIN and len(block) >= _MARGIN:
            data = b"".join([*parts, block[:_MARGIN]])  # Unlike adding, joining copies once and frees the GIL.
            yield _Window(data, middle, size, offset)
            parts, middle, size, offset = [data[size - _MARGIN : size]], _MARGIN, _MARGIN, offset + size - _MARGIN
        parts.append(block)
        size += len(block)
    if stop is not None:
        parts += transcode([file.read(_MARGIN)], encoding, name, stop)
    yield _Window(b"".join(parts), middle, size, offset)


def _blocks(file: IO[bytes], start: int, stop: int | None) -> Iterable[bytes]:
    if stop is None:
        return iter(partial(file.read, BLOCK_BYTES), b"")
    return (file.read(min(BLOCK_BYTES, stop - at)) for at in range(start, stop, BLOCK_BYTES))


def _passages(window: _Window, tokenizer: Tokenizer) -> Iterator[tuple[int, int]]:
    """The ranges of the window's own text that are not boilerplate, each cut where no token is."""
    data = window.data
    begin = len(codecs.BOM_UTF8) if window.offset == 0 and data.startswith(codecs.BOM_UTF8) else 0
    start = max(tokenizer.next_cut(data, window.start), begin) if window.start else begin
    stop = tokenizer.next_cut(data, window.stop) if window.stop < len(data) else len(data)
    for skip_from, skip_to in [*gutenberg.boilerplate(data, begin), (stop, stop)]:
        end = min(skip_from, stop)
        inner = range(start + _PASSAGE_BYTES, end - _PASSAGE_BYTES // 2, _PASSAGE_BYTES)
        cuts = [start, *(min(tokenizer.next_cut(data, at), end) for at in inner), end]
        yield from ((first, last) for first, last in pairwise(cuts) if first < last)
        start = max(start, skip_to)
