"""Text from a trained LSTM."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from lexscale.lm import require
from lexscale.lm_options import GenerateSettings
from lexscale.settings import StrPath, load
from lexscale.warehouse.model_folder import ModelFolder

if TYPE_CHECKING:
    from lexscale.lm.checkpoints import TrainedModel


def generate(model: StrPath | None = None, *, config: StrPath | None = None, **settings: Any) -> list[str]:
    """One text for each stream: what follows the prompt. The settings are the flags of ``lexscale generate``."""
    return list(
        map("".join, zip(*passages_of(load(GenerateSettings, config, {"model": model, **settings})), strict=True))
    )


def passages_of(options: GenerateSettings) -> Iterator[list[str]]:
    """The next passage of each stream, as it is sampled."""
    require("torch", "lm")
    from lexscale.lm.checkpoints import load_model
    from lexscale.lm.generation import passages
    from lexscale.lm.model import choose_device

    model = load_model(ModelFolder.at(options.model), choose_device(options.device))
    each, temperatures = -(-options.characters // options.streams), [options.temperature] * options.streams
    return passages(model, prompt_tokens(model, options.prompt), temperatures, each, options.seed)


def prompt_tokens(model: "TrainedModel", prompt: str) -> list[str]:
    if not prompt:
        return []
    from lexscale.pipeline.measure import tokenize

    ids, words = tokenize(prompt, model.tokenizer)
    return words.take(ids).to_arrow().to_pylist()
