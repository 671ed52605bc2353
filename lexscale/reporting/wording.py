"""Users' text and numbers, as the page, the figures and file names show them."""

import re
import unicodedata
from collections.abc import Sequence

from rich.cells import cell_len

from lexscale.laws.zipf.verdict import format_p

_UNSEEN = ("Cc", "Cf", "Cs", "Zl", "Zp")
_JOINERS = "\u200c\u200d"  # Persian, Indic scripts and emoji are spelt with these.
_NOT_IN_XML = "\ufffe\uffff"
_MARKS_ON_A_LETTER = 3


def shown(text: str, width: int = 80) -> str:
    """The text in at most ``width`` columns, with what cannot be seen written as an escape.

    A long one loses its middle, since paths and compounds differ at their ends.
    """
    half = (width - 1) // 2
    if len(text) > _MARKS_ON_A_LETTER * width:
        text = text[: _MARKS_ON_A_LETTER * half] + "…" + text[-_MARKS_ON_A_LETTER * half :]
    text = "".join(map(_seen, text)) if text.strip(" ") else "␣" * len(text) or "(empty)"
    if cell_len(text) <= width:
        return text
    return f"{_start(text, half)}…{_start(text[::-1], half)[::-1]}"


def _seen(character: str) -> str:
    hidden = character in _NOT_IN_XML or (unicodedata.category(character) in _UNSEEN and character not in _JOINERS)
    return ascii(character)[1:-1] if hidden else character


def _start(text: str, width: int) -> str:
    return next(text[:end] for end in range(len(text), -1, -1) if cell_len(text[:end]) <= width)


def without_suffixes(name: str) -> str:
    return re.sub(r"(?<=[^/.])(\.(txt|text|jsonl?|csv|tsv|xml|parquet))?(\.(gz|bz2|xz|zst))?$", "", name)


def slugs(names: Sequence[str]) -> list[str]:
    """A part of a file name for each name: letters, digits and hyphens, and distinct even where case is ignored."""
    taken: dict[str, None] = {}
    for name in names:
        bare = unicodedata.normalize("NFKC", without_suffixes(name)).casefold()
        slug = stem = re.sub(r"[\W_]+", "-", bare)[-48:].strip("-") or "text"
        number = 1
        while slug in taken:
            number += 1
            slug = f"{stem}-{number}"
        taken[slug] = None
    return list(taken)


def number(value: float | None, form: str = ".3f") -> str:
    return "–" if value is None else format(value, form).replace("-", "−")


def p_equals(p: float) -> str:
    return "p < 0.001" if p < 0.0005 else f"p = {p:.2g}"


def simulated_p(p: float | None, simulations: int | None) -> str:
    return "–" if p is None else format_p(p, simulations or 0)


def listed(items: Sequence[str], most: int = 5) -> str:
    """The items in a sentence: a, b and c; or a, b and 7 more."""
    items = [*items[: most - 1], f"{len(items) - most + 1:,} more"] if len(items) > most else items
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def quoted(text: str, width: int = 40) -> str:
    return f"“{shown(text, width)}”"
