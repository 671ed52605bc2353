"""The settings of the commands that work on a warehouse."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from lexscale import settings
from lexscale.settings import Settings, StrPath, one_of, setting, whole_number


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
    tokenizer: str = setting("words", settings.text, "NAME", "words or lines")
    segment_length: int = setting(5620, whole_number(2, 10**7), "N", "tokens in each segment of Taylor's law")


@dataclass(frozen=True)
class AnalyzeSettings(WarehouseSettings, MeasureSettings):
    paths: tuple[str, ...] = setting((), settings.paths, "PATH", "text files, folders or globs; plain or gzip")
    corpus: str | None = setting(None, settings.name, "NAME", "the name in the tables (default: the first path's)")
    group_by: str = setting(
        "corpus", one_of("corpus", "file", "folder"), "corpus|file|folder", "which files are joined into one text"
    )
    encoding: str = setting("utf-8", settings.encoding, "NAME", "the encoding of the files")
    workers: int | None = setting(None, whole_number(1, 10**5), "N", "tasks to run at once (default: every core)")
    piece_bytes: int | None = setting(
        None, whole_number(16, 2**28), "N", "input bytes for each shard; it changes no result (default: up to 32 MB)"
    )


def load_part(kind: type[Settings], config: StrPath | None, given: Mapping[str, Any]) -> Settings:
    """Some of the settings of an analysis, so that its YAML file also serves the commands that follow it."""
    settings.load(kind, None, given)
    whole = settings.load(AnalyzeSettings, config, given)
    return kind(**{field.name: getattr(whole, field.name) for field in fields(kind)})  # type: ignore[arg-type]
