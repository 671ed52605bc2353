"""Samples and bits per character of a Hugging Face causal model."""

import math
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any

import torch

from lexscale.errors import LexscaleError, first_line
from lexscale.laws.streams import random_stream


class CausalModel:
    def __init__(self, name: str, device: torch.device) -> None:
        import transformers

        transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        try:
            self._tokenizer: Any = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            model: Any = transformers.AutoModelForCausalLM.from_pretrained(name, trust_remote_code=False)
        except (OSError, ValueError) as error:
            cause = first_line(error)[:200]
            raise LexscaleError(f"{name}: not a causal model that can be loaded ({cause}); check the name") from None
        self._model, self._device = (model.float() if device.type == "cpu" else model).to(device).eval(), device
        self._end = self._tokenizer.eos_token_id
        self._start = self._end if self._tokenizer.bos_token_id is None else self._tokenizer.bos_token_id
        if self._start is None:
            raise LexscaleError(f"{name}: the model has no token to start a text with; evaluate a file of its samples")
        # Samples come from the whole distribution, without the top-k or the penalties that the model suggests.
        self._model.generation_config = transformers.GenerationConfig(  # type: ignore[no-untyped-call]
            eos_token_id=self._end, pad_token_id=self._start
        )
        self._context = min(getattr(model.config, "max_position_embeddings", 1024), 1024)

    @torch.inference_mode()
    def samples(self, prompt: str, temperature: float, tokens: int, batch: int, seed: int) -> Iterator[list[str]]:
        """Without end, batches of texts that stop at the end token or at ``tokens``."""
        start = [self._start, *self._ids(prompt)]
        if len(start) + tokens > self._context:
            raise LexscaleError(f"a sample and its prompt may have {self._context:,} tokens; lower --sample-tokens")
        ids = torch.tensor([start] * batch, device=self._device)
        drawing = {"do_sample": True, "temperature": float(temperature), "top_k": 0} if temperature else {}
        for number in count():
            with torch.random.fork_rng([self._device] * (self._device.type == "cuda")):
                torch.manual_seed(random_stream(seed, number).integers(2**63))
                rows = self._model.generate(ids, attention_mask=torch.ones_like(ids), max_new_tokens=tokens, **drawing)
            yield self._tokenizer.batch_decode(rows[:, len(start) :], skip_special_tokens=True)

    @torch.inference_mode()
    def bits_per_character(self, documents: Iterable[str]) -> float | None:
        """Each document is read in windows of the model's context, each of which begins afresh."""
        nats = characters = 0.0
        for document in documents:
            ids, characters = self._ids(document), characters + len(document)
            for start in range(0, len(ids), self._context - 1):
                window = torch.tensor([self._start, *ids[start : start + self._context - 1]], device=self._device)
                logits = self._model(window[None, :-1]).logits[0].float()
                nats += torch.nn.functional.cross_entropy(logits, window[1:], reduction="sum").item()
        return nats / characters / math.log(2) if characters else None

    def _ids(self, text: str) -> list[int]:
        return self._tokenizer(text, add_special_tokens=False)["input_ids"]
