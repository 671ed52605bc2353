"""Stored samples beside their stored reference, and beside that reference shuffled."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import partial
from typing import Any

from lexscale.engines.protocol import Engine
from lexscale.laws.judgement import judge
from lexscale.laws.matching import Match, best_match
from lexscale.laws.overlap import overlaps, own_overlap, valid_words
from lexscale.laws.results import Matched, Overlap
from lexscale.lm_options import EvaluateSettings
from lexscale.options import AnalyzeSettings
from lexscale.pipeline import samples
from lexscale.pipeline.matched import Key, lengths_of, measure_matched
from lexscale.pipeline.measure import tokenize
from lexscale.pipeline.samples import Samples
from lexscale.pipeline.stored import StoredCorpus
from lexscale.pipeline.whole_texts import WholeText, map_texts
from lexscale.progress import counted, log
from lexscale.text.lexicon import Lexicon
from lexscale.text.strings import Ids, Strings
from lexscale.warehouse.schemas import Judged, TrainingStep

Tokens = tuple[Ids, Strings]

_MOST_TOKENS = 10_000_000  # of each generated text, that are looked for in the reference


@dataclass(frozen=True)
class Score(Overlap, Judged):
    laws: Matched | None = None  # None for a text that is too short


@dataclass(frozen=True)
class Evaluation:
    corpus: str
    run_id: str
    scores: tuple[Score, ...]  # the generated texts, then the reference, then its shuffle
    steps: tuple[TrainingStep, ...]

    def to_dict(self) -> dict[str, Any]:
        """What ``lexscale evaluate --json`` prints: the rows of ``scorecards`` and of ``training_steps``."""
        empty = dict.fromkeys(field.name for field in fields(Matched))
        rows = [vars(score) | (vars(score.laws) if score.laws else empty) for score in self.scores]
        scores = [{name: value for name, value in row.items() if name != "laws"} for row in rows]
        return {"corpus": self.corpus, "run_id": self.run_id, "scores": scores, "steps": list(map(vars, self.steps))}


def matched_lengths(generated: StoredCorpus, reference: StoredCorpus, segment_length: int | None) -> Match[Key]:
    lengths = lengths_of(generated, reference)
    groups = [[key for key in lengths if key[0] == corpus.name] for corpus in (generated, reference)]
    return best_match(lengths, groups, AnalyzeSettings.segment_length, segment_length, None, None)


def scorecard(
    engine: Engine,
    generated: StoredCorpus,
    reference: StoredCorpus,
    match: Match[Key],
    drawn: Samples,
    source: str,
    options: EvaluateSettings,
) -> Evaluation:
    (own_name,) = reference.survey.texts
    laws = measure_matched(engine, generated, match, options.seed)
    own_laws, chance = (measure_matched(engine, reference, match, options.seed, x).get(own_name) for x in (False, True))

    starts = {text: min(size.tokens, _MOST_TOKENS) for text, size in generated.survey.texts.items() if size.tokens}
    if empty := sorted(generated.survey.texts.keys() - starts.keys()):
        log.warning("No score for %s with no words, such as %r", counted(len(empty), "text"), empty[0])
    texts = dict(map_texts(engine, generated, _tokens, "Reading the samples", starts))
    stages = {measured: tokenize(text, options.tokenizer) for measured, text in drawn.steps.items()}
    ((own, found, rates),) = map_texts(engine, reference, partial(_look_up, texts, stages), "Reading the reference")

    def score(text: str, role: str, seen: Overlap, fitted: Matched | None) -> Score:
        heat = next((heat for heat in drawn.texts if samples.name_of(heat) == text), None)
        bits, (like, verdict) = None, (None, None)
        if role == "generated":
            bits, (like, verdict) = (
                drawn.bits_per_character,
                judge(seen, own, fitted, own_laws, _duplicated(generated, text), _duplicated(reference, own_name)),
            )
        return Score(text, source, role, heat, bits, like, verdict, **vars(seen), laws=fitted)

    scores = [score(text, "generated", found[text], laws.get(text)) for text in sorted(found)]
    scores += [score("reference", "reference", own, own_laws), score("reference, shuffled", "shuffled", own, chance)]
    steps = [TrainingStep(*vars(one).values(), *rates[one]) for one in sorted(rates, key=lambda one: one.step)]
    return Evaluation(generated.name, generated.run_id, tuple(scores), tuple(steps))


def _duplicated(corpus: StoredCorpus, text: str) -> float:
    """The share of a text's documents, as measured, that repeat another."""
    return 0 if corpus.settings.deduplicate else corpus.duplicates[text] / corpus.survey.texts[text].documents


def _tokens(text: WholeText, _: range) -> list[tuple[str, Tokens]]:
    return [(text.name, (text.series.ids, text.words))]


def _look_up(
    texts: Mapping[str, Tokens], stages: Mapping[Any, Tokens], reference: WholeText, _: range
) -> list[tuple[Overlap, dict[str, Overlap], dict[Any, tuple[Any, ...]]]]:
    lexicon, series = Lexicon(), reference.series
    lexicon.add(reference.words)
    found = dict(zip(texts, overlaps([lexicon.add(words)[ids] for ids, words in texts.values()], series), strict=True))
    rates = {
        one: (len(ids), *(valid_words(lexicon.add(words)[ids], series) if len(ids) else (None, None)))
        for one, (ids, words) in stages.items()
    }
    return [(own_overlap(series), found, rates)]
