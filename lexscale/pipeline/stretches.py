"""The corpus, in order, cut into stretches for the workers."""

import hashlib
import uuid
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from lexscale import locations
from lexscale.pipeline.grouping import Grouping
from lexscale.text.fingerprints import joined
from lexscale.text.pieces import LARGEST_PIECE
from lexscale.text.strings import Offsets, as_arrow
from lexscale.warehouse import shards, sums
from lexscale.warehouse.folder import Warehouse
from lexscale.warehouse.schemas import Span

_FEWEST_TOKENS = 1_000_000
_TOKENS_PER_PIECE_BYTE = (
    16  # about a hundred shards: the longer a stretch, the more of its words meet before the shuffle
)


@dataclass
class Slice:
    """Neighbouring spans of one shard."""

    shard: str  # absolute
    first_row: int
    rows: int
    tokens: int
    continued: bool
    corpus_row: int  # the place of its first row among all the corpus's
    before: int  # the tokens of its first document that lie in earlier slices
    after: int = 0  # the tokens of its last document that lie in later slices,
    after_hash: int = 0  # their hash
    after_rows: int = 0  # and their rows


@dataclass(frozen=True)
class Rows:
    """The documents of a slice."""

    table: pa.Table
    codes: Offsets  # for each row, a position in ``texts``
    texts: list[str]
    kept: np.typing.NDArray[np.bool_]  # False for a duplicate that is dropped

    def __getitem__(self, column: str) -> Offsets:
        return np.asarray(self.table[column].combine_chunks())


@dataclass(frozen=True)
class Stretch:
    slices: tuple[Slice, ...]
    grouping: Grouping
    dropped: str | None = None  # a Parquet file of the ranges of the corpus's rows that are left out of it

    @property
    def shards(self) -> list[str]:
        return [part.shard for part in self.slices]

    def rows(self, *columns: str) -> Iterator[tuple[Slice, Rows]]:
        """Each slice with these columns of its documents."""
        firsts, ends = self._dropped_ranges()
        for part in self.slices:
            table = shards.read_documents(part.shard, list(dict.fromkeys([*columns, *self.grouping.columns])))
            table, places = table.slice(part.first_row, part.rows), part.corpus_row + np.arange(part.rows)
            kept = firsts.searchsorted(places, "right") == ends.searchsorted(places, "right")
            yield part, Rows(table, *self.grouping.texts(table), kept)

    def identity(self) -> object:
        """All but its shards that decides which tokens it gives to which text, wherever in the corpus it lies."""
        dropped = hashlib.sha256((np.stack(self._dropped_ranges()) - self.slices[0].corpus_row).tobytes()).hexdigest()
        return [(part.first_row, part.rows, part.before) for part in self.slices], self.grouping, dropped

    def _dropped_ranges(self) -> tuple[Offsets, Offsets]:
        firsts, ends = read_ranges(self.dropped) if self.dropped else np.zeros((2, 0), np.int64)
        return np.sort(firsts), np.sort(ends)


def write_ranges(folder: str, ranges: Offsets) -> str:
    """Stage two rows, of firsts and of ends, and return the file."""
    with locations.create(file := f"{folder}/dropped-{uuid.uuid4().hex}.parquet") as stream:
        pq.write_table(pa.table([*map(as_arrow, ranges)], ["first", "end"]), stream)
    return file


def read_ranges(file: str) -> Offsets:
    with locations.open_file(file) as stream:
        return np.array(pq.ParquetFile(stream).read(use_threads=False).columns)


def task_count(tokens: int, workers: int, piece_bytes: int | None = None) -> int:
    """As few tasks as keep the workers equally busy, none of them too long."""
    return workers * max(-(-tokens // (workers * _TOKENS_PER_PIECE_BYTE * (piece_bytes or LARGEST_PIECE))), 1)


def plan_stretches(
    warehouse: Warehouse,
    spans: Sequence[Span],
    grouping: Grouping,
    workers: int,
    piece_bytes: int | None,
    kept: Iterable[str] = (),
) -> list[Stretch]:
    """The stretches that have ``kept`` sums, as far as the corpus still begins so, and then some of equal length."""
    slices, stretches, done = _slices(warehouse, spans), [], 0
    for size in sums.covered([part.shard for part in slices], kept):
        stretches.append(slices[done : done + size])
        done += size
    total = sum(part.tokens for part in slices[done:])
    tasks = task_count(total, workers, piece_bytes)
    size, rest, filled = max(-(-total // tasks), 1 if piece_bytes else _FEWEST_TOKENS), dict[int, list[Slice]](), 0
    for part in slices[done:]:
        rest.setdefault(min((filled + part.tokens // 2) // size, tasks - 1), []).append(part)
        filled += part.tokens
    sources: dict[str, list[str]] = defaultdict(list)
    for span in spans if grouping.labels else ():
        sources[warehouse.path(span.shard)].append(span.source)
    return [
        Stretch(tuple(parts), grouping.only(source for part in parts for source in sources[part.shard]))
        for parts in (*stretches, *rest.values())
    ]


def _slices(warehouse: Warehouse, spans: Sequence[Span]) -> list[Slice]:
    slices: list[Slice] = []
    heads: list[Span] = []
    row = open_tokens = 0
    for span in spans:
        shard, before = warehouse.path(span.shard), open_tokens * span.continued
        last = slices[-1] if slices and not span.continued else None
        if last and (last.shard, last.first_row + last.rows) == (shard, span.first_row):
            slices[-1] = replace(last, rows=last.rows + span.rows, tokens=last.tokens + span.tokens)
        else:
            slices.append(Slice(shard, span.first_row, span.rows, span.tokens, span.continued, row, before))
            heads.append(span)
        row, open_tokens = row + span.rows, span.tail_tokens + before * (span.rows == 1)
    for part, following, head in zip(slices[-2::-1], slices[:0:-1], heads[:0:-1], strict=True):
        if following.continued:
            part.after, part.after_hash, part.after_rows = head.head_tokens, head.head_hash, 1
            if following.rows == 1:
                part.after_hash = joined(part.after_hash, following.after_hash, following.after)
                part.after, part.after_rows = part.after + following.after, 1 + following.after_rows
    return slices
