"""Fit: each text's sums and spectrum to its laws."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial

import numpy as np

from lexscale.engines.protocol import Engine
from lexscale.laws.taylor import TaylorFit, TaylorSums, fit_taylor, shorter_length
from lexscale.laws.zipf import Spectrum, default_simulations, fit_zipf
from lexscale.options import MeasureSettings
from lexscale.pipeline.results import Laws
from lexscale.pipeline.word_stats import Summary
from lexscale.progress import counted, stage

_TEXTS_IN_A_TASK = 32


def fit(
    engine: Engine, tokens: Mapping[str, int], summaries: Iterable[tuple[str, Summary]], settings: MeasureSettings
) -> dict[str, Laws]:
    """The laws of each text in ``tokens``, from the summaries of its words."""
    by_text = defaultdict(list)
    for text, summary in summaries:
        by_text[text].append(summary)
    texts = [(size, by_text[text]) for text, size in tokens.items()]
    work = partial(fit_texts, settings, len(texts), shorter_length(list(tokens.values()), settings.segment_length))
    size = min(-(-len(texts) // (4 * engine.workers)), _TEXTS_IN_A_TASK)
    tasks = [texts[start : start + size] for start in range(0, len(texts), size)]
    with stage(f"Fitting {counted(len(texts), 'text')}", len(tasks)) as advance:
        results = engine.map(work, tasks, advance) if len(tasks) > 1 else map(work, tasks)
        return dict(zip(tokens, (laws for result in results for laws in result), strict=True))


def fit_texts(
    settings: MeasureSettings, texts_in_run: int, shorter: int | None, texts: Iterable[tuple[int, Sequence[Summary]]]
) -> list[Laws]:
    simulations = default_simulations(texts_in_run) if settings.simulations is None else settings.simulations
    results = []
    for tokens, summaries in texts:
        spectrum = Spectrum(
            np.concatenate([[], *(summary.spectrum.frequency for summary in summaries)]),
            np.concatenate([[], *(summary.spectrum.types for summary in summaries)]),
        )
        sums = sum((summary.taylor for summary in summaries), TaylorSums())
        taylor = fit_taylor(sums, tokens, settings.segment_length, shorter)
        zipf = fit_zipf(spectrum, simulations=simulations, seed=settings.seed)
        notes = [taylor if isinstance(taylor, str) else None, zipf.note and f"no Zipf fit: {zipf.note}"]
        note = ". ".join(filter(None, notes)) if tokens else "no fits: the text has no tokens"
        fits = (taylor,) if isinstance(taylor, TaylorFit) else ()
        results.append(Laws(tokens, spectrum.total_types, fits, zipf.fits, note or None, zipf.verdict, spectrum))
    return results
