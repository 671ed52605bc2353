"""Typed records to JSON and back. A pickle would let whoever can write to a warehouse run code in its jobs."""

import dataclasses
import functools
import json
import types
import typing
from collections.abc import Callable, Mapping
from datetime import datetime
from fractions import Fraction
from typing import Any, TypeVar

import numpy as np

Record = TypeVar("Record")

_AS_TEXT: dict[Any, Callable[[str], Any]] = {datetime: datetime.fromisoformat, Fraction: Fraction}


def encode(record: object) -> str:
    return json.dumps(record, default=_plain, separators=(",", ":"))


def decode(kind: type[Record], value: Any) -> Record:
    """The record of this type whose JSON gave ``value``."""
    return _decoder(typing.cast(Any, kind))(value)


def _plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        return [getattr(value, field.name) for field in dataclasses.fields(value)]
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if type(value) in _AS_TEXT:
        return str(value)
    raise TypeError(f"{type(value)} has no JSON form")


def _same(value: Any) -> Any:
    return value


@functools.cache
def _decoder(kind: Any) -> Callable[[Any], Any]:
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin in (list, tuple):
        each = _decoder(arguments[0])
        return lambda values: origin(map(each, values))
    if origin in (dict, Mapping):
        each = _decoder(arguments[1])
        return _same if each is _same else lambda values: {key: each(value) for key, value in values.items()}
    if origin in (types.UnionType, typing.Union):
        each = _decoder(arguments[0])
        return _same if each is _same else lambda value: value and each(value)
    if dataclasses.is_dataclass(kind) or hasattr(kind, "_fields"):
        make, parts = typing.cast(Any, kind), [_decoder(hint) for hint in typing.get_type_hints(kind).values()]
        if all(part is _same for part in parts):
            return lambda values: make(*values)
        return lambda values: make(*(part(value) for part, value in zip(parts, values, strict=True)))
    return _AS_TEXT.get(kind, _same)
