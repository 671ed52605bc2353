"""The text, segment and document lengths at which some texts can be compared fairly."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from lexscale.laws.segments import Integers
from lexscale.laws.taylor import MIN_SEGMENTS

Key = TypeVar("Key", bound=Hashable)
Lengths = Counter[int]  # how many of a text's documents have each length

_ROUND_LENGTHS = (5000, 2000, 1000, 500, 200, 100, 50)
_SHORTEST_SEGMENT = 2
_SEGMENTS_IN_A_PIECE = 4  # With one, α could not tell a document from its own words in any order.


class Match(NamedTuple, Generic[Key]):
    kept: list[Key]  # the texts that are long enough
    tokens: int
    segment_length: int
    document_length: int | None  # None where each text is one document


def best_match(
    texts: Mapping[Key, Lengths],
    groups: Sequence[Sequence[Key]],
    usual: int,
    segment_length: int | None,
    document_length: int | None,
    tokens: int | None,
) -> Match[Key]:
    """The given lengths, and the longest others that keep two texts and half of each group, or else the most."""
    lengths = [segment_length] if segment_length else [usual, *(n for n in _ROUND_LENGTHS if n < usual)]

    def merit(match: Match[Key]) -> tuple[bool, int]:
        kept = set(match.kept)
        return len(kept) > 1, sum(2 * len(kept.intersection(group)) >= len(group) for group in groups)

    return max((_match(texts, length, not segment_length, document_length, tokens) for length in lengths), key=merit)


def piece_starts(bounds: Integers, length: int) -> Integers:
    """Where the pieces begin, when each document is cut into as many of ``length`` as it holds."""
    pieces = np.diff(bounds) // length
    return np.repeat(bounds[:-1] - (np.cumsum(pieces) - pieces) * length, pieces) + np.arange(pieces.sum()) * length


def _match(
    texts: Mapping[Key, Lengths], length: int, may_shorten: bool, piece: int | None, tokens: int | None
) -> Match[Key]:
    sizes = {key: _tokens_in_pieces(documents, 1) for key, documents in texts.items()}
    kept = [key for key in texts if sizes[key] >= max(MIN_SEGMENTS * length, tokens or 0)]
    if piece is None and any(max(texts[key]) < sizes[key] for key in kept):
        piece = min(_typical(texts[key], sizes[key]) for key in kept)
        piece = max(min(piece, tokens or piece), _SHORTEST_SEGMENT if may_shorten else length)
    if piece:
        length = min(length, max(piece // _SEGMENTS_IN_A_PIECE, _SHORTEST_SEGMENT)) if may_shorten else length
        piece = max(piece - piece % length, length)
        sizes = {key: _tokens_in_pieces(texts[key], piece) for key in kept}
        tokens = tokens and tokens - tokens % piece
    kept = [key for key in kept if sizes[key] >= max(MIN_SEGMENTS * length, tokens or 0)]
    tokens = min(sizes[key] for key in kept) if tokens is None and kept else tokens or 0
    return Match(kept if tokens >= MIN_SEGMENTS * length else [], tokens, length, piece)


def _tokens_in_pieces(documents: Lengths, piece: int) -> int:
    return sum((length - length % piece) * number for length, number in documents.items())


def _typical(documents: Lengths, tokens: int) -> int:
    """The greatest length such that documents at least as long hold half of the tokens."""
    held = 0
    for length in sorted(documents, reverse=True):
        if 2 * (held := held + length * documents[length]) >= tokens:
            break
    return length
