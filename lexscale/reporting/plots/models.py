"""A language model over its training, and over temperatures."""

from collections.abc import Mapping, Sequence
from typing import Any

from lexscale.reporting.plots.canvas import Drawing, Tips, finish, legend_below, new_axes, styled
from lexscale.reporting.plots.palette import BLUE, GREY, INK

Rows = Sequence[Mapping[str, Any]]


@styled()
def valid_words(title: str, steps: Rows) -> Drawing:
    """Figure 5 of the Danish paper, with its bars of 2σ."""
    figure, axes = new_axes(title, "training step", "valid words (%)", "x")
    x, y = [row["step"] for row in steps], [100 * row["valid_words"] for row in steps]
    axes.errorbar(x, y, [200 * row["valid_words_error"] for row in steps], fmt="-o", color=BLUE, elinewidth=0.8)
    axes.set_ylim(top=100.5)
    names = [f"step {row['step']:,}\n{row['valid_words']:.1%} valid; {row['bits']:.3f} bits held out" for row in steps]
    return finish(figure, Tips(axes, x, y, names))


@styled()
def alpha_by_temperature(title: str, generated: Rows, baselines: Rows) -> Drawing:
    figure, axes = new_axes(title, "temperature", "Taylor exponent α")
    x, y = [row["temperature"] for row in generated], [row["alpha"] for row in generated]
    reach = [row["alpha_high"] - row["alpha"] for row in generated]
    handles = [axes.errorbar(x, y, reach, fmt="-o", color=BLUE, elinewidth=0.8).lines[0]]
    for row, colour, dashes in zip(baselines, (INK, GREY), ("-", "--"), strict=False):
        axes.axhspan(row["alpha_low"], row["alpha_high"], color=colour, alpha=0.12, linewidth=0)
        handles.append(axes.axhline(row["alpha"], color=colour, linestyle=dashes, linewidth=1))
    legend_below(figure, handles, ["generated", *(row["role"] for row in baselines)])
    return finish(figure, Tips(axes, x, y, [f"{row['text']}\nα = {row['alpha']:.3f}" for row in generated]))
