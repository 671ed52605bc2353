"""The look that all figures share. Nothing here uses pyplot or leaves matplotlib's settings changed."""

import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

from matplotlib import style, ticker
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from rich.cells import cell_len

from lexscale.reporting.plots.fonts import FAMILY, fit_font
from lexscale.reporting.plots.palette import GREY, INK, PALE
from lexscale.reporting.wording import shown

# Inches. At this width 9-point type is legible both on a phone and in a column of a paper.
WIDTH, HEIGHT = 4.3, 3.3
TALL = 3.7

_STYLE = {
    "font.family": FAMILY,
    "font.size": 9,
    "text.color": INK,
    "text.parse_math": False,
    "text.hinting": "no_hinting",  # Text is then as wide in every format as when it was laid out.
    "axes.axisbelow": True,
    "axes.edgecolor": GREY,
    "axes.formatter.useoffset": False,
    "axes.grid": True,
    "axes.labelcolor": INK,
    "axes.linewidth": 0.6,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 9.5,
    "grid.color": PALE,
    "grid.linewidth": 0.6,
    "legend.columnspacing": 1.2,
    "legend.fontsize": 8.5,
    "legend.frameon": False,
    "legend.handlelength": 1.6,
    "legend.handletextpad": 0.5,
    "lines.linewidth": 1.3,
    "lines.markersize": 3,
    **{f"{axis}tick.{key}": value for axis in "xy" for key, value in (("color", GREY), ("labelcolor", INK))},
    **{f"{axis}tick.{key}": value for axis in "xy" for key, value in (("labelsize", 8.5), ("major.width", 0.6))},
}
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
TITLE_COLUMNS, _LEGEND_COLUMNS = 40, 54  # the characters that fit across a figure


class Tips(NamedTuple):
    """What the page says of each of these points under the pointer. The first line of each is its heading."""

    axes: Axes
    x: Any
    y: Any
    texts: Sequence[str]


@dataclass(frozen=True)
class Drawing:
    figure: Figure
    tips: Sequence[Tips]


@contextmanager
def styled(settings: dict[str, Any] | None = None) -> Iterator[None]:
    """The report's style in place of the user's, until the block ends. It also serves as a decorator."""
    with style.context(["default", _STYLE, settings or {}]), warnings.catch_warnings():
        # One warning of our own, with the remedy, stands for one of these for each character.
        warnings.filterwarnings("ignore", r"Glyph \d+|Matplotlib currently does not support")
        yield


def new_figure(height: float = HEIGHT) -> Figure:
    figure = Figure(figsize=(WIDTH, height), layout="constrained")
    FigureCanvasAgg(figure)
    return figure


def new_axes(title: str, xlabel: str, ylabel: str, logs: str = "", height: float = HEIGHT) -> tuple[Figure, Axes]:
    """A figure of one plot. ``logs`` holds the letters of its logarithmic axes."""
    figure = new_figure(height)
    scales = {f"{letter}scale": "log" for letter in logs}
    axes = figure.add_subplot(xlabel=xlabel, ylabel=ylabel, **scales)
    axes.set_title(title and shown(title, TITLE_COLUMNS))
    return figure, axes


def legend_below(figure: Figure, handles: Sequence[Artist], names: Sequence[str]) -> None:
    """A legend that covers no data; the figure grows to hold it."""
    labels = [shown(name, 22) for name in names]
    columns = min(len(labels), _LEGEND_COLUMNS // (max(map(cell_len, labels)) + 5))
    rows = math.ceil(len(labels) / columns)
    # The labels are set afterwards, since matplotlib leaves out one that starts with an underscore.
    legend = figure.legend(
        handles, ["-"] * len(labels), loc="outside lower center", ncols=math.ceil(len(labels) / rows)
    )
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set_text(label)
    figure.set_figheight(figure.get_figheight() + 0.17 * (rows - 1))


def finish(figure: Figure, *tips: Tips) -> Drawing:
    """Choose ticks and fonts, and fix the layout, so that a point lies at the same place in every format."""
    for axes in figure.axes:
        for axis, scale, limits in (
            (axes.xaxis, axes.get_xscale(), axes.get_xlim()),
            (axes.yaxis, axes.get_yscale(), axes.get_ylim()),
        ):
            if scale == "log":
                _log_ticks(axis, *limits)
    for label in figure.findobj(Text):
        label.set_parse_math(False)
        fit_font(label)
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    figure.set_layout_engine(None)
    return Drawing(figure, tips)


def _log_ticks(axis: Axis, low: float, high: float) -> None:
    # matplotlib's own labels are mathtext, which is slow, and which the page could not show as plain text.
    decades = math.log10(high / low)
    steps = (1, 2, 5) if decades < 2 else (1,)
    axis.set_major_locator(ticker.MaxNLocator(4) if decades < 0.7 else ticker.LogLocator(subs=steps, numticks=9))
    axis.set_minor_locator(ticker.NullLocator())
    axis.set_major_formatter(_power if decades >= 2 and (low <= 1e-4 or high >= 1e6) else plain)


def _power(value: float, _: object) -> str:
    return "10" + str(round(math.log10(value))).translate(_RAISED)


def plain(value: float, _: object = None) -> str:
    """A tick's label: 0.01, 5,000 or 20M."""
    scale, suffix = next(pair for pair in ((1e9, "G"), (1e6, "M"), (1, "")) if abs(value) >= pair[0] or pair[0] == 1)
    return f"{value / scale:,.6g}{suffix}".replace("-", "−")
