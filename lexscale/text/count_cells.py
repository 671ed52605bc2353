"""The rows and numbers of a count file, as people and spreadsheets write them."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal

from lexscale.errors import LexscaleError

Row = tuple[int, list[str]]  # A line number and the cells on that line.

ONE_COLUMN, SPACES = "", " "

_GROUPED = re.compile(r"\+?([1-9]\d{0,2}([,.'’_ \u00a0\u2009\u202f])(?:\d{2,3}\2)*\d{3})(?:(?!\2)[.,]0+)?")
_PLAIN = re.compile(r"[-+−]?(?:\d+,0+|(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d{1,3})?)")
_SPACES = re.compile(r"[ \t]+")
_PADDING = " \t\n\"'\u00a0\ufeff"
_RULE = "-=:|` \t\n"


def is_number(cell: str) -> bool:
    return bool(_GROUPED.fullmatch(cell) or _PLAIN.fullmatch(cell))


def parse_count(cell: str) -> int | None:
    """The whole number from 0 up that a cell holds, as in 1234, 1,234, 1 234, 1234.0 or 1.234e3; else None."""
    if grouped := _GROUPED.fullmatch(cell):
        number = Decimal(grouped[1].replace(grouped[2], ""))
    elif _PLAIN.fullmatch(cell):
        number = Decimal(cell.replace(",", ".").replace("−", "-"))
    else:
        return None
    return int(number) if number >= 0 and number == number.to_integral_value() else None


def may_be_decimals(cells: Iterable[str]) -> bool:
    """Whether a whole column reads as well as fractions, like 1.234, as it does with thousands separators."""
    return all(re.fullmatch(r"\d{1,3}(?:\.\d{3}|,000)", cell) for cell in cells)


def split_rows(lines: Iterable[str], separator: str, *, strict: bool = True) -> Iterator[Row]:
    """The rows that hold anything, less their empty last cells.

    Only commas and semicolons come with CSV's quoting. Elsewhere a quotation mark is often a word itself.
    """
    if separator in (",", ";"):
        rows = _csv_rows(lines, separator) if strict else enumerate((_csv_line(line, separator) for line in lines), 1)
    elif separator == ONE_COLUMN:
        rows = enumerate(([line.strip(_PADDING + ",;|")] for line in lines), 1)
    elif separator == SPACES:
        rows = enumerate((_SPACES.split(line.strip(" \t\n")) for line in lines), 1)
    else:
        rows = enumerate((line.split(separator) for line in lines), 1)
    for number, raw in rows:
        cells = [cell.strip(_PADDING) for cell in raw]
        while cells and not cells[-1] and separator != SPACES:
            cells.pop()
        if cells and (cells[-1].strip(_RULE) or "".join(cells).strip(_RULE)):
            yield number, cells


def find_separator(lines: Sequence[str], layout: str | None) -> str:
    """The separator that sets a number apart on the most lines."""
    alone = sum(is_number(cells[0]) for _, cells in split_rows(lines, ONE_COLUMN))
    scores = {}
    for separator in ("\t", ";", "|", ",", SPACES):
        rows = split_rows((line for line in lines if separator in line or separator == SPACES), separator, strict=False)
        scores[separator] = sum(len(cells) - cells.count("") > 1 and any(map(is_number, cells)) for _, cells in rows)
    most = max(scores.values())
    if alone > most or (alone == most and layout == "counts"):
        return ONE_COLUMN
    if alone == most > 0 and layout is None:
        raise LexscaleError(
            f"{lines[-1].strip()!r} may be one number or two; give --layout counts for one, "
            "or --layout spectrum or --layout words for two"
        )
    # Commas that stand only inside numbers, as in "the 14,086", separate thousands.
    if scores[SPACES] >= scores[","] > 2 * sum(map(_has_bare_comma, lines)):
        del scores[","]
    # A title may tip the count, so the more telling separator wins a near tie.
    return next(separator for separator, score in scores.items() if score >= 0.8 * most)


def _has_bare_comma(line: str) -> bool:
    return any("," in cell and not is_number(cell) for cell in line.split())


def _csv_line(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _csv_rows(lines: Iterable[str], separator: str) -> Iterator[Row]:
    reader, last = csv.reader(lines, delimiter=separator, skipinitialspace=True), 0
    try:
        for cells in reader:
            # A cell may hold a line break, but one that also holds a separator has swallowed the rows after it.
            if any("\n" in cell and separator in cell for cell in cells):
                raise csv.Error
            yield last + 1, cells
            last = reader.line_num
    except csv.Error:
        raise LexscaleError(
            f'line {last + 1} opens a quotation and does not close it; write a lone " as """"'
        ) from None
