"""The frequency spectrum: all that Zipf's law needs to know about a text."""

import operator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lexscale.errors import LexscaleError

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

# The fits work in floats, which hold every whole number up to 9e15.
LARGEST_COUNT = 10**15


@dataclass(frozen=True, eq=False, init=False)
class Spectrum:
    """``types[i]`` words occur ``frequency[i]`` times each.

    Rows may be given in any order. They are kept ascending, with repeated frequencies added up and zeros dropped.
    """

    frequency: Integers
    types: Integers

    def __init__(self, frequency: ArrayLike, types: ArrayLike) -> None:
        frequency, types = whole_numbers(frequency), whole_numbers(types)
        if len(frequency) != len(types):
            raise LexscaleError("a spectrum needs one number of types for each frequency")
        if types.sum(dtype=float) > LARGEST_COUNT:
            raise LexscaleError(f"a spectrum may have at most {LARGEST_COUNT:,} types; check which column is which")
        seen = (frequency > 0) & (types > 0)
        distinct, row = np.unique(frequency[seen], return_inverse=True)
        totals = np.bincount(row, types[seen]).astype(np.int64)
        for name, column in (("frequency", distinct), ("types", totals)):
            column.flags.writeable = False
            object.__setattr__(self, name, column)

    @classmethod
    def from_counts(cls, counts: ArrayLike) -> "Spectrum":
        """The spectrum of one count for each word."""
        return cls(*np.unique(whole_numbers(counts), return_counts=True))

    @property
    def total_types(self) -> int:
        return int(self.types.sum())

    @property
    def total_tokens(self) -> int:
        return sum(map(operator.mul, self.frequency.tolist(), self.types.tolist()))

    def tail(self, xmin: int) -> tuple[Floats, Floats]:
        """The frequencies from ``xmin`` up and their types, as the floats that the kernels take."""
        first = np.searchsorted(self.frequency, xmin)
        return self.frequency[first:].astype(float), self.types[first:].astype(float)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Spectrum)
            and np.array_equal(self.frequency, other.frequency)
            and np.array_equal(self.types, other.types)
        )


def whole_numbers(values: ArrayLike) -> Integers:
    """The values as a flat array of counts."""
    try:
        array = np.asarray(values)
        array = array if array.dtype.kind in "iuf" else array.astype(float)
    except (TypeError, ValueError, OverflowError):
        array = None
    if array is None or array.ndim != 1:
        raise LexscaleError("counts must be a flat list of whole numbers, one for each word")
    valid = (array >= 0) & (array <= LARGEST_COUNT)
    if array.dtype.kind == "f":
        valid &= array == np.floor(array)
    if not valid.all():
        raise LexscaleError(f"counts must be whole numbers from 0 to {LARGEST_COUNT:,}, not {array[~valid][0]}")
    return array.astype(np.int64, copy=False)
