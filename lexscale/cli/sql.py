"""Query the warehouse's tables."""

import argparse
import csv
import json
import math
import sys
from collections.abc import Iterator
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from lexscale.cli.flags import add_settings, given_settings
from lexscale.cli.output import print_table, printable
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
    import pyarrow as pa

    for batch in table.to_batches(10_000):
        columns = [
            [None if row is None else dict(row) for row in column.to_pylist()]
            if pa.types.is_map(column.type)
            else column.to_pylist()
            for column in batch.columns
        ]
        yield from zip(*([_plain(value) for value in column] for column in columns), strict=True)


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
