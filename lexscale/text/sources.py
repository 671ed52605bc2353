"""Finding the inputs that paths, folders and globs stand for."""

import fnmatch
import glob
import os
import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from lexscale import locations
from lexscale.errors import LexscaleError
from lexscale.locations import Entry

WAREHOUSE_MARKER = "lexscale-warehouse.json"
MODEL_MARKER = "lexscale-model.json"
EXCLUDED = "matches --exclude"
_DELTA_LOG = "_delta_log"

# What systems and tools leave in a folder. A name such as "_preface.txt" is the user's, and is read.
_LITTER = re.compile(
    r"\..*|_SUCCESS|_(common_)?metadata|_(started|committed)_\w+|_temporary|.*_\$folder\$"
    r"|__MACOSX|lost\+found|__pycache__|Thumbs\.db|[Dd]esktop\.ini|~\$.*",
    re.DOTALL,
)


@dataclass(frozen=True)
class Listing:
    entries: list[Entry]  # files, and Delta tables as folders, in the code point order of their paths
    skipped: list[tuple[Entry, str]]  # each with the reason
    root: str  # the deepest folder that holds all that was asked for; texts are named from here


def is_litter(name: str) -> bool:
    return bool(_LITTER.fullmatch(name))


def is_excluded(relative_path: str, patterns: Sequence[str]) -> bool:
    """Whether a glob matches the path, a folder on it, or its last names, whatever their case."""
    path = f"/{relative_path.lower()}/"
    return any(
        fnmatch.fnmatchcase(path, f"*/{pattern.lower().removeprefix('./').strip('/')}/*") for pattern in patterns
    )


def find_inputs(paths: Sequence[str], warehouse: str, exclude: Sequence[str] = ()) -> Listing:
    """Everything under these absolute paths, once, however many links lead to it. No warehouse is entered."""
    found: dict[str, Entry] = {}
    bases = set()
    for path in paths:
        base, pattern = split_glob(path)
        entry = locations.look_up(base)
        if entry is None:
            raise LexscaleError(f"{base}: no such file or folder; check the path")
        folder = base if entry.is_folder else posixpath.dirname(base)
        if folder not in bases:
            _refuse_part_of_a_table(folder, path, warehouse)
        bases.add(folder)
        entries = list(_walk(entry, pattern, frozenset()))
        if not entries:
            cause = "matches no file; check the pattern" if pattern else "the folder is empty; put text files in it"
            raise LexscaleError(f"{path}: {cause}")
        found.update((entry.location, entry) for entry in entries)
    root = posixpath.commonprefix([base.rstrip("/") + "/" for base in bases]).rpartition("/")[0]
    return _sifted((found[path] for path in sorted(found)), root, exclude)


def split_glob(path: str) -> tuple[str, tuple[str, ...]]:
    """The longest start of a path that exists or has no wildcard, and the names that follow it."""
    pattern: tuple[str, ...] = ()
    while glob.has_magic(path) and locations.look_up(path) is None:
        path, name = posixpath.split(path)
        pattern = (name, *pattern)
    return path, pattern


def _sifted(entries: Iterable[Entry], root: str, exclude: Sequence[str]) -> Listing:
    listing, firsts = Listing([], [], root), dict[object, str]()
    for entry in entries:
        path = entry.location
        if re.search("[\ud800-\udfff]", path):
            raise LexscaleError(f"{path}: the name is not UTF-8, so it cannot be stored; rename the file")
        if is_excluded(path[len(root) + 1 :], exclude):
            listing.skipped.append((entry, EXCLUDED))
        elif (first := firsts.setdefault(entry.identity, path)) != path and len(
            {*map(os.path.realpath, (first, path))}
        ) == 1:
            listing.skipped.append((entry, f"the same file as {first}"))
        else:
            listing.entries.append(entry)
    return listing


def _refuse_part_of_a_table(folder: str, asked: str, warehouse: str) -> None:
    own = locations.look_up(warehouse)
    while not folder.endswith(":") and (entry := locations.look_up(folder)):
        if (own and entry.identity == own.identity) or (folder == asked and _holds(folder, WAREHOUSE_MARKER)):
            raise LexscaleError(f"{asked}: a warehouse cannot be the input; give --warehouse a folder of its own")
        # A Delta table keeps files that it no longer counts, so its files alone give wrong results.
        if folder != asked and _holds(folder, _DELTA_LOG):
            raise LexscaleError(f"{asked}: this lies inside a Delta table; name the table, {folder}")
        if folder == (folder := posixpath.dirname(folder)):
            break


def _holds(folder: str, name: str) -> bool:
    try:
        return locations.look_up(posixpath.join(folder, name)) is not None
    except PermissionError:  # The walk reports the folder.
        return False


def _walk(entry: Entry, pattern: tuple[str, ...], above: frozenset[object]) -> Iterator[Entry]:
    """What matches ``pattern`` at or under ``entry``. All of a folder matches if the folder does."""
    matched = all(name == "**" for name in pattern)
    if not entry.is_folder:
        yield from [entry] * matched
        return
    try:
        children = dict(locations.children(entry.location))
    except PermissionError:
        yield _unreadable(entry.location)
        return
    # The last is a link to a folder that holds it.
    if WAREHOUSE_MARKER in children or MODEL_MARKER in children or entry.identity in above:
        return
    if _DELTA_LOG in children:
        yield from [entry] * (matched or pattern[-1].endswith(".parquet"))
        return
    if pattern[:1] == ("**",) and len(pattern) > 1:
        yield from _walk(entry, pattern[1:], above)
    deep, above = pattern[:1] in ((), ("**",)), above | {entry.identity}
    for name, child in children.items():
        asked = not deep and pattern[0][0] == name[0]  # As in a shell, ".*" matches hidden names and "*" does not.
        if (asked or not is_litter(name)) and (deep or fnmatch.fnmatchcase(name, pattern[0])):
            path = posixpath.join(entry.location, name)
            yield from _walk(child or _found_in_folder(path), pattern if deep else pattern[1:], above)


def _found_in_folder(path: str) -> Entry:
    with suppress(OSError, LexscaleError):  # such as a link to itself, or a pipe
        if entry := locations.look_up(path):
            return entry
    return _unreadable(path)


def _unreadable(path: str) -> Entry:
    """An entry that fails when it is read, so that it can be listed, excluded or skipped like any unreadable file."""
    return Entry(path, False, 0, 0, path)
