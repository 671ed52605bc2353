"""Tokenizers whose chunks are runs of certain bytes, and whose rule takes many chunks as one string."""

import functools
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexscale.text.chunks import INNER, PLAIN, are_plain, byte_set, find_chunks
from lexscale.text.slices import Slices
from lexscale.text.strings import Bytes, Strings
from lexscale.text.words import unglued

NOT_LINE_END = 1 - byte_set(b"\r\n")


@dataclass(frozen=True)
class Runs:
    inside: Bytes  # the bytes that a chunk may hold; never a line end
    rule: Callable[[str], str]  # chunks, each ended by "\r" -> the same, with "\n" around their tokens
    prepare: Callable[[Bytes], None] | None = None  # rewrites the bytes in place before they are cut

    def chunks(self, documents: Strings, _name: str) -> Slices:
        if self.prepare:
            self.prepare(documents.data)
        return Slices(documents.data, *find_chunks(documents.data, documents.offsets, self.inside))

    def tokens(self, chunks: Strings) -> Slices:
        offsets = chunks.offsets
        ended = np.insert(chunks.data[offsets[0] : offsets[-1]], offsets[1:] - offsets[0], ord("\r"))
        data = Strings.join([self.rule(unglued(ended.tobytes()).decode()).encode()]).data
        return Slices(data, *find_chunks(data, np.append(0, np.flatnonzero(data == ord("\r"))), NOT_LINE_END))

    def are_tokens(self, chunks: Strings) -> NDArray[np.bool_]:
        return are_plain(chunks.data, chunks.offsets, self._roles)

    @functools.cached_property
    def _roles(self) -> Bytes:
        """What the rule leaves alone, learnt from the rule: most chunks then need not go through it.

        A character is ``INNER`` if it is kept between two letters, and ``PLAIN`` if two of it also make one token.
        Among those of one or two bytes, only marks can change with their neighbours.
        """
        characters = [c for c in map(chr, range(0x800)) if c not in "\r\n" and unicodedata.category(c)[0] != "M"]
        roles = np.zeros(0x800, np.uint8)
        for role, shape in ((INNER, "a{}a"), (PLAIN, "{0}{0}")):
            chunks = [shape.format(character) for character in characters]
            results = self.rule("\r".join(chunks) + "\r").split("\r")
            kept = zip(characters, chunks, results, strict=False)
            characters = [character for character, chunk, result in kept if result.strip("\n") == chunk]
            roles[list(map(ord, characters))] = role
        return roles
