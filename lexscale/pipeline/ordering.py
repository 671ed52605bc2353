"""Ingest for ``--order-by``: records are sorted by one shuffle, and then tokenised.

A first pass samples the keys, to choose the ranges. Both engines run this same code, so they agree on every tie.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexscale.engines.protocol import Engine, Tasks
from lexscale.errors import LexscaleError
from lexscale.laws.moments import grouped
from lexscale.pipeline.grouping import encoded
from lexscale.pipeline.sharding import Extent, Origin, ShardWriter, describe
from lexscale.progress import stage
from lexscale.text.documents import Documents, Reading
from lexscale.text.encoder import Encoder
from lexscale.text.fingerprints import word_hashes
from lexscale.text.formats import TOO_LONG
from lexscale.text.metadata import NUMBER, UNSORTABLE, unsortable
from lexscale.text.strings import Strings, as_arrow
from lexscale.text.tokenizers import get_tokenizer
from lexscale.warehouse.folder import Warehouse
from lexscale.warehouse.schemas import Span

Faults = dict[str, str]  # by path: why a file cannot be read, or why a member of an archive is left out
# A task's documents, each batch with its source. It notes the sources that it cannot read in the Faults.
Reader = Callable[[Any, Faults], Iterable[tuple[str, Documents]]]

_KEYS = ["number", "key", "tie"]  # Numbers come first, in numeric order, then other text, then nulls.
_SAMPLES_IN_A_BUCKET = 16
_COST_OF_A_ROW = 64
_BATCH_BYTES = 1 << 20


class Sample(NamedTuple):
    keys: list[pa.Table]
    columns: set[str]  # those that have a value
    faults: Faults


def sample_keys(engine: Engine, read: Reader, tasks: Tasks[Any], column: str, bucket_bytes: int) -> Sample:
    with stage("Sampling the order", len(tasks) if isinstance(tasks, list) else None) as advance:
        samples = engine.map(partial(_sample, read, column, bucket_bytes // _SAMPLES_IN_A_BUCKET), tasks, advance)
    keys, columns = [keys for one in samples for keys in one.keys], {name for one in samples for name in one.columns}
    return Sample(keys, columns, {path: fault for one in reversed(samples) for path, fault in one.faults.items()})


def ingest_in_order(
    engine: Engine,
    warehouse: Warehouse,
    folder: str,
    read: Reader,
    tasks: Tasks[Any],
    reading: Reading,
    column: str,
    sample: Sample,
) -> list[Span]:
    if column not in sample.columns:
        known = f"; the columns are {', '.join(sorted(sample.columns))}" if sample.columns else ""
        raise LexscaleError(f"no document has a value in the column {column!r} that --order-by names{known}")
    keys = pa.concat_tables(sample.keys).sort_by([(key, "ascending") for key in _KEYS])
    limits = keys.take(as_arrow(np.arange(_SAMPLES_IN_A_BUCKET, len(keys), _SAMPLES_IN_A_BUCKET)))
    scatter = partial(_scatter, read, column, limits, frozenset(sample.faults))
    with stage("Sorting and tokenising", len(tasks) if isinstance(tasks, list) else None) as advance:
        buckets = engine.shuffle(scatter, tasks, partial(_gather, warehouse, folder, reading), len(limits) + 1, advance)
    steps = {"tokenizer": reading.tokenizer, "tokenizer_version": get_tokenizer(reading.tokenizer).version}
    recipe = json.dumps(steps | {"text_column": reading.text_column, "order_by": column}, sort_keys=True)
    extents = (extent for bucket in buckets for extent in bucket)
    return [Span(sequence=index, fingerprint="", recipe=recipe, **one._asdict()) for index, one in enumerate(extents)]


def _keys(source: str, documents: Documents, column: str) -> pa.Table:
    if documents.continued:
        raise LexscaleError(f"{source}: --order-by sorts records, and this file has none; leave it out")
    key = documents.columns.get(column, pa.nulls(len(documents.texts), pa.string()))
    if pc.any(pc.equal(key, TOO_LONG)).as_py():
        raise LexscaleError(f"{source}: a value of {column!r} is too long to sort by; check --order-by")
    if len(unclear := key.filter(pc.match_substring_regex(key, UNSORTABLE))):
        raise LexscaleError(f"{source}: {unsortable(unclear[0].as_py(), column)}")
    number = pc.if_else(pc.match_substring_regex(key, NUMBER), pc.utf8_ltrim(key, "+"), None).cast(pa.float64())
    return pa.table([number, key, as_arrow(word_hashes(documents.texts.data, documents.texts.offsets))], names=_KEYS)


def _sample(read: Reader, column: str, step: int, task: Any) -> Sample:
    sample = Sample([], set(), {})
    for source, documents in read(task, sample.faults):
        keys = _keys(source, documents, column)
        # A row's chance follows its size, and its own hash decides, so no order of the rows is favoured.
        chosen = keys["tie"].to_numpy() % step < np.diff(documents.texts.offsets) + _COST_OF_A_ROW
        sample.keys.append(keys.filter(chosen))
        sample.columns.update(name for name, values in documents.columns.items() if values.null_count < len(values))
    return sample


def _scatter(
    read: Reader, column: str, limits: pa.Table, unreadable: frozenset[str], task: Any
) -> Iterator[tuple[int, pa.Table]]:
    waiting, size, faults = [], 0, Faults()
    for source, documents in read(task, faults):
        if source not in unreadable:
            origin = describe([Origin(source, documents.member, documents.columns, len(documents.texts))])
            keys = _keys(source, documents, column)
            columns = [*keys.columns, *origin.columns, documents.texts.to_arrow()]
            waiting.append(pa.table(columns, names=[*_KEYS, *origin.column_names, "text"]))
            size += waiting[-1].nbytes
        if size > 32 * _BATCH_BYTES:
            yield from _by_range(pa.concat_tables(waiting), limits)
            waiting, size = [], 0
    for path in faults.keys() - unreadable:
        raise LexscaleError(faults[path])
    if waiting:
        yield from _by_range(pa.concat_tables(waiting), limits)


def _by_range(rows: pa.Table, limits: pa.Table) -> Iterator[tuple[int, pa.Table]]:
    order = _order(pa.concat_tables([rows.select(_KEYS), limits]))
    is_row = order < len(rows)
    rows, order = rows.combine_chunks(), order[is_row]
    for bucket, chosen in grouped(np.cumsum(~is_row, dtype=np.int64)[is_row]):
        yield bucket, rows.take(as_arrow(order[chosen]))


def _gather(warehouse: Warehouse, folder: str, reading: Reading, received: Iterator[pa.Table]) -> list[Extent]:
    rows = pa.concat_tables(received).combine_chunks()
    writer, order = ShardWriter(warehouse, folder, reading, rows["text"].nbytes), _order(rows)
    for chosen in np.array_split(order, min(len(order), 1 + rows.nbytes // _BATCH_BYTES)):
        batch = rows.take(as_arrow(chosen))
        try:
            writer.add_described(_texts(batch), batch.drop_columns([*_KEYS, "text"]))
        except LexscaleError:
            _name_the_source(rows.take(as_arrow(chosen)), reading)  # The tokenizer may have overwritten the batch.
            raise
    return writer.close()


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


def _order(rows: pa.Table) -> np.typing.NDArray[np.int64]:
    return np.asarray(pc.sort_indices(rows, [(key, "ascending") for key in _KEYS])).astype(np.int64)
