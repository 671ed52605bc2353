"""One quantity against another: α against a length, and the laws that are straight lines on logarithmic axes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lexscale.laws.arrays import Floats
from lexscale.reporting.plots.canvas import Drawing, Tips, finish, legend_below, new_axes, styled
from lexscale.reporting.plots.palette import BLUE, GREY, INK
from lexscale.reporting.wording import number, shown


class Curve(NamedTuple):
    name: str
    colour: str
    x: Sequence[int]
    y: Sequence[float]
    notes: Sequence[str]  # for each point
    firm: int | None = None  # the points after this many rest on fewer texts
    form: str = "-o"


class PowerLaw(NamedTuple):
    label: str
    factor: float
    exponent: float


@styled()
def alpha_curves(title: str, xlabel: str, ylabel: str, curves: Sequence[Curve]) -> Drawing:
    """Figures 2 and 6 of Kobayashi and Tanaka-Ishii."""
    figure, axes = new_axes(title, xlabel, ylabel, "x")
    lines, tips = [], []
    for curve in curves:
        x, y, firm = curve.x, curve.y, len(curve.x) if curve.firm is None else curve.firm
        lines += axes.plot(x[:firm], y[:firm], curve.form, color=curve.colour, markersize=2.4)
        if firm < len(x):
            rest = slice(max(firm - 1, 0), None)
            axes.plot(x[rest], y[rest], ":o", color=curve.colour, linewidth=1, markerfacecolor="white", zorder=1.9)
        names = [f"{shown(curve.name, 60)}\nα = {a:.3f} {note}" for a, note in zip(y, curve.notes, strict=True)]
        tips.append(Tips(axes, x, y, names))
    # An axis that hugged the values would make a drift in the third decimal look like a trend.
    low, high = axes.get_ylim()
    room = max(0.04 - (high - low), 0) / 2
    axes.set_ylim(low - room, high + room)
    legend_below(figure, lines, [curve.name for curve in curves])
    return finish(figure, *tips)


@styled()
def power_law(
    title: str, xlabel: str, ylabel: str, x: Floats, y: Floats, fit: PowerLaw | None, baseline: PowerLaw | None
) -> Drawing:
    """Measured points with their fitted line. Without a fit the vertical axis is linear, to show values below 0."""
    figure, axes = new_axes(title, xlabel, ylabel, "xy" if fit else "x")
    x, y = (x[y > 0], y[y > 0]) if fit else (x, y)
    axes.plot(x, y, "o", color=BLUE, markeredgewidth=0, markersize=3.6, label="measured")
    ends = np.array([x.min(), x.max()], dtype=float)
    for law, colour, dashes in ((fit, INK, "-"), (baseline, GREY, "--")):
        if law:
            axes.plot(ends, law.factor * ends**law.exponent, dashes, color=colour, linewidth=1, label=law.label)
    if not fit:
        axes.axhline(0, color=GREY, linewidth=0.8)
    axes.legend(loc="upper left" if fit and fit.exponent > 0 else "lower left" if fit else "best")
    forms = [",.0f" if abs(value) >= 1000 else ".3g" for value in y]
    names = [f"{number(value, form)}\nat {at:,}" for at, value, form in zip(x, y, forms, strict=True)]
    return finish(figure, Tips(axes, x, y, names))
