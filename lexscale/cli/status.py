"""Show how each corpus moves, and whether its last run finished."""

import argparse
from datetime import UTC
from typing import TYPE_CHECKING

from lexscale.cli.flags import add_settings, given_settings
from lexscale.cli.output import figure, print_json, print_table, print_text
from lexscale.options import StatusSettings

if TYPE_CHECKING:
    from lexscale.pipeline.status import CorpusStatus, RunStatus

_RUNS_OF_ONE, _RUNS_OF_EACH = 30, 5
_STATES = {
    "finished": "its last run finished.",
    "running": "a run is under way.",
    "interrupted": "its last run did not finish. Run it again: it goes on from the last step that it completed.",
    "ingested": "its last run is ingested, and waits for lexscale count.",
    "counted": "its last run is counted, and waits for lexscale fit.",
}
_HEADER = ["started (UTC)", "status", "read", "reused", "texts", "tokens", "α", "change", "β", "change", "drift"]


def declare(parser: argparse.ArgumentParser) -> None:
    add_settings(parser, StatusSettings, "corpus")


def run(args: argparse.Namespace) -> None:
    from lexscale import status

    result = status(**given_settings(args, StatusSettings))
    if args.json:
        print_json(result.to_dict())
        return
    for corpus in result.corpora:
        _print_corpus(corpus, _RUNS_OF_ONE if len(result.corpora) == 1 else _RUNS_OF_EACH)
    print_text(
        "α and β (under f1) are means over the texts, and move with their length; drift is judged on equal windows. "
        "The tables runs and history have every run."
    )


def _print_corpus(corpus: "CorpusStatus", most: int) -> None:
    mixed = "" if corpus.consistent else " Until it has finished, the tables may come from different runs."
    print_text(f"{corpus.corpus}: {_STATES[corpus.status]}{mixed}")
    print()
    rows, before = [], None
    for run in corpus.runs:
        rows.append(_cells(run, before if before and before.segment_length == run.segment_length else None))
        before = run if run.status == "finished" else before
    print_table(_HEADER, rows[-most:], range(2, 10))
    print()


def _cells(run: "RunStatus", before: "RunStatus | None") -> list[str]:
    cells = [f"{run.started_at.astimezone(UTC):%Y-%m-%d %H:%M:%S}", run.status]
    cells += [figure(number, ",", "") for number in (run.files_read, run.files_reused, run.texts, run.tokens)]
    for now, then in ((getattr(run, name), getattr(before, name, None)) for name in ("alpha", "beta")):
        cells += [figure(now, ".4f", ""), "" if now is None or then is None else f"{now - then:+.4f}"]
    return [*cells, {None: "", False: "within", True: "EXCEEDED"}[run.drifted]]
