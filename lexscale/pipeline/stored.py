"""Corpora that an analysis has stored, opened for the commands that work on their tokens."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from lexscale.engines import open_engine
from lexscale.engines.protocol import Engine
from lexscale.errors import LexscaleError
from lexscale.options import AnalyzeSettings, WorkerSettings
from lexscale.pipeline.grouping import Grouping
from lexscale.pipeline.layout import lay_out, surveyor_of
from lexscale.pipeline.store import Store
from lexscale.pipeline.survey import Survey
from lexscale.settings import suggest, values_of
from lexscale.warehouse import schemas
from lexscale.warehouse.folder import Warehouse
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
    warehouse = Warehouse.with_tables(options.warehouse)
    with open_engine(options.engine, options.workers, spark) as engine, warehouse.locked():
        runs = sorted(engine.read(warehouse.path("runs")).to_pylist(), key=lambda run: run["started_at"])
        latest = {run["corpus"]: run for run in runs}
        if not names and len(latest) > 1:
            raise LexscaleError(f"name a corpus; the warehouse has {', '.join(map(repr, sorted(latest)))}")
        for name in names:
            if name not in latest:
                raise LexscaleError(f"{warehouse.root}: no corpus is named {name!r}; {suggest(name, sorted(latest))}")
        yield engine, [_open(engine, warehouse, latest[name]) for name in dict.fromkeys(names or latest)]


def _open(engine: Engine, warehouse: Warehouse, run: dict[str, Any]) -> StoredCorpus:
    name, stored = run["corpus"], json.loads(run["settings"])
    if run["status"] != "finished":
        raise LexscaleError(f"the last analysis of {name!r} did not finish; run 'lexscale analyze' on it again")
    root = stored.pop("root")
    settings = AnalyzeSettings(**stored)
    staging = Staging(warehouse.path(warehouse.make_folder("staging")), name, run["run_id"])
    store = Store(engine, warehouse, staging)
    spans = [Span(**values_of(Span, row)) for row in store.read(schemas.SPANS)]
    spans.sort(key=lambda span: span.sequence)
    if not spans or {span.shard for span in spans} - warehouse.shards(name):
        raise LexscaleError(f"{warehouse.root}: some stored tokens of {name!r} are gone; run 'lexscale analyze' again")
    metadata = {row["path"]: dict(row["metadata"]) for row in store.read(schemas.FILES)}
    grouping = Grouping.of(settings.group_by, name, root, metadata)
    survey, duplicates = lay_out(engine, warehouse, spans, grouping, settings, staging.folder)
    return StoredCorpus(name, run["run_id"], settings, survey, duplicates, surveyor_of(engine, spans), store)
