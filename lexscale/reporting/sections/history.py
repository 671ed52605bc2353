"""Each corpus over its runs."""

from functools import partial

from lexscale.reporting.parts import Block, Listing, Plot, Section
from lexscale.reporting.plots.history import run_history
from lexscale.reporting.reader import Row
from lexscale.reporting.subject import Subject
from lexscale.reporting.texts import split
from lexscale.reporting.wording import number, shown, slugs

_MOST_FIGURES, _MOST_POINTS, _MOST_ROWS = 4, 200, 100

_HISTORY = f"""
with totals as (
    select corpus, run_id, max(finished_at) as finished_at, max(segment_length) as segment_length,
        sum(tokens)::bigint as tokens, avg(alpha) as alpha, avg(beta_f2) as beta_f2
    from history where list_contains($corpora, corpus) group by corpus, run_id
)
select *, row_number() over (partition by corpus order by finished_at) as number from totals
qualify row_number() over (partition by corpus order by finished_at desc) <= {_MOST_POINTS} order by finished_at
"""


def history_section(subject: Subject) -> Section:
    rows = subject.tables.rows(_HISTORY, corpora=subject.corpora)
    repeated = {corpus: runs for corpus, runs in split(rows, lambda row: row["corpus"]).items() if len(runs) > 1}
    corpora = list(repeated)[:_MOST_FIGURES]
    blocks: list[Block] = [
        Plot(
            f"history-{slug}",
            "The exponents move with the size and the settings, as well as with the writing.",
            partial(run_history, corpus, repeated[corpus]),
        )
        for corpus, slug in zip(corpora, slugs(corpora), strict=True)
    ]
    results = {row["run_id"]: row for row in rows}
    runs = [_run_row(run, results.get(run["run_id"], {})) for run in subject.runs[::-1][:_MOST_ROWS]]
    header = ("corpus", "started (UTC)", "status", "tokens", "segment", "α", "β of f2")
    cut = f" These are the latest {len(runs)} of {len(subject.runs):,} runs." * (len(runs) < len(subject.runs))
    caption = f"α and β are means over the texts.{cut}"
    if len(subject.corpora) == 1:
        blocks.append(Listing("Runs", header[1:], [run[1:] for run in runs], 2, caption))
    else:
        blocks.append(Listing("Runs", header, runs, 3, caption, wide=True))
    hint = "" if repeated else "A second `lexscale analyze` of a corpus adds a figure of its history."
    return Section("history", "History", blocks=blocks, hint=hint)


def _run_row(run: Row, result: Row) -> tuple[str, ...]:
    return (
        shown(run["corpus"], 40),
        f"{run['started_at']:%Y-%m-%d %H:%M}",
        run["status"],
        *(number(result.get(column), ",") for column in ("tokens", "segment_length")),
        *(number(result.get(column)) for column in ("alpha", "beta_f2")),
    )
