"""Prepare a text if one is named, and train on what is prepared."""

from dataclasses import fields
from typing import TYPE_CHECKING, Any

from lexscale.errors import LexscaleError
from lexscale.lm import require
from lexscale.lm_options import RecipeSettings, TrainSettings
from lexscale.settings import StrPath, load, split_frame
from lexscale.warehouse.model_folder import ModelFolder

if TYPE_CHECKING:
    from lexscale.lm.training import Training

_BUDGET = {"minutes", "steps"}
_MAY_CHANGE = {*_BUDGET, "learning_rate", "decay", "clip"}


def train(paths: Any = None, *, config: StrPath | None = None, spark: Any = None, **settings: Any) -> "Training":
    """Train an LSTM in the folder ``out``, or go on with the one that is there, whose settings are then the defaults.

    With no input it trains on the shards that ``prepare`` left there, and needs only torch, numpy and pyarrow. The
    settings are the flags of ``lexscale train``.
    """
    paths, frame, spark = split_frame(paths, spark)
    given = {"paths": paths, **settings}
    options = load(TrainSettings, config, given)
    require("torch", "lm")
    from lexscale.lm import checkpoints
    from lexscale.lm.model import choose_device
    from lexscale.lm.training import train_model

    device, folder = choose_device(options.device), ModelFolder.at(options.out)
    with folder.locked():
        content = checkpoints.load(folder.checkpoint) if folder.checkpoint.exists() else None
        saved = content["recipe"] if content and content["last"]["step"] else {}
        if not saved:  # Settings that never trained must not bind the next try.
            folder.checkpoint.unlink(missing_ok=True)
        kept = {name: saved[name] for name in saved.keys() - (_BUDGET if options.minutes or options.steps else set())}
        if manifest := folder.manifest():
            kept["tokenizer"] = manifest.tokenizer
        options = load(TrainSettings, config, given, defaults=kept)
        for name in (field.name for field in fields(RecipeSettings) if saved and field.name not in _MAY_CHANGE):
            if getattr(options, name) != saved[name]:
                raise LexscaleError(
                    f"{folder.root}: holds a model with --{name} {saved[name]}; give --out a new folder"
                )
        if options.paths or options.table or frame is not None:
            from lexscale.pipeline.prepare import prepare_in

            manifest = prepare_in(folder, options, frame, spark)
        if manifest is None or manifest.tokenizer != options.tokenizer:
            raise LexscaleError(f"{folder.root}: no {options.tokenizer} are prepared there; name the text to train on")
        return train_model(folder, manifest, options, device, options.mixed_precision)
