"""α over many texts: Figures 4 and 5 of Kobayashi and Tanaka-Ishii."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib import cbook, ticker
from matplotlib.colors import to_rgba

from lexscale.progress import counted
from lexscale.reporting.plots.canvas import HEIGHT, TITLE_COLUMNS, Drawing, Tips, finish, legend_below, new_axes, styled
from lexscale.reporting.plots.palette import INK
from lexscale.reporting.wording import shown

_FEWEST_FOR_A_BOX = 4
_MOST_DOTS = 1500


class Sample(NamedTuple):
    """A group's values of α, and the name of the text that each belongs to."""

    name: str
    colour: str
    values: Sequence[float]
    members: Sequence[str]


def alpha_label(length: int) -> str:
    return f"α at segments of {length:,} tokens"


@styled()
def boxes(title: str, length: int, samples: Sequence[Sample]) -> Drawing:
    """A row for each sample, from the top: its quartiles, whiskers to 1.5 times their range, and its members."""
    height = max(0.95 + 0.2 * len(samples), min(HEIGHT, 1 + 0.45 * len(samples)))
    figure, axes = new_axes("", alpha_label(length), "", height=height)
    figure.suptitle(shown(title, TITLE_COLUMNS), x=0.012, ha="left", size=9.5)  # Long names leave the axes narrow.
    tips = []
    for row, sample in enumerate(samples):
        values, colour = np.array(sample.values), sample.colour
        box = cbook.boxplot_stats(values)[0]
        if len(values) >= _FEWEST_FOR_A_BOX:
            axes.hlines([row, row], [box["whislo"], box["q3"]], [box["q1"], box["whishi"]], colour, linewidth=0.8)
            width, fill = box["q3"] - box["q1"], to_rgba(colour, 0.18)
            axes.barh(row, width, 0.62, box["q1"], color=fill, edgecolor=colour, linewidth=0.8)
        elif len(values) > 1:
            axes.hlines(row, values.min(), values.max(), colour, linewidth=0.8, alpha=0.5)
        if len(values) > 1:
            axes.plot([box["med"]] * 2, [row - 0.31, row + 0.31], color=INK, linewidth=1.1, zorder=4)
        # Evenly spaced ranks keep the extremes and the shape of a group that is too large to show whole.
        ranks = np.linspace(0, len(values) - 1, min(len(values), _MOST_DOTS // len(samples))).round().astype(int)
        dots = np.argsort(values, kind="stable")[ranks]
        spread = 0.42 * (len(values) >= _FEWEST_FOR_A_BOX)
        y = row + spread * ((np.arange(len(dots)) * 0.618 + 0.5) % 1 - 0.5)
        axes.scatter(
            values[dots],
            y,
            28 if len(dots) == 1 else 12 if len(dots) < 40 else 4,
            colour,
            alpha=0.8,
            linewidths=0,
            zorder=3,
        )
        names = [f"{shown(sample.members[dot], 60)}\nα = {values[dot]:.3f}" for dot in dots]
        tips.append(Tips(axes, values[dots], y, names))
    counts = [f" ({len(sample.values):,})" * (len(sample.values) > 1) for sample in samples]
    axes.set_yticks(range(len(samples)), [shown(s.name, 21) + n for s, n in zip(samples, counts, strict=True)])
    axes.set_ylim(len(samples) - 0.4, -0.6)
    axes.use_sticky_edges = False
    axes.xaxis.set_major_locator(ticker.MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.tick_params(axis="y", length=0)
    axes.grid(False, axis="y")
    return finish(figure, *tips)


@styled()
def histogram(title: str, length: int, samples: Sequence[Sample]) -> Drawing:
    """The samples stacked, the first at the bottom."""
    figure, axes = new_axes(title, alpha_label(length), "texts")
    every = np.concatenate([sample.values for sample in samples])
    bins = int(np.clip(3 * len(every) ** 0.5, 8, 40))
    edges = np.array(ticker.MaxNLocator(bins, steps=[1, 2, 5, 10]).tick_values(every.min() - 1e-4, every.max() + 1e-4))
    below, bars, tips = np.zeros(len(edges) - 1), [], []
    for sample in samples:
        counts = np.histogram(sample.values, edges)[0]
        used, width = np.flatnonzero(counts), edges[1] - edges[0]
        middles = edges[used] + width / 2
        look = {"color": sample.colour, "edgecolor": "white", "linewidth": 0.4}
        bars.append(axes.bar(middles, counts[used], width, below[used], **look)[0])  # type: ignore[arg-type]
        names = [
            f"{shown(sample.name, 60)}\n{counted(counts[at], 'text')} from {edges[at]:.4g} to {edges[at + 1]:.4g}"
            for at in used
        ]
        tips.append(Tips(axes, middles, (below + counts / 2)[used], names))
        below += counts
    axes.set_ylim(0, 1.05 * below.max())
    axes.xaxis.set_major_locator(ticker.MaxNLocator(6, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_locator(ticker.MaxNLocator(6, integer=True))
    axes.grid(False, axis="x")
    if len(samples) > 1:
        legend_below(figure, bars, [sample.name for sample in samples])
    return finish(figure, *tips)
