"""The corpus, in order, cut into stretches for the workers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from lexscale.pipeline.grouping import Grouping
from lexscale.text.pieces import LARGEST_PIECE
from lexscale.text.strings import Offsets
from lexscale.warehouse import shards
from lexscale.warehouse.folder import Warehouse
from lexscale.warehouse.schemas import Span

_FEWEST_TOKENS = 1_000_000
_TOKENS_PER_PIECE_BYTE = 8  # about fifty shards: the longer a stretch, the more of its words meet before the shuffle


@dataclass(frozen=True)
class Slice:
    """Neighbouring spans of one shard."""

    shard: str  # absolute
    first_row: int
    rows: int
    tokens: int
    continued: bool
    corpus_row: int  # the place of its first row among all the corpus's


@dataclass(frozen=True)
class Rows:
    """The documents of a slice."""

    table: pa.Table
    codes: Offsets  # for each row, a position in ``texts``
    texts: list[str | None]

    def __getitem__(self, column: str) -> Offsets:
        return np.asarray(self.table[column].combine_chunks())


@dataclass(frozen=True)
class Stretch:
    slices: tuple[Slice, ...]
    grouping: Grouping

    def rows(self, *columns: str) -> Iterator[tuple[Slice, Rows]]:
        """Each slice with these columns of its documents."""
        for part in self.slices:
            table = shards.read_documents(part.shard, list(dict.fromkeys([*columns, *self.grouping.columns])))
            table = table.slice(part.first_row, part.rows)
            yield part, Rows(table, *self.grouping.texts(table))


def plan_stretches(
    warehouse: Warehouse, spans: Sequence[Span], grouping: Grouping, workers: int, piece_bytes: int | None
) -> list[Stretch]:
    """Stretches of about equal length, as many as keep the workers busy."""
    slices: list[Slice] = []
    for span in spans:
        shard, last = warehouse.path(span.shard), slices[-1] if slices else Slice("", 0, 0, 0, False, 0)
        if (last.shard, last.first_row + last.rows) == (shard, span.first_row):
            slices[-1] = replace(last, rows=last.rows + span.rows, tokens=last.tokens + span.tokens)
        else:
            slices.append(
                Slice(shard, span.first_row, span.rows, span.tokens, span.continued, last.corpus_row + last.rows)
            )
    total, most = sum(part.tokens for part in slices), _TOKENS_PER_PIECE_BYTE * (piece_bytes or LARGEST_PIECE)
    tasks = workers * max(-(-total // (workers * most)), 1)
    size = max(-(-total // tasks), 1 if piece_bytes else _FEWEST_TOKENS)
    stretches: dict[int, list[Slice]] = {}
    filled = 0
    for part in slices:
        stretches.setdefault(min((filled + part.tokens // 2) // size, tasks - 1), []).append(part)
        filled += part.tokens
    return [Stretch(tuple(parts), grouping) for parts in stretches.values()]
