"""One job's hold on a corpus: its entries in the journal, and what it leaves behind however it ends."""

import errno
import json
import os
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from typing import Any

from lexscale import __version__, locations
from lexscale.engines.protocol import Engine
from lexscale.errors import LexscaleError
from lexscale.options import AnalyzeSettings
from lexscale.pipeline.leftovers import folders_of, needed_files
from lexscale.pipeline.store import Store
from lexscale.warehouse import schemas
from lexscale.warehouse.folder import FORMAT_VERSION, SHARDS, STAGING, WORK, Warehouse, corpus_key
from lexscale.warehouse.journal import Header, Journal, Step
from lexscale.warehouse.schemas import RunRow
from lexscale.warehouse.staging import Staging


@dataclass
class Attempt:
    engine: Engine
    warehouse: Warehouse
    options: AnalyzeSettings
    header: Header
    journal: Journal
    staging: Staging
    store: Store
    number: int

    def record(self, step: Step, content: object, files: list[str]) -> None:
        self.journal.add(self.number, step, self.header, files, content)

    def died(self) -> dict[str, RunRow]:
        """The runs, by id, that earlier attempts began and did not end."""
        headers = (self.journal.header(entry) for entry in self.journal.entries if entry.step == "started")
        return {header.run_id: run_row(header, "interrupted") for header in headers if header}


def new_header(engine: Engine, options: AnalyzeSettings, corpus: str, run: Header | None = None) -> Header:
    """That of a new run, or of more work on ``run``."""
    now, settings = datetime.now(UTC), json.loads(json.dumps(asdict(options))) | {"corpus": corpus}
    run_id, started = (run.run_id, run.started_at) if run else (f"{now:%Y%m%dT%H%M%S}-{uuid.uuid4().hex[:8]}", now)
    return Header(corpus, run_id, started, settings, engine.name, __version__)


def run_row(header: Header, status: str, files: tuple[int, int, int] = (0, 0, 0), **more: Any) -> RunRow:
    settings = json.dumps(header.settings | more, ensure_ascii=False)
    return RunRow(
        header.started_at, None, status, settings, header.engine, header.lexscale_version, FORMAT_VERSION, *files
    )


@contextmanager
def attempt_on(engine: Engine, warehouse: Warehouse, options: AnalyzeSettings, header: Header) -> Iterator[Attempt]:
    """The warehouse must be locked.

    An attempt that is refused leaves nothing. One that breaks down leaves the steps that it had completed, for the
    next to go on from, and one that ends well deletes what it has made needless.
    """
    key = corpus_key(header.corpus)
    journal, staging = Journal(warehouse, key), Staging(warehouse.path(STAGING), header.corpus, header.run_id)
    store, earlier = Store(engine.tables(warehouse), staging), warehouse.own_files(*folders_of(key))
    if warehouse.catalog and store.names and not {SHARDS, WORK}.intersection(locations.names_in(warehouse.root)):
        raise LexscaleError(
            f"{warehouse.catalog}: has a table {min(store.names)!r} that is not of {warehouse.root}; "
            "give --catalog a schema of its own, or --warehouse the folder that goes with it"
        )
    needed = earlier
    try:
        started = journal.begin(header)
        yield Attempt(engine, warehouse, options, header, journal, staging, store, started.attempt)
        journal.entries.remove(started)
        needed = needed_files(journal, () if store.touched else (row["shard"] for row in store.read(schemas.SPANS)))
    except BaseException as error:
        nothing_done = all(entry.file in earlier or entry.step == "started" for entry in journal.entries)
        refused = isinstance(error, LexscaleError) or (isinstance(error, KeyboardInterrupt) and nothing_done)
        if store.touched or not refused:
            needed = earlier | needed_files(journal, ())
        if (full := os.strerror(errno.ENOSPC)) in str(error):
            raise LexscaleError(
                f"{warehouse.root}: {full}, there or for temporary files; nothing stored is lost: "
                "make room, as with 'lexscale vacuum', and run it again"
            ) from None
        raise
    finally:
        with suppress(LexscaleError, OSError):  # What cannot be deleted now is left for vacuum.
            warehouse.remove(warehouse.own_files(*folders_of(key)) - needed)
            locations.remove_if_empty(*map(warehouse.path, (*folders_of(key), SHARDS, WORK)))


def refuse_other_input(attempt: Attempt, before: Mapping[str, Any] | None) -> None:
    """A name that nobody chose must not replace the results of other files."""
    options, runs = attempt.options, attempt.store.runs
    stored = before or (json.loads(runs[-1]["settings"]) if runs else vars(options))
    held = stored["paths"] or [stored["table"] or "a DataFrame"]
    if not options.corpus and set(held) != set(options.paths or [options.table]):
        others = f" and {len(held) - 1:,} more" if len(held) > 1 else ""
        raise LexscaleError(
            f"the corpus {attempt.header.corpus!r} already holds {held[0]}{others}; "
            "give --corpus a new name, or this one to replace it"
        )
