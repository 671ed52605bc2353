"""A Parquet file of one plain, uncompressed column of int32, named ``id``, with a checksum on each page.

Such a file is the array's own bytes between a few headers. Arrow would copy them three times on each way, so the
headers are written here, in Thrift's compact protocol. Field numbers are those of Parquet's ``parquet.thrift``.
"""

import zlib
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from lexscale.text.strings import Bytes, Ids

PAGE_IDS = 1 << 18
_MAGIC = b"PAR1"
_CREATOR = b"lexscale version 1"  # stands for this very layout, so any change to it needs another number
_AFTER_CREATOR = 9  # bytes: the end of the metadata, its length, and the mark
_I32, _I64, _BINARY, _LIST, _STRUCT = 5, 6, 8, 9, 12  # Thrift's types
_INT32, _REQUIRED, _PLAIN, _RLE, _UNCOMPRESSED, _DATA_PAGE = 1, 0, 0, 3, 0, 0  # Parquet's codes

_Value = tuple[int, bytes]  # a Thrift type, and a value's encoding


def encode(ids: Ids) -> Iterator[bytes | memoryview]:
    """The file, in pieces."""
    data, size = np.ascontiguousarray(ids, "<i4").view(np.uint8).data, 0
    yield _MAGIC
    for start in range(0, max(len(data), 1), 4 * PAGE_IDS):
        page = data[start : start + 4 * PAGE_IDS]
        header = _header(len(page), zlib.crc32(page))
        yield from (header, page)
        size += len(header) + len(page)
    yield _footer(len(ids), size)


def is_ours(file: Bytes) -> bool:
    """Whether ``encode`` made the file, as its last field says."""
    return file[:-_AFTER_CREATOR].data[-len(_CREATOR) :] == _CREATOR


def decode(file: Bytes) -> Ids:
    """The ids, moved to the start of ``file``, which must be byte for byte what ``encode`` makes of them."""
    size = 4 * pq.read_metadata(pa.BufferReader(file)).num_rows
    data, at = file.data, len(_MAGIC)
    for start in range(0, max(size, 1), 4 * PAGE_IDS):
        length = max(min(size - start, 4 * PAGE_IDS), 0)
        first = at + len(_header(length, 0))
        page = file[first : first + length]
        if len(page) < length or data[at:first] != _header(length, zlib.crc32(page.data)):
            raise OSError(f"the page at byte {at:,} fails its checksum")
        file[start : start + length], at = page, first + length
    if data[at:] != _footer(size // 4, at - len(_MAGIC)):
        raise OSError("the footer does not describe the pages")
    return file[:size].view(np.int32)


def _header(size: int, checksum: int) -> bytes:
    """A ``PageHeader``. The checksum always takes five bytes, so that a reader knows where the page begins."""
    signed = checksum - (checksum >> 31 << 32)
    values = _struct({1: _integer(size // 4), 2: _integer(_PLAIN), 3: _integer(_RLE), 4: _integer(_RLE)})
    sizes = {2: _integer(size), 3: _integer(size)}
    return _struct({1: _integer(_DATA_PAGE), **sizes, 4: _integer(signed, width=5), 5: values})[1]


def _footer(count: int, size: int) -> bytes:
    """The ``FileMetaData`` of ``count`` ids in pages that take ``size`` bytes, its length, and the closing mark."""
    rows, total, start = (_integer(number, _I64) for number in (count, size, len(_MAGIC)))
    kind, name = _integer(_INT32), _text(b"id")
    coding = {1: kind, 2: _list(_integer(_PLAIN)), 3: _list(name), 4: _integer(_UNCOMPRESSED)}
    column = _struct({2: start, 3: _struct({**coding, 5: rows, 6: total, 7: total, 9: start})})
    schema = _list(_struct({4: _text(b"schema"), 5: _integer(1)}), _struct({1: kind, 3: _integer(_REQUIRED), 4: name}))
    groups = _list(_struct({1: _list(column), 2: total, 3: rows}))
    _, metadata = _struct({1: _integer(1), 2: schema, 3: rows, 4: groups, 6: _text(_CREATOR)})
    return metadata + len(metadata).to_bytes(4, "little") + _MAGIC


def _integer(number: int, kind: int = _I32, width: int = 1) -> _Value:
    """Seven bits to a byte, in at least ``width`` bytes, with the sign in the lowest bit."""
    rest, encoded = 2 * number if number >= 0 else -2 * number - 1, bytearray()
    while rest > 0x7F or len(encoded) + 1 < width:
        encoded.append(rest & 0x7F | 0x80)
        rest >>= 7
    return kind, bytes([*encoded, rest])


def _text(short: bytes) -> _Value:
    return _BINARY, bytes([len(short)]) + short


def _list(*few: _Value) -> _Value:
    return _LIST, bytes([len(few) << 4 | few[0][0]]) + b"".join(encoded for _, encoded in few)


def _struct(fields: dict[int, _Value]) -> _Value:
    encoded, before = b"", 0
    for number, (kind, value) in fields.items():
        encoded, before = encoded + bytes([number - before << 4 | kind]) + value, number
    return _STRUCT, encoded + b"\0"
