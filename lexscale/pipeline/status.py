"""How each corpus of a warehouse moves, and whether its last run finished. It takes no lock and writes nothing."""

from collections import defaultdict
from dataclasses import asdict, dataclass
from datetime import datetime
from statistics import fmean
from typing import Any

from lexscale.engines.opening import engine_for
from lexscale.errors import LexscaleError
from lexscale.options import StatusSettings, load_part
from lexscale.settings import StrPath, suggest
from lexscale.warehouse.folder import Warehouse, corpus_key
from lexscale.warehouse.journal import Journal
from lexscale.warehouse.tables import PARTITION

_Rows = list[dict[str, Any]]


@dataclass(frozen=True)
class RunStatus:
    """A run. Its exponents are the means of its texts', and its figures are None unless it has finished."""

    run_id: str
    status: str  # finished, running or interrupted; or ingested or counted, while it waits for its next job
    started_at: datetime
    finished_at: datetime | None = None
    files_read: int | None = None
    files_reused: int | None = None
    texts: int | None = None
    tokens: int | None = None
    segment_length: int | None = None
    alpha: float | None = None
    beta: float | None = None  # under f1
    drifted: bool | None = None  # None if drift was not measured, or had no baseline


@dataclass(frozen=True)
class CorpusStatus:
    corpus: str
    status: str  # of its last run
    consistent: bool  # False if its tables may come from different runs
    runs: tuple[RunStatus, ...]  # the oldest first


@dataclass(frozen=True)
class Status:
    warehouse: str
    catalog: str | None
    corpora: tuple[CorpusStatus, ...]

    def to_dict(self) -> dict[str, Any]:
        """What ``lexscale status --json`` prints."""
        return asdict(self)


def status(corpus: str | None = None, *, config: StrPath | None = None, spark: Any = None, **settings: Any) -> Status:
    """The runs of a corpus, or of all. The settings are the flags of ``lexscale status``."""
    options = load_part(StatusSettings, config, {"corpus": corpus, **settings})
    warehouse = Warehouse.existing(options.warehouse, options.catalog)
    # The journal comes first: a run that ends meanwhile is then in the tables.
    unfinished = {found[0]: found[1] for found in map(_unfinished, Journal.all(warehouse)) if found}
    with engine_for(warehouse, options, spark) as engine:
        tables = engine.tables(warehouse)
        names, rows = tables.names(), defaultdict[tuple[str, str, str], _Rows](list)
        runs = tables.read("runs").to_pylist() if "runs" in names else []
        known = sorted({*unfinished, *(run["corpus"] for run in runs)})
        if options.corpus and options.corpus not in known:
            remedy = suggest(options.corpus, known) if known else "run 'lexscale analyze'"
            raise LexscaleError(f"{warehouse.root}: no corpus is named {options.corpus!r}; {remedy}")
        only = {PARTITION: corpus_key(options.corpus)} if options.corpus else {}
        for table in {"history", "drift"}.intersection(names):
            for row in tables.read(table, **only).to_pylist():
                rows[table, row["corpus"], row["run_id"]].append(row)
    corpora = []
    for name in [options.corpus] if options.corpus else known:
        own = [run for run in runs if run["corpus"] == name]
        found = {run.run_id: run for run in unfinished.get(name, ())}
        for run in own:
            if run["status"] == "finished":
                found[run["run_id"]] = _finished(
                    run, *(rows[table, name, run["run_id"]] for table in ("history", "drift"))
                )
            else:
                found.setdefault(run["run_id"], RunStatus(run["run_id"], "interrupted", run["started_at"]))
        ordered = tuple(sorted(found.values(), key=lambda run: _last_sign(run, unfinished.get(name, []))))
        corpora.append(CorpusStatus(name, ordered[-1].status, all(run["status"] != "running" for run in own), ordered))
    return Status(warehouse.root, warehouse.catalog, tuple(corpora))


def _last_sign(run: RunStatus, unfinished: list[RunStatus]) -> tuple[bool, datetime]:
    """A run of several jobs can outlast one that began after it. The journal's last is the last of all."""
    return run in unfinished[-1:] and run.status != "interrupted", run.finished_at or run.started_at


def _unfinished(journal: Journal) -> tuple[str, list[RunStatus]] | None:
    """The corpus, and the runs that the journal does not show as finished."""
    last, started = journal.last(), [entry for entry in journal.entries if entry.step == "started"]
    states = dict.fromkeys(started, "interrupted")
    if last and started and started[-1].attempt == last.attempt:
        states[started[-1]] = "running" if journal.is_running() else "interrupted"
    elif last and last.step != "finished":
        states[last] = last.step
    headers = [(header, state) for entry, state in states.items() if (header := journal.header(entry))]
    runs = [RunStatus(header.run_id, state, header.started_at) for header, state in headers]
    return (headers[0][0].corpus, runs) if runs else None


def _finished(run: dict[str, Any], history: _Rows, drift: _Rows) -> RunStatus:
    alphas, betas = ([row[name] for row in history if row[name] is not None] for name in ("alpha", "beta_f1"))
    return RunStatus(
        **{name: run[name] for name in ("run_id", "status", "started_at", "finished_at", "files_read", "files_reused")},
        texts=len(history),
        tokens=sum(row["tokens"] for row in history),
        segment_length=history[0]["segment_length"] if history else None,
        alpha=fmean(alphas) if alphas else None,
        beta=fmean(betas) if betas else None,
        drifted=any(row["exceeded"] for row in drift)
        if any(row["baseline_beta"] is not None for row in drift)
        else None,
    )
