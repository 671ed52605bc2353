"""Tokenizers whose chunks are runs of certain bytes, and whose rule takes many chunks as one string."""

import functools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexscale.text.alphabet import Alphabet
from lexscale.text.chunks import byte_ranges, byte_set, find_chunks
from lexscale.text.icu import break_runs
from lexscale.text.respelling import are_plain, respell
from lexscale.text.slices import Slices
from lexscale.text.strings import PADDING, Bytes, Strings
from lexscale.text.words import glue, unglued

NOT_LINE_END = byte_ranges(1 - byte_set(b"\r\n"))


@dataclass(frozen=True)
class Runs:
    inside: Bytes  # the ranges of the bytes that a chunk may hold; never a line end
    rule: Callable[[str], str]  # chunks, each ended by "\r" -> the same, with "\n" around their tokens
    unspaced: bool = False  # whether the rule joins the lines of unspaced scripts, and breaks them by dictionary
    lower: bool = False  # whether, besides, ASCII capitals are lowered before the bytes are cut

    def chunks(self, documents: Strings, _name: str) -> Slices:
        if self.unspaced:
            glue(documents.data, self.lower)
        return Slices(documents.data, *find_chunks(documents.data, documents.offsets, self.inside))

    def tokens(self, chunks: Strings) -> Slices:
        offsets = chunks.offsets
        ended = np.insert(chunks.data[offsets[0] : offsets[-1]], offsets[1:] - offsets[0], ord("\r"))
        return _sliced(Strings.join([self.rule(unglued(ended.tobytes()).decode()).encode()]).data)

    def are_tokens(self, chunks: Strings) -> NDArray[np.bool_]:
        """Whether each chunk is a token as it stands. This also learns their characters, for ``easy_tokens``."""
        plain, unknown = are_plain(chunks.data, chunks.offsets, self._alphabet.table)
        if not unknown.any():
            return plain
        self._alphabet.learn(np.flatnonzero(unknown))
        return are_plain(chunks.data, chunks.offsets, self._alphabet.table)[0]

    def easy_tokens(self, chunks: Strings) -> tuple[Slices, NDArray[np.bool_]]:
        text, runs, hard = respell(chunks.data, chunks.offsets, self._alphabet.table)
        return _sliced(break_runs(text, runs) if len(runs) else text), hard

    @functools.cached_property
    def _alphabet(self) -> Alphabet:
        return Alphabet(self.rule, self.unspaced)


def _sliced(text: Bytes) -> Slices:
    """The tokens in what a rule wrote."""
    return Slices(text, *find_chunks(text, np.append(0, np.flatnonzero(text[:-PADDING] == ord("\r"))), NOT_LINE_END))
