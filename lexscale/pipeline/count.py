"""Count: shards to each word's statistics, and to the few sums that the fits need.

A view that lies inside one stretch is finished there. The others go through one shuffle by word.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from lexscale.engines.protocol import Engine
from lexscale.laws.moments import Tallier, Tally
from lexscale.pipeline.runs import PlacedStretch
from lexscale.pipeline.views import View
from lexscale.pipeline.word_stats import Counted, Finisher
from lexscale.progress import counted, stage
from lexscale.stopping import stop_if_asked
from lexscale.text.fingerprints import word_hashes
from lexscale.text.lexicon import Lexicon
from lexscale.text.strings import Strings, as_arrow
from lexscale.warehouse import shards

_MOST_BYTES_HELD = 300_000_000  # of a worker's words and sums; past this it passes them on and starts afresh
_MOST_UNMERGED = 64


class _Share(NamedTuple):
    """The sums of one bucket's words in a stretch of one view."""

    view: View
    words: pa.Array
    tally: Tally


def count(
    engine: Engine,
    stretches: Sequence[PlacedStretch],
    views: Mapping[str, Sequence[View]],
    within_documents: bool,
    folder: str,
) -> Counted:
    """Count the views of each text, and leave the words' statistics in files in ``folder``."""
    tasks = [(stretch, {text: views[text] for text in stretch.positions}) for stretch in stretches]
    scatter = partial(_count_stretch, within_documents, folder, len(tasks))
    with stage(
        f"Counting {counted(sum(whole.tokens for whole, *_ in views.values()), 'token')}", len(tasks)
    ) as advance:
        return Counted.of(engine.shuffle(scatter, tasks, partial(_finish_bucket, folder), len(tasks), advance))


class _Ledger:
    """The tallies of unfinished views, over one lexicon."""

    def __init__(self) -> None:
        self.lexicon, self.tallier = Lexicon(), Tallier()
        self.tallies: dict[View, list[Tally]] = defaultdict(list)
        self.seen: dict[View, tuple[int, int]] = defaultdict(lambda: (0, 0))  # all tokens between these are in

    @property
    def nbytes(self) -> int:
        return self.lexicon.nbytes + sum(tally.nbytes for tallies in self.tallies.values() for tally in tallies)

    def add(self, view: View, tally: Tally) -> None:
        tallies = self.tallies[view]
        tallies.append(tally)
        if len(tallies) > _MOST_UNMERGED or sum(later.nbytes for later in tallies[1:]) > tallies[0].nbytes:
            self.tallies[view] = [self._take(view)]

    def finish(self, view: View, finisher: Finisher) -> None:
        self.seen[view] = (0, view.tokens)
        tally = self._take(view)
        finisher.add(view, self._words_of(tally), tally)

    def shares(self, buckets: int) -> Iterator[tuple[int, _Share]]:
        words = self.lexicon.strings
        bucket_of, place = word_hashes(words.data, words.offsets) % buckets, np.empty(len(words), np.int32)
        for view in list(self.tallies):
            for bucket, tally in self._take(view).split(bucket_of):
                place[tally.words] = np.arange(len(tally.words))
                yield bucket, _Share(view, self._words_of(tally), tally.renumbered(place))

    def _take(self, view: View) -> Tally:
        return self.tallier.merge(self.tallies.pop(view), len(self.lexicon), *self.seen[view])

    def _words_of(self, tally: Tally) -> pa.Array:
        return self.lexicon.strings.to_arrow().take(as_arrow(tally.words))


def _count_stretch(
    within_documents: bool, folder: str, buckets: int, task: tuple[PlacedStretch, Mapping[str, Sequence[View]]]
) -> Iterator[tuple[int, _Share | Counted]]:
    (stretch, views), finisher, ledger = task, Finisher(folder), _Ledger()
    for part, runs in stretch.runs():
        if ledger.nbytes > _MOST_BYTES_HELD:
            yield from ledger.shares(buckets)
            ledger = _Ledger()
        shard_ids, words = shards.read_ids(part.shard), shards.read_words(part.shard)
        new_ids = ledger.lexicon.add(words)
        for run in runs:
            stop_if_asked()
            run_ids = run.ids(shard_ids)
            for view in views[run.text]:
                if len(ids := run_ids[: max(view.tokens - run.position, 0)]):
                    bounds = run.bounds if within_documents else np.array([0, view.tokens])
                    tally = ledger.tallier.tally(ids, len(words), view.lengths, run.position, bounds)
                    ledger.seen[view] = (ledger.seen.get(view, [run.position])[0], run.position + len(ids))
                    ledger.add(view, tally.renumbered(new_ids))
                    if ledger.seen[view] == (0, view.tokens):
                        ledger.finish(view, finisher)
    yield from ledger.shares(buckets)
    yield 0, finisher.close()


def _finish_bucket(folder: str, received: Iterator[_Share | Counted]) -> Counted:
    finished, finisher, ledger = [], Finisher(folder), _Ledger()
    for item in received:
        if isinstance(item, Counted):
            finished.append(item)
        else:
            ledger.add(item.view, item.tally.renumbered(ledger.lexicon.add(Strings.from_arrow(item.words))))
    for view in sorted(ledger.tallies):
        ledger.finish(view, finisher)
    return Counted.of([*finished, finisher.close()])
