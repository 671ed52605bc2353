"""Every law of stored texts, measured again at lengths that they share."""

from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from lexscale.engines.protocol import Engine
from lexscale.laws.controls import shuffled, shuffled_within_documents
from lexscale.laws.matching import Lengths, Match, piece_starts
from lexscale.laws.profile import profile_of
from lexscale.laws.results import Matched
from lexscale.laws.series import copy_ranges
from lexscale.laws.streams import random_stream
from lexscale.laws.taylor import TaylorFit, TaylorSums, fit_taylor
from lexscale.laws.zipf import Spectrum, fit_zipf
from lexscale.pipeline.stored import StoredCorpus
from lexscale.pipeline.survey import document_lengths
from lexscale.pipeline.whole_texts import WholeText, map_texts, spool

Key = tuple[str, str]  # a corpus and a text

_LONGEST_LOOP = 1_000_000


def lengths_of(*corpora: StoredCorpus) -> dict[Key, Lengths]:
    found = {corpus.name: document_lengths(corpus.surveyor, corpus.survey.stretches) for corpus in corpora}
    return {(name, text): lengths for name, texts in found.items() for text, lengths in texts.items()}


def measure_matched(
    engine: Engine, corpus: StoredCorpus, match: Match[Key], seed: int, shuffle: bool = False
) -> dict[str, Matched]:
    """The laws of the corpus's texts in ``match``, or of a ``shuffle`` of each. 0 ``tokens`` mean whole texts."""
    cut = 0 if match.document_length else match.tokens  # Pieces may lie anywhere in a text.
    lengths = {text: cut or corpus.survey.texts[text].tokens for name, text in match.kept if name == corpus.name}
    measure = partial(_measure, match._replace(kept=[]), seed, shuffle)
    return dict(map_texts(engine, corpus, measure, f"Measuring {corpus.name}", lengths) if lengths else [])


def _measure(match: Match[Key], seed: int, shuffle: bool, text: WholeText, _: range) -> list[tuple[str, Matched]]:
    rng, length = random_stream(seed), match.segment_length
    if match.document_length:
        text = _in_pieces(text, match.document_length, match.tokens, rng)
    if shuffle:
        series = shuffled(text.series, spool(len(text.series.ids)), rng)
        text = WholeText.of(text.name, series.ids, series.bounds, text.words, series.within_documents, text.characters)
    series, scratch = text.series, spool(len(text.series.ids))
    # A segment of a short sample is too short to hold a loop.
    loop = min(match.document_length, _LONGEST_LOOP) if match.document_length else None
    profile, _curves = profile_of(series, text.spellings, length, scratch, loop)
    mean, std, segments = shuffled_within_documents(series, scratch, rng).moments(length)
    baseline = fit_taylor(TaylorSums.of(mean, std), length, segments)
    betas = {fit.model: fit.beta for fit in fit_zipf(Spectrum.from_counts(series.counts), simulations=0, seed=0).fits}
    more: dict[str, Any] = vars(profile) | {f"beta_{model}": betas.get(model) for model in ("f1", "f2", "f3")}
    more["shuffled_alpha"] = baseline.alpha if isinstance(baseline, TaylorFit) else None
    return [(text.name, Matched(document_length=match.document_length, **more))]


def _in_pieces(text: WholeText, piece: int, tokens: int, rng: Generator) -> WholeText:
    """The pieces of a book follow one another and separate documents do not, so no order is kept for any."""
    starts, ids = rng.permutation(piece_starts(text.series.bounds, piece)[: tokens // piece]), spool(tokens)
    copy_ranges(text.series.ids, starts, starts + piece, ids)
    return WholeText.of(text.name, ids, np.arange(0, tokens + 1, piece), text.words, True, text.characters)
