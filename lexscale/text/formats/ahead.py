"""Reading a file in one thread while another tokenises it, for a large file that workers cannot share."""

from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from lexscale.text.documents import Documents

AHEAD_BYTES = 16 << 20  # enough to keep the reader busy while a shard is written


def read_ahead(batches: Generator[Documents, None, None]) -> Iterator[Documents]:
    with closing(batches), ThreadPoolExecutor(1) as reader:
        coming = reader.submit(_some, batches)
        while some := coming.result():
            coming = reader.submit(_some, batches)
            yield from some


def _some(batches: Iterator[Documents]) -> list[Documents]:
    some, size = [], 0
    while size < AHEAD_BYTES and (batch := next(batches, None)):
        some.append(batch)
        size += len(batch.texts.data) + batch.texts.offsets.nbytes + sum(one.nbytes for one in batch.columns.values())
    return some
