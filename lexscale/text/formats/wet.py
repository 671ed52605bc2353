"""Common Crawl's WET files: the conversion records of a WARC file (ISO 28500)."""

from collections.abc import Iterator
from itertools import count
from typing import IO

from lexscale.errors import LexscaleError
from lexscale.text.documents import Documents
from lexscale.text.formats.records import in_batches, too_large
from lexscale.text.plain import LARGEST_RECORD

_FIELDS = {"url": "warc-target-uri", "date": "warc-date", "language": "warc-identified-content-language"}
_LARGEST_HEADER = 1_000_000


def read_wet(file: IO[bytes], name: str) -> Iterator[Documents]:
    return in_batches(_pages(file, name), list(_FIELDS), name)


def _pages(file: IO[bytes], name: str) -> Iterator[list[str | None]]:
    for number in count(1):
        place = f"{name}: record {number:,}"
        if (header := _header(file, place)) is None:
            return
        length, kind = header.get("content-length", ""), header.get("warc-type")
        if kind in ("request", "response"):
            raise LexscaleError(f"{place}: a raw web page, not its text; use the crawl's WET files")
        if not (length.isdecimal() and len(length) < 20):
            raise _damaged(place)
        if int(length) > LARGEST_RECORD:
            raise too_large(place)
        if len(text := file.read(int(length))) < int(length):
            raise _damaged(place)
        if kind == "conversion":
            # The format fixes the encoding, so a bad byte is one page's fault and no reason to stop a crawl.
            yield [text.decode(errors="replace"), *map(header.get, _FIELDS.values())]


def _header(file: IO[bytes], place: str) -> dict[str, str] | None:
    while (line := file.readline(_LARGEST_HEADER)).isspace():
        pass
    if not line:
        return None
    header: dict[str, str] = {}
    room = _LARGEST_HEADER
    if line.startswith((b"WARC/", b"\xef\xbb\xbfWARC/")):
        while (line := file.readline(room)).endswith(b"\n"):
            if line.isspace():
                return header
            field, _, value = line.decode(errors="replace").partition(":")
            header[field.lower()] = value.strip()
            room -= len(line)
    raise _damaged(place)


def _damaged(place: str) -> LexscaleError:
    return LexscaleError(f"{place}: a damaged or truncated WARC record; fetch the file again")
