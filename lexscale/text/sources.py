"""Finding the input files that paths, folders and globs stand for."""

import fnmatch
import glob
import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lexscale import locations
from lexscale.errors import LexscaleError
from lexscale.locations import Entry

WAREHOUSE_MARKER = "lexscale-warehouse.json"

# What systems and tools leave in a folder. A name such as "_preface.txt" is the user's, and is read.
_LITTER = re.compile(
    r"\..*|_SUCCESS|_(common_)?metadata|_(started|committed)_\w+|_temporary|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini"
    r"|.*_\$folder\$",
    re.DOTALL,
)


@dataclass(frozen=True)
class Listing:
    files: list[Entry]  # in the code point order of their paths
    root: str  # the deepest folder that holds all that was asked for; texts are named from here


def is_litter(name: str) -> bool:
    return bool(_LITTER.fullmatch(name))


def find_files(paths: Sequence[str], warehouse: str) -> Listing:
    """Every file under these absolute paths, once, however many links lead to it. No warehouse is entered."""
    found: dict[str, Entry] = {}
    bases = []
    for path in paths:
        base, pattern = split_glob(path)
        entry = locations.look_up(base)
        if entry is None:
            raise LexscaleError(f"{base}: no such file or folder; check the path")
        _refuse_warehouse(entry, warehouse)
        files = list(_walk(entry, pattern, frozenset()))
        if not files:
            cause = "matches no file; check the pattern" if pattern else "the folder holds no file to read; check it"
            raise LexscaleError(f"{path}: {cause}")
        found.update((file.location, file) for file in files)
        bases.append(base if entry.is_folder else posixpath.dirname(base))
    distinct = {found[path].identity: found[path] for path in sorted(found, reverse=True)}
    root = posixpath.commonprefix([base.rstrip("/") + "/" for base in bases]).rpartition("/")[0]
    return Listing(sorted(distinct.values(), key=lambda file: file.location), root)


def split_glob(path: str) -> tuple[str, tuple[str, ...]]:
    """The longest start of a path that exists or has no wildcard, and the names that follow it."""
    pattern: tuple[str, ...] = ()
    while glob.has_magic(path) and locations.look_up(path) is None:
        path, name = posixpath.split(path)
        pattern = (name, *pattern)
    return path, pattern


def _refuse_warehouse(entry: Entry, warehouse: str) -> None:
    own = locations.look_up(warehouse)
    path = entry.location
    while own and (folder := locations.look_up(path)):
        if folder.identity == own.identity:
            raise LexscaleError(f"{entry.location}: the warehouse cannot be the input; give --warehouse another folder")
        if path == (path := posixpath.dirname(path)) or path.endswith(":"):
            break


def _walk(entry: Entry, pattern: tuple[str, ...], above: frozenset[object]) -> Iterator[Entry]:
    """The files at or under ``entry`` that match ``pattern``. All of a folder matches if the folder does."""
    if not entry.is_folder:
        if all(name == "**" for name in pattern):
            yield entry
        return
    if entry.identity in above:  # a link to a folder that holds it
        return
    children = dict(locations.children(entry.location))
    if WAREHOUSE_MARKER in children:
        return
    if pattern[:1] == ("**",) and len(pattern) > 1:
        yield from _walk(entry, pattern[1:], above)
    deep = pattern[:1] in ((), ("**",))
    for name, child in children.items():
        asked = not deep and pattern[0][0] == name[0]  # as in a shell, ".*" matches hidden names and "*" does not
        if (asked or not is_litter(name)) and (deep or fnmatch.fnmatchcase(name, pattern[0])):
            path = posixpath.join(entry.location, name)
            child = child or locations.look_up(path)
            if child is None:
                raise LexscaleError(f"{path}: a link to nothing; remove it or mend it")
            yield from _walk(child, pattern if deep else pattern[1:], above | {entry.identity})
