"""Many strings as two arrays, the form that both Arrow and the kernels use."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Self, TypeVar

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
Ids = NDArray[np.int32]
Offsets = NDArray[np.int64]
Scalar = TypeVar("Scalar", bound=np.generic)

_WORTH_THE_POOL = 1 << 14
PADDING = 64  # The kernels read whole vectors, so they may read this far past a string's end.


@dataclass(frozen=True)
class Strings:
    """String ``i`` is ``data[offsets[i]:offsets[i + 1]]``, in UTF-8. ``PADDING`` spare bytes follow the last."""

    data: Bytes
    offsets: Offsets

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @classmethod
    def join(cls, strings: Sequence[bytes | memoryview]) -> Self:
        if len(strings) == 1 and len(strings[0]) > _WORTH_THE_POOL:  # NumPy copies without the GIL.
            data = pooled(len(strings[0]) + PADDING, np.uint8)
            data[:-PADDING], data[-PADDING:] = read_only(strings[0]), 0
        else:
            data = np.frombuffer(bytearray().join([*strings, bytes(PADDING)]), np.uint8)
        return cls(data, np.fromiter(accumulate(map(len, strings), initial=0), np.int64))

    @classmethod
    def concatenate(cls, batches: Sequence["Strings"]) -> Self:
        spans = [batch.offsets.tolist() for batch in batches]
        joined = cls.join([batch.data.data[span[0] : span[-1]] for batch, span in zip(batches, spans, strict=True)])
        shifts = joined.offsets[:-1] - [span[0] for span in spans]
        ends = np.concatenate([batch.offsets[1:] for batch in batches]) + np.repeat(shifts, list(map(len, batches)))
        return cls(joined.data, np.append(0, ends))

    @classmethod
    def from_arrow(cls, array: pa.Array) -> Self:
        """A copy of an array of large strings without nulls."""
        _, offset_buffer, data_buffer = array.buffers()
        offsets = np.frombuffer(offset_buffer, np.int64, len(array) + 1, 8 * array.offset)
        return cls(cls.join([memoryview(data_buffer or b"")[offsets[0] : offsets[-1]]]).data, offsets - offsets[0])

    def to_arrow(self) -> pa.Array:
        buffers = [None, pa.py_buffer(self.offsets), pa.py_buffer(self.data)]
        return pa.Array.from_buffers(pa.large_string(), len(self), buffers)

    def take(self, indices: NDArray[np.integer]) -> "Strings":
        return Strings.from_arrow(self.to_arrow().take(as_arrow(indices)))


class Notes(Strings):
    """Documents whose lines are notes of music, which a tokenizer of text would make nonsense of."""


def as_arrow(values: NDArray[np.number]) -> pa.Array:
    """A view of numbers. ``pa.array`` would import pandas to do this, which takes longer than a book's analysis."""
    buffers = [None, pa.py_buffer(np.ascontiguousarray(values))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


def read_only(data: bytes | bytearray | memoryview | Bytes) -> Bytes:
    """A view of bytes. Numba would compile a kernel twice if it were given some that can be written and some not."""
    return np.frombuffer(memoryview(data).toreadonly(), np.uint8)  # type: ignore[arg-type]


def pooled(size: int, kind: type[Scalar]) -> NDArray[Scalar]:
    """``np.empty``, from Arrow's pool. That uses freed pages again, where ``malloc`` would fault in new ones."""
    if size < _WORTH_THE_POOL:
        return np.empty(size, kind)
    return np.frombuffer(pa.allocate_buffer(size * np.dtype(kind).itemsize), kind)
