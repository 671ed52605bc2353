"""Corpora, or groups of texts, side by side on every law."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from lexscale.errors import LexscaleError
from lexscale.laws.groups import between_groups
from lexscale.laws.matching import Match, best_match
from lexscale.laws.results import GroupTest, Matched
from lexscale.laws.taylor import MIN_SEGMENTS
from lexscale.options import CompareSettings
from lexscale.pipeline.grouping import NO_VALUE
from lexscale.pipeline.matched import Key, lengths_of, measure_matched
from lexscale.pipeline.stored import StoredCorpus, open_corpora
from lexscale.settings import StrPath, load
from lexscale.warehouse import schemas
from lexscale.warehouse.schemas import Compared


@dataclass(frozen=True)
class ComparedText(Matched, Compared):
    corpus: str = field(kw_only=True)
    run_id: str = field(kw_only=True)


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
        texts = [
            ComparedText(text, groups[corpus.name, text], **vars(laws), corpus=corpus.name, run_id=corpus.run_id)
            for corpus in stored
            for text, laws in measure_matched(engine, corpus, match, options.seed).items()
        ]
        order = {group: place for place, group in enumerate(dict.fromkeys(groups.values()))}
        texts.sort(key=lambda text: (order[text.group_name], text.corpus, text.text))
        alphas: dict[str, list[float]] = defaultdict(list)
        for text in texts:
            alphas[text.group_name] += [] if text.alpha is None else [text.alpha]
        tests = between_groups(alphas, options.seed)
        name = " vs ".join(one.name for one in stored) + (f" by {options.group_by}" if options.group_by else "")
        rows = ([vars(row) | {"comparison": name} for row in some] for some in (texts, tests))
        stored[0].store.replace(dict(zip((schemas.COMPARISONS, schemas.COMPARISON_TESTS), rows, strict=True)), name)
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
    members = defaultdict(list)
    for key, group in groups.items():  # Where texts stand alone, a few short ones must not shorten all the others.
        members[group if options.group_by or len(stored) > 1 else ""].append(key)
    asked = options.segment_length, options.document_length, options.max_tokens
    match = best_match(lengths_of(*stored), list(members.values()), usual, *asked)
    if len(match.kept) < 2:
        remedy = "lower or drop the lengths that you gave" if any(asked) else "give longer texts"
        raise LexscaleError(f"fewer than two texts have {MIN_SEGMENTS} segments at lengths that all share; {remedy}")
    return match
