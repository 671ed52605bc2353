"""Corpora that an analysis has stored, opened for the commands that work on their tokens."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from lexscale.engines.opening import engine_for, written_tables
from lexscale.engines.protocol import Engine
from lexscale.errors import LexscaleError
from lexscale.options import AnalyzeSettings, WorkerSettings
from lexscale.pipeline.grouping import Grouping
from lexscale.pipeline.inventory import missing_shards
from lexscale.pipeline.layout import lay_out, surveyor_of
from lexscale.pipeline.store import Store
from lexscale.pipeline.survey import Survey
from lexscale.settings import suggest, values_of
from lexscale.warehouse import schemas
from lexscale.warehouse.folder import STAGING, Warehouse
from lexscale.warehouse.schemas import Span
from lexscale.warehouse.staging import Staging


@dataclass(frozen=True)
class StoredCorpus:
    name: str
    run_id: str
    settings: AnalyzeSettings  # of its analysis
    survey: Survey
    duplicates: Mapping[str, int]  # by text
    surveyor: Engine  # for a pass over its documents' rows
    store: Store


@contextmanager
def open_corpora(
    names: Sequence[str], options: WorkerSettings, spark: Any
) -> Iterator[tuple[Engine, list[StoredCorpus]]]:
    """An engine and these corpora, or the only one if none is named. The warehouse is locked meanwhile."""
    warehouse = Warehouse.existing(options.warehouse, options.catalog)
    with engine_for(warehouse, options, spark) as engine, warehouse.locked() as warehouse:
        written_tables(tables := engine.tables(warehouse), warehouse)
        runs = sorted(tables.read("runs").to_pylist(), key=lambda run: run["started_at"])
        latest = {run["corpus"]: run for run in runs if run["status"] != "interrupted"}
        if not names and len(latest) > 1:
            raise LexscaleError(f"name a corpus; the warehouse has {', '.join(map(repr, sorted(latest)))}")
        staging, corpora = warehouse.path(warehouse.make_folder(STAGING)), []
        for name in dict.fromkeys(names or latest):
            if name not in latest:
                raise LexscaleError(f"{warehouse.root}: no corpus is named {name!r}; {suggest(name, sorted(latest))}")
            if latest[name]["status"] != "finished":
                raise LexscaleError(f"the last analysis of {name!r} did not finish; run 'lexscale analyze' on it again")
            store = Store(tables, Staging(staging, name, latest[name]["run_id"]))
            if (corpus := stored_corpus(engine, warehouse, store, staging)) is None:
                raise LexscaleError(
                    f"{warehouse.root}: some stored tokens of {name!r} are gone; run 'lexscale analyze' again"
                )
            corpora.append(corpus)
        yield engine, corpora


def stored_corpus(engine: Engine, warehouse: Warehouse, store: Store, staging: str) -> StoredCorpus | None:
    """The corpus as its tables have it, if they are of one run and its shards are there."""
    runs = [run for run in store.runs if run["status"] != "interrupted"]
    spans = sorted((Span(**values_of(Span, row)) for row in store.read(schemas.SPANS)), key=lambda span: span.sequence)
    if (
        not (spans and runs)
        or runs[-1]["status"] != "finished"
        or missing_shards(warehouse, {span.shard for span in spans})
    ):
        return None
    name, stored = runs[-1]["corpus"], json.loads(runs[-1]["settings"])
    root = stored.pop("root")
    settings = AnalyzeSettings(**stored)
    metadata = {row["path"]: dict(row["metadata"]) for row in store.read(schemas.FILES)}
    grouping = Grouping.of(settings.group_by, name, root, metadata)
    survey, duplicates = lay_out(engine, warehouse, spans, grouping, settings, staging)
    return StoredCorpus(name, runs[-1]["run_id"], settings, survey, duplicates, surveyor_of(engine, spans), store)
