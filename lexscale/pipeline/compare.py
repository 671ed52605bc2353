"""Corpora, or groups of texts, side by side on every law."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from lexscale.engines.protocol import Engine
from lexscale.errors import LexscaleError
from lexscale.laws.controls import shuffled_within_documents
from lexscale.laws.groups import between_groups
from lexscale.laws.matching import Match, best_match, piece_starts
from lexscale.laws.profile import profile_of
from lexscale.laws.results import GroupTest, Profile
from lexscale.laws.series import copy_ranges
from lexscale.laws.streams import random_stream
from lexscale.laws.taylor import MIN_SEGMENTS, TaylorFit, TaylorSums, fit_taylor
from lexscale.laws.zipf import Spectrum, fit_zipf
from lexscale.options import CompareSettings
from lexscale.pipeline.grouping import NO_VALUE
from lexscale.pipeline.stored import StoredCorpus, open_corpora
from lexscale.pipeline.survey import document_lengths
from lexscale.pipeline.whole_texts import WholeText, map_texts, spool
from lexscale.settings import StrPath, load
from lexscale.warehouse import schemas
from lexscale.warehouse.schemas import Compared

Key = tuple[str, str]  # a corpus and a text


@dataclass(frozen=True)
class ComparedText(Profile, Compared):
    corpus: str
    run_id: str


@dataclass(frozen=True)
class Comparison:
    comparison: str  # its name in the tables
    tokens: int | None  # of every text; None if they were taken whole
    segment_length: int
    document_length: int | None  # of every document; None if they were not cut
    texts: tuple[ComparedText, ...]  # by group
    tests: tuple[GroupTest, ...]  # the least p-value first
    left_out: tuple[Key, ...]  # the texts that are too short
    tokenizers: tuple[str, ...]


def compare(
    corpora: str | Iterable[str] | None = None, *, config: StrPath | None = None, spark: Any = None, **settings: Any
) -> Comparison:
    """Measure stored texts again at equal text, segment and document length, and test α between their groups.

    The groups are the values of the metadata column ``group_by``, or else the corpora, or else the texts of one
    corpus. The results go to ``comparisons`` and ``comparison_tests``. The settings are the flags of the command.
    """
    options = load(CompareSettings, config, {"corpora": corpora, **settings})
    if options.whole_texts and (options.max_tokens or options.document_length):
        raise LexscaleError("--whole-texts cuts nothing; drop it, or drop --max-tokens and --document-length")
    if options.document_length and options.document_length < (options.segment_length or 0):
        raise LexscaleError("a segment must fit in a document; lower --segment-length or raise --document-length")
    with open_corpora(options.corpora, options, spark) as (engine, stored):
        groups = _groups(stored, options.group_by)
        match = _match(stored, groups, options)
        texts = [text for corpus in stored for text in _measure_corpus(engine, corpus, groups, match, options.seed)]
        order = {group: place for place, group in enumerate(dict.fromkeys(groups.values()))}
        texts.sort(key=lambda text: (order[text.group_name], text.corpus, text.text))
        alphas = defaultdict(list)
        for text in texts:
            alphas[text.group_name] += [] if text.alpha is None else [text.alpha]
        tests = between_groups(alphas, options.seed)
        name = " vs ".join(one.name for one in stored) + (f" by {options.group_by}" if options.group_by else "")
        rows = {schemas.COMPARISONS: texts, schemas.COMPARISON_TESTS: tests}
        stored[0].store.replace({t: [vars(row) | {"comparison": name} for row in rows[t]] for t in rows}, name)
    left_out = tuple(sorted(groups.keys() - set(match.kept)))
    tokenizers = tuple(dict.fromkeys(one.settings.tokenizer for one in stored))
    return Comparison(name, match.tokens or None, *match[2:], tuple(texts), tuple(tests), left_out, tokenizers)


def _groups(stored: Sequence[StoredCorpus], column: str | None) -> dict[Key, str]:
    """The group of each text, in the order in which groups are shown."""
    keys = [(corpus.name, text) for corpus in stored for text in sorted(corpus.survey.texts)]
    if len(keys) < 2:
        raise LexscaleError(f"{keys[0][0]!r} is one text; name another corpus, or analyse it with --group-by file")
    if column in (None, "corpus"):
        return {(corpus, text): corpus if column or len(stored) > 1 else text for corpus, text in keys}
    rows = (row for corpus in stored for row in corpus.store.read(schemas.TEXTS))
    metadata = {(row["corpus"], row["text"]): dict(row["metadata"]) for row in rows}
    if column not in (known := {"corpus"}.union(*metadata.values())):
        raise LexscaleError(f"no text has the metadata {column!r}; --group-by takes {', '.join(sorted(known))}")
    return dict(sorted(((key, metadata[key].get(column, NO_VALUE)) for key in keys), key=lambda item: item[1]))


def _match(stored: Sequence[StoredCorpus], groups: Mapping[Key, str], options: CompareSettings) -> Match[Key]:
    """The lengths to compare at. Its ``tokens`` are 0 for whole texts."""
    usual = min(corpus.settings.segment_length for corpus in stored)
    if options.whole_texts:
        if len({corpus.settings.within_documents for corpus in stored}) > 1:
            raise LexscaleError("only some of the corpora keep segments within documents; drop --whole-texts")
        kept = [(corpus.name, text) for corpus in stored for text, size in corpus.survey.texts.items() if size.tokens]
        return Match(kept, 0, options.segment_length or usual, None)
    lengths = {
        (corpus.name, text): documents
        for corpus in stored
        for text, documents in document_lengths(corpus.surveyor, corpus.survey.stretches).items()
    }
    members = defaultdict(list)
    for key, group in groups.items():  # Where texts stand alone, a few short ones must not shorten all the others.
        members[group if options.group_by or len(stored) > 1 else ""].append(key)
    asked = options.segment_length, options.document_length, options.max_tokens
    match = best_match(lengths, list(members.values()), usual, *asked)
    if len(match.kept) < 2:
        remedy = "lower or drop the lengths that you gave" if any(asked) else "give longer texts"
        raise LexscaleError(f"fewer than two texts have {MIN_SEGMENTS} segments at lengths that all share; {remedy}")
    return match


def _measure_corpus(
    engine: Engine, corpus: StoredCorpus, groups: Mapping[Key, str], match: Match[Key], seed: int
) -> list[ComparedText]:
    cut = 0 if match.document_length else match.tokens  # Pieces may lie anywhere in a text.
    lengths = {text: cut or corpus.survey.texts[text].tokens for name, text in match.kept if name == corpus.name}
    measure = partial(_measure, match._replace(kept=[]), seed)
    return [
        ComparedText(text=text, group_name=groups[corpus.name, text], corpus=corpus.name, run_id=corpus.run_id, **row)
        for text, row in (map_texts(engine, corpus, measure, f"Measuring {corpus.name}", lengths) if lengths else [])
    ]


def _measure(match: Match[Key], seed: int, text: WholeText, _: range) -> list[tuple[str, dict[str, Any]]]:
    rng, length = random_stream(seed), match.segment_length
    if piece := match.document_length:
        # The pieces of a book follow one another and separate documents do not, so no order is kept for any.
        starts = rng.permutation(piece_starts(text.series.bounds, piece)[: match.tokens // piece])
        ids = spool(match.tokens)
        copy_ranges(text.series.ids, starts, starts + piece, ids)
        text = WholeText.of(text.name, ids, np.arange(0, len(ids) + 1, piece), text.words, True, text.characters)
    series, scratch = text.series, spool(len(text.series.ids))
    profile, _curves = profile_of(series, text.spellings, length, scratch)
    mean, std, segments = shuffled_within_documents(series, scratch, rng).moments(length)
    baseline = fit_taylor(TaylorSums.of(mean, std), length, segments)
    betas = {fit.model: fit.beta for fit in fit_zipf(Spectrum.from_counts(series.counts), simulations=0, seed=0).fits}
    extra = {"document_length": piece, "shuffled_alpha": baseline.alpha if isinstance(baseline, TaylorFit) else None}
    return [(text.name, vars(profile) | extra | {f"beta_{model}": betas.get(model) for model in ("f1", "f2", "f3")})]
