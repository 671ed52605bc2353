"""The sums of a stretch of shards, kept so that a later run need not read its tokens again.

They are a cache, and one that is missing or damaged costs only time. A file is a zip of numpy arrays, whose name
says which shards it covers and gives a digest of all else that the sums depend on.
"""

import hashlib
import posixpath
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.format import read_array, write_array

from lexscale import locations
from lexscale.laws.moments import Tally
from lexscale.text.strings import Strings

_VERSION = 2  # raised whenever the same tokens would give other arrays


class Sums(NamedTuple):
    words: Strings
    tallies: dict[int, Tally]  # by a number that stands for the view


def name_of(shards: Sequence[str], circumstances: object) -> str:
    return f"sums-{len(shards)}-{_digest_of_shards(shards)}-{_digest((_VERSION, circumstances))}.npz"


def covered(shards: Sequence[str], names: Iterable[str]) -> Iterator[int]:
    """How many of the shards each of these files covers, for as long as one follows on from the last."""
    known, done = {tuple(name.split("-")[1:3]) for name in names}, 0
    sizes = sorted({int(size) for size, _ in known}, reverse=True)
    while size := next((n for n in sizes if (str(n), _digest_of_shards(shards[done : done + n])) in known), 0):
        yield size
        done += size


@contextmanager
def writing(file: str) -> Iterator[Callable[[Sums], None]]:
    """A function that adds sums to a new file. The file is whole only if the block ends well."""
    with locations.create(file) as stream, zipfile.ZipFile(stream, "w") as archive:

        def add(sums: Sums) -> None:
            arrays: list[np.typing.NDArray[Any]] = [
                sums.words.data,
                sums.words.offsets,
                np.array(list(sums.tallies), np.int64),
            ]
            for tally in sums.tallies.values():
                arrays += [np.array(tally.lengths), tally.words, tally.sums, tally.fragments]
            for array in arrays:
                with archive.open(f"{len(archive.filelist)}.npy", "w", force_zip64=True) as member:
                    write_array(member, array, allow_pickle=False)

        yield add
        archive.comment = b"whole"


def is_whole(file: str) -> bool:
    try:
        with locations.open_file(file) as stream, zipfile.ZipFile(stream) as archive:
            return archive.comment == b"whole" and archive.testzip() is None
    except (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile):
        return False


def read(file: str) -> Iterator[Sums]:
    with locations.open_file(file) as stream, zipfile.ZipFile(stream) as archive:
        arrays = (read_array(archive.open(member), allow_pickle=False) for member in archive.filelist)
        for data in arrays:
            words, views = Strings(data, next(arrays)), next(arrays).tolist()
            yield Sums(
                words,
                {view: Tally(tuple(next(arrays).tolist()), next(arrays), next(arrays), next(arrays)) for view in views},
            )


def _digest_of_shards(shards: Sequence[str]) -> str:
    return _digest(list(map(posixpath.basename, shards)))


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:32]
