"""Parquet, a row group at a time."""

from collections.abc import Iterator
from typing import IO, Any

import pyarrow as pa

from lexscale.errors import LexscaleError
from lexscale.text.documents import Documents, Reading
from lexscale.text.formats.records import BATCH_BYTES, column_key, documents_of, not_text

# A dictionary hides how large repeated texts are, so the stored size alone cannot bound a batch.
_MOST_ROWS = 16_384


def read_parquet(
    file: IO[bytes], name: str, reading: Reading, start: int = 0, stop: int | None = None
) -> Iterator[Documents]:
    """The row groups that begin from byte ``start`` up to byte ``stop``."""
    from pyarrow.parquet import ParquetFile

    place = name
    try:
        table = ParquetFile(file, buffer_size=BATCH_BYTES, pre_buffer=False)
        columns = _scalar_columns(table.schema, name, reading)
        for index in range(table.num_row_groups):
            group = table.metadata.row_group(index)
            if group.num_rows and start <= (offset := _offset(group)) and (stop is None or offset < stop):
                place = f"{name}: row group {index + 1:,}"
                rows = min(group.num_rows * BATCH_BYTES // max(group.total_byte_size, 1) + 1, _MOST_ROWS)
                for batch in table.iter_batches(rows, [index], columns, use_threads=False):
                    yield documents_of(batch, place, reading)
    except (pa.ArrowException, OSError) as error:
        cause = " ".join(str(error).split())
        raise LexscaleError(f"{place}: damaged, truncated or not Parquet ({cause}); fetch the file again") from None


def _scalar_columns(schema: Any, name: str, reading: Reading) -> list[str]:
    """All but the lists and maps, which may be far larger than the text: embeddings, or token ids."""
    columns = [schema.column(index) for index in range(len(schema))]
    scalars = [column.path for column in columns if not column.max_repetition_level]
    wanted = column_key(reading.text_column)
    if wanted not in map(column_key, scalars) and any(column_key(c.path).startswith(f"{wanted}.") for c in columns):
        raise not_text(name, reading.text_column)
    return scalars


def _offset(group: Any) -> int:
    first = group.column(0)
    return first.dictionary_page_offset or first.data_page_offset
