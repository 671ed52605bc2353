"""Reading a file of word counts: one count a line, word lists, Leipzig's lists and frequency spectra."""

import gzip
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import IO

from lexscale.errors import LexscaleError
from lexscale.text.count_cells import SPACES, Row, find_separator, may_be_decimals, parse_count, split_rows
from lexscale.text.count_layout import Layout, find_layout

LONGEST_LINE = 100_000
_SAMPLE_LINES = 5_000


@dataclass(frozen=True)
class CountFile:
    """The number of ``types`` with each count, the name of the ``layout``, and what was passed over in reading."""

    types: dict[int, int]
    layout: str
    notes: tuple[str, ...]


def read_counts(path: str, layout: str | None = None, encoding: str = "utf-8") -> CountFile:
    """Read a plain or gzip file in one pass. Memory follows the distinct counts, not the rows."""
    opener = gzip.open if path.lower().endswith(".gz") else open
    try:
        # Only the numbers matter, so a word that does not decode does no harm.
        with opener(path, "rt", encoding=encoding, errors="replace") as file:
            return _read(_lines(file), layout)
    except LexscaleError as error:
        raise LexscaleError(f"{path}: {error}") from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise LexscaleError(f"{path}: not a whole gzip file; fetch it again, or drop the .gz from its name") from None
    except UnicodeError as error:
        raise LexscaleError(f"{path}: {error}; check --encoding") from None
    except OSError as error:
        raise LexscaleError(f"{path}: {error.strerror}; give the path of a file of counts") from None


def _lines(file: IO[str]) -> Iterator[str]:
    line = file.readline(LONGEST_LINE).removeprefix("\ufeff")
    while line:
        if "\0" in line:
            raise LexscaleError("not text in this encoding; save it as CSV, or give --encoding, such as utf-16")
        if len(line) >= LONGEST_LINE - 1:
            raise LexscaleError(f"a line reaches the limit of {LONGEST_LINE:,} characters; write one count a line")
        yield line
        line = file.readline(LONGEST_LINE)


def _read(lines: Iterator[str], asked: str | None) -> CountFile:
    sample = list(islice(lines, _SAMPLE_LINES))
    if not (filled := [line for line in sample if line.strip()]):
        raise LexscaleError("the file is empty; give a file of counts")
    separator = find_separator(filled, asked)
    top = list(split_rows(sample, separator))
    layout = find_layout(top, separator, asked)
    notes = [
        f"Line {number} was taken for a title or header: {_quote(cells)}."
        for number, cells in top
        if number < layout.first_line and cells != layout.header
    ]
    rows = _data_rows(split_rows(chain(sample, lines), separator), layout, separator)
    if layout.types is not None:
        return CountFile(_spectrum(rows, layout.count, layout.types), layout.name, tuple(notes))
    types, total_line = _tally(rows, layout.count)
    if total_line:
        notes.append(f"Line {total_line} was left out: it is the total of the others.")
    return CountFile(types, layout.name, tuple(notes))


def _data_rows(rows: Iterable[Row], layout: Layout, separator: str) -> Iterator[Row]:
    """The rows below the header, each checked to have its cells where the layout expects them."""
    least = layout.width if separator == SPACES else max(layout.count, layout.types or 0) + 1
    for number, cells in rows:
        if number < layout.first_line or cells == layout.header:
            continue
        if len(cells) < least:
            raise LexscaleError(f"line {number} has too few cells: {_quote(cells)}; complete or remove it")
        if len(cells) > layout.width and not _is_phrase(cells, layout):
            raise LexscaleError(
                f"line {number} has too many cells: {_quote(cells)}; "
                "write numbers without separators, and save words that hold one as quoted CSV"
            )
        yield number, cells


def _is_phrase(cells: list[str], layout: Layout) -> bool:
    """Whether a row's spare cells are more words, and cannot be the thousands of a count such as 14 086."""
    pair = cells[layout.count - 1 :][:2] if layout.count < 0 else cells[layout.count :][:2]
    return layout.phrases and layout.types is None and parse_count(" ".join(pair)) is None


def _tally(rows: Iterable[Row], column: int) -> tuple[dict[int, int], int | None]:
    """The types with each count, and the line of a closing total, if one was left out."""
    spellings: Counter[str] = Counter()
    values: dict[str, int] = {}
    number, cells = 0, [""]
    for number, cells in rows:
        cell = cells[column]
        if cell not in values:
            values[cell] = _count(cell, number)
        spellings[cell] += 1
    if not values:
        raise LexscaleError("there are no counts under the header; give a file of counts")
    _refuse_decimals(values)
    types: Counter[int] = Counter()
    for cell, times in spellings.items():
        types[values[cell]] += times
    last = values[cells[column]]
    labelled = any(re.fullmatch(r"(?i)(grand )?(total|sum)s?:?", cell) for cell in cells)
    if 2 * last == sum(count * times for count, times in types.items()) > 0 and (labelled or types.total() > 100):
        return types - Counter([last]), number
    return types, None


def _spectrum(rows: Iterable[Row], frequency_column: int, types_column: int) -> dict[int, int]:
    types: dict[int, int] = {}
    spellings = set()
    for number, cells in rows:
        frequency = _count(cells[frequency_column], number)
        if frequency in types:
            raise LexscaleError(
                f"line {number} repeats the frequency {frequency}; a spectrum has one row for each frequency, "
                "which comes before its number of types"
            )
        types[frequency] = _count(cells[types_column], number)
        spellings.add(cells[frequency_column])
    _refuse_decimals(spellings)
    return types


def _count(cell: str, line: int) -> int:
    if (count := parse_count(cell)) is None:
        raise LexscaleError(
            f"line {line}: {_quote([cell])} is not a count; give whole numbers from 0 up, not rates or shares"
        )
    return count


def _refuse_decimals(cells: Iterable[str]) -> None:
    if (example := next(iter(cells), None)) and may_be_decimals(cells):
        raise LexscaleError(f"{example!r} may be thousands or a decimal; write the counts as plain whole numbers")


def _quote(cells: list[str]) -> str:
    text = " ".join(cells)
    return repr(text if len(text) <= 60 else text[:60] + "…")
