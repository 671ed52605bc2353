"""Zipf's law for people who have only counts. Nothing here touches a warehouse."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from lexscale import settings
from lexscale.errors import LexscaleError
from lexscale.laws.zipf import Spectrum, ZipfFit, fit_zipf, paper
from lexscale.laws.zipf.alternatives import fit_alternatives
from lexscale.laws.zipf.montecarlo import FEWEST_FOR_LIMIT
from lexscale.laws.zipf.results import Alternative
from lexscale.laws.zipf.spectrum import Floats, whole_numbers
from lexscale.laws.zipf.truncation import complete_from
from lexscale.laws.zipf.verdict import rivals_verdict
from lexscale.progress import counted
from lexscale.settings import StrPath
from lexscale.text.counts import read_counts
from lexscale.zipf_options import CountSettings, PaperSettings, ZipfSettings

Counts = StrPath | Spectrum | Mapping[Any, int] | Iterable[Any]

_FIGURE_SUFFIXES = (".png", ".pdf", ".svg")


@dataclass(frozen=True)
class ZipfReport:
    """The result of ``zipf``. ``layout`` is how a file was read; ``notes`` say what was left out, and why."""

    types: int
    tokens: int
    layout: str | None
    zipf: tuple[ZipfFit, ...]
    alternatives: tuple[Alternative, ...]
    verdict: str
    notes: tuple[str, ...]


@dataclass(frozen=True)
class PaperReport:
    """The result of ``zipf_paper``. ``null_ratios`` has a row for each model and a column for each experiment."""

    types: int
    tokens: int
    layout: str | None
    paper: tuple[paper.PaperFit, ...]
    null_ratios: Floats
    notes: tuple[str, ...]


def zipf(counts_or_path: Counts | None = None, *, config: StrPath | None = None, **given: Any) -> ZipfReport:
    """Fit and test Zipf's law, and compare it with its rivals.

    ``counts_or_path`` is a file, one count for each word, a mapping from words to counts, or a ``Spectrum``. The
    keywords are ``xmin``, ``simulations``, ``seed``, ``layout`` and ``encoding``, as for ``lexscale zipf``.
    """
    counts, given = _sort_input(counts_or_path, given)
    options = settings.load(ZipfSettings, config, given)
    spectrum, layout, notes = _load(counts, options)
    complete = 1 if layout == "text" else complete_from(spectrum)
    xmin = options.xmin or complete
    result = fit_zipf(spectrum, xmin=xmin, simulations=options.simulations, seed=options.seed)
    if complete > 1 and options.xmin is None:
        notes.append(f"{_lacks(spectrum)}, so a fit from 1 would be wrong. This one uses --xmin {complete}.")
    elif complete > 1 and xmin != "auto" and xmin < spectrum.frequency[0]:
        notes.append(f"{_lacks(spectrum)}, so a fit from {xmin} is wrong. Use --xmin {complete} or higher.")
    alternatives = fit_alternatives(spectrum, result.fits) if result.fits else ()
    verdict = f"{result.verdict} {rivals_verdict(result.fits, alternatives)}" if result.fits else result.verdict
    return ZipfReport(
        spectrum.total_types, spectrum.total_tokens, layout, result.fits, alternatives, verdict, tuple(notes)
    )


def zipf_paper(counts_or_path: Counts | None = None, *, config: StrPath | None = None, **given: Any) -> PaperReport:
    """Follow the Danish paper's own procedure: its Figure 2, and one column of its Tables I to III.

    The input is as for ``zipf``. ``simulations`` is the number of pseudo-experiments, and ``figure`` a file to draw.
    """
    counts, given = _sort_input(counts_or_path, given)
    options = settings.load(PaperSettings, config, given)
    experiments = paper.EXPERIMENTS if options.simulations is None else options.simulations
    if experiments < FEWEST_FOR_LIMIT:
        raise LexscaleError(f"the paper's 3σ limits take at least {FEWEST_FOR_LIMIT} simulations; raise --simulations")
    if options.figure and not options.figure.lower().endswith(_FIGURE_SUFFIXES):
        raise LexscaleError(f"{options.figure}: give the figure a name that ends in {', '.join(_FIGURE_SUFFIXES)}")
    spectrum, layout, notes = _load(counts, options)
    if note := fit_zipf(spectrum, simulations=0, seed=0).note:
        raise LexscaleError(f"{note}; give the counts of a longer text")
    if layout != "text" and complete_from(spectrum) > 1:
        raise LexscaleError(f"{_lacks(spectrum)}, and the paper fits from 1; give the full list, or drop --paper")
    ratios = paper.null_experiments(experiments, options.seed)
    fits = paper.paper_fits(spectrum, ratios, options.seed)
    if options.figure:
        from lexscale.reporting.paper_figure import draw_null_ratios

        draw_null_ratios(ratios, fits, options.figure)
    return PaperReport(spectrum.total_types, spectrum.total_tokens, layout, fits, ratios, tuple(notes))


def _sort_input(source: Counts | None, given: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    """The counts themselves, if that is what ``source`` is, and the settings with its paths, if it is those."""
    if isinstance(source, str | os.PathLike):
        source = [source]
    elif isinstance(source, Mapping):
        source = list(source.values())
    elif isinstance(source, Iterable) and not hasattr(source, "__array__"):
        source = list(source)
    if isinstance(source, list) and source and all(isinstance(item, str | os.PathLike) for item in source):
        return None, {**given, "paths": source}
    return source, given


def _load(counts: Any, options: CountSettings) -> tuple[Spectrum, str | None, list[str]]:
    """The spectrum, the layout of the file that it came from, and notes on what was left out."""
    layout, notes, zeros = None, [], 0
    if isinstance(counts, Spectrum):
        spectrum = counts
    elif counts is not None:
        counts = whole_numbers(counts)
        spectrum, zeros = Spectrum.from_counts(counts), int(np.count_nonzero(counts == 0))
    elif not options.paths:
        raise LexscaleError("no counts were given; name a file of them")
    elif options.layout == "text":
        spectrum, layout = _count_words(options), "text"
    elif len(options.paths) > 1:
        raise LexscaleError("give one file of counts at a time; several files are joined only with --layout text")
    else:
        file = read_counts(options.paths[0], options.layout, options.encoding)
        layout, notes, zeros = file.layout, list(file.notes), file.types.get(0, 0)
        try:
            spectrum = Spectrum(list(file.types), list(file.types.values()))
        except LexscaleError as error:
            raise LexscaleError(f"{options.paths[0]}: {error}") from None
    if zeros:
        notes.append(f"Dropped {counted(zeros, 'zero count')}: the law is about words that occur.")
    return spectrum, layout, notes


def _count_words(options: CountSettings) -> Spectrum:
    from lexscale.pipeline.measure import measure
    from lexscale.text.reading import read_text

    text = "\n\n".join(read_text(path, options.encoding) for path in options.paths)
    return measure(text, simulations=0).spectrum


def _lacks(spectrum: Spectrum) -> str:
    return f"The list lacks the rare words (none occurs fewer than {spectrum.frequency[0]:,} times)"
