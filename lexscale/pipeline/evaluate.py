"""A language model's scorecard: its text beside a reference, and beside that reference shuffled."""

import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from functools import partial
from pathlib import Path
from typing import Any

from lexscale import locations
from lexscale.engines.local import LocalEngine
from lexscale.engines.protocol import Engine
from lexscale.errors import LexscaleError
from lexscale.laws.judgement import judge
from lexscale.laws.matching import best_match
from lexscale.laws.overlap import overlap, own_overlap, valid_words
from lexscale.laws.results import Matched, Overlap
from lexscale.lm_options import EvaluateSettings
from lexscale.options import AnalyzeSettings, ReadingSettings, WorkerSettings
from lexscale.pipeline import samples
from lexscale.pipeline.analyze import analyze
from lexscale.pipeline.inputs import default_name
from lexscale.pipeline.matched import lengths_of, measure_matched
from lexscale.pipeline.measure import tokenize
from lexscale.pipeline.samples import Samples
from lexscale.pipeline.stored import StoredCorpus, open_corpora
from lexscale.pipeline.whole_texts import WholeText, map_texts
from lexscale.settings import StrPath, load
from lexscale.text.lexicon import Lexicon
from lexscale.text.sources import split_glob
from lexscale.text.strings import Ids, Strings
from lexscale.warehouse import schemas
from lexscale.warehouse.folder import Warehouse, corpus_key
from lexscale.warehouse.model_folder import ModelFolder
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


def evaluate(sources: Any = None, *, config: StrPath | None = None, **settings: Any) -> Evaluation:
    """Judge an LSTM's folder, a Hugging Face model (``"hf:NAME"``, or its folder) or files of generated text.

    The text is stored as the corpus ``NAME (generated)``, with its rows of ``scorecards`` and ``training_steps``, and
    the reference as ``NAME (reference)``. The settings are the flags of ``lexscale evaluate``.
    """
    options = load(EvaluateSettings, config, {"sources": sources, **settings})
    source, causal, folder = _source(options)
    name = options.corpus or default_name(causal or locations.absolute(options.sources[0]))
    names = [f"{name} (generated)", options.reference_corpus or f"{name} (reference)"]
    _refuse_other_source(options, names[0], source)
    store = WorkerSettings(warehouse=options.warehouse, engine="local")
    run: Callable[..., object] = partial(analyze, tokenizer=options.tokenizer, simulations=0, **vars(store))
    reading = {field.name: getattr(options, field.name) for field in fields(ReadingSettings)}
    if options.reference_corpus:  # A wrong name is refused before any time goes into sampling.
        _reference_settings(names[1], store, options.tokenizer)
    drawn = samples.lstm_samples(folder, options) if folder else None
    with tempfile.TemporaryDirectory(prefix="lexscale-") as scratch:
        if options.reference:
            run(options.reference, corpus=names[1], **reading)
        elif folder and not options.reference_corpus:
            samples.write_training_text(folder, Path(scratch, "training"))
            run(Path(scratch, "training"), corpus=names[1], format="text")
        if causal:
            drawn = samples.causal_samples(causal, options, _reference_settings(names[1], store, options.tokenizer))
        if drawn:
            drawn.write(Path(scratch, "samples.jsonl"))
            run(Path(scratch, "samples.jsonl"), corpus=names[0], group_by=samples.GROUP, within_documents=True)
        else:
            run(options.sources, corpus=names[0], group_by=options.group_by, **reading)
    with open_corpora(names, store, None) as (engine, (generated, reference)):
        result = _score(engine, generated, reference, drawn or Samples({}, None), source, options)
        rows = result.to_dict()
        generated.store.replace({schemas.TRAINING_STEPS: rows["steps"], schemas.SCORECARDS: rows["scores"]})
    return result


def _source(options: EvaluateSettings) -> tuple[str, str | None, ModelFolder | None]:
    """How the tables name what is judged; then its name as a Hugging Face model, or its folder as an LSTM."""
    if not options.sources:
        raise LexscaleError("name a model's folder, a Hugging Face model as hf:NAME, or files of generated text")
    first = options.sources[0]
    causal = samples.causal_name(first)
    folder = None if causal or locations.is_uri(first) or not ModelFolder.at(first).exists() else ModelFolder.at(first)
    if not causal and not locations.look_up(split_glob(locations.absolute(first))[0]):
        raise LexscaleError(f"{first}: no such file or folder; for a Hugging Face model, write hf:{first}")
    if (causal or folder) and len(options.sources) > 1:
        raise LexscaleError("evaluate one model at a time, and give the human text with --reference")
    if [bool(options.reference), bool(options.reference_corpus)].count(True) not in (1, not folder):
        raise LexscaleError("name the human text to judge against with either --reference or --reference-corpus")
    return first if first.startswith("hf:") else ", ".join(map(locations.absolute, options.sources)), causal, folder


def _reference_settings(name: str, store: WorkerSettings, tokenizer: str) -> AnalyzeSettings:
    with open_corpora([name], store, None) as (_, (reference,)):
        if len(reference.survey.texts) > 1 or reference.settings.tokenizer != tokenizer:
            raise LexscaleError(f"a reference is one text, of --tokenizer {tokenizer}; analyse {name!r} so")
        return reference.settings


def _refuse_other_source(options: EvaluateSettings, corpus: str, source: str) -> None:
    warehouse = Warehouse.at(options.warehouse)
    if not options.corpus and warehouse.exists() and schemas.SCORECARDS.name in warehouse.tables():
        rows = LocalEngine().read(warehouse.path(schemas.SCORECARDS.name), corpus_key=corpus_key(corpus))
        for other in set(rows["source"].to_pylist()) - {source}:
            raise LexscaleError(f"{corpus!r} already holds the scores of {other}; give --corpus a name")


def _score(
    engine: Engine,
    generated: StoredCorpus,
    reference: StoredCorpus,
    drawn: Samples,
    source: str,
    options: EvaluateSettings,
) -> Evaluation:
    lengths, (own_name,) = lengths_of(generated, reference), reference.survey.texts
    groups = [[key for key in lengths if key[0] == corpus.name] for corpus in (generated, reference)]
    match = best_match(lengths, groups, AnalyzeSettings.segment_length, options.segment_length, None, None)
    laws = measure_matched(engine, generated, match, options.seed)
    own_laws, chance = (measure_matched(engine, reference, match, options.seed, x).get(own_name) for x in (False, True))

    starts = {text: min(size.tokens, _MOST_TOKENS) for text, size in generated.survey.texts.items() if size.tokens}
    texts = dict(map_texts(engine, generated, _tokens, "Reading the samples", starts))
    stages = {measured: tokenize(text, options.tokenizer) for measured, text in drawn.steps.items()}
    ((own, found, rates),) = map_texts(engine, reference, partial(_look_up, texts, stages), "Reading the reference")

    def score(text: str, role: str, seen: Overlap, fitted: Matched | None) -> Score:
        heat = next((heat for heat in drawn.texts if samples.name_of(heat) == text), None)
        bits, (like, verdict) = None, (None, None)
        if role == "generated":
            bits, (like, verdict) = drawn.bits_per_character, judge(seen, own, fitted, own_laws)
        return Score(text, source, role, heat, bits, like, verdict, **vars(seen), laws=fitted)

    scores = [score(text, "generated", found[text], laws.get(text)) for text in sorted(found)]
    scores += [score("reference", "reference", own, own_laws), score("reference, shuffled", "shuffled", own, chance)]
    steps = [TrainingStep(*vars(one).values(), *rates[one]) for one in sorted(rates, key=lambda one: one.step)]
    return Evaluation(generated.name, generated.run_id, tuple(scores), tuple(steps))


def _tokens(text: WholeText, _: range) -> list[tuple[str, Tokens]]:
    return [(text.name, (text.series.ids, text.words))]


def _look_up(
    texts: Mapping[str, Tokens], stages: Mapping[Any, Tokens], reference: WholeText, _: range
) -> list[tuple[Overlap, dict[str, Overlap], dict[Any, tuple[Any, ...]]]]:
    lexicon, series = Lexicon(), reference.series
    lexicon.add(reference.words)
    found = {text: overlap(lexicon.add(words)[ids], series) for text, (ids, words) in texts.items()}
    rates = {
        one: (len(ids), *(valid_words(lexicon.add(words)[ids], series) if len(ids) else (None, None)))
        for one, (ids, words) in stages.items()
    }
    return [(own_overlap(series), found, rates)]
