"""Query the warehouse's tables."""

import argparse
import csv
import io
import json
import math
import sys
from collections.abc import Iterator
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from lexscale.cli.flags import add_settings, given_settings
from lexscale.cli.output import print_table, printable
from lexscale.errors import LexscaleError
from lexscale.options import WarehouseSettings

if TYPE_CHECKING:
    import pyarrow as pa

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query", metavar="QUERY", help="DuckDB's SQL, or Spark's on that engine")
    parser.add_argument("--format", choices=["table", "csv", "json"], type=str.lower, help="default: table")
    add_settings(parser, WarehouseSettings)


def run(args: argparse.Namespace) -> None:
    from lexscale import sql

    table = sql(args.query, **given_settings(args, WarehouseSettings))
    {"table": _as_table, "csv": _as_csv, "json": _as_json}[args.format or ("json" if args.json else "table")](table)


def _rows(table: "pa.Table") -> Iterator[tuple[Any, ...]]:
    for batch in table.to_batches(10_000):
        yield from zip(*map(_values, batch.columns, batch.schema.names), strict=True)


def _values(column: "pa.Array", name: str) -> list[Any]:
    import pyarrow as pa

    try:
        values = column.to_pylist()
    except (OverflowError, ValueError):  # Python's times end with the year 9999, and at microseconds.
        raise LexscaleError(f"a value of {name!r} cannot be printed as it is; cast the column to text") from None
    if pa.types.is_map(column.type):
        values = [None if pairs is None else {str(key): item for key, item in pairs} for pairs in values]
    return [_plain(value) for value in values]


def _plain(value: Any) -> Any:
    """A value in JSON's terms."""
    if isinstance(value, Decimal):
        return int(value) if value == value.to_integral_value() else float(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value if isinstance(value, str | int | None) else str(value)


def _text(value: Any) -> str:
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _as_table(table: "pa.Table") -> None:
    rows = list(_rows(table))
    numbers = {i for row in rows[:100] for i, value in enumerate(row) if type(value) in (int, float)}
    cells = ([f"{value:.6g}" if isinstance(value, float) else _text(value) for value in row] for row in rows)
    print_table(table.column_names, cells, numbers)


def _as_csv(table: "pa.Table") -> None:
    def cell(value: Any) -> str:
        # A spreadsheet would run such text as a formula, unless an apostrophe leads it.
        text = f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else _text(value)
        return printable(text) if on_terminal else text

    on_terminal, writer = sys.stdout.isatty(), csv.writer(sys.stdout, lineterminator="\n")
    if not on_terminal and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")  # A file gets every word as it is, whatever the locale.
    writer.writerow(map(cell, table.column_names))
    writer.writerows(map(cell, row) for row in _rows(table))


def _as_json(table: "pa.Table") -> None:
    names: list[str] = []
    for name in table.column_names:  # A join can give two columns one name, and an object cannot.
        names.append(next(key for n in range(len(names) + 1) if (key := f"{name}_{n}" if n else name) not in names))
    print("[", end="")
    for index, row in enumerate(_rows(table)):
        print("," if index else "", json.dumps(dict(zip(names, row, strict=True))), sep="\n ", end="")
    print("\n]")
