"""JSON records: one a line, one after another, or in one array."""

import json
import re
from collections.abc import Callable, Iterator
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexscale.errors import LexscaleError
from lexscale.text.documents import Documents, Reading
from lexscale.text.formats import cells
from lexscale.text.formats.blocks import Backlog, blocks_of
from lexscale.text.formats.json_outline import DEEPEST, outline
from lexscale.text.formats.records import (
    BATCH_BYTES,
    column_key,
    documents_of,
    leaves,
    not_text,
    too_large,
)
from lexscale.text.plain import LARGEST_RECORD

MOST_COLUMNS = 2_000
_MOST_KEYS_FOR_ARROW = 500  # Arrow gives every key a column, even a key in a list, and every row a place in each.
_ONE_A_LINE = re.compile(r"\s*\{[^\r\n]*(?:\}[ \t]*\r?\n|[^\r\n]\r?\Z)")
_ARRAY = re.compile(rb"\s*\[")
_GAP = re.compile(r"[\s\ufeff]*")
_SURROGATE = re.compile("[\ud800-\udfff]")
_DECODER = json.JSONDecoder(parse_int=str, strict=False)

Place = Callable[[int], str]  # names the line that lies so many lines into the backlog


def has_one_a_line(head: str) -> bool:
    """Whether a file that begins so can be cut at any line's end."""
    return bool(_ONE_A_LINE.match(head))


def read_jsonl(
    file: IO[bytes], name: str, encoding: str, reading: Reading, start: int = 0, stop: int | None = None
) -> Iterator[Documents]:
    """The records that begin from byte ``start`` up to byte ``stop``."""
    if start:
        file.seek(start - 1)
        start += len(file.readline(LARGEST_RECORD if stop is None else stop - start + 1)) - 1
    backlog = Backlog(blocks_of(file) if stop is None else _lines_up_to(file, start, stop), name, encoding, start)
    lines, named = 0, start > 0

    def place(ahead: int) -> str:
        return f"{name}: line {_lines_before(file, start) + lines + ahead + 1:,}"

    if array := not start and _ARRAY.match(backlog.data):
        lines = backlog.take(array.end()).count(b"\n")
    while True:
        end, passed, keys, stray, deep = outline(np.frombuffer(backlog.data, np.uint8))
        if end:
            data = backlog.take(end)
            table = None if stray or keys > _MOST_KEYS_FOR_ARROW else _parse_fast(data, reading)
            table = table or _parse(data.decode(), place, reading)
            # Some writers leave null fields out, so only a file's first records have to name the text column.
            if named and all(column_key(label) != column_key(reading.text_column) for label, _ in leaves(table)):
                table = table.append_column(reading.text_column, pa.nulls(len(table)))
            yield documents_of(table, name, reading)
            lines, named = lines + passed, True
        if deep or backlog.ended or len(backlog.data) > LARGEST_RECORD:
            break
        backlog.read_more()

    rest = backlog.data.lstrip()
    ahead = backlog.data.count(b"\n", 0, len(backlog.data) - len(rest))
    if deep:
        raise LexscaleError(f"{place(ahead)}: a record is nested over {DEEPEST} deep, or is not closed; mend it")
    if not backlog.ended:
        raise too_large(place(ahead))
    if bytes(rest.rstrip(b" \t\r\n\x1a")) != (b"]" if array else b""):
        raise _malformed(place(ahead), "it is cut short, or is not an object")


def _lines_up_to(file: IO[bytes], start: int, stop: int) -> Iterator[bytes]:
    block = b"\n"
    for at in range(start, stop, BATCH_BYTES):
        yield (block := file.read(min(BATCH_BYTES, stop - at)))
    if not block.endswith(b"\n"):
        yield file.readline(LARGEST_RECORD + 1)


def _lines_before(file: IO[bytes], offset: int) -> int:
    if offset:
        file.seek(0)
    return sum(file.read(min(BATCH_BYTES, offset - at)).count(b"\n") for at in range(0, offset, BATCH_BYTES))


def _parse_fast(data: bytearray, reading: Reading) -> pa.Table | None:
    """Records as Arrow reads them, unless it cannot or would change a value."""
    from pyarrow.json import ReadOptions, read_json

    try:
        table = read_json(pa.BufferReader(data), ReadOptions(use_threads=False, block_size=len(data) + 1))
        for label, values in leaves(table):
            if column_key(label) == column_key(reading.text_column):
                if not (cells.is_string(values.type) or pa.types.is_null(values.type)):
                    return None  # Arrow takes a text that looks like a date for one.
            elif pa.types.is_floating(values.type) and (abs(values.drop_null().to_numpy()) >= 2**53).any():
                return None  # It may be a long integer, rounded.
            values.validate(full=True)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError, UnicodeError):
        return None
    return table if table.num_columns else None


def _parse(text: str, place: Place, reading: Reading) -> pa.Table:
    """Records whose fields differ in type, as strings. This also finds the line that is malformed."""
    wanted, rows, at = column_key(reading.text_column), [], 0
    labels: dict[str, bool] = {}  # whether each is the text column
    while (at := _GAP.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        try:
            record, end = _DECODER.raw_decode(text, at)
        except (json.JSONDecodeError, RecursionError) as error:
            raise _malformed(place(text.count("\n", 0, at)), getattr(error, "msg", "it is nested too deep")) from None
        if not isinstance(record, dict):
            raise _malformed(place(text.count("\n", 0, at)), "it is not an object")
        rows.append(row := dict(_fields(record, "")))
        for label, value in row.items():
            if label not in labels:
                labels[label] = column_key(label) == wanted
            if labels[label] and isinstance(value, list | dict):
                raise not_text(place(text.count("\n", 0, at)), label)
        if len(labels) > MOST_COLUMNS:
            raise LexscaleError(
                f"{place(text.count(chr(10), 0, at))}: the records have over {MOST_COLUMNS:,} different fields; "
                "write them again with only those that you need"
            )
        at = end
    columns = {_SURROGATE.sub("\ufffd", label): _column([row.get(label) for row in rows]) for label in labels}
    kept = {label: values for label, values in columns.items() if values is not None}
    return pa.table(kept or {"": pa.nulls(len(rows))})


def _fields(record: dict[str, Any], prefix: str) -> Iterator[tuple[str, object]]:
    for key, value in record.items():
        yield prefix + key.strip(), value
        if isinstance(value, dict):
            yield from _fields(value, f"{prefix}{key.strip()}.")


def _column(values: list[object]) -> pa.Array | None:
    """The scalars among one field's values; None if it only ever holds lists and objects."""
    kinds = set(map(type, values))
    if kinds & {list, dict} and not kinds & {str, bool, float}:
        return None
    strings = [value if isinstance(value, str) else None for value in values]
    try:
        column = pa.array(strings, pa.string())
    except UnicodeEncodeError:  # half an emoji, as in a post that was cut to length
        column = pa.array([value and _SURROGATE.sub("\ufffd", value) for value in strings], pa.string())
    for kind in kinds & {bool, float}:
        typed = pa.array([value if isinstance(value, kind) else None for value in values])
        column = pc.coalesce(column, cells.spell(typed))
    return column


def _malformed(place: str, cause: str) -> LexscaleError:
    return LexscaleError(f"{place}: not a JSON record ({cause}); mend it, or fetch the file again")
