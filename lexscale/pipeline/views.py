"""What is counted of each text."""

from collections.abc import Mapping
from typing import NamedTuple

from lexscale.laws.taylor import MIN_SEGMENTS

_LONGEST_IN_A_SWEEP = 100_000


class View(NamedTuple):
    """The first ``tokens`` of a text, at some segment lengths."""

    text: str
    tokens: int
    lengths: tuple[int, ...]  # The first is the run's main one.
    segments: tuple[int, ...]  # the whole segments at each length
    whole: bool = True  # False for a shorter start of the text, for the curve of α against size


def ladder(least: int, most: int) -> list[int]:
    """Four numbers a decade, to three figures: 10, 18, 32, 56, 100, 178, ... 5620, 10000, and so on."""
    steps = (round(float(f"{10 ** (step / 4):.3g}")) for step in range(4, 4 * len(str(most)) + 1))
    return [step for step in steps if least <= step <= most]


def segment_lengths(main: int, sweep: bool) -> list[int]:
    return [main, *(length for length in ladder(10, _LONGEST_IN_A_SWEEP) if sweep and length != main)]


def views_of(text: str, tokens: int, main: int, sweep: bool, within: Mapping[int, int] | None) -> list[View]:
    """The views of a text. ``within`` gives the segments at each length, if they must lie inside documents."""
    segments = {length: within[length] if within else tokens // length for length in segment_lengths(main, sweep)}
    segments = {length: count for length, count in segments.items() if length == main or count >= MIN_SEGMENTS}
    sizes = ladder(MIN_SEGMENTS * main, tokens - 1) if sweep and not within else []
    whole = View(text, tokens, tuple(segments), tuple(segments.values()))
    return [whole, *(View(text, size, (main,), (size // main,), whole=False) for size in sizes)]
