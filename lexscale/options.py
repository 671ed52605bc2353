"""The settings of the commands that work on a warehouse."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from lexscale import settings
from lexscale.settings import Settings, StrPath, one_of, setting, several, whole_number

FORMATS = ("text", "jsonl", "csv", "tsv", "parquet", "wet", "mediawiki", "subtitles", "chat", "aozora", "midi")
_TOKENIZERS = (
    "words, words+punctuation, elisions, whitespace, characters, lines, code[:LANGUAGE], midi, "
    "regex:PATTERN or hf:MODEL"
)


@dataclass(frozen=True)
class WarehouseSettings:
    warehouse: str = setting("lexscale-warehouse", settings.path, "PATH", "the folder that holds the tables")
    engine: str | None = setting(
        None, one_of("local", "spark"), "local|spark", "default: spark under spark-submit or on Databricks, else local"
    )


@dataclass(frozen=True)
class SimulationSettings:
    simulations: int | None = setting(
        None, whole_number(0, 10**7), "N", "simulated samples for each Zipf test; 0 for none (default: chosen for you)"
    )
    seed: int = setting(0, whole_number(0, 2**63 - 1), "N", "the seed of the simulations")


@dataclass(frozen=True)
class MeasureSettings(SimulationSettings):
    tokenizer: str = setting("words", settings.text, "NAME", _TOKENIZERS)
    segment_length: int = setting(5620, whole_number(2, 10**7), "N", "tokens in each segment of Taylor's law")
    max_tokens: int | None = setting(None, whole_number(1, 10**15), "N", "cut every text to this length")
    sweep: bool = setting(False, settings.switch, "", "also fit α at other segment lengths, and on starts of the text")


@dataclass(frozen=True)
class AnalyzeSettings(WarehouseSettings, MeasureSettings):
    paths: tuple[str, ...] = setting((), settings.paths, "PATH", "files, folders, globs, URIs or a Delta table")
    table: str | None = setting(None, settings.name, "NAME", "a table in Spark's catalog, in place of paths")
    corpus: str | None = setting(None, settings.name, "NAME", "the name in the tables (default: the first path's)")
    group_by: str = setting(
        "corpus", settings.column, "corpus|file|folder|COLUMN", "which documents are joined into one text"
    )
    metadata: str | None = setting(
        None, settings.path, "FILE", "a CSV that gives each path its encoding, its language or any other column"
    )
    encoding: str = setting("utf-8", settings.encoding, "NAME", "the encoding of the files")
    format: str | None = setting(None, one_of(*FORMATS), "NAME", f"{', '.join(FORMATS)} (default: by the file's name)")
    text_column: str = setting("text", settings.column, "NAME", "the column of a record that holds its text")
    order_by: str | None = setting(None, settings.column, "COLUMN", "sort the documents by this; a table needs it")
    speakers: tuple[str, ...] = setting(
        (), several(lambda code: settings.name(code).strip(), ","), "CODES", "CHAT speakers to read, such as CHI,MOT"
    )
    within_documents: bool = setting(False, settings.switch, "", "let no segment span two documents")
    deduplicate: bool = setting(False, settings.switch, "", "drop documents that repeat an earlier one of their text")
    exclude: tuple[str, ...] = setting((), several(settings.text), "GLOB", "leave out such files; may be repeated")
    skip_unreadable: bool = setting(False, settings.switch, "", "leave out files that cannot be read, and record them")
    workers: int | None = setting(None, whole_number(1, 10**5), "N", "tasks to run at once (default: every core)")
    piece_bytes: int | None = setting(
        None, whole_number(16, 2**28), "N", "input bytes for each shard; it changes no result (default: up to 32 MB)"
    )


def load_part(kind: type[Settings], config: StrPath | None, given: Mapping[str, Any]) -> Settings:
    """Some of the settings of an analysis, so that its YAML file also serves the commands that follow it."""
    settings.load(kind, None, given)
    whole = settings.load(AnalyzeSettings, config, given)
    return kind(**{field.name: getattr(whole, field.name) for field in fields(kind)})  # type: ignore[arg-type]
