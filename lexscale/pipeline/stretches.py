"""The corpus, in order, cut into stretches for the workers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from lexscale import locations
from lexscale.pipeline.grouping import Grouping
from lexscale.text.fingerprints import joined
from lexscale.text.pieces import LARGEST_PIECE
from lexscale.text.strings import Offsets
from lexscale.warehouse import shards
from lexscale.warehouse.folder import Warehouse
from lexscale.warehouse.schemas import Span

_FEWEST_TOKENS = 1_000_000
_TOKENS_PER_PIECE_BYTE = 8  # about fifty shards: the longer a stretch, the more of its words meet before the shuffle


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
    dropped: tuple[str, ...] = ()  # Parquet files of ranges of the corpus's rows: first and end

    def rows(self, *columns: str) -> Iterator[tuple[Slice, Rows]]:
        """Each slice with these columns of its documents."""
        firsts, ends = self._dropped_ranges()
        for part in self.slices:
            table = shards.read_documents(part.shard, list(dict.fromkeys([*columns, *self.grouping.columns])))
            table, places = table.slice(part.first_row, part.rows), part.corpus_row + np.arange(part.rows)
            kept = firsts.searchsorted(places, "right") == ends.searchsorted(places, "right")
            yield part, Rows(table, *self.grouping.texts(table), kept)

    def _dropped_ranges(self) -> tuple[Offsets, Offsets]:
        if not self.dropped:
            return np.zeros(0, np.int64), np.zeros(0, np.int64)
        first, last = self.slices[0], self.slices[-1]
        filesystems, paths = zip(*map(locations.resolve, self.dropped), strict=True)
        near = [("end", ">", first.corpus_row), ("first", "<", last.corpus_row + last.rows)]
        table = pq.read_table(list(paths), filesystem=filesystems[0], filters=near, partitioning=None)
        return np.sort(table["first"].to_numpy()), np.sort(table["end"].to_numpy())


def plan_stretches(
    warehouse: Warehouse, spans: Sequence[Span], grouping: Grouping, workers: int, piece_bytes: int | None
) -> list[Stretch]:
    """Stretches of about equal length, as many as keep the workers busy."""
    total, most = sum(span.tokens for span in spans), _TOKENS_PER_PIECE_BYTE * (piece_bytes or LARGEST_PIECE)
    tasks = workers * max(-(-total // (workers * most)), 1)
    size = max(-(-total // tasks), 1 if piece_bytes else _FEWEST_TOKENS)
    stretches: dict[int, list[Slice]] = {}
    filled = 0
    for part in _slices(warehouse, spans):
        stretches.setdefault(min((filled + part.tokens // 2) // size, tasks - 1), []).append(part)
        filled += part.tokens
    return [Stretch(tuple(parts), grouping) for parts in stretches.values()]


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
