"""What a model gives to be judged: samples at each temperature, and what else is known of it."""

import json
import math
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from lexscale.errors import LexscaleError
from lexscale.lm import require
from lexscale.lm_options import EvaluateSettings
from lexscale.options import AnalyzeSettings
from lexscale.pipeline.generate import prompt_tokens
from lexscale.pipeline.inputs import reading_of, resolve_inputs
from lexscale.progress import counted, log, stage
from lexscale.text.documents import Part
from lexscale.text.formats import read_part
from lexscale.warehouse.model_folder import UNKNOWN, ModelFolder, spell

if TYPE_CHECKING:
    from lexscale.lm.checkpoints import Measured

GROUP = "setting"  # the column of the samples' file that names their text
CURVE_TEMPERATURE = 0.5  # the Danish paper's
_TEMPERATURES = (0.5, 0.8, 1.0)
_LSTM_CHARACTERS, _CAUSAL_CHARACTERS = 500_000, 50_000
_STREAM_CHARACTERS = 125_000  # about four segments of the usual length
_CURVE_STREAMS, _CURVE_CHARACTERS = 32, 1000
_MOST_UNKNOWN = 1e-4
_SCORED_CHARACTERS = 50_000
_MOST_IN_A_BATCH, _CHARACTERS_IN_A_TOKEN = 32, 4


@dataclass(frozen=True)
class Samples:
    texts: Mapping[float, Sequence[str]]  # by temperature
    bits_per_character: float | None
    steps: Mapping["Measured", str] = field(default_factory=dict)  # a sample from each stage of training

    def write(self, path: Path) -> None:
        rows = ({GROUP: name_of(heat), "text": text} for heat, texts in self.texts.items() for text in texts)
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))


def name_of(temperature: float) -> str:
    return f"temperature {temperature:g}"


def causal_name(source: str) -> str | None:
    """The name or folder of a Hugging Face model, if that is what ``source`` is."""
    if source.startswith("hf:"):
        return os.path.expanduser(source[3:])
    has_weights = any(next(Path(source).glob(pattern), None) for pattern in ("*.safetensors", "pytorch_model*.bin"))
    return source if Path(source, "config.json").is_file() and has_weights else None


def lstm_samples(folder: ModelFolder, options: EvaluateSettings) -> Samples:
    require("torch", "lm")
    from lexscale.lm import checkpoints
    from lexscale.lm.generation import passages
    from lexscale.lm.model import choose_device

    model = checkpoints.load_model(folder, choose_device(options.device))
    prompt, characters = prompt_tokens(model, options.prompt), options.characters or _LSTM_CHARACTERS

    def draw(temperatures: list[float], each: int) -> list[str]:
        streams = zip(*passages(model, prompt, temperatures, each, options.seed), strict=True)
        return [re.sub(r"(?<=\s)\S{1,50}\Z", "", "".join(stream)) for stream in streams]  # The last word is cut short.

    temperatures, streams = sorted({*options.temperature} or _TEMPERATURES), max(characters // _STREAM_CHARACTERS, 1)
    with stage(f"Sampling {counted(characters * len(temperatures), 'character')}", None):
        texts = iter(draw([heat for heat in temperatures for _ in range(streams)], -(-characters // streams)))
        samples = {heat: [next(texts) for _ in range(streams)] for heat in temperatures}
    kept = [one for one in model.snapshots if folder.snapshot(one.step).exists()]
    steps, stages = {}, list(dict.fromkeys([model.last, *kept]))
    with stage(f"Sampling {counted(len(stages), 'step')} of training", len(stages)) as advance:
        for measured in stages:
            if measured != model.last:
                model.network.load_state_dict(checkpoints.load(folder.snapshot(measured.step))["weights"])
            steps[measured] = "\n\n".join(draw([CURVE_TEMPERATURE] * _CURVE_STREAMS, _CURVE_CHARACTERS))
            advance()
    return Samples(samples, model.last.bits if model.tokenizer == "characters" else None, steps)


def write_training_text(folder: ModelFolder, path: Path) -> None:
    if (manifest := folder.manifest()) is None or folder.trained_on() not in (None, manifest.digest):
        raise LexscaleError(f"{folder.data}: the training text is gone; name it with --reference")
    if (unknown := manifest.counts[UNKNOWN] / manifest.tokens) > _MOST_UNKNOWN:
        raise LexscaleError(
            f"{folder.root}: its vocabulary lacks {unknown:.1%} of its text; name that with --reference"
        )
    words = np.array(manifest.vocabulary, object)
    words[UNKNOWN] = "\ufffd"
    with path.open("wb") as file:
        for shard in manifest.shards:
            file.write(spell([*words[folder.read_ids(shard)], ""], manifest.tokenizer).encode())


def causal_samples(name: str, options: EvaluateSettings, reference: AnalyzeSettings) -> Samples:
    require("transformers", "lm,hf")
    require("torch", "lm,hf")
    from lexscale.lm.causal import CausalModel
    from lexscale.lm.model import choose_device

    model, characters = CausalModel(name, choose_device(options.device)), options.characters or _CAUSAL_CHARACTERS
    rows = min(math.ceil(characters / (_CHARACTERS_IN_A_TOKEN * options.sample_tokens)), _MOST_IN_A_BATCH)
    texts: dict[float, list[str]] = {}
    for heat in sorted({*options.temperature} or _TEMPERATURES):
        with stage(f"Sampling {counted(characters, 'character')} at {name_of(heat)}", None):
            for batch in model.samples(options.prompt, heat, options.sample_tokens, rows, options.seed):
                texts.setdefault(heat, []).extend(batch)
                silent = texts[heat][-_MOST_IN_A_BATCH:].count("") == _MOST_IN_A_BATCH
                if silent or sum(map(len, texts[heat])) >= characters:
                    break
    try:
        documents = list(_first_documents(reference, min(characters, _SCORED_CHARACTERS)))
    except LexscaleError as error:
        log.warning("No bits per character, since the reference's files cannot be read again: %s", error)
        documents = []
    with stage("Scoring the reference", None):
        return Samples(texts, model.bits_per_character(documents))


def _first_documents(settings: AnalyzeSettings, characters: int) -> Iterator[str]:
    """The start of an input as it is written, which its stored tokens are not. A table gives none."""
    inputs = resolve_inputs(settings, None) if settings.paths else None
    reading = replace(reading_of(settings), tokenizer="words")
    for source in inputs.sources if inputs and inputs.table is None else ():
        for documents in read_part(Part(source), reading):
            for text in documents.texts.to_arrow().to_pylist():
                yield (text := text.replace("\r\n", "\n")[:characters])
                if (characters := characters - len(text)) <= 0:
                    return
