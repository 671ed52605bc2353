"""New shards from the documents of old ones, with no input read.

A shard that has lost a file, or that new files fall inside, is written again. Removed text so leaves the warehouse
with the run that misses it, and a corpus is as quick to count after a year of changes as when it was new.
"""

import uuid
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import groupby

import numpy as np
import pyarrow as pa

from lexscale.engines.protocol import Engine
from lexscale.jit import kernel
from lexscale.laws.moments import grouped
from lexscale.pipeline.grouping import encoded
from lexscale.pipeline.sharding import Extent
from lexscale.progress import counted, stage
from lexscale.stopping import stop_if_asked
from lexscale.text.lexicon import Lexicon
from lexscale.text.pieces import LARGEST_PIECE
from lexscale.text.strings import Ids, Offsets, as_arrow
from lexscale.warehouse import shards
from lexscale.warehouse.folder import Warehouse

_BYTES_IN_A_TOKEN, _COST_OF_A_ROW = 5, 8


def shares_of(tokens: int, rows: int, piece_bytes: int | None) -> float:
    """How many shards of the usual size so many tokens and documents would fill."""
    return (tokens + _COST_OF_A_ROW * rows) * _BYTES_IN_A_TOKEN / (piece_bytes or LARGEST_PIECE)


def repack(
    engine: Engine,
    warehouse: Warehouse,
    folder: str,
    live: Sequence[Extent],
    everything: Iterable[Extent],
    piece_bytes: int | None,
) -> list[Extent]:
    """The ``live`` extents, in shards that hold nothing else and no gap. ``everything`` is all that theirs hold."""
    rows = Counter[str]()
    for extent in everything:
        rows[extent.shard] += extent.rows
    tasks: dict[int, list[Extent]] = {}  # by the place of the first extent
    place, first, filled = 0, 0, 1.0
    for shard, group in groupby(live, lambda extent: extent.shard):
        run = list(group)
        if sum(one.rows for one in run) == rows[shard] and run == sorted(run, key=lambda one: one.first_row):
            place, filled = place + len(run), 1.0
            continue
        for extent in run:
            if filled >= 1:
                first, filled = place, 0.0
            tasks.setdefault(first, []).append(extent)
            place, filled = place + 1, filled + shares_of(extent.tokens, extent.rows, piece_bytes)
    result = list(live)
    if tasks:
        with stage(f"Repacking {counted(len(tasks), 'shard')}", len(tasks)) as advance:
            packed = engine.map(partial(_repack, warehouse, folder), list(tasks.values()), advance)
        for first, extents in zip(tasks, packed, strict=True):
            result[first : first + len(extents)] = extents
    return result


def _repack(warehouse: Warehouse, folder: str, extents: list[Extent]) -> list[Extent]:
    tables = {shard: documents_in(warehouse, shard) for shard in {extent.shard for extent in extents}}
    documents = pa.concat_tables(tables[one.shard].slice(one.first_row, one.rows) for one in extents)
    shard, moved, start, row = copy_documents(warehouse, folder, documents), [], 0, 0
    for extent in extents:
        moved.append(extent._replace(shard=shard, start=start, first_row=row))
        start, row = start + extent.tokens, row + extent.rows
    return moved


def documents_in(warehouse: Warehouse, shard: str) -> pa.Table:
    """A shard's documents, each marked with the shard."""
    documents = shards.read_documents(warehouse.path(shard))
    codes = as_arrow(np.zeros(len(documents), np.int32))
    return documents.append_column("shard", pa.DictionaryArray.from_arrays(codes, [shard]))


def copy_documents(warehouse: Warehouse, folder: str, documents: pa.Table) -> str:
    """Write a shard of these rows of ``documents_in``, in this order, and return it."""
    starts, sizes = (np.asarray(documents[name].combine_chunks()) for name in ("start", "tokens"))
    places, (codes, origins) = np.cumsum(sizes) - sizes, encoded(documents["shard"].cast(pa.string()))
    ids, lexicon = np.empty(sizes.sum(), np.int32), Lexicon()
    for code, rows in grouped(codes):
        stop_if_asked()
        origin = warehouse.path(origins[code])
        old_ids, words = shards.read_ids(origin), shards.read_words(origin)
        new_ids = np.full(len(words), -1, np.int32)
        _mark(old_ids, starts[rows], sizes[rows], new_ids)
        used = np.flatnonzero(new_ids == 0)  # A word that only the other documents had must not come along.
        new_ids[used] = lexicon.add(words.take(used))
        _copy(old_ids, starts[rows], sizes[rows], new_ids, ids, places[rows])
    shard = f"{folder}/{uuid.uuid4().hex}"
    documents = documents.drop_columns(["shard"]).set_column(0, "start", as_arrow(places))
    shards.write_shard(warehouse.path(shard), ids, lexicon.strings, documents.combine_chunks())
    return shard


@kernel
def _mark(ids: Ids, starts: Offsets, sizes: Offsets, marks: Ids) -> None:
    for row in range(len(starts)):
        for word in ids[starts[row] : starts[row] + sizes[row]]:
            marks[word] = 0


@kernel
def _copy(ids: Ids, starts: Offsets, sizes: Offsets, new_ids: Ids, target: Ids, places: Offsets) -> None:
    for row in range(len(starts)):
        for at in range(sizes[row]):
            target[places[row] + at] = new_ids[ids[starts[row] + at]]
