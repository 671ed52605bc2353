"""The running sum that places every stretch in its texts."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from lexscale.engines.protocol import Engine
from lexscale.pipeline.grouping import distinct_pairs, encoded
from lexscale.pipeline.runs import PlacedStretch
from lexscale.pipeline.stretches import Stretch
from lexscale.text.strings import Offsets


@dataclass
class Size:
    documents: int = 0
    tokens: int = 0


@dataclass
class Survey:
    texts: dict[str, Size] = field(default_factory=lambda: defaultdict(Size))
    files: dict[str, Size] = field(default_factory=lambda: defaultdict(Size))  # as read, with their duplicates
    sources: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))  # of each text
    stretches: list[PlacedStretch] = field(default_factory=list)


def survey(engine: Engine, stretches: Sequence[Stretch], max_tokens: int | None) -> Survey:
    result, positions, ends = Survey(), [], []
    for cells in engine.map(_measure_stretch, stretches, lambda: None):
        positions.append({text: result.texts[text].tokens for text, _ in cells})
        for (text, source), sizes in cells.items():
            result.sources[text].add(source)
            for total, (documents, tokens) in zip(
                (result.files[source], result.texts[text]), sizes.tolist(), strict=True
            ):
                total.documents += documents
                total.tokens += tokens
        ends.append({text: result.texts[text].tokens for text in positions[-1]})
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
    totals: dict[str, Counter[int]] = defaultdict(Counter)
    for found in engine.map(_lengths_in_stretch, stretches, lambda: None):
        for text, lengths in found.items():
            totals[text].update(lengths)
    return totals


def _measure_stretch(stretch: Stretch) -> dict[tuple[str, str], Offsets]:
    """For each text and source: the documents and tokens that were read, and those that are kept."""
    cells: dict[tuple[str, str], Offsets] = {}
    for _, rows in stretch.rows("source", "tokens", "continued"):
        codes, pairs = distinct_pairs(rows.codes, rows.texts, *encoded(rows.table["source"]))
        sums = [[np.bincount(codes, x * kept) for x in (~rows["continued"], rows["tokens"])] for kept in (1, rows.kept)]
        for pair, sizes in zip(pairs, np.array(sums, np.int64).transpose(2, 0, 1), strict=True):
            cells[pair] = cells.get(pair, 0) + sizes
    return cells


def _lengths_in_stretch(stretch: PlacedStretch) -> dict[str, Counter[int]]:
    found: dict[str, Counter[int]] = defaultdict(Counter)
    for run in (run for _, runs in stretch.runs() for run in runs):
        found[run.text].update(np.diff(run.bounds)[int(run.continued) :].tolist())
    return found
