"""Checkpoints: tensors and plain values only, so that loading one runs no code. Each is replaced in one step."""

import io
import pickle
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from lexscale import locations
from lexscale.errors import LexscaleError
from lexscale.lm.model import Network, Shape
from lexscale.warehouse.model_folder import ModelFolder


@dataclass(frozen=True)
class Measured:
    """How far training had come at one step."""

    step: int
    tokens: int  # trained on so far
    seconds: float
    bits: float  # for each held-out token


@dataclass(frozen=True)
class TrainedModel:
    network: Network
    tokenizer: str
    vocabulary: list[str]
    snapshots: list[Measured]  # the earlier steps whose weights were kept
    last: Measured


def save(path: Path, content: dict[str, Any]) -> None:
    torch.save(content, buffer := io.BytesIO())
    locations.write_whole(path, buffer.getvalue())


def load(path: Path) -> dict[str, Any]:
    try:
        return torch.load(path, "cpu", weights_only=True)
    except (pickle.UnpicklingError, RuntimeError, EOFError, OSError):
        raise LexscaleError(f"{path}: missing, damaged or not lexscale's; restore it, or train again") from None


def load_model(folder: ModelFolder, device: torch.device) -> TrainedModel:
    if not folder.holds_a_model() or not folder.checkpoint.is_file():
        raise LexscaleError(f"{folder.root}: no model is there; make one with 'lexscale train PATH --out FOLDER'")
    saved = load(folder.checkpoint)
    with torch.random.fork_rng([]):
        network = Network(Shape(**saved["shape"]), [0] * len(saved["vocabulary"]))
    network.load_state_dict(saved["weights"])
    snapshots, last = [Measured(**one) for one in saved["snapshots"]], Measured(**saved["last"])
    return TrainedModel(network.to(device).eval(), saved["tokenizer"], saved["vocabulary"], snapshots, last)
