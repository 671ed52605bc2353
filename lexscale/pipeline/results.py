"""What ``measure``, ``analyze`` and its steps return."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

import pyarrow as pa

from lexscale.laws.taylor import TaylorFit
from lexscale.laws.zipf import Spectrum, ZipfFit
from lexscale.options import AnalyzeSettings
from lexscale.warehouse.schemas import DriftRow, FileRow, Growth


@dataclass(frozen=True)
class Laws:
    """The laws of one text. ``taylor`` and ``zipf`` are empty where ``note`` says why there is no fit.

    The fit at the main segment length comes first in ``taylor``, and a sweep's follow.
    """

    tokens: int
    types: int
    taylor: tuple[TaylorFit, ...]
    zipf: tuple[ZipfFit, ...]
    note: str | None
    zipf_verdict: str
    growth: tuple[Growth, ...]  # with ``sweep``: ever longer starts of the text, and last the whole
    spectrum: Spectrum = field(repr=False)

    def taylor_at(self, segment_length: int) -> TaylorFit | None:
        return next((fit for fit in self.taylor if fit.segment_length == segment_length), None)


@dataclass(frozen=True)
class Measurement(Laws):
    word_stats: pa.Table = field(repr=False)  # word, count, mean, std and residual, the commonest first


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
    settings: AnalyzeSettings = field(repr=False)
    files: tuple[FileRow, ...] = field(repr=False)
    texts: tuple[Text, ...]  # in order of name
    files_read: int
    files_reused: int
    drift: tuple[DriftRow, ...] = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """What ``lexscale analyze --json`` prints. Each fit is its table's row."""
        run = {"corpus": self.corpus, "run_id": self.run_id}
        plain = ("text", "tokens", "types", "documents", "duplicates", "note", "zipf_verdict", "metadata")
        texts = [
            {name: getattr(text, name) for name in plain}
            | {
                law: [run | {"text": text.text} | asdict(fit) for fit in getattr(text, law)]
                for law in ("taylor", "zipf", "growth")
            }
            for text in self.texts
        ]
        files = {"files_read": self.files_read, "files_reused": self.files_reused}
        return run | {"texts": texts, **files, "drift": list(map(asdict, self.drift))}


@dataclass(frozen=True)
class Progress:
    """A run that waits for its next step."""

    corpus: str
    run_id: str
    status: str  # ingested or counted
    tokens: int  # as they were read
    files_read: int
    files_reused: int
