"""The Taylor plot: Figures 1, 3 and 7 of Kobayashi and Tanaka-Ishii."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from matplotlib.colors import LinearSegmentedColormap, LogNorm
from numpy.typing import NDArray

from lexscale.reporting.plots.canvas import TALL, Drawing, Tips, finish, new_axes, styled
from lexscale.reporting.plots.labels import Label, name_points
from lexscale.reporting.plots.palette import GREY, INK
from lexscale.reporting.wording import shown

Points = Mapping[str, NDArray[Any]]  # mean, std and words; for a real text also word, count and residual

_CROWDING = LinearSegmentedColormap.from_list("crowding", ["#7fb0d6", "#0b3d66"])
_BURSTY, _STEADY = "#b84a00", "#00795a"
_BANDS = 9


class Line(NamedTuple):
    label: str
    alpha: float
    c: float


@styled()
def taylor_scatter(title: str, length: int, points: Points, line: Line, beside: Line | None = None) -> Drawing:
    """Each point stands for ``words`` words that would overlap, and is larger and darker the more they are."""
    figure, axes = new_axes(title, f"mean count μ in a segment of {length:,} tokens", "deviation σ", "xy", TALL)
    mean, std = points["mean"], points["std"]
    sizes = 4 + 4 * np.log10(np.minimum(points["words"], 300))
    axes.scatter(mean, std, s=sizes, c=points["words"], cmap=_CROWDING, norm=LogNorm(1, 100), linewidths=0)
    ends = np.array([mean.min(), mean.max()])
    for fit, colour, dashes in ((line, INK, "-"), (beside, GREY, "--")):
        if fit:
            axes.plot(ends, fit.c * ends**fit.alpha, dashes, color=colour, linewidth=1, label=fit.label)
    legend = axes.legend(loc="lower right")
    axes.margins(0.07, 0.09)
    if "word" not in points:
        return finish(figure)
    drawing = finish(figure, Tips(axes, mean, std, list(_tips(points))))
    along = np.geomspace(ends[0], ends[1], 200)
    drawn = np.column_stack([np.append(mean, along), np.append(std, line.c * along**line.alpha)])
    name_points(axes, _outliers(points), drawn, [legend])
    return drawing


def _tips(points: Points) -> Iterator[str]:
    for word, count, residual, words in zip(
        *map(points.__getitem__, ("word", "count", "residual", "words")), strict=True
    ):
        hidden = f"\n{words - 1:,} more here" if words > 1 else ""
        yield f"{shown(word, 32)}\n{count:,}×, σ at {10**residual:.2f} of the line{hidden}"


def _outliers(points: Points) -> Iterator[Label]:
    """The words farthest from the line, and the farthest in each band of frequency, so that common ones show too."""
    x, residual = np.log10(points["mean"]), points["residual"]
    bands = np.digitize(x, np.linspace(x.min(), x.max(), _BANDS + 1)[1:-1])
    for side, colour, direction, first_band, each in ((1, _BURSTY, 115, 3, 2), (-1, _STEADY, -60, 4, 1)):
        order = np.argsort(-side * residual, kind="stable")[: np.count_nonzero(side * residual > 0)]
        by_band = [order[bands[order] == band] for band in range(first_band, _BANDS)]
        chosen = [order[: 2 * each], *(words[place : place + 1] for place in range(each) for words in by_band)]
        for index in dict.fromkeys(np.concatenate(chosen).tolist()):
            word = shown(points["word"][index], 16)
            yield Label(word, points["mean"][index], points["std"][index], colour, direction)
