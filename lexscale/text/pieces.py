"""Sharing the input out in pieces of about equal size."""

from collections.abc import Iterator, Sequence

from lexscale.text.documents import Part, Reading, Source
from lexscale.text.formats import is_compressed, is_splittable

Piece = list[Part]

LARGEST_PIECE = 32_000_000
_SMALLEST_PIECE = 2_000_000
_UNPACKS_TO = 3  # times its size: typical of text
_COST_OF_A_FILE = 8_000  # Opening a file takes about as long as tokenising this many bytes.


def weight(source: Source) -> int:
    return source.size * (_UNPACKS_TO if is_compressed(source) else 1)


def plan_pieces(sources: Sequence[Source], reading: Reading, workers: int, piece_bytes: int | None) -> list[Piece]:
    """Pieces in the order of ``sources``: many small files to a piece, and a large one over several."""
    costs = [weight(source) + (0 if piece_bytes else _COST_OF_A_FILE) for source in sources]
    if piece_bytes is None:
        rounds = -(-sum(costs) // (workers * LARGEST_PIECE))
        piece_bytes = max(-(-sum(costs) // (workers * rounds)), _SMALLEST_PIECE)
    pieces: dict[int, Piece] = {}
    filled = 0
    for source, cost in zip(sources, costs, strict=True):
        for part, share in _parts(source, reading, cost, piece_bytes):
            pieces.setdefault((filled + share // 2) // piece_bytes, []).append(part)
            filled += share
    return list(pieces.values())


def _parts(source: Source, reading: Reading, cost: int, piece_bytes: int) -> Iterator[tuple[Part, int]]:
    if source.size <= piece_bytes or not is_splittable(source, reading):
        yield Part(source), cost
        return
    for start in range(0, source.size, piece_bytes):
        stop = start + piece_bytes
        yield Part(source, start, stop if stop < source.size else None), min(stop, source.size) - start
