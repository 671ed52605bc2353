"""What is counted of each text."""

from collections import Counter
from typing import NamedTuple

from lexscale.laws.scales import LONGEST_IN_A_SWEEP, ladder
from lexscale.laws.taylor import MIN_SEGMENTS


class View(NamedTuple):
    """So many ``tokens`` of a text, from ``start`` on, at some segment lengths."""

    text: str
    tokens: int
    lengths: tuple[int, ...]  # The first is the run's main one.
    segments: tuple[int, ...]  # the whole segments at each length
    whole: bool = True  # False for a part of the text: a start, for the curve of α against size, or a window
    start: int = 0


def segment_lengths(main: int, sweep: bool) -> list[int]:
    return [main, *(length for length in ladder(10, LONGEST_IN_A_SWEEP) if sweep and length != main)]


def views_of(text: str, tokens: int, main: int, sweep: bool, within: Counter[int] | None) -> list[View]:
    """The views of a text. If segments must lie inside documents, ``within`` counts the documents of each length."""
    segments = {
        length: sum(size // length * number for size, number in (within or {tokens: 1}).items())
        for length in segment_lengths(main, sweep)
    }
    segments = {length: count for length, count in segments.items() if length == main or count >= MIN_SEGMENTS}
    sizes = ladder(MIN_SEGMENTS * main, tokens - 1) if sweep and not within else []
    whole = View(text, tokens, tuple(segments), tuple(segments.values()))
    return [whole, *(window_of(text, 0, size, main) for size in sizes)]


def window_of(text: str, start: int, tokens: int, length: int) -> View:
    return View(text, tokens, (length,), (tokens // length,), False, start)
