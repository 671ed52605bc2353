"""The order that ``--order-by`` gives to records. Both engines run this same code, so they agree on every tie."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexscale.errors import LexscaleError
from lexscale.text.documents import Documents
from lexscale.text.fingerprints import word_hashes
from lexscale.text.formats import TOO_LONG
from lexscale.text.metadata import NUMBER, UNSORTABLE, unsortable
from lexscale.text.strings import Offsets, as_arrow

# Numbers come first, in numeric order, then other text, then nulls.
KEYS = pa.schema([("number", pa.float64()), ("key", pa.string()), ("tie", pa.int64())])


def keys_of(source: str, documents: Documents, column: str) -> pa.Table:
    if documents.continued:
        raise LexscaleError(f"{source}: --order-by sorts records, and this file has none; leave it out")
    key = documents.columns.get(column, pa.nulls(len(documents.texts), pa.string()))
    if pc.any(pc.equal(key, TOO_LONG)).as_py():
        raise LexscaleError(f"{source}: a value of {column!r} is too long to sort by; check --order-by")
    if len(unclear := key.filter(pc.match_substring_regex(key, UNSORTABLE))):
        raise LexscaleError(f"{source}: {unsortable(unclear[0].as_py(), column)}")
    number = pc.if_else(pc.match_substring_regex(key, NUMBER), pc.utf8_ltrim(key, "+"), None).cast(pa.float64())
    return pa.table([number, key, as_arrow(word_hashes(documents.texts.data, documents.texts.offsets))], schema=KEYS)


def order_of(rows: pa.Table) -> Offsets:
    """The places of the rows, sorted. Equal ones stay as they were."""
    return np.asarray(pc.sort_indices(rows, [(key, "ascending") for key in KEYS.names])).astype(np.int64)


def ranges_of(rows: pa.Table, limits: pa.Table) -> Offsets:
    """For each row, how many of the limits lie below it."""
    order = order_of(pa.concat_tables([rows.select(KEYS.names), limits]))
    is_row, ranges = order < len(rows), np.empty(len(rows), np.int64)
    ranges[order[is_row]] = np.cumsum(~is_row)[is_row]
    return ranges
