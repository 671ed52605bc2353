"""Ingest for ``--order-by``: records are sorted by one shuffle, and then tokenised.

A first pass samples the keys, to choose the ranges.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from lexscale.engines.protocol import Engine, Tasks
from lexscale.errors import LexscaleError
from lexscale.laws.moments import grouped
from lexscale.pipeline.grouping import encoded
from lexscale.pipeline.sharding import Extent, Origin, ShardWriter, describe
from lexscale.pipeline.sort_keys import KEYS, keys_of, order_of, ranges_of
from lexscale.progress import stage
from lexscale.text.documents import Documents, Reading
from lexscale.text.encoder import Encoder
from lexscale.text.strings import Strings, as_arrow
from lexscale.text.tokenizers import get_tokenizer
from lexscale.warehouse.folder import Warehouse

Faults = dict[str, str]  # by path: why a file cannot be read, or why a member of an archive is left out
# A task's documents, each batch with its source and its file, which differ only for a table. It notes the sources
# that it cannot read in the Faults.
Reader = Callable[[Any, Faults], Iterable[tuple[str, str, Documents]]]

_SAMPLES_IN_A_BUCKET = 16
_COST_OF_A_ROW = 64
_BATCH_BYTES = 1 << 20


class Sample(NamedTuple):
    keys: pa.Table
    columns: set[str]  # those that have a value
    faults: Faults

    @classmethod
    def of(cls, samples: Iterable["Sample"]) -> "Sample":
        keys, columns, faults = [KEYS.empty_table()], set[str](), Faults()
        for sample in samples:
            keys.append(sample.keys)
            columns.update(sample.columns)
            faults.update({path: min(fault, faults.get(path, fault)) for path, fault in sample.faults.items()})
        return cls(pa.concat_tables(keys).combine_chunks(), columns, faults)

    def limits(self) -> pa.Table:
        """Keys that cut the records into ranges of about one shard each."""
        return self.keys.take(as_arrow(order_of(self.keys)[_SAMPLES_IN_A_BUCKET::_SAMPLES_IN_A_BUCKET]))


def sample_keys(engine: Engine, read: Reader, tasks: Tasks[Any], column: str, bucket_bytes: int) -> Sample:
    scatter = partial(_sample, read, column, bucket_bytes // _SAMPLES_IN_A_BUCKET)
    with stage("Sampling the order", len(tasks) if isinstance(tasks, list) else None) as advance:
        # A worker joins the samples, which on the driver would be one object for every few megabytes of input.
        return Sample.of(engine.shuffle(scatter, tasks, Sample.of, 1, advance))


def sort_and_tokenise(
    engine: Engine,
    warehouse: Warehouse,
    folder: str,
    read: Reader,
    tasks: Tasks[Any],
    reading: Reading,
    column: str,
    limits: pa.Table,
    unreadable: frozenset[str],
) -> dict[int, list[Extent]]:
    """The new shards of each range between the limits."""
    scatter, gather = partial(_scatter, read, column, limits, unreadable), partial(_gather, warehouse, folder, reading)
    with stage("Sorting and tokenising", len(tasks) if isinstance(tasks, list) else None) as advance:
        return dict(engine.shuffle(scatter, tasks, gather, len(limits) + 1, advance))


def _sample(read: Reader, column: str, step: int, task: Any) -> Iterator[tuple[int, Sample]]:
    faults, samples = Faults(), []
    for source, _, documents in read(task, faults):
        keys = keys_of(source, documents, column)
        # A row's chance follows its size, and its own hash decides, so no order of the rows is favoured.
        chosen = keys["tie"].to_numpy() % step < np.diff(documents.texts.offsets) + _COST_OF_A_ROW
        columns = {name for name, values in documents.columns.items() if values.null_count < len(values)}
        samples.append(Sample(keys.filter(chosen), columns, {}))
    yield 0, Sample.of(samples)._replace(faults=faults)


def _scatter(
    read: Reader, column: str, limits: pa.Table, unreadable: frozenset[str], task: Any
) -> Iterator[tuple[int, tuple[int, pa.Table]]]:
    waiting, size, faults = [], 0, Faults()
    for source, file, documents in read(task, faults):
        if source not in unreadable:
            origin = describe([Origin(source, documents.member, documents.columns, len(documents.texts))])
            keys, files = keys_of(source, documents, column), pa.repeat(file, len(origin))
            columns = [*origin.columns, *keys.columns, files, documents.texts.to_arrow()]
            waiting.append(pa.table(columns, names=[*origin.column_names, *KEYS.names, "file", "text"]))
            size += waiting[-1].nbytes
        if size > 32 * _BATCH_BYTES:
            yield from _by_range(pa.concat_tables(waiting), limits)
            waiting, size = [], 0
    for path in faults.keys() - unreadable:
        raise LexscaleError(faults[path])
    if waiting:
        yield from _by_range(pa.concat_tables(waiting), limits)


def _by_range(rows: pa.Table, limits: pa.Table) -> Iterator[tuple[int, tuple[int, pa.Table]]]:
    rows = rows.combine_chunks()
    for bucket, chosen in grouped(ranges_of(rows, limits)):
        yield bucket, (bucket, rows.take(as_arrow(chosen)))


def _gather(
    warehouse: Warehouse, folder: str, reading: Reading, received: Iterator[tuple[int, pa.Table]]
) -> tuple[int, list[Extent]]:
    warehouse.check_shared(folder)
    buckets, parts = zip(*received, strict=True)
    rows = pa.concat_tables(parts).combine_chunks()
    del parts
    writer, order = ShardWriter(warehouse, folder, reading, rows["text"].nbytes), order_of(rows)
    for chosen in np.array_split(order, min(len(order), 1 + rows.nbytes // _BATCH_BYTES)):
        batch = rows.take(as_arrow(chosen))
        try:
            writer.add_described(_texts(batch), batch.drop_columns(["text"]))
        except LexscaleError:
            _name_the_source(rows.take(as_arrow(chosen)), reading)  # The tokenizer may have overwritten the batch.
            raise
    return buckets[0], writer.close()


def _name_the_source(batch: pa.Table, reading: Reading) -> None:
    """Raise the tokenizer's error again with the file that caused it, since a sorted batch mixes files."""
    codes, sources = encoded(batch["source"])
    for code, chosen in grouped(codes):
        try:
            Encoder(get_tokenizer(reading.tokenizer)).add(_texts(batch.take(as_arrow(chosen))), sources[code])
        except LexscaleError as error:
            raise LexscaleError(with_path(sources[code], error)) from None


def with_path(path: str, error: LexscaleError) -> str:
    """A tokenizer's message, starting with the file."""
    return str(error) if str(error).startswith(path) else f"{path}: {error}"


def _texts(rows: pa.Table) -> Strings:
    return Strings.from_arrow(rows["text"].combine_chunks())
