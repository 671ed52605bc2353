"""What is known of each file: from a CSV of paths, and from folders named ``column=value``."""

import math
import os
import posixpath
import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from lexscale import locations, settings
from lexscale.errors import LexscaleError
from lexscale.text.documents import Part, Reading, Source
from lexscale.text.formats import read_part

NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?$"
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_UNSORTABLE_FORMS = (
    r"\d{1,2}[/.-]\d{1,2}[/.-]\d{2,4}\b",  # 31/01/2024
    r"\d{4}[/.-](\d[/.-]\d+|\d+[/.-]\d)\b",  # 2024-1-31
    rf"([A-Za-z]{{3,9}},? )?(\d\d?[ -]{_MONTH}[ -]\d\d|{_MONTH} (\d\d?,? [\d:+ ]*)?\d{{4}}\b)",  # 31 Jan 2024
    "[+-]?\\d[\\d., \u00a0\u202f]*,\\d+(\\.\\d+)?$",  # 1,234.5 or 1 234,5
)
UNSORTABLE = f"^({'|'.join(_UNSORTABLE_FORMS)})"
_PARTITION = re.compile(r"/(\w+)=(?!__HIVE_DEFAULT_PARTITION__)([^/]+)(?=/)")


class Metadata(NamedTuple):
    columns: dict[str, dict[str, str]]  # by path, for the files that have any
    encodings: dict[str, str]
    listed: set[str]  # the files that the CSV has a row for


def describe_files(paths: Sequence[str], file: str | None) -> Metadata:
    """A row of ``file`` describes a file or all of a folder; where several apply, the deeper one wins."""
    rows, result = _rows(file) if file else {}, Metadata({}, {}, set())
    for path in paths:
        columns = {key.lower(): unquote(value) for key, value in _PARTITION.findall(path)}
        for row in [rows[place] for place in _places(path) if place in rows] if rows else []:
            columns |= row
            result.listed.add(path)
        if columns:
            result.columns[path] = columns
        if "encoding" in columns and path in result.listed:
            try:
                result.encodings[path] = settings.encoding(columns["encoding"])
            except ValueError as error:
                raise LexscaleError(f"{file}: for {path}, {columns['encoding']!r} is not {error}") from None
    if file and not result.listed:
        raise LexscaleError(f"{file}: no row names an input file; its paths must be relative to its own folder")
    return result


def sort_key(value: str | None, column: str) -> tuple[bool, float, str]:
    """Numbers come first, in numeric order, then other text, then nulls."""
    if value and re.match(UNSORTABLE, value):
        raise unsortable(value, column)
    return value is None, float(value) if value and re.match(NUMBER, value, re.ASCII) else math.inf, value or ""


def unsortable(value: str, column: str) -> LexscaleError:
    return LexscaleError(
        f"cannot tell how to sort {value!r} in the column {column!r}; write dates as 2024-01-31 and numbers as 1234.5"
    )


def _rows(file: str) -> dict[str, dict[str, str]]:
    entry = locations.look_up(file)
    if entry is None or entry.is_folder:
        raise LexscaleError(f"{file}: no such file; check the path given to --metadata")
    rows: dict[str, dict[str, str]] = {}
    reading = Reading(format=None if file.lower().endswith((".jsonl", ".parquet")) else "csv", text_column="path")
    try:
        batches = list(read_part(Part(Source(file, entry.size, "", "utf-8")), reading))
    except LexscaleError as error:  # The reader's remedies are flags that do not apply to this file.
        cause = str(error).rpartition(";")[0] or error
        raise LexscaleError(f"{cause}; --metadata takes a CSV in UTF-8 with a column named path") from None
    for batch in batches:
        columns = {name: values.to_pylist() for name, values in batch.columns.items()}
        for index, path in enumerate(batch.texts.to_arrow().to_pylist()):
            row = {name: values[index] for name, values in columns.items() if values[index] is not None}
            if path.strip() and rows.setdefault(_place(_beside(file, path.strip().replace("\\", "/"))), row) != row:
                raise LexscaleError(f"{file}: two rows for {path} disagree; keep one")
    return rows


def _beside(file: str, path: str) -> str:
    if locations.is_uri(path) or os.path.isabs(path):
        return locations.absolute(path)
    scheme, separator, folder = posixpath.dirname(file).rpartition("://")
    return scheme + separator + posixpath.normpath(posixpath.join(folder, path))


def _place(path: str) -> str:
    """One spelling for a path, whichever links lead to it and however its accents were saved."""
    return unicodedata.normalize("NFC", path if locations.is_uri(path) else os.path.realpath(path))


def _places(path: str) -> Iterator[str]:
    """The folders above a file, from the top, and then the file."""
    for spelling in dict.fromkeys([unicodedata.normalize("NFC", path), _place(path)]):
        yield from (spelling[: match.start()] for match in re.finditer("/|$", spelling))
