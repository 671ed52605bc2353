"""A font for words that matplotlib's own cannot show."""

import functools
from collections.abc import Iterator
from pathlib import Path

from matplotlib import font_manager, ft2font
from matplotlib.figure import Figure
from matplotlib.text import Text

FAMILY = "DejaVu Sans"  # It comes with matplotlib, and has Latin, Greek and Cyrillic.
_UNWANTED = ("bold", "italic", "oblique", "light", "thin", "black", "medium", "mono", "condensed")


def fit_font(label: Text) -> None:
    """Set the label in an installed font that has all its characters, if the usual one does not."""
    if _lacking(label) and (file := _font_with(frozenset(label.get_text()) - {"\n"})):
        font = label.get_fontproperties().copy()
        font.set_file(file)
        label.set_fontproperties(font)


def unshown(figure: Figure) -> set[str]:
    """The characters of a figure that no installed font could be found for."""
    return {character for label in figure.findobj(Text) for character in _lacking(label)}


def all_truetype(figure: Figure) -> bool:
    files = {label.get_fontproperties().get_file() for label in figure.findobj(Text)}
    return all(str(file).lower().endswith(".ttf") for file in files if file)


def installed_fonts() -> list[str]:
    """Plain sans-serif fonts first. The disk is asked, since matplotlib's cache may be older than a font."""

    def rank(file: str) -> tuple[int, bool, str]:
        name = Path(file).name.lower()
        return sum(word in name for word in _UNWANTED), "sans" not in name, name

    # The Last Resort font claims every character, and draws a box for each.
    return sorted((file for file in font_manager.findSystemFonts() if "lastresort" not in file.lower()), key=rank)


def _lacking(label: Text) -> list[str]:
    if label.get_text().isascii():
        return []
    font = font_manager.get_font(font_manager.findfont(label.get_fontproperties()))
    return [character for character in label.get_text() if character != "\n" and not _has(font, character)]


def _has(font: ft2font.FT2Font, character: str) -> bool:
    return bool(font.get_char_index(ord(character)))


@functools.lru_cache(maxsize=1024)
def _font_with(characters: frozenset[str]) -> str | None:
    return next((file for file, font in _open_fonts() if all(_has(font, one) for one in characters)), None)


def _open_fonts() -> Iterator[tuple[str, ft2font.FT2Font]]:
    for file in installed_fonts():
        try:
            font = ft2font.FT2Font(file)
        except (OSError, RuntimeError):  # A damaged font, or one of bitmaps.
            continue
        if font.scalable:
            yield file, font
