"""Documents in, token ids and their vocabulary out."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lexscale.errors import LexscaleError
from lexscale.text.chunks import expand, gather
from lexscale.text.lexicon import Lexicon
from lexscale.text.slices import Slices
from lexscale.text.strings import Ids, Notes, Offsets, Strings, pooled
from lexscale.text.tokenizers import LONGEST_RUN, Tokenizer
from lexscale.text.words import unglued

_FEW_BYTES = 1 << 16  # Smaller batches wait for company, or the calls would cost more than the work.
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
        self._chunks = Lexicon(int(expected_bytes**0.74))  # Heaps' law, roughly
        self._batches: list[tuple[Ids, Offsets]] = []
        self._waiting: list[Strings] = []
        self._waiting_bytes = 0

    def add(self, documents: Strings, name: str = "") -> None:
        """Take some documents of the file ``name``. Their bytes may be overwritten."""
        if isinstance(documents, Notes) and not self._tokenizer.takes_notes:
            raise LexscaleError("a MIDI file holds no text; pass --tokenizer midi, or leave it out with --exclude")
        # What can be cut has no use for the name and finds no fault in so few bytes, so no error is put off.
        if self._tokenizer.can_cut and len(documents.data) < _FEW_BYTES:
            self._waiting.append(documents)
            self._waiting_bytes += len(documents.data)
            if self._waiting_bytes > 4 * _FEW_BYTES:
                self._take_waiting()
        else:
            self._take_waiting()
            self._take(documents, name)

    def _take_waiting(self) -> None:
        if self._waiting:
            self._take(Strings.concatenate(self._waiting), "")
            self._waiting, self._waiting_bytes = [], 0

    def _take(self, documents: Strings, name: str) -> None:
        source, edges, ends = self._tokenizer.chunks(documents, name)
        known = len(self._chunks)
        ids = self._chunks.add_slices(source, edges)
        self._check_lengths(known)
        self._batches.append((ids, ends))

    def _check_lengths(self, known: int) -> None:
        chunks = self._chunks.strings
        if chunks.offsets[-1] - chunks.offsets[known] <= LONGEST_RUN:
            return
        for chunk in known + np.flatnonzero(np.diff(chunks.offsets[known:]) > LONGEST_RUN):
            data, at = unglued(chunks.data[chunks.offsets[chunk] : chunks.offsets[chunk + 1]].tobytes()), 0
            while at < len(data):  # This refuses a run that is too long.
                at = self._tokenizer.next_cut(data, at + LONGEST_RUN // 2)

    def finish(self) -> Tokens:
        """The tokens of all the documents taken. This ends the encoder's use."""
        self._take_waiting()
        words, single, bounds, several = self._meanings()
        ids = pooled(sum(len(batch) for batch, _ in self._batches) + 2 * len(several) + 1, np.int32)
        while True:
            count, offsets = 0, [np.zeros(1, np.int64)]
            for batch, ends in self._batches:
                added, token_ends = expand(batch, ends, single, bounds, several, ids[min(count, len(ids) - 1) :])
                offsets.append(count + token_ends)
                count += added
            if count < len(ids):
                return Tokens(ids[:count], np.concatenate(offsets), words)
            ids = pooled(count + 1, np.int32)

    def _meanings(self) -> tuple[Strings, Ids, Offsets, Ids]:
        """The vocabulary, and the tokens of each chunk as ``expand`` takes them."""
        # Most chunks are words as they stand, so the other words join the same lexicon and nothing is hashed twice.
        lexicon, chunks = self._chunks, self._chunks.strings
        plain = self._tokenizer.are_tokens(chunks)
        owners, members, counts = [np.zeros(0, np.int64)], [np.zeros(0, np.int32)], [np.zeros(1, np.int64)]
        for chosen, (data, edges, ends) in self._apply_rule(chunks, np.flatnonzero(~plain)):
            owners.append(chosen)
            members.append(lexicon.add_slices(data, edges))
            counts.append(np.diff(ends, prepend=0))
        several, bounds = np.concatenate(members), np.cumsum(np.concatenate(counts))

        is_word = np.zeros(len(lexicon), bool)
        is_word[: len(plain)] = plain
        is_word[several] = True
        single = np.cumsum(is_word, dtype=np.int32) - np.int32(1)
        several = single[several]
        rest, one = -1 - np.arange(len(bounds) - 1), np.diff(bounds) == 1
        rest[one] = several[bounds[:-1][one]]
        single[np.concatenate(owners)] = rest
        return _taken(lexicon.strings, np.flatnonzero(is_word)), single, bounds, several

    def _apply_rule(self, chunks: Strings, chosen: Offsets) -> Iterator[tuple[Offsets, Slices]]:
        """The chosen chunks, some at a time and in any order, with their tokens."""
        if self._tokenizer.easy_tokens:
            left = [chosen[:0]]
            for some in _in_batches(chunks, chosen):
                slices, hard = self._tokenizer.easy_tokens(_taken(chunks, some))
                yield some[~hard], slices._replace(ends=slices.ends[~hard])
                left.append(some[hard])
            chosen = np.concatenate(left)
        for some in _in_batches(chunks, chosen):
            yield some, self._tokenizer.tokens(_taken(chunks, some))


def _in_batches(chunks: Strings, chosen: Offsets) -> list[Offsets]:
    batch = np.cumsum(chunks.offsets[chosen + 1] - chunks.offsets[chosen]) // _RULE_BYTES
    return np.split(chosen, np.flatnonzero(np.diff(batch)) + 1) if len(chosen) else []


def _taken(strings: Strings, chosen: Offsets) -> Strings:
    return Strings(*gather(strings.data, strings.offsets, chosen))
