"""A worker's part in ingest: documents in, shards out, and only their spans sent back."""

import uuid
from collections.abc import Mapping, Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from lexscale.text.documents import Documents, Reading
from lexscale.text.encoder import Encoder
from lexscale.text.fingerprints import document_hashes, word_hashes
from lexscale.text.pieces import LARGEST_PIECE
from lexscale.text.strings import Strings, as_arrow
from lexscale.text.tokenizers import get_tokenizer
from lexscale.warehouse import shards
from lexscale.warehouse.folder import Warehouse

_SHARD_BYTES = LARGEST_PIECE * 3 // 2  # A piece makes one shard, unless it unpacks to more than was foreseen.
_COST_OF_A_ROW = 32


class Extent(NamedTuple):
    """Where some of a source's tokens were put: a span, less what the driver knows."""

    source: str
    shard: str
    start: int
    tokens: int
    first_row: int
    rows: int
    continued: bool
    head_tokens: int
    head_hash: int
    tail_tokens: int


class Origin(NamedTuple):
    """What is known of a batch of documents besides their text."""

    source: str
    member: str
    columns: Mapping[str, pa.Array]
    rows: int


class ShardWriter:
    def __init__(self, warehouse: Warehouse, folder: str, reading: Reading, expected_bytes: int) -> None:
        self._warehouse, self._folder, self._tokenizer = warehouse, folder, get_tokenizer(reading.tokenizer)
        self._expected_bytes = min(expected_bytes, _SHARD_BYTES)
        self._extents: list[Extent] = []
        _keep_freed_blocks()
        self._begin()

    def _begin(self) -> None:
        self._encoder: Encoder | None = None  # Its table is large, so it waits for something to hold.
        self._origins: list[Origin] = []
        self._described: list[pa.Table] = []
        self._continued: list[bool] = []
        self._bytes = 0

    def add(self, source: str, documents: Documents) -> None:
        if self._bytes >= _SHARD_BYTES:
            self._write()
        self._encoder = self._encoder or Encoder(self._tokenizer, self._expected_bytes)
        self._encoder.add(documents.texts, documents.member or source)
        self._origins.append(Origin(source, documents.member, documents.columns, len(documents.texts)))
        self._continued.append(documents.continued)
        self._bytes += len(documents.texts.data) + _COST_OF_A_ROW * len(documents.texts)

    def add_described(self, texts: Strings, described: pa.Table) -> None:
        """Add whole documents of many sources, with their rows of ``describe``, which may have more columns.

        Do not mix this with ``add``.
        """
        self.add("", Documents(texts))
        self._described.append(described)

    def close(self) -> list[Extent]:
        if self._origins:
            self._write()
        return self._extents

    def _write(self) -> None:
        assert self._encoder
        tokens, origins, self._encoder = self._encoder.finish(), self._origins, None
        firsts = np.cumsum([0, *(origin.rows for origin in origins)])
        continued = np.zeros(firsts[-1], bool)
        continued[firsts[:-1]] = self._continued
        # The passages of one document make one row.
        opens = ~continued
        changes = [i for i, origin in enumerate(origins) if not i or origin.source != origins[i - 1].source]
        opens[firsts[changes]] = True
        offsets = tokens.offsets[np.append(opens, True)]
        hashes = document_hashes(tokens.ids, offsets, word_hashes(tokens.words.data, tokens.words.offsets))
        columns = [as_arrow(offsets[:-1]), as_arrow(np.diff(offsets)), pa.array(continued[opens]), as_arrow(hashes)]
        described = pa.concat_tables(self._described or [describe(origins)]).filter(pa.array(opens))
        shard = f"{self._folder}/{uuid.uuid4().hex}"
        documents = pa.table([*columns, *described.columns], [*shards.PLACE, *described.column_names])
        shards.write_shard(self._warehouse.path(shard), tokens.ids, tokens.words, documents)

        sources = [origins[i].source for i in changes]
        rows = np.append(0, np.cumsum(opens))[firsts[[*changes, -1]]]
        row, end = rows[:-1], rows[1:]
        start, stop = offsets[row], offsets[end]
        heads = continued[firsts[changes]], offsets[row + 1] - start, hashes[row]
        fields = start, stop - start, row, end - row, *heads, stop - offsets[end - 1]
        self._extents += map(Extent, sources, repeat(shard), *(field.tolist() for field in fields))
        self._begin()


def _keep_freed_blocks() -> None:
    """Have glibc use the readers' blocks again, and not return each to the system and fault in the next.

    It keeps up to twice the largest block that was ever freed, if that was under 32 MiB. This one is never touched.
    """
    np.empty(31 << 20, np.uint8)


def describe(origins: Sequence[Origin]) -> pa.Table:
    """The source, member and columns of each document."""
    rows = [origin.rows for origin in origins]
    each = as_arrow(np.repeat(np.arange(len(origins)), rows))
    keys, values = [pa.array([], pa.string())], [pa.array([], pa.string())]
    for _, _, columns, count in origins:
        if columns:
            row, column = np.divmod(np.arange(count * len(columns)), len(columns))
            keys.append(pa.array(list(columns), pa.string()).take(as_arrow(column)))
            values.append(pa.concat_arrays(list(columns.values())).take(as_arrow(column * count + row)))
    ends = np.cumsum(np.repeat([len(origin.columns) for origin in origins], rows))
    offsets = as_arrow(np.append(0, ends).astype(np.int32))
    return pa.table(
        {
            "source": pa.array([origin.source for origin in origins], pa.string()).take(each),
            "member": pa.array([origin.member for origin in origins], pa.string()).take(each),
            "columns": pa.MapArray.from_arrays(offsets, pa.concat_arrays(keys), pa.concat_arrays(values)),
        }
    )
