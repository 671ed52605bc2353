"""The root of a warehouse: its format version, its catalog, its lock, and the files that lexscale may delete."""

import contextlib
import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from lexscale import locations
from lexscale.errors import LexscaleError
from lexscale.text.sources import WAREHOUSE_MARKER, is_litter
from lexscale.warehouse.locks import LOCK, Lock, lock_of

FORMAT_VERSION = 2
SHARDS, WORK, STAGING = "shards", "work", "staging"
RUNNING = f"{STAGING}/running-"  # with a key: the mark of a run on that corpus
KEY = "c[0-9a-f]{16}"

# All that lexscale writes in those three folders. It deletes nothing else.
_OWN = re.compile(
    r"[0-9a-f]{32}\.(tokens|words|documents)\.parquet|[a-z_]+-[0-9a-f]{32}\.(parquet|arrow)|\.lexscale-[0-9a-f]{32}"
    rf"|sums-\d+-[0-9a-f]{{32}}-[0-9a-f]{{32}}\.npz|\d{{8}}\.[a-z]+\.jsonl|running-{KEY}"
)


def corpus_key(corpus: str) -> str:
    """What stands for a corpus in paths and predicates, so that its name can be any text."""
    return "c" + hashlib.sha256(corpus.encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Warehouse:
    root: str
    catalog: str | None = None  # the schema that holds the tables, if they are not folders of the root
    turn: Lock | None = field(default=None, compare=False)  # Only the one that ``locked`` gives has it.

    def __reduce__(self) -> tuple[object, ...]:
        return Warehouse, (self.root, self.catalog)  # Workers commit and delete nothing.

    @classmethod
    def at(cls, path: str, catalog: str | None = None) -> "Warehouse":
        """The warehouse that is there, or would be made there. One that this version cannot read is refused."""
        root = locations.absolute(path)
        if re.search("[\x00-\x1f\x7f\ud800-\udfff]", root):
            raise LexscaleError(f"{root!r}: Delta needs a path of printable UTF-8; give another --warehouse")
        version, stored = _read_marker(root)
        if version and catalog and catalog != stored:
            place = f"the schema {stored}" if stored else "that folder"
            raise LexscaleError(f"{root}: its tables are in {place}; drop --catalog, or give --warehouse a new folder")
        return cls(root, catalog or stored)

    @classmethod
    def existing(cls, path: str, catalog: str | None = None) -> "Warehouse":
        if not (warehouse := cls.at(path, catalog)).exists():
            raise LexscaleError(f"{warehouse.root}: no warehouse is there; run 'lexscale analyze', or give --warehouse")
        return warehouse

    def path(self, relative: str) -> str:
        return f"{self.root}/{relative}"

    def exists(self) -> bool:
        return bool(_read_marker(self.root)[0])

    def mark(self) -> None:
        """Give the warehouse this version's format. Format 1 lacks only things that are made when they are needed."""
        if _read_marker(self.root)[0] != FORMAT_VERSION:
            marker = {"format_version": FORMAT_VERSION} | ({"catalog": self.catalog} if self.catalog else {})
            locations.write_whole(self.path(WAREHOUSE_MARKER), json.dumps(marker).encode() + b"\n")

    @contextlib.contextmanager
    def locked(self, tidy: bool = True) -> Iterator["Warehouse"]:
        """Be the only run in the warehouse, making it if need be. One that is left empty is removed.

        Unless ``tidy`` is off, whatever is staged is deleted, first and last.
        """
        names, entry = locations.names_in(self.root), locations.look_up(self.root)  # Another run may be making it.
        if (entry and not entry.is_folder) or not (WAREHOUSE_MARKER in names or all(map(is_litter, names))):
            raise LexscaleError(f"{self.root}: exists and is not a warehouse; give --warehouse a new or empty folder")
        above = () if locations.is_uri(self.root) else (Path(self.root), *Path(self.root).parents)
        made, lock = [str(folder) for folder in above if not folder.exists()], lock_of(self.root)
        lock.acquire()
        try:
            mine = replace(self, turn=lock)
            if self != self.at(self.root, self.catalog):
                raise LexscaleError(f"{self.root}: another run has just given it a catalog; try again")
            if new := not self.exists():
                self.mark()
            mine.remove(file for file in self.own_files(STAGING) if tidy or file.startswith(RUNNING))
            try:
                yield mine
            finally:
                if tidy and lock.is_mine():
                    mine.remove(self.own_files(STAGING))
                    locations.remove_if_empty(self.path(STAGING))
                    if new and all(
                        is_litter(name) or name == WAREHOUSE_MARKER for name in locations.names_in(self.root)
                    ):
                        locations.remove(map(self.path, (WAREHOUSE_MARKER, LOCK)))
                        locations.remove_if_empty(*made)
        finally:
            lock.release()

    def check_turn(self) -> None:
        """Call this before each step that another run could not live with: a commit, or a deletion."""
        if not (self.turn and self.turn.is_mine()):
            raise LexscaleError(
                f"{self.root}: this run could not renew its lease in time, and has stopped; run it again"
            )

    def make_folder(self, relative: str) -> str:
        locations.make_folder(self.path(relative))
        return relative

    def check_shared(self, relative: str) -> None:
        """On a worker, before it writes into a folder that the driver has made."""
        if not locations.is_uri(self.root) and not locations.look_up(self.path(relative)):
            raise LexscaleError(
                f"{self.root}: the workers cannot see this folder; name one in a bucket, a Volume or a shared mount"
            )

    def own_files(self, *folders: str) -> set[str]:
        """What lexscale wrote in these folders, whether or not anything refers to it, as paths from the root."""
        return {
            f"{folder}/{name}"
            for folder in folders
            for name in locations.names_in(self.path(folder))
            if _OWN.fullmatch(name)
        }

    def remove(self, files: Iterable[str]) -> None:
        self.check_turn()
        locations.remove(map(self.path, files))


def _read_marker(root: str) -> tuple[int, str | None]:
    """The format version, which is 0 where there is no warehouse, and the catalog."""
    marker = f"{root}/{WAREHOUSE_MARKER}"
    try:
        with locations.open_file(marker) as file:
            content = json.load(file)
        version = int(content["format_version"])
    except (FileNotFoundError, NotADirectoryError):
        return 0, None
    except OSError as error:
        raise LexscaleError(f"{root}: {error.strerror or error}; check the path, and your access to it") from None
    except (ValueError, KeyError, TypeError):
        raise LexscaleError(f'{marker}: damaged; it should read {{"format_version": {FORMAT_VERSION}}}') from None
    if version > FORMAT_VERSION:
        raise LexscaleError(
            f"{root}: the warehouse has format {version}, and this lexscale reads up to {FORMAT_VERSION}; "
            "upgrade lexscale"
        )
    return version, content.get("catalog")
