"""The running sum that places every stretch in its texts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from lexscale.engines.protocol import Engine
from lexscale.pipeline.grouping import distinct_pairs, encoded
from lexscale.pipeline.runs import PlacedStretch
from lexscale.pipeline.stretches import Stretch


@dataclass
class Size:
    documents: int = 0
    tokens: int = 0


@dataclass
class Survey:
    texts: dict[str, Size] = field(default_factory=lambda: defaultdict(Size))
    files: dict[str, Size] = field(default_factory=lambda: defaultdict(Size))  # as read, with their duplicates
    sources: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # of each text, some twice
    stretches: list[PlacedStretch] = field(default_factory=list)


class _Found(NamedTuple):
    """What a stretch holds. With many texts in each file, a row for each pair would be too much for the driver."""

    texts: dict[str, tuple[int, int]]  # the documents and tokens that are kept
    files: dict[str, tuple[int, int]]  # and those that were read
    sources: dict[str, list[str]]


def survey(engine: Engine, stretches: Sequence[Stretch], max_tokens: int | None) -> Survey:
    result, positions, ends = Survey(), [], []
    for found in engine.map(_measure_stretch, stretches, lambda: None):
        positions.append({text: result.texts[text].tokens for text in found.texts})
        for totals, sizes in ((result.texts, found.texts), (result.files, found.files)):
            for name, (documents, tokens) in sizes.items():
                totals[name].documents += documents
                totals[name].tokens += tokens
        for text, sources in found.sources.items():
            result.sources[text] += sources
        ends.append({text: result.texts[text].tokens for text in found.texts})
    cut = {text for text, size in result.texts.items() if max_tokens and size.tokens > max_tokens}
    result.texts |= {text: Size(0, max_tokens or 0) for text in cut}
    for stretch, starts, stops in zip(stretches, positions, ends, strict=True):
        if wanted := {text: start for text, start in starts.items() if start < result.texts[text].tokens}:
            result.stretches.append(
                PlacedStretch(stretch, wanted, stops, {text: result.texts[text].tokens for text in wanted})
            )
    if cut:
        for text, lengths in document_lengths(engine, result.stretches).items():
            result.texts[text].documents += lengths.total() * (text in cut)
    return result


def document_lengths(engine: Engine, stretches: Sequence[PlacedStretch]) -> dict[str, Counter[int]]:
    """For each text, how many of its documents have each length."""
    return _added(engine.shuffle(_lengths_in_stretch, stretches, _added, 1, lambda: None))


def _added(parts: Iterable[dict[str, Counter[int]]]) -> dict[str, Counter[int]]:
    totals: dict[str, Counter[int]] = defaultdict(Counter)
    for text, lengths in (pair for part in parts for pair in part.items()):
        totals[text].update(lengths)
    return totals


def _measure_stretch(stretch: Stretch) -> _Found:
    found, names = _Found({}, {}, {}), dict[str, str]()
    sources: dict[str, dict[str, None]] = defaultdict(dict)
    for _, rows in stretch.rows("source", "tokens", "continued"):
        codes, files = encoded(rows.table["source"])
        files = [names.setdefault(file, file) for file in files]  # One object is pickled once.
        for sizes, which, labels, kept in (
            (found.texts, rows.codes, rows.texts, rows.kept),
            (found.files, codes, files, 1),
        ):
            sums = [
                np.bincount(which, x * kept).astype(np.int64).tolist() for x in (~rows["continued"], rows["tokens"])
            ]
            for label, documents, tokens in zip(labels, *sums, strict=True):
                before = sizes.get(label, (0, 0))
                sizes[label] = (before[0] + documents, before[1] + tokens)
        for text, file in distinct_pairs(rows.codes, rows.texts, codes, files)[1]:
            sources[text][file] = None
    return found._replace(sources={text: list(files) for text, files in sources.items()})


def _lengths_in_stretch(stretch: PlacedStretch) -> Iterator[tuple[int, dict[str, Counter[int]]]]:
    found: dict[str, Counter[int]] = defaultdict(Counter)
    for run in (run for _, runs in stretch.runs() for run in runs):
        found[run.text].update(np.diff(run.bounds)[int(run.continued) :].tolist())
    yield 0, found
