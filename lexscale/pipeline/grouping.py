"""Which documents make a text, and what it is called."""

import posixpath
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexscale.errors import LexscaleError
from lexscale.text.formats import TOO_LONG
from lexscale.text.strings import Offsets

BY_PATH = ("corpus", "file", "folder")
NO_VALUE = "(none)"  # the text of the documents that have no value in the column


@dataclass(frozen=True)
class Grouping:
    by: str  # one of BY_PATH, or a column
    corpus: str
    root: str  # Files and folders are named from here.
    labels: Mapping[str, str]  # by source: the column's value, where that is the file's

    @classmethod
    def of(cls, by: str, corpus: str, root: str, metadata: Mapping[str, Mapping[str, str]]) -> "Grouping":
        return cls(by, corpus, root, {path: columns[by] for path, columns in metadata.items() if by in columns})

    def only(self, sources: Iterable[str]) -> "Grouping":
        """The same for these sources alone, so that a task need not carry every file's label.

        The empty source of sorted rows stands for any.
        """
        wanted = dict.fromkeys(sources)
        labels = {source: self.labels[source] for source in wanted if source in self.labels}
        return self if "" in wanted else replace(self, labels=labels)

    @property
    def columns(self) -> list[str]:
        """The columns of a shard's documents that ``texts`` reads."""
        return [] if self.by == "corpus" else ["source", "member" if self.by in BY_PATH else "columns"]

    def texts(self, documents: pa.Table) -> tuple[Offsets, list[str]]:
        """A code for each document, and the name of the text of each code."""
        if self.by == "corpus":
            return np.zeros(len(documents), np.int64), [self.corpus]
        detail = documents["member"] if self.by in BY_PATH else pc.map_lookup(documents["columns"], self.by, "first")
        codes, pairs = distinct_pairs(*encoded(documents["source"]), *encoded(detail))
        names = [self._name(*pair) for pair in pairs]
        code_of = {name: code for code, name in enumerate(dict.fromkeys(names))}
        return np.array([code_of[name] for name in names], np.int64)[codes], list(code_of)

    def _name(self, source: str, detail: str | None) -> str:
        if self.by not in BY_PATH:
            if detail == TOO_LONG:
                raise LexscaleError(f"{source}: a value of {self.by!r} is too long to name a text; check --group-by")
            return detail or self.labels.get(source, NO_VALUE)
        path = (f"{source}/{detail}" if detail else source)[len(self.root) + 1 :]
        if self.by == "file":
            return path or posixpath.basename(source)
        return posixpath.dirname(path) or "."


def encoded(column: pa.ChunkedArray) -> tuple[Offsets, list[str]]:
    """A code for each row, and the value of each code."""
    array = pc.dictionary_encode(column.combine_chunks(), "encode")
    return np.asarray(array.indices, np.int64), array.dictionary.to_pylist()


def distinct_pairs(
    left: Offsets, left_values: list[str], right: Offsets, right_values: list[str]
) -> tuple[Offsets, list[tuple[str, str]]]:
    """The same for the pairs of two columns' values."""
    pairs, codes = np.unique(left * len(right_values) + right, return_inverse=True)
    indices = zip(*np.divmod(pairs, max(len(right_values), 1)), strict=True)
    return codes, [(left_values[first], right_values[second]) for first, second in indices]
