"""Settings: each is declared once, as a dataclass field, and is then a flag, a YAML key and a keyword argument.

This module imports nothing heavy, because ``lexscale --help`` reads it.
"""

import codecs
import contextlib
import dataclasses
import difflib
import os
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from lexscale.errors import LexscaleError

Settings = TypeVar("Settings")
Parser = Callable[[Any], Any]
StrPath = str | os.PathLike[str]


def setting(default: Any, parse: Parser, metavar: str, description: str) -> Any:
    """A dataclass field. ``parse`` checks a flag's text or a YAML or Python value, and raises ValueError."""
    return dataclasses.field(default=default, metadata={"parse": parse, "metavar": metavar, "help": description})


def load(
    kind: type[Settings],
    config: StrPath | None,
    given: Mapping[str, Any],
    others: Collection[str] = (),
    defaults: Mapping[str, Any] | None = None,
) -> Settings:
    """Checked settings: the defaults, then the YAML file ``config``, then those of ``given`` that are not None.

    The file may also hold the keys ``others``, which are for another command. ``defaults`` replace the class's.
    """
    parsers = {field.name: field.metadata["parse"] for field in dataclasses.fields(kind)}  # type: ignore[arg-type]
    sources = [("", given)] if config is None else [(f"{config}: ", _read_yaml(config)), ("", given)]
    values = dict(defaults or {})
    for where, source in sources:
        for key, value in source.items():
            name = str(key).replace("-", "_")
            if name not in parsers:
                if source is not given and name in others:
                    continue
                raise LexscaleError(f"{where}unknown setting {key!r}; {suggest(name, parsers)}")
            if value is not None:
                try:
                    values[name] = parsers[name](value)
                except ValueError as error:
                    raise LexscaleError(f"{where}{name.replace('_', '-')} must be {error}, not {value!r}") from None
    return kind(**values)


def values_of(kind: type[Any], source: Any) -> dict[str, Any]:
    """The fields of the dataclass ``kind``, from a mapping or an object that has them all and perhaps more."""
    values = source if isinstance(source, Mapping) else vars(source)
    return {field.name: values[field.name] for field in dataclasses.fields(kind)}


def split_frame(paths: Any, spark: Any) -> tuple[Any, Any, Any]:
    """The paths, the DataFrame and the session of a function whose first argument may be a Spark DataFrame."""
    if type(paths).__module__.startswith("pyspark."):
        return (), paths, paths.sparkSession
    if len(getattr(paths, "shape", ())) == 2:
        raise LexscaleError("the input must be paths or a Spark DataFrame; save this table as Parquet, and name that")
    return paths, None, spark


def suggest(word: str, known: Iterable[str]) -> str:
    """The remedy for a misspelt name."""
    close = difflib.get_close_matches(word.lower(), list(known), n=1)
    return f"did you mean {close[0]!r}?" if close else f"choose from {', '.join(known)}"


def _read_yaml(config: StrPath) -> Mapping[Any, Any]:
    import yaml

    try:
        # BaseLoader leaves scalars as text, as flags are, so that a corpus named "no" or "007" keeps its name.
        content = yaml.load(Path(config).read_bytes(), yaml.BaseLoader) or {}
    except OSError as error:
        raise LexscaleError(f"{config}: {error.strerror}; check the path given to --config") from None
    except yaml.YAMLError as error:
        raise LexscaleError(f"{config}: not valid YAML; mend this: {' '.join(str(error).split())}") from None
    if not isinstance(content, dict):
        raise LexscaleError(f"{config}: expected lines of the form 'setting: value'")
    return {key: None if value in ("", "~", "null") else value for key, value in content.items()}


def whole_number(least: int, most: int) -> Parser:
    def parse(value: Any) -> int:
        with contextlib.suppress(ValueError):
            if least <= (parsed := int(str(value))) <= most:
                return parsed
        raise ValueError(f"a whole number from {least:,} to {most:,}")

    return parse


def number(least: float, most: float) -> Parser:
    def parse(value: Any) -> float:
        with contextlib.suppress(ValueError):
            if least <= (parsed := float(str(value))) <= most:
                return parsed
        raise ValueError(f"a number from {least:g} to {most:g}")

    return parse


def one_of(*choices: str) -> Parser:
    def parse(value: Any) -> str:
        if str(value).lower() not in choices:
            raise ValueError(f"one of {', '.join(choices)}")
        return str(value).lower()

    return parse


def text(value: Any) -> str:
    if value == "":
        raise ValueError("some text")
    return any_text(value)


def any_text(value: Any) -> str:
    if not isinstance(value, str) or re.search("[\0\ud800-\udfff]", value):
        raise ValueError("text in the terminal's encoding")
    return value


def name(value: Any) -> str:
    if (
        not isinstance(value, str)
        or not value.strip()
        or not re.sub("[\u00a0\u202f\u3000\u200c\u200d]", "", value).isprintable()
    ):
        raise ValueError("a name of printable characters")
    return value


def switch(value: Any) -> bool:
    if (word := str(value).lower()) not in ("true", "yes", "on", "false", "no", "off"):
        raise ValueError("true or false")
    return word in ("true", "yes", "on")


def column(value: Any) -> str:
    """A column's name as it is matched: whatever its case."""
    return unicodedata.normalize("NFC", name(value).strip().lower())


def schema(value: Any) -> str:
    """A schema in Spark's catalog, whose names know no case."""
    if not isinstance(value, str) or not re.fullmatch(r"[\w-]+(\.[\w-]+)?", plain := value.replace("`", "")):
        raise ValueError("a catalog and a schema, such as main.lexscale")
    return plain.lower()


def path(value: Any) -> str:
    if not isinstance(value, str | os.PathLike) or not os.fspath(value) or "\0" in os.fspath(value):
        raise ValueError("a path")
    return os.path.expanduser(value)


def several(parse: Parser, separator: str | None = None) -> Parser:
    """A parser of one value or a list of them, each of which ``separator`` may split."""

    def parse_all(value: Any) -> tuple[Any, ...]:
        values = value if isinstance(value, Iterable) and not isinstance(value, str | Mapping) else [value]
        return tuple(parse(part) for one in values for part in (str(one).split(separator) if separator else [one]))

    return parse_all


paths = several(path)


def encoding(value: Any) -> str:
    """The codec's own name, so that two spellings of one encoding are the same setting."""
    try:
        " ".encode(value).decode(value, "replace")
    except (LookupError, TypeError, ValueError):
        raise ValueError("the name of a text encoding, such as utf-8, latin-1 or cp932") from None
    return codecs.lookup(value).name.removesuffix("-sig")
