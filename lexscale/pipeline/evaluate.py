"""Judging a language model: its samples and its reference go into the warehouse, and are scored there."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from lexscale import locations
from lexscale.engines.opening import engine_for
from lexscale.errors import LexscaleError
from lexscale.lm_options import EvaluateSettings
from lexscale.options import AnalyzeSettings, ReadingSettings, WorkerSettings
from lexscale.pipeline import samples
from lexscale.pipeline.analyze import analyze
from lexscale.pipeline.inputs import default_name
from lexscale.pipeline.samples import Samples
from lexscale.pipeline.scorecard import Evaluation, matched_lengths, scorecard
from lexscale.pipeline.stored import open_corpora
from lexscale.settings import StrPath, load, values_of
from lexscale.text.sources import split_glob
from lexscale.warehouse import schemas
from lexscale.warehouse.folder import Warehouse, corpus_key
from lexscale.warehouse.model_folder import ModelFolder


def evaluate(sources: Any = None, *, config: StrPath | None = None, **settings: Any) -> Evaluation:
    """Judge an LSTM's folder, a Hugging Face model (``"hf:NAME"``, or its folder) or files of generated text.

    The text is stored as the corpus ``NAME (generated)``, with its rows of ``scorecards`` and ``training_steps``, and
    the reference as ``NAME (reference)``. The settings are the flags of ``lexscale evaluate``.
    """
    options = load(EvaluateSettings, config, {"sources": sources, **settings})
    source, causal, folder = _source(options)
    name = options.corpus or default_name(causal or locations.absolute(options.sources[0]))
    names = [f"{name} (generated)", options.reference_corpus or f"{name} (reference)"]
    warehouse = Warehouse.at(options.warehouse)
    if warehouse.catalog:
        raise LexscaleError(f"{warehouse.root}: evaluate runs on one machine; give --warehouse one with no catalog")
    store = WorkerSettings(warehouse=options.warehouse, engine="local")
    if not options.corpus and warehouse.exists():
        _refuse_other_source(warehouse, store, names[0], source)
    length, reading = options.segment_length or AnalyzeSettings.segment_length, values_of(ReadingSettings, options)
    run: Callable[..., object] = partial(
        analyze,
        tokenizer=options.tokenizer,
        simulations=0,
        segment_length=length,
        within_documents=bool(causal or folder),
        **vars(store),
    )
    with tempfile.TemporaryDirectory(prefix="lexscale-") as scratch:
        analyses = []  # of the corpora that this evaluation stores
        if options.reference_corpus:  # A wrong name is refused before any time goes into sampling.
            _reference_settings(names[1], store, options.tokenizer)
        else:
            analyses.append(partial(run, corpus=names[1], **_reference_input(options, folder, Path(scratch))))
            _analyze_reference(analyses[0])
        drawn = samples.lstm_samples(folder, options) if folder else None
        if causal:
            drawn = samples.causal_samples(causal, options, _reference_settings(names[1], store, options.tokenizer))
        if drawn and not any(text.strip() for texts in drawn.texts.values() for text in texts):
            raise LexscaleError(f"{source}: the samples are empty; raise --temperature, or give a --prompt")
        if drawn:
            drawn.write(file := Path(scratch, "samples.jsonl"))
            analyses.append(partial(run, file, corpus=names[0], group_by=samples.GROUP))
        else:
            analyses.append(partial(run, options.sources, corpus=names[0], group_by=options.group_by, **reading))
        analyses[-1]()
        with open_corpora(names, store, None) as (_, (generated, reference)):
            match = matched_lengths(generated, reference, options.segment_length)
        if match.kept and match.segment_length != length:  # Short samples, joined, would leave a misleading α.
            for again in analyses:  # The stored tokens are counted anew, and no input is read.
                again(segment_length=match.segment_length, within_documents=True)
    with open_corpora(names, store, None) as (engine, (generated, reference)):
        result = scorecard(engine, generated, reference, match, drawn or Samples({}, None), source, options)
        rows = result.to_dict()
        generated.store.replace({schemas.TRAINING_STEPS: rows["steps"], schemas.SCORECARDS: rows["scores"]})
    return result


def _source(options: EvaluateSettings) -> tuple[str, str | None, ModelFolder | None]:
    """How the tables name what is judged; then its name as a Hugging Face model, or its folder as an LSTM."""
    if not options.sources:
        raise LexscaleError("name a model's folder, a Hugging Face model as hf:NAME, or files of generated text")
    if options.tokenizer == "characters":
        raise LexscaleError("the scorecard is about words, whatever the model's own tokens; drop --tokenizer")
    first = options.sources[0]
    causal = samples.causal_name(first)
    folder = (
        None
        if causal or locations.is_uri(first) or not ModelFolder.at(first).holds_a_model()
        else ModelFolder.at(first)
    )
    if not causal and not locations.look_up(split_glob(locations.absolute(first))[0]):
        raise LexscaleError(f"{first}: no such file or folder; for a Hugging Face model, write hf:{first}")
    if (causal or folder) and len(options.sources) > 1:
        raise LexscaleError("evaluate one model at a time, and give the human text with --reference")
    if [bool(options.reference), bool(options.reference_corpus)].count(True) not in (1, not folder):
        raise LexscaleError("name the human text to judge against with either --reference or --reference-corpus")
    return first if first.startswith("hf:") else ", ".join(map(locations.absolute, options.sources)), causal, folder


def _reference_input(options: EvaluateSettings, folder: ModelFolder | None, scratch: Path) -> dict[str, Any]:
    """The settings that read the human text: the given files, or else what the LSTM was trained on."""
    if folder and not options.reference:
        samples.write_training_text(folder, scratch / "training")
        return {"paths": scratch / "training", "format": "text"}
    column = options.reference_column or options.text_column
    return values_of(ReadingSettings, options) | {"paths": options.reference, "text_column": column}


def _analyze_reference(analysis: Callable[[], object]) -> None:
    try:
        analysis()
    except LexscaleError as error:
        if "--text-column" in str(error):  # That flag would change the samples' column too.
            raise LexscaleError(str(error).replace("--text-column", "--reference-column")) from None
        raise


def _reference_settings(name: str, store: WorkerSettings, tokenizer: str) -> AnalyzeSettings:
    with open_corpora([name], store, None) as (_, (reference,)):
        if len(reference.survey.texts) > 1 or reference.settings.tokenizer != tokenizer:
            raise LexscaleError(f"a reference is one text, of --tokenizer {tokenizer}; analyse {name!r} so")
        return reference.settings


def _refuse_other_source(warehouse: Warehouse, store: WorkerSettings, corpus: str, source: str) -> None:
    with engine_for(warehouse, store, None) as engine:
        if schemas.SCORECARDS.name in (tables := engine.tables(warehouse)).names():
            rows = tables.read(schemas.SCORECARDS.name, corpus_key=corpus_key(corpus))
            for other in set(rows["source"].to_pylist()) - {source}:
                raise LexscaleError(f"{corpus!r} already holds the scores of {other}; give --corpus a name")
