"""Records, in Arrow or one by one, as documents."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexscale.errors import LexscaleError
from lexscale.text import gutenberg
from lexscale.text.documents import Documents, Reading
from lexscale.text.formats import cells
from lexscale.text.plain import LARGEST_RECORD
from lexscale.text.strings import Strings

BATCH_BYTES = 1 << 20  # small enough for the tokenizer's arrays to stay in the cache
_LISTED_COLUMNS = 30


def column_key(name: str) -> str:
    """What is left of a column's name when case, surrounding spaces and the coding of accents are set aside."""
    return unicodedata.normalize("NFC", name.strip().lower())


def documents_of(batch: pa.RecordBatch | pa.Table, name: str, reading: Reading) -> Documents:
    """A document for each row of a batch from the file or table ``name``."""
    wanted = column_key(reading.text_column)
    found = list(leaves(batch))
    candidates = [(label, values) for label, values in found if column_key(label) == wanted]
    if not candidates:
        raise no_text_column(name, [label for label, _ in found], reading)
    columns: dict[str, pa.Array] = {}
    try:
        texts = _texts(candidates, name, reading)
        for label, values in found:
            if (key := column_key(label)) not in ("", wanted) and cells.is_scalar(values.type):
                spelt = cells.spell(values)
                columns[key] = pc.coalesce(columns[key], spelt) if key in columns else spelt
    except pa.ArrowInvalid as error:
        raise LexscaleError(f"{name}: a value cannot be read ({error}); write the records again in UTF-8") from None
    return Documents(gutenberg.without_boilerplate(texts), columns=columns)


def leaves(batch: pa.RecordBatch | pa.Table) -> Iterator[tuple[str, pa.Array]]:
    """Each column by name, with the fields of structs in place of the structs."""
    pending = list(zip(batch.schema.names, batch.columns, strict=True))[::-1]
    while pending:
        label, values = pending.pop()
        if isinstance(values, pa.ChunkedArray):
            wide = values.cast(pa.large_string()) if cells.is_string(values.type) else values
            values = wide.chunk(0) if wide.num_chunks == 1 else wide.combine_chunks()
        if pa.types.is_struct(values.type):
            labels = [f"{label.strip()}.{field.name.strip()}" for field in values.type]
            pending += list(zip(labels, values.flatten(), strict=True))[::-1]
        else:
            yield label, values.dictionary_decode() if pa.types.is_dictionary(values.type) else values


def _texts(candidates: list[tuple[str, pa.Array]], name: str, reading: Reading) -> Strings:
    arrays = []
    for label, values in candidates:
        if not cells.is_scalar(values.type) and not str(values.type).endswith(("binary", "binary_view")):
            raise not_text(name, label)
        arrays.append(values.cast(pa.large_string()))
    if any(pc.any(pc.not_equal(one, other)).as_py() for one, other in combinations(arrays, 2)):
        arrays = [array for array, (label, _) in zip(arrays, candidates, strict=True) if label == reading.text_column]
        if len(arrays) != 1:
            raise LexscaleError(f"{name}: several columns are named {reading.text_column!r}; rename all but one")
    merged = pc.coalesce(*arrays) if len(arrays) > 1 else arrays[0]
    merged.validate(full=True)
    texts = Strings.from_arrow(merged.fill_null("") if merged.null_count else merged)
    if np.diff(texts.offsets).max(initial=0) > LARGEST_RECORD:
        raise too_large(name)
    return texts


def in_batches(records: Iterable[Sequence[str | None]], columns: Sequence[str], name: str) -> Iterator[Documents]:
    """Documents from records that each hold a text and then a value for each of ``columns``."""
    rows, size, remaining = [], 0, iter(records)
    while True:
        if record := next(remaining, None):
            rows.append(record)
            size += sum(len(value or "") + 1 for value in record)
        if rows and (size >= BATCH_BYTES or not record):
            arrays = [pa.array(values, pa.large_string()) for values in zip(*rows, strict=True)]
            yield documents_of(pa.record_batch(arrays, ["text", *columns]), name, Reading())
            rows, size = [], 0
        if not record:
            return


def no_text_column(name: str, labels: Sequence[str], reading: Reading) -> LexscaleError:
    listed = ", ".join(repr(label.strip()[:40]) for label in labels[:_LISTED_COLUMNS]) or "none"
    more = f" and {len(labels) - _LISTED_COLUMNS:,} more" if len(labels) > _LISTED_COLUMNS else ""
    return LexscaleError(
        f"{name}: no column is named {reading.text_column!r} (the columns are {listed}{more}); "
        "name the one that holds the text with --text-column"
    )


def not_text(place: str, label: str) -> LexscaleError:
    return LexscaleError(f"{place}: column {label!r} holds lists or objects, not text; name another with --text-column")


def too_large(place: str) -> LexscaleError:
    return LexscaleError(f"{place}: a record runs on for over {LARGEST_RECORD:,} bytes; mend it or split it")
