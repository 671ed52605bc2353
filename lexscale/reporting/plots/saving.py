"""A figure as the bytes of a file, or as SVG for the page."""

import io
import re
from typing import Any

import numpy as np
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure

from lexscale.reporting.plots.canvas import Drawing, styled
from lexscale.reporting.plots.fonts import all_truetype

# Without dates, the same tables give the same bytes.
_UNDATED: dict[str, dict[str, Any]] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": {}}
_MOST_VECTOR_DOTS = 400


def file_bytes(figure: Figure, form: str) -> bytes:
    """PDF, SVG or PNG that needs no font of the reader's."""
    # Publishers prefer Type 42, but matplotlib can embed only TrueType outlines so.
    with styled({"pdf.fonttype": 42 if all_truetype(figure) else 3, "svg.hashsalt": "lexscale"}):
        figure.savefig(file := io.BytesIO(), format=form, dpi=300, metadata=_UNDATED[form])
    return file.getvalue()


def inline_svg(figure: Figure, name: str) -> str:
    """An ``svg`` element whose words are text, for the browser's fonts to show. matplotlib escapes them."""
    clouds = [dots for dots in figure.findobj(PathCollection) if np.size(dots.get_offsets()) > 2 * _MOST_VECTOR_DOTS]
    for dots in clouds:  # As an image, a cloud takes a tenth of the bytes.
        dots.set_rasterized(True)
    with styled({"svg.fonttype": "none", "svg.hashsalt": name}):
        figure.savefig(file := io.StringIO(), format="svg", dpi=260)
    for dots in clouds:
        dots.set_rasterized(False)
    body = file.getvalue().partition("</style>")[2].partition("</defs>")[2]
    width, height = figure.get_size_inches() * 72
    return f'<svg viewBox="0 0 {width:.2f} {height:.2f}">' + re.sub(r"<[^>]*>\s*", _shorter_tag, body)


def _shorter_tag(match: re.Match[str]) -> str:
    """Only tags are rewritten, and no user's text is ever inside one."""
    tag = match[0]
    if tag.startswith("<text"):  # What follows it is text, whose spaces count.
        return tag
    tag = re.sub(r'^<g id="[^"]*"', "<g", tag.rstrip())
    return re.sub(r"(\.\d\d)\d+", r"\1", " ".join(tag.split())) if tag.startswith(("<path", "<use")) else tag


def hover_points(drawing: Drawing) -> list[tuple[float, float, str]]:
    """The place of each tip in the units of the SVG, with its text."""
    figure, points = drawing.figure, list[tuple[float, float, str]]()
    for axes, x, y, texts in drawing.tips:
        pixels = axes.transData.transform(np.column_stack([x, y]))
        across, up = (pixels * 72 / figure.dpi).T
        points += zip(
            across.round(1).tolist(), (figure.get_figheight() * 72 - up).round(1).tolist(), texts, strict=True
        )
    return points
