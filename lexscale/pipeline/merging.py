"""Bringing sorted shards up to date: the rows of changed files leave, and new rows go in at their places.

The last key of each old shard is one of the limits by which the new rows are sorted. Each new shard so falls within
one old shard or after them all, and an old shard that neither gains nor loses a row stays as it is.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexscale.engines.protocol import Engine
from lexscale.pipeline.layout import surveyor_of
from lexscale.pipeline.repacking import copy_documents, documents_in, shares_of
from lexscale.pipeline.sharding import Extent
from lexscale.pipeline.sort_keys import KEYS, order_of, ranges_of
from lexscale.progress import counted, stage
from lexscale.text.strings import as_arrow
from lexscale.warehouse import shards
from lexscale.warehouse.folder import Warehouse

_FULLEST = 1.5  # times the usual size of a shard


class _Outline(NamedTuple):
    last: dict[str, Any]  # the keys of its last row
    gone: list[str]  # the files of its rows that are no more


class _Task(NamedTuple):
    """One range of keys: its part of an old shard, and its new shards."""

    old: str
    gone: list[str]
    below: pa.Table  # its limits, where they are not the old shard's own: one row or none
    above: pa.Table
    new: list[str]


@dataclass(frozen=True)
class Merge:
    old: Sequence[Extent]
    outlines: Sequence[_Outline]
    limits: pa.Table
    ends: list[int]  # for each old shard, the place of its last key among the limits

    @classmethod
    def plan(
        cls, engine: Engine, warehouse: Warehouse, old: Sequence[Extent], gone: frozenset[str], sampled: pa.Table
    ) -> "Merge":
        paths = [warehouse.path(extent.shard) for extent in old]
        outlines = surveyor_of(engine, old).map(partial(_outline, gone), paths, lambda: None)
        limits = pa.concat_tables([pa.Table.from_pylist([outline.last for outline in outlines], KEYS), sampled])
        order = order_of(limits)
        return cls(old, outlines, limits.take(as_arrow(order)), np.flatnonzero(order < len(old)).tolist())

    def run(
        self,
        engine: Engine,
        warehouse: Warehouse,
        folder: str,
        new: Mapping[int, list[Extent]],
        piece_bytes: int | None,
    ) -> list[Extent]:
        """All the extents in order, given the ``new`` ones of each range between the limits."""
        steps = list(self._steps(new))
        tasks, merged = [step for step in steps if isinstance(step, _Task)], iter(list[list[Extent]]())
        if tasks:
            with stage(f"Merging {counted(len(tasks), 'shard')}", len(tasks)) as advance:
                merged = iter(engine.map(partial(_merge, warehouse, folder, piece_bytes), tasks, advance))
        return [extent for step in steps for extent in (next(merged) if isinstance(step, _Task) else [step])]

    def _steps(self, new: Mapping[int, list[Extent]]) -> Iterator[Extent | _Task]:
        first = 0
        for extent, outline, end in zip(self.old, self.outlines, self.ends, strict=True):
            ranges, first = range(first, end + 1), end + 1
            if not outline.gone and not any(one in new for one in ranges):
                yield extent
                continue
            for one in ranges:
                below, above = self._limit(one - 1, one > ranges[0]), self._limit(one, one < end)
                yield _Task(extent.shard, outline.gone, below, above, [each.shard for each in new.get(one, [])])
        yield from (extent for one in sorted(new) if one >= first for extent in new[one])

    def _limit(self, place: int, wanted: bool) -> pa.Table:
        return self.limits.take(as_arrow(np.array([place] * wanted, np.int64)))  # A slice would be pickled whole.


def _outline(gone: frozenset[str], shard: str) -> _Outline:
    rows = shards.read_documents(shard, [*KEYS.names, "file"])
    (last,) = rows.select(KEYS.names).slice(len(rows) - 1).to_pylist()
    return _Outline(last, [file for file in rows["file"].unique().to_pylist() if file in gone])


def _merge(warehouse: Warehouse, folder: str, piece_bytes: int | None, task: _Task) -> list[Extent]:
    old = documents_in(warehouse, task.old)
    old = old.filter(ranges_of(old, pa.concat_tables([task.below, task.above])) == len(task.below))
    old = old.filter(pc.invert(pc.is_in(old["file"], pa.array(task.gone, pa.string()))))
    rows = pa.concat_tables([old, *(documents_in(warehouse, shard) for shard in task.new)])
    if not len(rows):
        return []
    rows = rows.take(as_arrow(order_of(rows)))
    sizes, hashes = rows["tokens"].to_numpy(), rows["hash"].to_numpy()
    parts = min(math.ceil(shares_of(int(sizes.sum()), len(rows), piece_bytes) / _FULLEST), len(rows))
    extents = []
    for first, end in pairwise(len(rows) * part // parts for part in range(parts + 1)):
        shard = copy_documents(warehouse, folder, rows.slice(first, end - first))
        edges = int(sizes[first]), int(hashes[first]), int(sizes[end - 1])
        extents.append(Extent("", shard, 0, int(sizes[first:end].sum()), 0, end - first, False, *edges))
    return extents
