"""The stacked LSTM."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from lexscale.errors import LexscaleError

State = tuple[Tensor, Tensor]  # each (layers, rows, hidden)


@dataclass(frozen=True)
class Shape:
    layers: int
    hidden: int
    embedding: int
    dropout: float


class Network(nn.Module):
    def __init__(self, shape: Shape, counts: Sequence[int]) -> None:
        super().__init__()
        self.embedding = nn.Embedding(len(counts), shape.embedding)
        self.lstm = nn.LSTM(shape.embedding, shape.hidden, shape.layers, dropout=shape.dropout * (shape.layers > 1))
        self.dropout = nn.Dropout(shape.dropout)
        self.output = nn.Linear(shape.hidden, len(counts))
        with torch.no_grad():  # It starts out knowing how common each token is.
            self.output.bias.copy_((torch.tensor(counts) + 1).log().log_softmax(0))

    def forward(self, ids: Tensor, state: State | None = None) -> tuple[Tensor, State]:
        """(time, rows) to the logits of each next token, (time, rows, vocabulary)."""
        outputs, after = self.lstm(self.embedding(ids), state)
        return self.output(self.dropout(outputs)), after

    def loss(self, ids: Tensor, state: State | None = None) -> tuple[Tensor, State]:
        """The mean cross-entropy, in nats, of all but the first of (time + 1, rows)."""
        logits, (hidden, cell) = self(ids[:-1], state)
        loss = functional.cross_entropy(logits.flatten(0, 1).float(), ids[1:].flatten())
        return loss, (hidden.detach().float(), cell.detach().float())

    @torch.no_grad()
    def bits(self, blocks: Tensor) -> float:
        """Bits for each token of (time + 1, rows), without dropout."""
        training, total, state = self.training, 0.0, None
        self.eval()
        for start in range(0, len(blocks) - 1, 32):  # A large vocabulary's logits would not fit all at once.
            loss, state = self.loss(part := blocks[start : start + 33], state)
            total += loss.item() * (len(part) - 1)
        self.train(training)
        return total / (len(blocks) - 1) / math.log(2)


def choose_device(name: str | None) -> torch.device:
    if name == "cuda" and not torch.cuda.is_available():
        raise LexscaleError("torch finds no CUDA device; check the driver and torch's build, or use --device cpu")
    return torch.device(name or ("cuda" if torch.cuda.is_available() else "cpu"))


def mixed_precision(device: torch.device) -> torch.dtype | None:
    """The short type that the hardware has matrix units for, if any. Elsewhere one is slower than float32.

    On CUDA it is float16, since autocast runs cuDNN's LSTM in that whichever type it is given.
    """
    if device.type == "cuda":
        return torch.float16 if torch.cuda.get_device_capability(device) >= (7, 0) else None
    return torch.bfloat16 if torch.cpu._is_amx_tile_supported() else None
