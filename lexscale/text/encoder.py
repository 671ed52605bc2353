"""Documents in, token ids and their vocabulary out."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from lexscale.errors import LexscaleError
from lexscale.text.chunks import expand
from lexscale.text.lexicon import Lexicon
from lexscale.text.strings import Ids, Notes, Offsets, Strings
from lexscale.text.tokenizers import LONGEST_RUN, Tokenizer
from lexscale.text.words import unglued

_RULE_BYTES = 1 << 18  # The rule makes a Python object for each token, so it takes this many bytes at a time.


@dataclass(frozen=True)
class Tokens:
    """Document ``i`` is ``ids[offsets[i]:offsets[i + 1]]``; an id is a position in ``words``."""

    ids: Ids
    offsets: Offsets
    words: Strings


class Encoder:
    """Interns the raw chunks of a text, and applies the tokenizer's exact rule only to the distinct ones."""

    def __init__(self, tokenizer: Tokenizer, expected_bytes: int = 0) -> None:
        self._tokenizer = tokenizer
        self._chunks = Lexicon(int(expected_bytes**0.7))  # Heaps' law, roughly
        self._batches: list[tuple[Ids, Offsets]] = []

    def add(self, documents: Strings, name: str = "") -> None:
        """Take some documents of the file ``name``. Their bytes may be overwritten."""
        if isinstance(documents, Notes) and not self._tokenizer.takes_notes:
            raise LexscaleError("a MIDI file holds no text; pass --tokenizer midi, or leave it out with --exclude")
        source, edges, ends = self._tokenizer.chunks(documents, name)
        known = len(self._chunks)
        ids = self._chunks.add_slices(source, edges)
        chunks = self._chunks.strings
        for chunk in known + np.flatnonzero(np.diff(chunks.offsets[known:]) > LONGEST_RUN):
            data, at = unglued(chunks.data[chunks.offsets[chunk] : chunks.offsets[chunk + 1]].tobytes()), 0
            while at < len(data):  # This refuses a run that is too long.
                at = self._tokenizer.next_cut(data, at + LONGEST_RUN // 2)
        self._batches.append((ids, ends))

    def finish(self) -> Tokens:
        """The tokens of all the documents taken."""
        chunks = self._chunks.strings
        words = Lexicon(len(chunks))
        plain = self._tokenizer.are_tokens(chunks)
        single = np.empty(len(chunks), np.int32)
        single[plain] = words.add(chunks.take(np.flatnonzero(plain)))
        several, bounds = self._apply_rule(chunks.take(np.flatnonzero(~plain)), words)
        rest = -1 - np.arange(len(bounds) - 1)
        one = np.diff(bounds) == 1
        rest[one] = several[bounds[:-1][one]]
        single[~plain] = rest

        ids = np.empty(sum(len(batch) for batch, _ in self._batches) + 2 * len(several) + 1, np.int32)
        while True:
            count, offsets = 0, [np.zeros(1, np.int64)]
            for batch, ends in self._batches:
                added, token_ends = expand(batch, ends, single, bounds, several, ids[min(count, len(ids) - 1) :])
                offsets.append(count + token_ends)
                count += added
            if count < len(ids):
                return Tokens(ids[:count], np.concatenate(offsets), words.strings)
            ids = np.empty(count + 1, np.int32)

    def _apply_rule(self, chunks: Strings, words: Lexicon) -> tuple[Ids, Offsets]:
        """The ids of the tokens of all these chunks, and where each chunk's begin."""
        ids, counts = [np.zeros(0, np.int32)], [np.zeros(1, np.int64)]
        cuts = np.searchsorted(chunks.offsets, np.arange(0, chunks.offsets[-1], _RULE_BYTES))
        for first, last in pairwise(sorted({*cuts.tolist(), len(chunks)})):
            data, edges, ends = self._tokenizer.tokens(Strings(chunks.data, chunks.offsets[first : last + 1]))
            ids.append(words.add_slices(data, edges))
            counts.append(np.diff(ends, prepend=0))
        return np.concatenate(ids), np.cumsum(np.concatenate(counts))
