"""Count: shards to each word's statistics, and to the few sums that the fits need.

A view that lies inside one stretch is finished there. The others go through one shuffle by word, and what a long
stretch sends is also kept, for a later run in which it has not moved.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from lexscale.engines.protocol import Engine
from lexscale.laws.moments import Tally
from lexscale.pipeline.ledger import Ledger
from lexscale.pipeline.runs import PlacedStretch
from lexscale.pipeline.stretches import task_count
from lexscale.pipeline.views import View
from lexscale.pipeline.word_stats import Counted, Finisher
from lexscale.progress import counted, stage
from lexscale.stopping import stop_if_asked
from lexscale.text.fingerprints import word_hashes
from lexscale.text.strings import Strings, as_arrow
from lexscale.warehouse import shards, sums
from lexscale.warehouse.sums import Sums

_MOST_BYTES_HELD = 300_000_000  # of a worker's words and sums; past this it passes them on and starts afresh
_MOST_BUCKETS = 1024  # Each stretch sends something to each, so their product must not grow as a square.
_ENDLESS = 2**62  # Sums that take their text to have no end stay right when it grows.


@dataclass(frozen=True)
class Counting:
    folder: str  # for the words' statistics
    within_documents: bool = False
    keep_from: int | None = None  # the tokens from which a stretch's sums are worth keeping, in the same folder


class _Task(NamedTuple):
    stretch: PlacedStretch
    views: list[View]  # those that have tokens in it


class _Share(NamedTuple):
    """The sums of one bucket's words in a stretch of one view."""

    view: View
    words: pa.Array
    tally: Tally


def count(
    engine: Engine, stretches: Sequence[PlacedStretch], views: Mapping[str, Sequence[View]], how: Counting
) -> Counted:
    """Count the views of each text."""
    tasks = [task for stretch in stretches if (task := _Task(stretch, _views_in(stretch, views))).views]
    tokens = sum(max(view.tokens for view in of_text) for of_text in views.values())
    buckets = min(len(tasks), task_count(tokens, engine.workers), _MOST_BUCKETS)
    scatter, gather = partial(_scatter, how, buckets), partial(_finish_bucket, how.folder)
    with stage(f"Counting {counted(tokens, 'token')}", len(tasks)) as advance:
        return Counted.of(engine.shuffle(scatter, tasks, gather, buckets, advance))


def _views_in(stretch: PlacedStretch, views: Mapping[str, Sequence[View]]) -> list[View]:
    return [view for text in stretch.positions for view in views.get(text, ()) if _tokens_in(stretch, view) > 0]


def _tokens_in(stretch: PlacedStretch, view: View) -> int:
    return min(stretch.ends[view.text], view.start + view.tokens) - max(stretch.positions[view.text], view.start)


def _scatter(how: Counting, buckets: int, task: _Task) -> Iterator[tuple[int, _Share | Counted]]:
    name, finisher = _name_to_keep(how, task), Finisher(how.folder)
    parts = _kept_sums(how, task, f"{how.folder}/{name}") if name else _sums(how, task, finisher)
    for words, tallies in parts:
        bucket_of, place = word_hashes(words.data, words.offsets) % buckets, np.empty(len(words), np.int32)
        while tallies:
            view, whole = tallies.popitem()
            for bucket, tally in whole.split(bucket_of):
                place[tally.words] = np.arange(len(tally.words))
                chosen = words.to_arrow().take(as_arrow(tally.words))
                yield bucket, _Share(task.views[view], chosen, tally.renumbered(place))
    yield 0, Counted(kept=[name]) if name else finisher.close()


def _name_to_keep(how: Counting, task: _Task) -> str | None:
    """None if the stretch is short, or if much of it is texts that are better finished on the spot."""
    stretch, views = task
    sizes = {view: _tokens_in(stretch, view) for view in views if view.whole}
    inside = sum(size for view, size in sizes.items() if size == view.tokens)
    if how.keep_from is None or sum(sizes.values()) < max(how.keep_from, 10 * inside):
        return None
    beyond = stretch.stretch.slices[-1].after * how.within_documents
    places = [
        (view.text, view.lengths, stretch.positions[view.text], min(view.tokens, stretch.ends[view.text] + beyond))
        for view in views
    ]
    return sums.name_of(stretch.stretch.shards, (stretch.stretch.identity(), how.within_documents, places))


def _kept_sums(how: Counting, task: _Task, file: str) -> Iterator[Sums]:
    if sums.is_whole(file):
        yield from sums.read(file)
        return
    with sums.writing(file) as keep:
        for part in _sums(how, task, None):
            keep(part)
            yield part


def _sums(how: Counting, task: _Task, finisher: Finisher | None) -> Iterator[Sums]:
    """The sums of the stretch, less those of the views that it holds whole if there is a ``finisher`` for them."""
    ledger, views = Ledger(), dict[str, list[View]]()
    for view in task.views:
        views.setdefault(view.text, []).append(view)
    for part, runs in task.stretch.runs():
        wanted = [(run, view) for run in runs for view in views.get(run.text, ()) if run.overlaps(view)]
        if not wanted:
            continue
        if ledger.nbytes > _MOST_BYTES_HELD:
            yield ledger.unfinished(task.views)
            ledger = Ledger()
        shard_ids, words = shards.read_ids(part.shard), shards.read_words(part.shard)
        new_ids, last = None, None
        for run, view in wanted:
            stop_if_asked()
            if run is not last:
                run_ids, last, tallied = run.ids(shard_ids), run, dict[tuple[int, ...], Tally]()
            ids = run_ids[max(view.start - run.position, 0) : view.start + view.tokens - run.position]
            position = max(run.position - view.start, 0)
            on_the_spot = finisher if len(ids) == view.tokens else None
            end = view.tokens if on_the_spot else _ENDLESS
            place = (view.start, len(ids), end, view.lengths[0])
            if place in tallied and len(view.lengths) == 1:  # A sweep's starts of the text share these tokens.
                tally = tallied[place].at_first_length()
            else:
                bounds = run.bounds if how.within_documents else np.array([0, end])
                tally = tallied[place] = ledger.tallier.tally(ids, len(words), view.lengths, position, bounds)
            if on_the_spot:
                on_the_spot.add(view, words, tally)
                continue
            new_ids = ledger.lexicon.add(words) if new_ids is None else new_ids
            ledger.seen[view] = (ledger.seen.get(view, [position])[0], position + len(ids))
            ledger.add(view, tally.renumbered(new_ids))
            if finisher and ledger.seen[view] == (0, view.tokens):
                ledger.finish(view, finisher)
    yield ledger.unfinished(task.views)


def _finish_bucket(folder: str, received: Iterator[_Share | Counted]) -> Counted:
    finished, finisher, ledger = [], Finisher(folder), Ledger()
    for item in received:
        if isinstance(item, Counted):
            finished.append(item)
        else:
            ledger.add(item.view, item.tally.renumbered(ledger.lexicon.add(Strings.from_arrow(item.words))))
    for view in sorted(ledger.tallies):
        ledger.finish(view, finisher)
    return Counted.of([*finished, finisher.close()])
