"""Parts of many strings, as every tokenizer hands them over: chunks of documents, or tokens of chunks."""

import unicodedata
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from lexscale.text.chunks import byte_ranges, byte_set, find_chunks
from lexscale.text.strings import Bytes, Offsets, Strings

_IN_TOKEN = byte_ranges(1 - byte_set(b"\r"))
_BATCH = 1 << 16


class Slices(NamedTuple):
    """Slice ``j`` is ``data[edges[2 * j]:edges[2 * j + 1]]``. The first ``ends[i]`` come from strings 0 to ``i``."""

    data: Bytes
    edges: Offsets
    ends: Offsets


def whole(strings: Strings) -> Slices:
    """Each string as one slice."""
    return Slices(strings.data, np.repeat(strings.offsets, 2)[1:-1], np.arange(1, len(strings) + 1))


def tidied(strings: Strings) -> list[str]:
    """The strings in NFC, with a line feed for every line end."""
    texts = strings.to_arrow().to_pylist()
    return [unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n")) for text in texts]


def from_tokens(texts: Iterable[Iterable[str]]) -> Slices:
    """The tokens of each of some ``tidied`` texts, less the empty ones."""
    joined = Strings.join([b"\r".join(_batches(iter(tokens))) for tokens in texts])
    return Slices(joined.data, *find_chunks(joined.data, joined.offsets, _IN_TOKEN))


def _batches(tokens: Iterator[str]) -> Iterator[bytes]:
    # A long text's tokens, held all at once as objects, would take ten times its size.
    while batch := list(islice(tokens, _BATCH)):
        yield "\r".join(batch).encode()
