"""Flags made from a settings dataclass."""

import argparse
import dataclasses
from collections.abc import Collection
from typing import Any


def add_settings(
    parser: argparse.ArgumentParser, kind: type[Any], positional: str = "paths", without: Collection[str] = ()
) -> None:
    """Add a flag for each field of ``kind`` but the positional one, then ``--config`` and ``--json``."""
    for field in (field for field in dataclasses.fields(kind) if field.name not in without):
        metavar, description = field.metadata["metavar"], field.metadata["help"]
        flag = f"--{field.name.replace('_', '-')}"
        if field.name == positional:
            parser.add_argument(
                field.name, nargs="*" if field.default == () else "?", metavar=metavar, help=description
            )
        elif isinstance(field.default, bool):
            parser.add_argument(flag, action=argparse.BooleanOptionalAction, help=description)
        elif field.default == ():
            parser.add_argument(flag, action="append", metavar=metavar, help=description)
        else:
            default = "" if field.default in (None, "") else f" (default: {field.default})"
            parser.add_argument(flag, metavar=metavar, help=description + default)
    parser.add_argument("--config", metavar="FILE", help="a YAML file of these settings; flags win")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def given_settings(args: argparse.Namespace, kind: type[Any]) -> dict[str, Any]:
    """The keyword arguments for the command's public function: ``config`` and the flags that were typed."""
    names = ["config", *(field.name for field in dataclasses.fields(kind))]
    return {name: value for name in names if (value := getattr(args, name, None)) not in (None, [])}
