"""The shard format: three plain Parquet files that are written once and never changed.

``<shard>.tokens.parquet`` has the token ids in order. ``<shard>.words.parquet`` has the word of each id, in order
of id. ``<shard>.documents.parquet`` has a row for each document, or for each passage of a long one.
"""

import inspect
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from lexscale import locations
from lexscale.errors import LexscaleError
from lexscale.text.strings import Ids, Strings, as_arrow

TOKENS = pa.schema([pa.field("id", pa.int32(), nullable=False)])
WORDS = pa.schema([pa.field("word", pa.large_string(), nullable=False)])
# Of a document: its first row in the tokens, their number, whether it is more of the one before, and their hash.
# Its source, its member and a map of its scalar columns follow and, if it was sorted, what it was sorted by.
PLACE = ("start", "tokens", "continued", "hash")
PARTS = ("tokens", "words", "documents")
# Compressing the ids and the words would take as long as making them, to save less than half of their size.
_PLAIN = {"use_dictionary": False, "compression": "none", "write_batch_size": 1 << 16}
if "max_rows_per_page" in inspect.signature(pq.write_table).parameters:  # Newer Arrow makes small pages by default.
    _PLAIN["max_rows_per_page"] = 1 << 18


class DamagedShardError(LexscaleError):
    pass


def part_of(shard: str, part: str) -> str:
    return f"{shard}.{part}.parquet"


def write_shard(shard: str, ids: Ids, words: Strings, documents: pa.Table) -> None:
    write_tokens(shard, ids)
    _write(shard, "words", pa.Table.from_arrays([words.to_arrow()], schema=WORDS), **_PLAIN)
    _write(shard, "documents", documents, use_dictionary=["source", "member", "columns.key_value.key"])


def write_tokens(shard: str, ids: Ids) -> None:
    _write(shard, "tokens", pa.Table.from_arrays([as_arrow(ids)], schema=TOKENS), **_PLAIN)


def read_ids(shard: str) -> Ids:
    ids = _only_column(shard, "tokens")
    return np.frombuffer(ids.buffers()[1] or b"", np.int32, len(ids), 4 * ids.offset)


def read_words(shard: str) -> Strings:
    return Strings.from_arrow(_only_column(shard, "words").cast(pa.large_string()))


def read_documents(shard: str, columns: Sequence[str] | None = None) -> pa.Table:
    return _read(shard, "documents", columns)


def column_names(shard: str) -> list[str]:
    """The scalar columns that any of the shard's documents has."""
    return read_documents(shard, ["columns"]).column(0).combine_chunks().keys.unique().to_pylist()


def _write(shard: str, part: str, table: pa.Table, **options: object) -> None:
    filesystem, path = locations.resolve(part_of(shard, part))
    pq.write_table(
        table,
        path,
        max(len(table), 1),
        filesystem=filesystem,
        write_statistics=False,
        write_page_checksum=True,
        **options,
    )


def _only_column(shard: str, part: str) -> pa.Array:
    column = _read(shard, part).column(0)
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()  # That copies even a lone chunk.


def _read(shard: str, part: str, columns: Sequence[str] | None = None) -> pa.Table:
    filesystem, path = locations.resolve(part_of(shard, part))
    try:
        with pq.ParquetFile(path, filesystem=filesystem, page_checksum_verification=True, pre_buffer=False) as file:
            table = file.read(columns, use_threads=False)
            if len(table) != file.metadata.num_rows:  # Arrow passes over a page whose header names no known kind.
                raise OSError("some of its rows are missing")
            if part == "tokens" and table.schema != TOKENS:  # No checksum covers the footer.
                raise OSError("its column is not one of ids")
            return table
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        cause = " ".join(str(error).split())
        raise DamagedShardError(
            f"{path}: the shard cannot be read ({cause}); analyse its text with --refresh, or prepare it again"
        ) from None
