"""The text, segment and document lengths at which some texts can be compared fairly."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from lexscale.laws.arrays import Integers
from lexscale.laws.taylor import MIN_SEGMENTS

Key = TypeVar("Key", bound=Hashable)
Lengths = Counter[int]  # how many of a text's documents have each length

_ROUND_LENGTHS = (5000, 2000, 1000, 500, 200, 100, 50, 20, 10, 5, 2)
_HOPELESS = 500  # A text shorter than this must not shorten all the others.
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
    lengths = (
        [segment_length]
        if segment_length
        else [usual, *(n for n in _ROUND_LENGTHS if MIN_SEGMENTS * n >= _HOPELESS and n < usual)]
    )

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
    def segment_in(document: int) -> int:
        fitting = (n for n in (length, *_ROUND_LENGTHS) if n <= min(length, document // _SEGMENTS_IN_A_PIECE))
        return next(fitting, _ROUND_LENGTHS[-1]) if may_shorten else length

    sizes = {key: _tokens_in_pieces(documents, 1) for key, documents in texts.items()}
    typical = {key: _typical(texts[key], sizes[key]) for key in texts if sizes[key]}
    several = {key for key in typical if max(texts[key]) < sizes[key]}
    least = {key: MIN_SEGMENTS * (segment_in(typical[key]) if key in several else length) for key in typical}
    kept = [key for key in typical if sizes[key] >= max(least[key], _HOPELESS * may_shorten, tokens or 0)]
    if piece is None and several.intersection(kept):
        piece = min(*(typical[key] for key in kept), tokens or max(sizes.values()))
    if piece:
        length = segment_in(piece)
        piece = max(piece - piece % length, length)
        sizes = {key: _tokens_in_pieces(texts[key], piece) for key in kept}
        tokens = tokens and tokens - tokens % piece
    kept = [key for key in kept if sizes[key] >= max(MIN_SEGMENTS * length, tokens or 0)]
    tokens = min(sizes[key] for key in kept) if tokens is None and kept else tokens or 0
    return Match(kept if tokens >= MIN_SEGMENTS * length else [], tokens, length, piece)


def _tokens_in_pieces(documents: Lengths, piece: int) -> int:
    return sum((length - length % piece) * number for length, number in documents.items())


def _typical(documents: Lengths, tokens: int) -> int:
    """The greatest length such that documents at least as long hold nine tenths of the tokens."""
    held = 0
    for length in sorted(documents, reverse=True):
        if 10 * (held := held + length * documents[length]) >= 9 * tokens:
            break
    return length
