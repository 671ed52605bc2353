"""Printing that keeps users' text as text."""

import re
import sys
from collections.abc import Collection, Iterable, Sequence
from typing import Any

_SCREENFUL = 60
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_SPELT_OUT = {"α": "alpha", "β": "beta", "ε": "epsilon", "σ": "sigma", "±": "+-", "≤": "<="}
_SYMBOLS = re.compile("(?<![\u0370-\u1fff])[αβεσ±≤](?![\u0370-\u1fff])")  # but not the letters of a Greek word


def printable(text: str) -> str:
    """The text on one line, with escapes for whatever a terminal would obey and whatever its encoding lacks."""
    text = _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    if text.isascii() or encoding == "utf-8":
        return text
    text = _SYMBOLS.sub(lambda match: match[0] if match[0].encode(encoding, "ignore") else _SPELT_OUT[match[0]], text)
    return text.encode(encoding, "backslashreplace").decode(encoding)


def print_json(value: Any) -> None:
    import json

    print(json.dumps(value, indent=1, allow_nan=False, default=str))


def print_text(text: str = "") -> None:
    """Print a paragraph, wrapped if it goes to a terminal."""
    import shutil
    import textwrap

    text = printable(text)
    print(textwrap.fill(text, shutil.get_terminal_size().columns) if sys.stdout.isatty() else text)


def figure(value: float | None, form: str = ".3f", missing: str = "-") -> str:
    return missing if value is None else format(value, form)


def print_table(
    header: Sequence[str], rows: Iterable[Sequence[str]], right: Collection[int] = (), stored: bool = False
) -> None:
    """Print aligned columns; those whose positions are in ``right`` are aligned on the right. No cell is cut.

    If the rows are ``stored`` in a table as well, only a screenful is printed.
    """
    from rich.cells import cell_len

    rows = list(rows)
    shown = rows[:_SCREENFUL] if stored else rows
    lines = [[printable(cell) for cell in row] for row in (header, *shown)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True)]
        print("  ".join(gaps[i] + cell if i in right else cell + gaps[i] for i, cell in enumerate(line)).rstrip())
    if len(shown) < len(rows):
        print(f"... and {len(rows) - len(shown):,} more in the tables")
