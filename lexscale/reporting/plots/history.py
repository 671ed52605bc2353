"""A corpus's headline figures, run by run."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from matplotlib import ticker

from lexscale.reporting.plots.canvas import (
    TALL,
    TITLE_COLUMNS,
    Drawing,
    Tips,
    finish,
    legend_below,
    new_figure,
    plain,
    styled,
)
from lexscale.reporting.plots.palette import COLOURS, INK
from lexscale.reporting.wording import number, shown


@styled()
def run_history(title: str, runs: Sequence[Mapping[str, Any]]) -> Drawing:
    """α, β and size. Each segment length has its own colour, and no line joins α across two."""
    figure = new_figure(TALL)
    top, middle, bottom = figure.subplots(3, sharex=True, height_ratios=[3, 2, 2])
    lengths, lines = list(dict.fromkeys(run["segment_length"] for run in runs)), {}
    for length, stretch in groupby(runs, lambda run: run["segment_length"]):
        colour = COLOURS[lengths.index(length) % len(COLOURS)]
        x, y = _series(list(stretch), "alpha")
        (lines[length],) = top.plot(x, y, "-o", color=colour)
    middle.plot(*_series(runs, "beta_f2"), "-o", color=INK)
    bottom.plot(*_series(runs, "tokens"), "-o", color=INK)
    tips = []
    for axes, column, label in ((top, "alpha", "α"), (middle, "beta_f2", "β of f2"), (bottom, "tokens", "tokens")):
        axes.set_ylabel(label)
        axes.yaxis.set_major_locator(ticker.MaxNLocator(3))
        axes.margins(y=0.15)
        form = ",.0f" if axes is bottom else ".3f"
        names = [
            f"{run['finished_at']:%Y-%m-%d %H:%M} UTC\n{label}: {number(run[column], form)}"
            for run in runs
            if run[column] is not None
        ]
        tips.append(Tips(axes, *_series(runs, column), names))
    top.set_title(shown(title, TITLE_COLUMNS))
    bottom.set_ylim(0, 1.15 * max(run["tokens"] for run in runs))
    bottom.yaxis.set_major_formatter(plain)
    bottom.xaxis.set_major_locator(ticker.MaxNLocator(8, integer=True))
    bottom.set_xlabel("run")
    figure.align_ylabels()
    latest = list(lines)[-len(COLOURS) :]
    legend_below(figure, [lines[length] for length in latest], [f"segments of {length:,}" for length in latest])
    return finish(figure, *tips)


def _series(runs: Sequence[Mapping[str, Any]], column: str) -> tuple[list[int], list[float]]:
    known = [run for run in runs if run[column] is not None]
    return [run["number"] for run in known], [run[column] for run in known]
