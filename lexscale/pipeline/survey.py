"""The running sum that places every stretch in its texts."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from lexscale.engines.protocol import Engine
from lexscale.pipeline.grouping import distinct_pairs, encoded
from lexscale.pipeline.stretches import Stretch


@dataclass
class Size:
    documents: int = 0
    tokens: int = 0


@dataclass
class Survey:
    texts: dict[str, Size] = field(default_factory=lambda: defaultdict(Size))
    files: dict[str, Size] = field(default_factory=lambda: defaultdict(Size))
    sources: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))  # of each text
    starts: list[dict[str, int]] = field(default_factory=list)  # for each stretch, its position in each of its texts


def survey(engine: Engine, stretches: Sequence[Stretch]) -> Survey:
    result = Survey()
    for cells in engine.map(_measure_stretch, stretches, lambda: None):
        result.starts.append({text: result.texts[text].tokens for text, _ in cells})
        for (text, source), size in cells.items():
            result.sources[text].add(source)
            for total in (result.texts[text], result.files[source]):
                total.documents += size.documents
                total.tokens += size.tokens
    return result


def _measure_stretch(stretch: Stretch) -> dict[tuple[str, str], Size]:
    cells: dict[tuple[str, str], Size] = defaultdict(Size)
    for _, rows in stretch.rows("source", "tokens", "continued"):
        codes, pairs = distinct_pairs(rows.codes, rows.texts, *encoded(rows.table["source"]))
        documents, tokens = (np.bincount(codes, weights).tolist() for weights in (~rows["continued"], rows["tokens"]))
        for pair, opened, held in zip(pairs, documents, tokens, strict=True):
            cells[pair].documents += int(opened)
            cells[pair].tokens += int(held)
    return cells
