"""Drawing the samples of a control, and measuring each."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from lexscale.engines.protocol import Engine
from lexscale.laws import controls
from lexscale.laws.arrays import Floats
from lexscale.laws.moments import tally_stream
from lexscale.laws.streams import random_stream
from lexscale.laws.taylor import TaylorFit, TaylorSums, fit_taylor
from lexscale.laws.zipf import Spectrum
from lexscale.options import ControlSettings
from lexscale.pipeline.stored import StoredCorpus
from lexscale.pipeline.whole_texts import WholeText, map_texts, spool
from lexscale.progress import counted, stage
from lexscale.stopping import stop_if_asked
from lexscale.warehouse import schemas
from lexscale.warehouse.schemas import ControlPoint, OfSample

Fits = Mapping[str, Sequence[TaylorFit]]  # of each text itself, the main one first
Moments = tuple[Floats, Floats, int]  # each word's mean and deviation, and the number of segments

_CELLS_IN_A_DECADE = 100
_SHUFFLES = {
    "documents": controls.shuffled_documents,
    "within-documents": controls.shuffled_within_documents,
}


@dataclass(frozen=True)
class Sample(OfSample):
    taylor: tuple[TaylorFit, ...] = ()  # at the text's segment lengths, the main one first
    points: tuple[ControlPoint, ...] = field(default=(), repr=False)


def draw_samples(engine: Engine, stored: StoredCorpus, fits: Fits, options: ControlSettings) -> list[Sample]:
    """Those that have a fit, in no set order."""
    description = f"Drawing {counted(options.samples * len(fits), 'sample')}"
    if options.kind != "shuffle":
        sizes = {text: size.tokens for text, size in stored.survey.texts.items() if text in fits}
        return map_texts(engine, stored, partial(_from_tokens, options, fits), description, sizes, options.samples)
    # A shuffle keeps only the counts, so it reads no shard and holds no text.
    rows = defaultdict(list)
    for row in stored.store.read(schemas.SPECTRA):
        rows[row["text"]].append((row["frequency"], row["types"]))
    shares = min(-(-4 * engine.workers // len(fits)), options.samples)
    tasks = [
        (text, Spectrum(*np.transpose(rows[text])), fits[text], range(share, options.samples, shares))
        for text in fits
        for share in range(shares)
    ]
    with stage(description, len(tasks)) as advance:
        results = engine.map(partial(_from_counts, options, stored.settings.within_documents), tasks, advance)
    return [sample for samples in results for sample in samples]


def _from_tokens(options: ControlSettings, fits: Fits, text: WholeText, numbers: range) -> list[Sample]:
    tokens, samples = len(text.series.ids), list[Sample]()
    make = _SHUFFLES.get(options.kind) or partial(
        controls.bigram_walk, controls.successors_of(text.series, spool(tokens))
    )
    out = spool(tokens)
    for number in numbers:
        stop_if_asked()
        series = make(text.series, out, random_stream(options.seed, number))
        about = OfSample(text.name, options.kind, number, options.seed, tokens, int(np.count_nonzero(series.counts)))
        samples += _fitted(about, fits[text.name], (series.moments(fit.segment_length) for fit in fits[text.name]))
    return samples


def _from_counts(
    options: ControlSettings, within_documents: bool, task: tuple[str, Spectrum, Sequence[TaylorFit], range]
) -> list[Sample]:
    (text, spectrum, fits, numbers), samples = task, list[Sample]()
    counts, tokens = np.repeat(spectrum.frequency, spectrum.types), spectrum.total_tokens

    def moments(number: int) -> Iterator[Moments]:
        # Any segments of a shuffle are like any others, so its first ones stand for those inside documents.
        for together in [[fit] for fit in fits] if within_documents else [fits]:
            piles = controls.piles(counts, random_stream(options.seed, number))
            lengths, end = (
                tuple(fit.segment_length for fit in together),
                together[0].segments * together[0].segment_length,
            )
            tally = tally_stream(piles, len(counts), lengths, end if within_documents else tokens)
            yield from ((*tally.moments(which, fit.segments), fit.segments) for which, fit in enumerate(together))

    for number in numbers:
        samples += _fitted(
            OfSample(text, options.kind, number, options.seed, tokens, len(counts)), fits, moments(number)
        )
    return samples


def _fitted(about: OfSample, own: Sequence[TaylorFit], moments: Iterable[Moments]) -> list[Sample]:
    """The sample, or nothing if it has no fit at the main segment length."""
    fits: list[TaylorFit] = []
    points: tuple[ControlPoint, ...] = ()
    for length, (mean, std, segments) in zip((fit.segment_length for fit in own), moments, strict=True):
        if isinstance(fit := fit_taylor(TaylorSums.of(mean, std), length, segments), TaylorFit):
            points = _points(about.text, about.kind, mean, std) if not fits and not about.sample else points
            fits.append(fit)
        elif not fits:
            return []
    return [Sample(**vars(about), taylor=tuple(fits), points=points)]


def _points(text: str, kind: str, mean: Floats, std: Floats) -> tuple[ControlPoint, ...]:
    mean, std = mean[std > 0], std[std > 0]
    cells = np.rint(_CELLS_IN_A_DECADE * np.log10(mean)) * 10_000 + np.rint(_CELLS_IN_A_DECADE * np.log10(std))
    _, first, words = np.unique(cells, return_index=True, return_counts=True)
    rows = zip(mean[first].tolist(), std[first].tolist(), words.tolist(), strict=True)
    return tuple(ControlPoint(text, kind, *row) for row in rows)
