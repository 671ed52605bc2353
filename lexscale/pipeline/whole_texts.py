"""Work that needs a text's tokens in order. A worker gathers a few texts from the shards, each into one array."""

import os
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate
from typing import TypeVar

import numpy as np

from lexscale.engines.protocol import Engine
from lexscale.laws.segments import densify
from lexscale.laws.series import Series, count_ids
from lexscale.pipeline.runs import PlacedStretch
from lexscale.pipeline.stored import StoredCorpus
from lexscale.progress import stage
from lexscale.text.lexicon import Lexicon
from lexscale.text.strings import Ids, Offsets, Strings
from lexscale.warehouse import shards

Result = TypeVar("Result")

_MOST_TOKENS_IN_MEMORY = 10_000_000  # also the most that a task gathers, unless one text is longer


@dataclass(frozen=True)
class WholeText:
    """A text whose words are numbered in order of first appearance, so that no result depends on its shards."""

    name: str
    series: Series
    words: Strings
    characters: bool  # whether its tokens are characters

    @classmethod
    def of(cls, name: str, ids: Ids, bounds: Offsets, words: Strings, within: bool, characters: bool) -> "WholeText":
        """This renumbers ``ids`` in place."""
        used = densify(ids, np.full(len(words), -1, np.int32), ids)
        return cls(name, Series(ids, count_ids(ids, len(used)), bounds, within), words.take(used), characters)

    @property
    def spellings(self) -> list[str]:
        """Each word as it stands in the text, of which shards keep only the tokens."""
        return [word + " " * (not self.characters) for word in self.words.to_arrow().to_pylist()]


@dataclass(frozen=True)
class _Task:
    stretches: list[PlacedStretch]
    lengths: Mapping[str, int]
    samples: range
    within_documents: bool
    characters: bool


def spool(tokens: int) -> Ids:
    """Room for some tokens: for many, a temporary file that the system pages in and out."""
    if tokens <= _MOST_TOKENS_IN_MEMORY:
        return np.zeros(tokens, np.int32)
    with tempfile.TemporaryFile() as file:
        if hasattr(os, "posix_fallocate"):  # A full disk is then an error here, and not a crash later.
            os.posix_fallocate(file.fileno(), 0, 4 * tokens)
        return np.asarray(np.memmap(file, np.int32, "w+", shape=tokens))


def map_texts(
    engine: Engine,
    corpus: StoredCorpus,
    function: Callable[[WholeText, range], list[Result]],
    description: str,
    lengths: Mapping[str, int] | None = None,
    samples: int = 1,
) -> list[Result]:
    """All the results of ``function``, for each text that has tokens and each of the samples, in no set order.

    With ``lengths``, only those texts are taken, and only so many of their tokens.
    """
    lengths = lengths or {text: size.tokens for text, size in corpus.survey.texts.items() if size.tokens}
    most = min(-(-sum(lengths.values()) // (2 * engine.workers)), _MOST_TOKENS_IN_MEMORY)
    batches: dict[int, dict[str, int]] = {}
    for (text, tokens), end in zip(lengths.items(), accumulate(lengths.values()), strict=True):
        batches.setdefault((end - 1) // most, {})[text] = tokens
    shares = min(-(-engine.workers // len(batches)), samples)  # With few texts, the samples are shared out as well.
    within, characters = corpus.settings.within_documents, corpus.settings.tokenizer == "characters"
    tasks = [
        _Task(list(_holding(corpus.survey.stretches, batch)), batch, range(share, samples, shares), within, characters)
        for batch in batches.values()
        for share in range(shares)
    ]
    with stage(description, len(tasks)) as advance:
        return [result for results in engine.map(partial(_run, function), tasks, advance) for result in results]


def _holding(stretches: Sequence[PlacedStretch], lengths: Mapping[str, int]) -> Iterator[PlacedStretch]:
    for stretch in stretches:
        if positions := {text: stretch.positions[text] for text in lengths if text in stretch.positions}:
            yield replace(stretch, positions=positions, lengths=lengths)


def _run(function: Callable[[WholeText, range], list[Result]], task: _Task) -> list[Result]:
    ids = {text: spool(tokens) for text, tokens in task.lengths.items()}
    bounds, lexicon = {text: list[Offsets]() for text in ids}, Lexicon()
    for part, runs in (found for stretch in task.stretches for found in stretch.runs()):
        shard_ids, new_ids = shards.read_ids(part.shard), lexicon.add(shards.read_words(part.shard))
        for run in runs:
            ids[run.text][run.position : run.position + run.tokens] = new_ids[run.ids(shard_ids)]
            bounds[run.text].append(run.bounds)
    results = []
    for name in task.lengths:
        edges = np.unique(np.concatenate(bounds.pop(name)))
        text = WholeText.of(name, ids.pop(name), edges, lexicon.strings, task.within_documents, task.characters)
        results += function(text, task.samples)
    return results
