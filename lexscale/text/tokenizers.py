"""The tokenizers, by name."""

import codecs
import functools
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from string import ascii_letters, digits

import numpy as np
import regex

from lexscale.errors import LexscaleError
from lexscale.settings import suggest
from lexscale.text import words
from lexscale.text.chunks import INNER, PLAIN, byte_set
from lexscale.text.strings import Bytes

LONGEST_RUN = 1_000_000  # bytes without a place where a tokenizer could stop

_ALPHANUMERIC = (ascii_letters + digits).encode()
_NOT_ASCII = range(128, 256)


class RunTooLongError(LexscaleError):
    def __init__(self) -> None:
        super().__init__(f"over {LONGEST_RUN:,} bytes go by without a token's end; check the file and --tokenizer")


@dataclass(frozen=True)
class Tokenizer:
    """A tokenizer in two steps: a fast cut of bytes into chunks, then an exact rule for each distinct chunk."""

    version: int  # raised whenever the tokens of some text change
    inside: Bytes  # the bytes that a chunk may hold; never a line end
    rule: Callable[[str], str]  # chunks, each ended by "\r" -> the same, with "\n" around their tokens
    cut: regex.Pattern[str]  # a text may be cut before any match, and its tokens stay the same
    prepare: Callable[[Bytes], None] | None = None  # rewrites the bytes in place before they are cut

    @property
    def can_cut(self) -> bool:
        """Whether a document can be tokenised in passages, and so by several workers."""
        return True

    @functools.cached_property
    def roles(self) -> Bytes:
        """What the rule leaves alone, learnt from the rule: most chunks then need not go through it.

        A character is ``PLAIN`` if it is a token by itself, and ``INNER`` if it is kept between two letters. Among
        those of one or two bytes, only marks can change with their neighbours.
        """
        characters = [c for c in map(chr, range(0x800)) if c not in "\r\n" and unicodedata.category(c)[0] != "M"]
        roles = np.zeros(0x800, np.uint8)
        for role, shape in ((INNER, "a{}a"), (PLAIN, "{}")):
            chunks = [shape.format(character) for character in characters]
            results = self.rule("\r".join(chunks) + "\r").split("\r")
            for character, chunk, result in zip(characters, chunks, results, strict=False):
                if result.strip("\n") == chunk:
                    roles[ord(character)] = role
        return roles

    def next_cut(self, data: bytes | memoryview, at: int) -> int:
        """The first safe place to cut UTF-8 ``data`` after ``at``. It depends on no byte before ``at``."""
        while at < len(data) and data[at] & 0xC0 == 0x80:
            at += 1
        for reach in (256, LONGEST_RUN):
            text, _ = codecs.utf_8_decode(data[at : at + reach], "surrogateescape", False)
            if match := self.cut.search(text, 1):
                return at + len(text[: match.start()].encode(errors="surrogateescape"))
        if len(data) - at > LONGEST_RUN:
            raise RunTooLongError
        return len(data)


def _strip_lines(chunks: str) -> str:
    return "\r".join(map(str.strip, chunks.split("\r")))


_TOKENIZERS = {
    "words": Tokenizer(
        version=1,
        inside=byte_set([*_ALPHANUMERIC, *b"'", *_NOT_ASCII]),
        rule=words.split_words,
        cut=words.CUT,
        prepare=words.prepare_words,
    ),
    "lines": Tokenizer(
        version=1,
        inside=1 - byte_set(b"\r\n"),
        rule=_strip_lines,
        cut=regex.compile("[\r\n]"),
    ),
}


def get_tokenizer(name: str) -> Tokenizer:
    if name not in _TOKENIZERS:
        raise LexscaleError(f"unknown tokenizer {name!r}; {suggest(name, _TOKENIZERS)}")
    return _TOKENIZERS[name]
