"""The later steps of a run as jobs of their own. They read the shards that ``ingest`` left, and not the input."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from typing import Any

from lexscale import locations
from lexscale.engines.opening import engine_for
from lexscale.engines.protocol import Tables
from lexscale.errors import LexscaleError
from lexscale.options import INGEST_ONLY, AnalyzeSettings, DriftSettings, SimulationSettings, WorkerSettings
from lexscale.pipeline.attempt import Attempt, attempt_on, new_header
from lexscale.pipeline.drift import unless_drifted
from lexscale.pipeline.ingest import Ingested
from lexscale.pipeline.inputs import corpus_name
from lexscale.pipeline.inventory import missing_shards
from lexscale.pipeline.results import Analysis, Progress
from lexscale.pipeline.steps import Tallied, count_step, files_of, fit_step
from lexscale.progress import log
from lexscale.settings import StrPath, load, suggest
from lexscale.warehouse.folder import Warehouse
from lexscale.warehouse.journal import Header, Journal

_DEFAULTS = AnalyzeSettings()
_OF_THE_JOB = {field.name for field in fields(WorkerSettings)}
_OF_THE_FIT = {field.name for kind in (SimulationSettings, DriftSettings) for field in fields(kind)}


def count(corpus: str | None = None, *, config: StrPath | None = None, spark: Any = None, **settings: Any) -> Progress:
    """Count the corpus's words in the shards of its last ``ingest``, and keep the counts for ``fit``.

    The settings are those of ``analyze`` that do not concern the input. Those of the step before are the defaults.
    """
    with _go_on(config, spark, {"corpus": corpus, **settings}) as (attempt, ingested):
        tallied, _ = count_step(attempt, ingested)
        attempt.record("counted", tallied, files_of(attempt, tallied.counted, with_words=True))
        return ingested.progress(attempt.header, "counted")


def fit(corpus: str | None = None, *, config: StrPath | None = None, spark: Any = None, **settings: Any) -> Analysis:
    """Fit the laws to the corpus's last ``count``, and store the run. It counts first if that is missing or stale.

    The settings are as for ``count``.
    """
    with _go_on(config, spark, {"corpus": corpus, **settings}) as (attempt, ingested):
        tallied = _counted(attempt)
        analysis = fit_step(attempt, ingested, *((tallied, None) if tallied else count_step(attempt, ingested)))
    return unless_drifted(analysis)


def _counted(attempt: Attempt) -> Tallied | None:
    """The counts of this run, if they were made with these settings and are still there."""
    journal, entry = attempt.journal, attempt.journal.last("counted")
    header, now = journal.header(entry), attempt.header
    if not entry or not header or header.run_id != now.run_id or header.settings["warehouse"] != attempt.warehouse.root:
        return None
    if any(header.settings.get(name) != now.settings[name] for name in now.settings.keys() - _OF_THE_JOB - _OF_THE_FIT):
        return None
    is_whole = attempt.warehouse.own_files(journal.folder).issuperset(journal.files(entry))
    return journal.content(entry, Tallied) if is_whole else None


@contextmanager
def _go_on(config: StrPath | None, spark: Any, given: dict[str, Any]) -> Iterator[tuple[Attempt, Ingested]]:
    for name in sorted(INGEST_ONLY & {name for name, value in given.items() if value is not None}):
        raise LexscaleError(f"{name} is a setting of the input; give it to ingest")
    job = load(AnalyzeSettings, config, given)
    job = replace(job, paths=tuple(map(locations.absolute, job.paths)))
    warehouse = Warehouse.existing(job.warehouse, job.catalog)
    with engine_for(warehouse, replace(job, table=None), spark) as engine, warehouse.locked() as warehouse:
        journal = _journal_of(warehouse, corpus_name(job))
        entry, last = journal.last("ingested"), journal.last("ingested", "counted", "finished")
        ingested, header, before = journal.content(entry, Ingested), journal.header(entry), journal.header(last)
        if not (entry and ingested and header and before) or missing_shards(warehouse, ingested.inventory.shards):
            raise LexscaleError(f"{warehouse.root}: the stored tokens are not whole; run 'lexscale ingest' again")
        # Once a run's rows are in, counting or fitting again is a new run.
        run = None if _has_finished(engine.tables(warehouse), before) else before
        earlier: dict[str, Any] = _inherited(before, job) | ({} if run else {"accept_drift": False})
        options = load(AnalyzeSettings, config, given, defaults=earlier)
        of_input = {name: earlier[name] for name in INGEST_ONLY & earlier.keys()}
        options = replace(options, **of_input, warehouse=warehouse.root, catalog=warehouse.catalog)
        if not run or run.run_id != header.run_id:
            ingested = replace(ingested, read=0, reused=ingested.read + ingested.reused)
        with attempt_on(engine, warehouse, options, new_header(engine, options, header.corpus, run)) as attempt:
            yield attempt, ingested


def _inherited(before: Header, job: AnalyzeSettings) -> dict[str, Any]:
    """The settings of the step before, but for where and how that ran."""
    settings = {name: value for name, value in before.settings.items() if name not in _OF_THE_JOB}
    settings |= {name: tuple(value) for name, value in settings.items() if isinstance(value, list)}
    for name in sorted(INGEST_ONLY & settings.keys()):
        if getattr(job, name) not in (getattr(_DEFAULTS, name), settings[name]):
            log.warning("%s is not as it was for ingest, and takes effect only there", name.replace("_", "-"))
    return settings


def _has_finished(tables: Tables, run: Header) -> bool:
    """The table knows best: a job can die between its last commit and its last entry."""
    rows = tables.read("runs", run_id=run.run_id).to_pylist() if "runs" in tables.names() else []
    return any(row["status"] == "finished" for row in rows)


def _journal_of(warehouse: Warehouse, corpus: str | None) -> Journal:
    headers = ((journal.header(journal.last("ingested")), journal) for journal in Journal.all(warehouse))
    journals = {header.corpus: journal for header, journal in headers if header}
    if not journals:
        raise LexscaleError(f"{warehouse.root}: nothing is ingested there; run 'lexscale ingest' first")
    if corpus is None and len(journals) > 1:
        raise LexscaleError(f"name a corpus; the warehouse has {', '.join(map(repr, sorted(journals)))}")
    if corpus is not None and corpus not in journals:
        raise LexscaleError(f"{warehouse.root}: no corpus {corpus!r} is ingested; {suggest(corpus, sorted(journals))}")
    return journals[corpus or min(journals)]
