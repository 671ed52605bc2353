"""Samples of a trained LSTM, as text."""

import unicodedata
from collections.abc import Iterator, Sequence

import numpy as np

from lexscale.errors import LexscaleError
from lexscale.lm.checkpoints import TrainedModel
from lexscale.lm.sampling import sample_ids
from lexscale.warehouse.model_folder import spell


def _ids(model: TrainedModel, tokens: Sequence[str]) -> list[int]:
    ids = {word: number for number, word in enumerate(model.vocabulary)}
    if unknown := [token for token in tokens if token not in ids]:
        name = f" ({unicodedata.name(unknown[0], 'unnamed')})" if len(unknown[0]) == 1 else ""
        raise LexscaleError(f"the model has never seen {unknown[0]!r}{name}; take it out of the prompt")
    return [ids[token] for token in tokens]


def passages(
    model: TrainedModel, prompt: Sequence[str], temperatures: Sequence[float], characters: int, seed: int
) -> Iterator[list[str]]:
    """The next passage of each stream, until each has so many characters."""
    words, left = np.array(model.vocabulary, object), [characters] * len(temperatures)
    before = [prompt[-1] if prompt else "\n"] * len(temperatures)
    for block in sample_ids(model.network, _ids(model, prompt), temperatures, seed):
        streams = words[block.cpu().numpy().T].tolist()
        texts = [
            spell([last, *tokens], model.tokenizer)[len(last) :][:room]
            for last, tokens, room in zip(before, streams, left, strict=True)
        ]
        yield texts
        before, left = [tokens[-1] for tokens in streams], [n - len(text) for n, text in zip(left, texts, strict=True)]
        if not any(left):
            return
