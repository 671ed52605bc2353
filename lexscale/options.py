"""The settings of the commands that work on a warehouse."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from lexscale import settings
from lexscale.settings import Settings, StrPath, number, one_of, setting, several, whole_number

FORMATS = ("text", "jsonl", "csv", "tsv", "parquet", "wet", "mediawiki", "subtitles", "chat", "aozora", "midi")
_SEGMENT_LENGTH, _TOKENS = whole_number(2, 10**7), whole_number(1, 10**15)
_KINDS = ("shuffle", "bigram", "documents", "within-documents")
_TOKENIZERS = (
    "words, words+punctuation, elisions, whitespace, characters, lines, code[:LANGUAGE], midi, "
    "regex:PATTERN or hf:MODEL"
)


@dataclass(frozen=True)
class EngineSettings:
    engine: str | None = setting(
        None, one_of("local", "spark"), "local|spark", "default: spark under spark-submit or on Databricks, else local"
    )


@dataclass(frozen=True)
class WarehouseSettings(EngineSettings):
    warehouse: str = setting("lexscale-warehouse", settings.path, "PATH", "a folder or a URI, for the tables")
    catalog: str | None = setting(
        None, settings.schema, "CATALOG.SCHEMA", "keep a new warehouse's tables in Spark's catalog"
    )


@dataclass(frozen=True)
class ParallelSettings(EngineSettings):
    workers: int | None = setting(None, whole_number(1, 10**5), "N", "tasks to run at once (default: every core)")


@dataclass(frozen=True)
class WorkerSettings(ParallelSettings, WarehouseSettings):
    pass


@dataclass(frozen=True)
class SeedSettings:
    seed: int = setting(0, whole_number(0, 2**63 - 1), "N", "the seed of all that is random")


@dataclass(frozen=True)
class SimulationSettings(SeedSettings):
    simulations: int | None = setting(
        None, whole_number(0, 10**7), "N", "simulated samples for each Zipf test; 0 for none (default: chosen for you)"
    )


@dataclass(frozen=True)
class MeasureSettings(SimulationSettings):
    tokenizer: str = setting("words", settings.text, "NAME", _TOKENIZERS)
    segment_length: int = setting(5620, _SEGMENT_LENGTH, "N", "tokens in each segment of Taylor's law")
    max_tokens: int | None = setting(None, _TOKENS, "N", "cut every text to this length")
    sweep: bool = setting(False, settings.switch, "", "also fit α at other segment lengths, and on starts of the text")


@dataclass(frozen=True)
class ReadingSettings:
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
    deduplicate: bool = setting(False, settings.switch, "", "drop documents that repeat an earlier one of their text")
    exclude: tuple[str, ...] = setting((), several(settings.text), "GLOB", "leave out such files; may be repeated")
    skip_unreadable: bool = setting(False, settings.switch, "", "leave out files that cannot be read, and record them")


@dataclass(frozen=True)
class InputSettings(ReadingSettings):
    paths: tuple[str, ...] = setting((), settings.paths, "PATH", "files, folders, globs, URIs or a Delta table")
    table: str | None = setting(None, settings.name, "NAME", "a table in Spark's catalog, in place of paths")
    piece_bytes: int | None = setting(
        None, whole_number(16, 2**28), "N", "input bytes for each shard; it changes no result (default: up to 32 MB)"
    )


@dataclass(frozen=True)
class DriftSettings:
    max_alpha_drift: float | None = setting(None, number(0, 10), "X", "fail the job if α moves by more than this")
    max_beta_drift: float | None = setting(None, number(0, 10), "X", "fail the job if β moves by more than this")
    drift_window: int | None = setting(
        None, _TOKENS, "N", "tokens in each window that drift is measured on (default: as before, or up to a million)"
    )
    accept_drift: bool = setting(False, settings.switch, "", "take the corpus as it is for the new baseline")


@dataclass(frozen=True)
class AnalyzeSettings(WorkerSettings, DriftSettings, MeasureSettings, InputSettings):
    corpus: str | None = setting(None, settings.name, "NAME", "the name in the tables (default: the first path's)")
    group_by: str = setting(
        "corpus", settings.column, "corpus|file|folder|COLUMN", "which documents are joined into one text"
    )
    within_documents: bool = setting(False, settings.switch, "", "let no segment span two documents")
    refresh: bool = setting(False, settings.switch, "", "read all the input again, whether or not it has changed")


# The settings of an analysis that have done their work once the input is in shards, and so ``count`` and ``fit`` lack.
INGEST_ONLY = {field.name for field in fields(InputSettings)} - {"deduplicate"} | {"tokenizer", "refresh"}


@dataclass(frozen=True)
class StatusSettings(WarehouseSettings):
    corpus: str | None = setting(None, settings.name, "CORPUS", "a corpus in the warehouse (default: all)")


@dataclass(frozen=True)
class VacuumSettings(WarehouseSettings):
    keep_hours: int = setting(
        24, whole_number(0, 10**6), "N", "keep a table's replaced files for so long, for queries that are under way"
    )
    dry_run: bool = setting(False, settings.switch, "", "delete nothing, and say what would go")


@dataclass(frozen=True)
class CorpusSettings(WorkerSettings):
    corpus: str | None = setting(None, settings.name, "CORPUS", "a corpus in the warehouse (default: the only one)")


@dataclass(frozen=True)
class ControlSettings(CorpusSettings, SeedSettings):
    kind: str = setting("shuffle", one_of(*_KINDS), "|".join(_KINDS), "how the controls are made")
    samples: int = setting(20, whole_number(1, 10**5), "N", "controls for each text")


@dataclass(frozen=True)
class CompareSettings(WorkerSettings, SeedSettings):
    corpora: tuple[str, ...] = setting((), several(settings.name), "CORPUS", "corpora in the warehouse")
    group_by: str | None = setting(
        None, settings.column, "COLUMN", "a key of texts.metadata (default: each corpus, or each text of one)"
    )
    max_tokens: int | None = setting(
        None, _TOKENS, "N", "cut every text to this length, and leave out shorter ones (default: the shortest's)"
    )
    segment_length: int | None = setting(
        None, _SEGMENT_LENGTH, "N", "tokens in each segment (default: as analysed, or less if texts are short)"
    )
    document_length: int | None = setting(
        None, whole_number(2, 10**15), "N", "cut documents into pieces of this length (default: a typical short one's)"
    )
    whole_texts: bool = setting(False, settings.switch, "", "cut nothing, and compare whole texts as the papers do")


def load_part(kind: type[Settings], config: StrPath | None, given: Mapping[str, Any]) -> Settings:
    """The settings of a command that follows an analysis, and that the analysis's YAML file serves as well."""
    return settings.load(kind, config, given, [field.name for field in fields(AnalyzeSettings)])
