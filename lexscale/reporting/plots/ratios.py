"""Likelihood ratios under the null hypothesis: Figure 2 of the Danish paper."""

from collections.abc import Sequence

import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes

from lexscale.laws.zipf.models import NAMES
from lexscale.laws.zipf.spectrum import Floats
from lexscale.reporting.plots.canvas import TALL, TITLE_COLUMNS, Drawing, finish, new_figure, plain, styled
from lexscale.reporting.plots.palette import INK, RED
from lexscale.reporting.wording import number, shown

_BARS = "#7fb0d6"


@styled()
def null_ratio_histograms(
    title: str, ratios: Floats, limits: Sequence[float | None], observed: Sequence[float] | None = None
) -> Drawing:
    """A histogram for each model, which is a row of ``ratios``, with its 3σ limit and the data's own ratio."""
    figure = new_figure(TALL)
    for model, (values, limit) in enumerate(zip(ratios, limits, strict=True)):
        axes = figure.add_subplot(len(NAMES), 1, model + 1, yscale="log")
        counts, edges = np.histogram(values, int(np.clip(1.5 * len(values) ** 0.5, 8, 60)))
        axes.stairs(counts, edges, fill=True, baseline=0.5, color=_BARS)
        axes.set_ylim(0.6, 0.6 * (counts.max() / 0.6) ** 1.45)
        axes.grid(False)
        axes.xaxis.set_major_locator(ticker.MaxNLocator(5))
        axes.xaxis.set_major_formatter(plain)
        axes.text(0.015, 0.97, NAMES[model], transform=axes.transAxes, va="top", weight="bold")
        _mark(axes, edges[0], edges[-1], limit, None if observed is None else observed[model])
    figure.axes[0].set_title(shown(title, TITLE_COLUMNS))
    figure.axes[1].set_ylabel("simulated samples")
    figure.axes[-1].set_xlabel("likelihood ratio against f1 with β = 2")
    drawing = finish(figure)
    for axes in figure.axes:
        axes.yaxis.set_major_locator(ticker.LogLocator(numticks=4))
    return drawing


def _mark(axes: Axes, low: float, high: float, limit: float | None, observed: float | None) -> None:
    """The observed ratio is often thousands of deviations out, and is then an arrow at the edge."""
    high = high if limit is None else max(high, limit)
    span = high - low
    near = observed is not None and low - span <= observed <= high + span
    if observed is not None and near:
        low, high = min(low, observed), max(high, observed)
        axes.axvline(observed, ymax=0.74, color=INK, linewidth=1.3)
    axes.set_xlim(low - 0.04 * (high - low), high + 0.06 * (high - low))
    if limit is not None:
        axes.axvline(limit, ymax=0.74, color=RED, linestyle="--", linewidth=1.1)
        label = f"3σ limit {number(limit, ',.1f')}"
        axes.text(0.12, 0.97, label, transform=axes.transAxes, va="top", color=RED, size=8.5)
    if observed is not None:
        label = f"observed {number(observed, ',.1f')}"
        label = label if near else f"{label} →" if observed > high else f"← {label}"
        axes.text(1, 0.97, label, transform=axes.transAxes, va="top", ha="right", size=8.5)
