"""A frequency spectrum with its fitted models: Figures 1 and 3 of the Danish paper."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes

from lexscale.laws.zipf import Spectrum, ZipfFit
from lexscale.laws.zipf.models import HIGHEST_BETA, LOWEST_BETA, NAMES, log_pmf, survival
from lexscale.laws.zipf.spectrum import Floats
from lexscale.progress import counted
from lexscale.reporting.plots.canvas import Drawing, Tips, finish, new_axes, styled
from lexscale.reporting.plots.palette import COLOURS, INK

SIGMAS = 5  # as in the Danish paper; a band of 1σ would be thinner than its line

_DASHES = ("--", "-", "-.")
_MOST_RANKS = 260
_BINS_A_DECADE = 7


@styled()
def rank_frequency(title: str, spectrum: Spectrum, fits: Sequence[ZipfFit], words: dict[int, str]) -> Drawing:
    """A count's rank is the number of types that occur at least so often. ``words`` names some of the counts."""
    figure, axes = new_axes(title, "rank", "occurrences", "xy")
    ranks, counts = np.cumsum(spectrum.types[::-1]), spectrum.frequency[::-1]
    along = np.log(ranks) - np.log(counts)
    kept = np.unique(np.round((along - along[0]) / (np.ptp(along) or 1) * _MOST_RANKS), return_index=True)[1]
    ranks, counts = ranks[kept], counts[kept]
    axes.plot(ranks, counts, "o", color=INK, markersize=2.6, markeredgewidth=0, label="words", zorder=3)
    axes.set(xlim=(0.7, 1.6 * ranks[-1]), ylim=(0.7, 3 * counts[0]))
    for fit in fits:
        n = np.geomspace(fit.xmin, 3 * counts[0], 60)
        rank, low, high = _with_band(fit, n, _ranks)
        axes.fill_betweenx(n, low, high, color=COLOURS[NAMES.index(fit.model)], alpha=0.2, linewidth=0)
        _model_line(axes, fit, rank, n)
    axes.legend(loc="lower left")
    names = [
        f"{words.get(count, f'rank {rank:,}')}\n{count:,}×" + f", rank {rank:,}" * (count in words)
        for rank, count in zip(ranks.tolist(), counts.tolist(), strict=True)
    ]
    return finish(figure, Tips(axes, ranks, counts, names))


@styled()
def frequency_spectrum(title: str, spectrum: Spectrum, fits: Sequence[ZipfFit]) -> Drawing:
    """The types for each count, averaged over ever wider bins, without which the tail is a flat row of ones."""
    figure, axes = new_axes(title, "occurrences n", "types that occur n times", "xy")
    most = int(spectrum.frequency[-1])
    steps = np.arange(int(_BINS_A_DECADE * np.log10(most)) + 3)
    edges = np.unique(np.ceil(10 ** (steps / _BINS_A_DECADE))).astype(np.int64)
    types = np.histogram(spectrum.frequency, edges, weights=spectrum.types)[0]
    first, last, types = edges[:-1][types > 0], edges[1:][types > 0] - 1, types[types > 0]
    middle, height = np.sqrt(first * last.astype(float)), types / (last - first + 1)
    axes.plot(middle, height, "o", color=INK, markersize=3.2, markeredgewidth=0, label="words", zorder=3)
    axes.set_ylim(height.min() / 8, height.max() * 4)
    for fit in fits:
        n = np.geomspace(fit.xmin, last[-1], 60)
        expected, low, high = _with_band(fit, n, _types)
        axes.fill_between(n, low, high, color=COLOURS[NAMES.index(fit.model)], alpha=0.2, linewidth=0)
        _model_line(axes, fit, n, expected)
    axes.legend(loc="lower left")
    names = [
        f"{counted(count, 'type')}\nwith a count of {low:,}" + f" to {high:,}" * (high > low)
        for count, low, high in zip(types.tolist(), first.tolist(), last.tolist(), strict=True)
    ]
    return finish(figure, Tips(axes, middle, height, names))


def _ranks(model: int, n: Floats, beta: float, xmin: int) -> Floats:
    return np.array([survival(model, count, beta, xmin) for count in n])


def _types(model: int, n: Floats, beta: float, xmin: int) -> Floats:
    return np.exp(log_pmf(model, n, beta, xmin))


def _with_band(fit: ZipfFit, n: Floats, share: Callable[[int, Floats, float, int], Floats]) -> Sequence[Floats]:
    """The types that the model expects at its β, and the least and the most over β's band."""
    model = NAMES.index(fit.model)
    betas = np.clip(fit.beta + SIGMAS * (fit.beta_error or 0) * np.array([0, -1, 1]), LOWEST_BETA, HIGHEST_BETA[model])
    curves = np.maximum([fit.fitted_types * share(model, n, beta, fit.xmin) for beta in betas], 1e-100)
    return curves[0], curves.min(axis=0), curves.max(axis=0)


def _model_line(axes: Axes, fit: ZipfFit, x: Floats, y: Floats) -> None:
    model, label = NAMES.index(fit.model), f"{fit.model}: β = {fit.beta:.3f}" + " (best)" * fit.best
    axes.plot(x, y, _DASHES[model], color=COLOURS[model], linewidth=1.1, label=label)
