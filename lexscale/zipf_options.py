"""The settings of ``lexscale zipf``."""

from dataclasses import dataclass
from typing import Any, Literal

from lexscale import settings
from lexscale.options import SimulationSettings
from lexscale.settings import one_of, setting, several, whole_number

LAYOUTS = ("counts", "words", "leipzig", "spectrum", "text")


def _cutoff(value: Any) -> int | str:
    try:
        return "auto" if str(value).lower() == "auto" else whole_number(1, 10**15)(value)
    except ValueError:
        raise ValueError("a whole number from 1 up, or auto") from None


@dataclass(frozen=True)
class CountSettings(SimulationSettings):
    paths: tuple[str, ...] = setting(
        (), several(settings.path), "FILE", "a file of counts, as text or CSV; plain or gzip"
    )
    layout: str | None = setting(
        None,
        one_of(*LAYOUTS),
        "NAME",
        "counts (one a line), words (word, count), leipzig (rank, word, count), spectrum (frequency, types) "
        "or text (running text, in one file or several); by default the file must make it plain",
    )
    encoding: str = setting("utf-8", settings.encoding, "NAME", "the encoding of the file")


@dataclass(frozen=True)
class ZipfSettings(CountSettings):
    xmin: int | Literal["auto"] | None = setting(
        None,
        _cutoff,
        "N|auto",
        "fit the words that occur at least N times; auto chooses N by the KS distance "
        "(default: 1, or for a list that lacks the rare words, the count from which it is complete)",
    )


@dataclass(frozen=True)
class PaperSettings(CountSettings):
    figure: str | None = setting(None, settings.path, "FILE", "with --paper: draw Figure 2 to a PNG, PDF or SVG file")
