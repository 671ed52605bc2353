"""Fit: each text's sums and spectrum to its laws."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from lexscale import __version__
from lexscale.engines.protocol import Engine
from lexscale.laws.taylor import MIN_SEGMENTS, TaylorFit, TaylorSums, fit_taylor, shorter_length
from lexscale.laws.zipf import Spectrum, fit_zipf
from lexscale.laws.zipf.inference import Map
from lexscale.laws.zipf.montecarlo import default_simulations
from lexscale.laws.zipf.results import ZipfResult
from lexscale.options import MeasureSettings
from lexscale.pipeline.results import Laws
from lexscale.pipeline.views import View
from lexscale.pipeline.word_stats import Summary
from lexscale.progress import counted, stage
from lexscale.stopping import stop_if_asked
from lexscale.warehouse.schemas import Growth

_TEXTS_IN_A_TASK = 32
_FEW_FREQUENCIES = 8

Known = dict[str, ZipfResult]


class Counts(NamedTuple):
    """Of one text."""

    views: Mapping[View, Sequence[Summary]]  # the whole first
    zipf: ZipfResult | None = None  # if it is known already


def fit(
    engine: Engine,
    views: Mapping[str, Sequence[View]],
    summaries: Iterable[Summary],
    settings: MeasureSettings,
    known: Known | None = None,
) -> dict[str, Laws]:
    """The laws of each text, from the summaries of its views. Tests that are ``known`` are not simulated again."""
    by_view = defaultdict(list)
    for summary in summaries:
        by_view[summary.view].append(summary)
    texts = [
        Counts(
            {view: by_view[view] for view in of_text},
            known.get(_key(_spectrum(by_view[of_text[0]]), settings, len(views))) if known else None,
        )
        for of_text in views.values()
    ]
    shorter = shorter_length([whole.tokens for whole, *_ in views.values()], settings.segment_length)
    fit_some = partial(fit_texts, settings, len(texts), shorter)
    if len(texts) == 1:
        with stage("Fitting 1 text", None):
            laws = fit_some(texts, lambda function, tests: engine.driver.map(function, tests, lambda: None))
            return dict(zip(views, laws, strict=True))
    size = min(-(-len(texts) // (4 * engine.workers)), _TEXTS_IN_A_TASK)
    tasks = [texts[start : start + size] for start in range(0, len(texts), size)]
    with stage(f"Fitting {counted(len(texts), 'text')}", len(tasks)) as advance:
        results = engine.map(fit_some, tasks, advance)
        return dict(zip(views, (laws for result in results for laws in result), strict=True))


def worth_knowing(texts: Sequence[Laws], settings: MeasureSettings) -> Known:
    """The Zipf tests of a run's texts, for the next run: they take far longer than all else that a book needs."""
    tested = (laws for laws in texts if laws.zipf and laws.zipf[0].simulations)
    return {_key(one.spectrum, settings, len(texts)): ZipfResult(one.zipf, None, one.zipf_verdict) for one in tested}


def _key(spectrum: Spectrum, settings: MeasureSettings, texts: int) -> str:
    """A digest of all that a text's Zipf tests depend on."""
    most = default_simulations(texts, 1) if settings.simulations is None else None
    circumstances = repr((settings.simulations, most, settings.seed, __version__, np.__version__)).encode()
    return hashlib.sha256(circumstances + spectrum.frequency.tobytes() + spectrum.types.tobytes()).hexdigest()[:32]


def fit_texts(
    settings: MeasureSettings, texts_in_run: int, shorter: int | None, texts: Iterable[Counts], spread: Map = map
) -> list[Laws]:
    results = []
    for counts, known in texts:
        stop_if_asked()
        whole, *starts = counts
        spectrum, (main, *others) = _spectrum(counts[whole]), _taylor_fits(whole, counts[whole])
        zipf = known or _zipf_fits(spectrum, settings, texts_in_run, spread)
        notes = [_why_no_taylor_fit(whole, main, shorter), zipf.note]
        note = "; ".join(filter(None, notes)) if whole.tokens else "no fits: the text has no tokens"
        taylor = tuple(fit for fit in (main, *others) if isinstance(fit, TaylorFit))
        growth = tuple(_growth(view, counts[view]) for view in (*starts, whole) if settings.sweep)
        results.append(
            Laws(whole.tokens, spectrum.total_types, taylor, zipf.fits, note or None, zipf.verdict, growth, spectrum)
        )
    return results


def _zipf_fits(spectrum: Spectrum, settings: MeasureSettings, texts: int, spread: Map) -> ZipfResult:
    """Texts of a sentence or two often have the same spectrum, and then share their simulations."""
    if len(spectrum.frequency) > _FEW_FREQUENCIES:
        return fit_zipf(spectrum, simulations=settings.simulations, seed=settings.seed, texts=texts, spread=spread)
    frequency, types = tuple(spectrum.frequency.tolist()), tuple(spectrum.types.tolist())
    return _remembered(frequency, types, settings.simulations, settings.seed, texts)


@lru_cache(1 << 14)
def _remembered(
    frequency: tuple[int, ...], types: tuple[int, ...], simulations: int | None, seed: int, texts: int
) -> ZipfResult:
    return fit_zipf(Spectrum(frequency, types), simulations=simulations, seed=seed, texts=texts)


def _spectrum(summaries: Sequence[Summary]) -> Spectrum:
    if len(summaries) == 1:
        return summaries[0].spectrum
    return Spectrum(
        np.concatenate([[], *(summary.spectrum.frequency for summary in summaries)]),
        np.concatenate([[], *(summary.spectrum.types for summary in summaries)]),
    )


def _taylor_fits(view: View, summaries: Sequence[Summary]) -> list[TaylorFit | str]:
    return [
        fit_taylor(sum((summary.taylor[which] for summary in summaries), TaylorSums()), length, view.segments[which])
        for which, length in enumerate(view.lengths)
    ]


def _growth(view: View, summaries: Sequence[Summary]) -> Growth:
    fit = _taylor_fits(view, summaries)[0]
    alpha, epsilon = (fit.alpha, fit.epsilon) if isinstance(fit, TaylorFit) else (None, None)
    return Growth(view.tokens, _spectrum(summaries).total_types, view.lengths[0], alpha, epsilon)


def _why_no_taylor_fit(view: View, outcome: TaylorFit | str, shorter: int | None) -> str | None:
    if isinstance(outcome, TaylorFit):
        return None
    if view.segments[0] < MIN_SEGMENTS <= view.tokens // view.lengths[0]:
        return f"no Taylor fit: {outcome}; try a --segment-length below the length of its documents"
    if view.segments[0] < MIN_SEGMENTS and shorter and view.tokens >= MIN_SEGMENTS * shorter:
        return f"no Taylor fit: {outcome}; try --segment-length {shorter}"
    return f"no Taylor fit: {outcome}"
