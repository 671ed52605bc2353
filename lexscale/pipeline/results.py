"""What ``measure`` and ``analyze`` return."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

import pyarrow as pa

from lexscale.laws.taylor import TaylorFit
from lexscale.laws.zipf import Spectrum, ZipfFit


@dataclass(frozen=True)
class Laws:
    """The laws of one text. ``taylor`` and ``zipf`` are empty where ``note`` says why there is no fit."""

    tokens: int
    types: int
    taylor: tuple[TaylorFit, ...]
    zipf: tuple[ZipfFit, ...]
    note: str | None
    zipf_verdict: str
    spectrum: Spectrum = field(repr=False)


@dataclass(frozen=True)
class Measurement(Laws):
    word_stats: pa.Table = field(repr=False)  # word, count, mean and std, the commonest first


@dataclass(frozen=True)
class Text(Laws):
    text: str
    documents: int
    duplicates: int
    metadata: Mapping[str, str]


@dataclass(frozen=True)
class Analysis:
    corpus: str
    run_id: str
    warehouse: str
    files: int
    texts: tuple[Text, ...]  # in order of name

    def to_dict(self) -> dict[str, Any]:
        """What ``lexscale analyze --json`` prints. Each fit is its table's row."""
        run = {"corpus": self.corpus, "run_id": self.run_id}
        plain = ("text", "tokens", "types", "documents", "duplicates", "note", "zipf_verdict", "metadata")
        texts = [
            {name: getattr(text, name) for name in plain}
            | {
                law: [run | {"text": text.text} | asdict(fit) for fit in getattr(text, law)]
                for law in ("taylor", "zipf")
            }
            for text in self.texts
        ]
        return run | {"texts": texts}
