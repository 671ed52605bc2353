"""Naming points of a scatter so that the names cover neither each other nor the cloud."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from lexscale.laws.arrays import Floats
from lexscale.reporting.plots.fonts import fit_font

_GAPS = (3.5, 8, 14, 21, 29)  # points between a point and its name
_MOST_COVERED = 2  # points under a name
_TURNS = (0, 35, -35, 70, -70)  # degrees from the direction that leads away from the line


class Label(NamedTuple):
    text: str
    x: float
    y: float
    colour: str
    direction: float  # in degrees


def name_points(axes: Axes, labels: Iterable[Label], points: Floats, avoid: Sequence[Artist]) -> None:
    """Give each label, in turn, the best free place near its point; one that has none is left out.

    The layout must be fixed. ``points`` has a row of x and y for each spot to keep clear.
    """
    pixels, scale = axes.transData.transform(points), axes.figure.dpi / 72
    taken, frame = [artist.get_window_extent() for artist in avoid], axes.get_window_extent()
    for label in labels:
        at = axes.transData.transform((label.x, label.y))
        name = axes.text(label.x, label.y, label.text, color=label.colour, size=8, ha="center", va="center")
        fit_font(name)
        size = np.array(name.get_window_extent().padded(scale).size)
        free = [
            (3 * box.padded(2 * scale).count_contains(pixels) + gap + abs(turn) / 25, box, near)
            for gap, turn, near, box in _places(at, size, label.direction, scale)
            if box.count_contains(pixels) <= _MOST_COVERED
            if frame.contains(*box.min) and frame.contains(*box.max)
            if not any(box.overlaps(other) or other.count_contains(np.linspace(at, near, 8)[1:]) for other in taken)
        ]
        if not free:
            name.remove()
            continue
        _, box, near = min(free, key=lambda place: place[0])
        centre, end = axes.transData.inverted().transform(np.array([box.get_points().mean(axis=0), near]))
        name.set_position(centre)
        axes.plot(
            [label.x, end[0]],
            [label.y, end[1]],
            color=label.colour,
            linewidth=0.4,
            marker="o",
            markersize=2,
            markevery=[0],
            scalex=False,
            scaley=False,
        )
        taken += [box, Bbox(np.sort([at, near], axis=0))]


def _places(at: Floats, size: Floats, direction: float, scale: float) -> Iterator[tuple[float, int, Floats, Bbox]]:
    """Boxes of this size around a point, each with the spot on its edge that faces the point."""
    for gap in _GAPS:
        for turn in _TURNS:
            way = np.array([np.cos(angle := np.radians(direction + turn)), np.sin(angle)])
            near = at + way * gap * scale
            centre = near + way / np.abs(way).max() * size / 2
            yield gap, turn, near, Bbox([centre - size / 2, centre + size / 2])
