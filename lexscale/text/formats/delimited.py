"""CSV and TSV, as programs and spreadsheets save them."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from typing import IO, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexscale.errors import LexscaleError
from lexscale.text.documents import Documents, Reading
from lexscale.text.formats.blocks import Backlog, blocks_of
from lexscale.text.formats.csv_outline import BAD_QUOTE, BAD_WIDTH, STRAY_QUOTE, outline
from lexscale.text.formats.records import column_key, documents_of, no_text_column, too_large
from lexscale.text.plain import LARGEST_RECORD

_DELIMITERS = "\t,;|"  # the likelier first, where a row holds several
_NO_DELIMITER = "\x1f"
_HEADER_BYTES = 128_000  # within the csv module's limit on a cell
_TITLE_ROWS = 30
_LINE = re.compile(r'(?:(?<![^,;\t|\r\n])"[^"]*+(?:""[^"]*+)*+"|[^\r\n])*+(?:\r\n?|\n|\Z)')
_DECLARATION = re.compile(r'"?sep=([\t -~])"?[,;\t]*\s*', re.IGNORECASE)
_NAMES = re.compile(r'"?[\w.]*+"?([,;|])(?:"?[\w.]++"?\1)*+"?[\w.]++"?[\r\n]', re.ASCII)
_TABBED = re.compile(r"[^\t\r\n]++(\t)[^\r\n]*[^\s]")
_FEWEST_ROWS = 4  # that show a table when no header names the text column
_LABEL = re.compile(r"(?:[\w#%][\w .:/#%-]{0,60})?")


class Header(NamedTuple):
    labels: list[str]
    delimiter: str
    end: int  # in characters


def find_header(head: str, reading: Reading) -> Header | None:
    """The first row that names the text column. Only rows with fewer cells, such as titles, may come before it.

    A column given as a number means that the file has no header, unless it is a row of numbers, as pandas writes.
    """
    wanted, delimiters = column_key(reading.text_column), _DELIMITERS
    if re.fullmatch(r"[1-9]\d?", wanted) and not re.match(r'[\d"\t,;|]++[\r\n]', head):
        return _numbered(head, int(wanted))
    widest, after_blank = dict.fromkeys(delimiters, 0), True
    for line in islice(_LINE.finditer(head), _TITLE_ROWS + 1):
        if not line.start() and (declared := _DECLARATION.fullmatch(line[0])):
            delimiters, widest = declared[1], {declared[1]: 0}
            continue
        rows = {delimiter: _cells(line[0], delimiter) for delimiter in delimiters}
        for delimiter, labels in sorted(rows.items(), key=lambda row: -len(row[1])):
            filled = sum(bool(label.strip()) for label in labels)
            if wanted in map(column_key, labels) and (filled > widest[delimiter] or (filled == 1 and after_blank)):
                return Header(labels, delimiter, line.end())
            widest[delimiter] = max(widest[delimiter], filled)
        after_blank = line[0].startswith("#") or not line[0].strip(delimiters + '" \r\n')
    return None


def _numbered(head: str, column: int) -> Header | None:
    first = next((line[0] for line in _LINE.finditer(head) if line[0].strip()), "")
    for delimiter in _DELIMITERS:
        if (width := len(_cells(first, delimiter))) >= max(column, 2):
            return Header([str(index + 1) for index in range(width)], delimiter, 0)
    return Header(["1"], _NO_DELIMITER, 0) if column == 1 else None


def looks_delimited(head: str, reading: Reading) -> bool:
    """Whether text begins as a table does, whatever its columns. Prose has a space after each comma."""
    if first := _NAMES.match(head) or _TABBED.match(head):
        delimiter = first[1]
        rows = [line[0] for line in _LINE.finditer(head) if line[0].strip()][: None if head[-1] == "\n" else -1]
        widths = {row.count("\t") if delimiter == "\t" else len(_cells(row, delimiter)) for row in rows}
        if len(rows) >= _FEWEST_ROWS and len(widths) == 1 and not any(row[0] == "\t" for row in rows):
            return True
    label = re.escape(column_key(reading.text_column))
    if not re.search(rf'{label}(?<![^,;\t|"\r\n]{label}) *[,;\t|"\r\n]', head.lower()):
        return False
    header = find_header(head, reading)
    if not header or len(header.labels) < 2 or not all(map(_LABEL.fullmatch, header.labels)):
        return False
    row = next((line for line in _LINE.finditer(head, header.end) if line[0].strip()), None)
    if row and header.labels[0] and not header.labels[-1]:  # a line of verse or code that ends in a comma
        return False
    return bool(row and (row.end() == len(head) or len(_cells(row[0], header.delimiter)) == len(header.labels)))


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([re.sub(r"[\r\n]+", " ", line.rstrip("\r\n"))], delimiter=delimiter), [])


def read_delimited(file: IO[bytes], name: str, encoding: str, reading: Reading, tabs: bool) -> Iterator[Documents]:
    backlog = Backlog(blocks_of(file), name, encoding)
    head = backlog.data[:_HEADER_BYTES].decode(errors="surrogateescape")
    if not head.strip():
        return
    header = find_header(head, reading)
    if header is None:
        backlog.take(backlog.data.find(b"\n") + 1)  # The cause may be the encoding.
        rows = (_cells(line, delimiter) for line in head.splitlines()[:_TITLE_ROWS] for delimiter in _DELIMITERS)
        error = no_text_column(name, _likely_labels(list(rows)), reading)
        raise LexscaleError(f"{error}, by its number if there is no header")
    width = len(header.labels)
    delimiter = header.delimiter if width > 1 else "\t" if tabs else _NO_DELIMITER
    lines = len(backlog.take(len(head[: header.end].encode(errors="surrogateescape"))).splitlines())
    while True:
        if backlog.ended:
            backlog.data += b"\n"
        end, passed, fault = outline(np.frombuffer(backlog.data, np.uint8), ord(delimiter), width, backlog.ended)
        if re.search(rb"[^\r\n]", data := backlog.take(end)):
            yield documents_of(_parse(data, header.labels, delimiter), name, reading)
        lines += passed
        place = f"{name}: line {lines + 1:,}"
        if fault == BAD_WIDTH:
            raise LexscaleError(
                f"{place}: the row does not have the header's {width} cells; "
                f"put quotes around a cell that holds {delimiter!r} or a line break, or fetch the file again"
            )
        if fault == BAD_QUOTE:
            raise LexscaleError(
                f'{place}: a quoted cell is not closed where it ends; write a quote inside one as "", '
                "or fetch the file again"
            )
        if backlog.ended:
            return
        if len(backlog.data) > LARGEST_RECORD:
            raise too_large(place)
        backlog.read_more()


def _likely_labels(rows: list[list[str]]) -> list[str]:
    return next((row for row in rows if sum(map(bool, row)) > 1), rows[0])


def _parse(data: bytearray, labels: list[str], delimiter: str) -> pa.Table:
    from pyarrow.csv import ConvertOptions, ParseOptions, ReadOptions, read_csv

    names = [str(index) for index in range(len(labels))]
    table = read_csv(
        pa.BufferReader(data),
        ReadOptions(use_threads=False, block_size=len(data) + 1, column_names=names),
        ParseOptions(delimiter=delimiter, newlines_in_values=True),
        ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
    )
    columns = table.columns
    if STRAY_QUOTE in data:
        columns = [pc.replace_substring(column, chr(STRAY_QUOTE), '"') for column in columns]
    return pa.table(columns, names=labels)
