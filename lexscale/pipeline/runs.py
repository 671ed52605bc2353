"""A stretch whose place in each text is known, read as runs of each text's tokens."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from lexscale.laws.moments import grouped
from lexscale.pipeline.stretches import Slice, Stretch
from lexscale.pipeline.views import View
from lexscale.text.strings import Ids, Offsets


@dataclass(frozen=True)
class Run:
    """A text's tokens in one slice."""

    text: str
    position: int  # of its first token in the text
    starts: Offsets  # of its rows, in the shard
    sizes: Offsets
    bounds: Offsets  # in the text, of its rows' documents; the first and the last may reach beyond the run
    continued: bool  # whether its first document began before it

    @property
    def tokens(self) -> int:
        return int(self.sizes.sum())

    def overlaps(self, view: View) -> bool:
        return max(self.position, view.start) < min(self.position + self.tokens, view.start + view.tokens)

    def ids(self, shard_ids: Ids) -> Ids:
        ends = np.cumsum(self.sizes)
        shifts = (self.starts - (ends - self.sizes))[self.sizes > 0]
        if not len(shifts) or shifts[0] == shifts[-1]:  # The rows lie side by side.
            return shard_ids[shifts[:1].sum() :][: ends[-1]]
        return shard_ids[np.repeat(shifts, self.sizes[self.sizes > 0]) + np.arange(ends[-1])]


@dataclass(frozen=True)
class PlacedStretch:
    stretch: Stretch
    positions: Mapping[str, int]  # where it starts in each text that is wanted
    ends: Mapping[str, int]  # where it would end in them, if none were cut
    lengths: Mapping[str, int]  # of those texts; tokens beyond are left out

    def runs(self) -> Iterator[tuple[Slice, list[Run]]]:
        """Each slice that holds any of the texts, with its runs."""
        reached = dict(self.positions)
        for part, rows in self.stretch.rows("start", "tokens"):
            runs, starts, sizes, kept = [], rows["start"], rows["tokens"], np.flatnonzero(rows.kept)
            for code, chosen in grouped(rows.codes[kept]):
                text, chosen = rows.texts[code], kept[chosen]
                if text not in reached or reached[text] >= self.lengths[text]:
                    continue
                position, length = reached[text], self.lengths[text]
                edges = position + np.append(0, np.cumsum(sizes[chosen]))
                reached[text] = int(edges[-1])
                bounds, first = edges.copy(), bool(chosen[0] == 0)
                bounds[[0, -1]] += -part.before * first, part.after * (chosen[-1] == part.rows - 1)
                inside = int(edges[:-1].searchsorted(length))
                edges, bounds = (np.minimum(array[: inside + 1], length) for array in (edges, bounds))
                runs.append(
                    Run(text, position, starts[chosen[:inside]], np.diff(edges), bounds, first and part.continued)
                )
            if runs:
                yield part, runs
