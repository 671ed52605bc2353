"""A file's text in UTF-8: whole, or in blocks that a reader consumes a record at a time."""

import codecs
from collections.abc import Iterable, Iterator
from functools import partial
from typing import IO

from lexscale.text.decoding import check_utf8, transcode
from lexscale.text.formats.records import BATCH_BYTES
from lexscale.text.plain import LARGEST_RECORD, read_whole


def blocks_of(file: IO[bytes]) -> Iterator[bytes]:
    return iter(partial(file.read, BATCH_BYTES), b"")


class Backlog:
    """The text that has been read and not yet taken. The first block is byte ``offset`` of the file ``name``."""

    def __init__(self, blocks: Iterable[bytes], name: str, encoding: str, offset: int = 0) -> None:
        self._blocks, self._name, self._offset = transcode(blocks, encoding, name, offset), name, offset
        self.data = bytearray()
        self.ended = False
        self.read_more()
        if self.data.startswith(codecs.BOM_UTF8):
            self.take(len(codecs.BOM_UTF8))

    def read_more(self) -> None:
        """At least double the backlog, so that a long record is scanned only a few times."""
        wanted = min(max(2 * len(self.data), BATCH_BYTES // 2), LARGEST_RECORD)
        for block in self._blocks:
            self.data += block
            if len(self.data) > wanted:
                return
        self.ended = True

    def take(self, size: int) -> bytearray:
        taken, self.data = self.data, self.data[size:]
        del taken[size:]
        check_utf8(taken, self._name, self._offset)
        self._offset += size
        return taken


def whole_text(file: IO[bytes], name: str, encoding: str) -> str:
    """A file that is cleaned in one go, with every line ended by a line feed and no spaces before that."""
    text = read_whole(file, name, encoding).to_arrow()[0].as_py()
    lines = text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").split("\n")
    return "\n".join(line.rstrip(" \t") for line in lines)
