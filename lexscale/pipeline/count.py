"""Count: shards to ``word_stats``, and to the few sums that the fits need.

A text that lies inside one stretch is finished there. The others go through one shuffle by word.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from lexscale.engines.protocol import Engine
from lexscale.laws.moments import Tallier, Tally
from lexscale.pipeline.stretches import Rows, Stretch
from lexscale.pipeline.survey import Survey
from lexscale.pipeline.word_stats import Counted, WordStatsWriter
from lexscale.progress import counted, stage
from lexscale.text.fingerprints import word_hashes
from lexscale.text.lexicon import Lexicon
from lexscale.text.strings import Ids, Strings, as_arrow
from lexscale.warehouse import shards
from lexscale.warehouse.staging import Staging

_MOST_BYTES_HELD = 200_000_000  # of a worker's words and sums; past this it passes them on and starts afresh


class _Task(NamedTuple):
    stretch: Stretch
    places: Mapping[str, tuple[int, int]]  # for each text: the stretch's position in it, and its length


class _Share(NamedTuple):
    """The sums of one bucket's words in a stretch of one text."""

    text: str
    text_tokens: int
    words: pa.Array
    tally: Tally


def count(engine: Engine, stretches: Sequence[Stretch], survey: Survey, length: int, staging: Staging) -> list[Counted]:
    tasks = [
        _Task(stretch, {text: (start, survey.texts[text].tokens) for text, start in starts.items()})
        for stretch, starts in zip(stretches, survey.starts, strict=True)
    ]
    buckets, tokens = len(tasks), sum(size.tokens for size in survey.texts.values())
    scatter, gather = partial(_count_stretch, length, staging, buckets), partial(_finish_bucket, length, staging)
    with stage(f"Counting {counted(tokens, 'token')}", len(tasks)) as advance:
        return [result for bucket in engine.shuffle(scatter, tasks, gather, buckets, advance) for result in bucket]


class _Ledger:
    """The tallies of unfinished texts, over one lexicon."""

    def __init__(self, length: int) -> None:
        self.lexicon, self.tallier = Lexicon(), Tallier(length)
        self.tallies: dict[str, list[Tally]] = defaultdict(list)

    @property
    def nbytes(self) -> int:
        return self.lexicon.nbytes + sum(tally.nbytes for tallies in self.tallies.values() for tally in tallies)

    def add(self, text: str, tally: Tally, start: int, stop: int) -> None:
        """Add a tally, with which all the text from ``start`` to ``stop`` has been seen."""
        tallies = self.tallies[text]
        tallies.append(tally)
        if len(tallies) > 64 or sum(later.nbytes for later in tallies[1:]) > 2 * tallies[0].nbytes:
            self.tallies[text] = [self.take(text, start, stop)]

    def take(self, text: str, start: int, stop: int) -> Tally:
        return self.tallier.merge(self.tallies.pop(text), len(self.lexicon), start, stop)

    def words_of(self, tally: Tally) -> pa.Array:
        return self.lexicon.strings.to_arrow().take(as_arrow(tally.words))


def _count_stretch(length: int, staging: Staging, buckets: int, task: _Task) -> Iterator[tuple[int, _Share | Counted]]:
    writer, ledger = WordStatsWriter(staging, length), _Ledger(length)
    start = {text: position for text, (position, _) in task.places.items()}
    reached = dict(start)
    for part, rows in task.stretch.rows("start", "tokens"):
        ids, words = shards.read_ids(part.shard), shards.read_words(part.shard)
        new_ids = ledger.lexicon.add(words)
        for text, run in _runs(rows, ids):
            text_tokens = task.places[text][1]
            tally = ledger.tallier.tally(run, len(words), reached[text], text_tokens).renumbered(new_ids)
            reached[text] += len(run)
            ledger.add(text, tally, start[text], reached[text])
            if reached[text] - start[text] == text_tokens:
                tally = ledger.take(text, 0, text_tokens)
                writer.add(text, text_tokens, ledger.words_of(tally), tally)
        if ledger.nbytes > _MOST_BYTES_HELD or part is task.stretch.slices[-1]:
            yield from _shares(ledger, buckets, {text: (start[text], reached[text]) for text in ledger.tallies}, task)
            ledger, start = _Ledger(length), dict(reached)
    yield 0, writer.close()


def _runs(rows: Rows, ids: Ids) -> Iterator[tuple[str, Ids]]:
    """Each text's tokens among these rows."""
    order = np.flatnonzero(rows["tokens"])
    order = order[np.argsort(rows.codes[order], kind="stable")]
    starts, sizes, codes = rows["start"][order], rows["tokens"][order], rows.codes[order]
    if not len(order):
        return
    ends = np.cumsum(sizes)
    if (starts[1:] == starts[:-1] + sizes[:-1]).all():
        ids = ids[starts[0] : starts[0] + ends[-1]]
    else:
        ids = ids[np.repeat(starts - (ends - sizes), sizes) + np.arange(ends[-1])]
    lasts = np.flatnonzero(np.diff(codes, append=-1))
    yield from zip((rows.texts[code] for code in codes[lasts]), np.split(ids, ends[lasts[:-1]]), strict=True)


def _shares(
    ledger: _Ledger, buckets: int, seen: Mapping[str, tuple[int, int]], task: _Task
) -> Iterator[tuple[int, _Share]]:
    if not seen:
        return
    words = ledger.lexicon.strings
    bucket_of, place = word_hashes(words.data, words.offsets) % buckets, np.empty(len(words), np.int32)
    for text, (start, stop) in seen.items():
        for bucket, tally in ledger.take(text, start, stop).split(bucket_of):
            place[tally.words] = np.arange(len(tally.words))
            yield bucket, _Share(text, task.places[text][1], ledger.words_of(tally), tally.renumbered(place))


def _finish_bucket(length: int, staging: Staging, received: Iterator[_Share | Counted]) -> list[Counted]:
    results, ledger, lengths = [], _Ledger(length), {}
    for item in received:
        if isinstance(item, Counted):
            results.append(item)
        else:
            lengths[item.text] = item.text_tokens
            ledger.add(item.text, item.tally.renumbered(ledger.lexicon.add(Strings.from_arrow(item.words))), 0, 0)
    writer = WordStatsWriter(staging, length)
    for text, text_tokens in sorted(lengths.items()):
        tally = ledger.take(text, 0, text_tokens)
        writer.add(text, text_tokens, ledger.words_of(tally), tally)
    return [*results, writer.close()]
