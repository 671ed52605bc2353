"""The folder that holds the tables and the shards, with its format version and its lock."""

import contextlib
import hashlib
import json
import os
import re
import shutil
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from lexscale import locations
from lexscale.errors import LexscaleError
from lexscale.progress import log
from lexscale.text.sources import WAREHOUSE_MARKER, is_litter
from lexscale.warehouse.shards import PARTS

if TYPE_CHECKING:
    import filelock

FORMAT_VERSION = 1
_LOCK = ".lock"


def corpus_key(corpus: str) -> str:
    """What stands for a corpus in paths and predicates, so that its name can be any text."""
    return "c" + hashlib.sha256(corpus.encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Warehouse:
    root: str

    @classmethod
    def at(cls, path: str) -> "Warehouse":
        root = locations.absolute(path)
        if locations.is_uri(root):
            raise LexscaleError(f"{root}: the warehouse must be a folder that every worker has mounted, not a URI")
        if re.search("[\x00-\x1f\x7f\ud800-\udfff]", root):
            raise LexscaleError(f"{root!r}: Delta needs a path of printable UTF-8; give another --warehouse")
        return cls(root)

    @classmethod
    def with_tables(cls, path: str) -> "Warehouse":
        """A warehouse that a run has written to."""
        warehouse = cls.at(path)
        if not (warehouse.exists() and "runs" in warehouse.tables()):
            raise LexscaleError(f"{warehouse.root}: no warehouse is there; run 'lexscale analyze', or give --warehouse")
        return warehouse

    def path(self, relative: str) -> str:
        return f"{self.root}/{relative}"

    def tables(self) -> list[str]:
        """The tables that have a commit. A killed first run can leave a folder without one."""
        return sorted(
            folder.parent.name for folder in Path(self.root).glob("*/_delta_log") if any(folder.glob("*.json"))
        )

    def exists(self) -> bool:
        """Whether a warehouse is there. One that this version cannot read is refused."""
        marker = Path(self.root, WAREHOUSE_MARKER)
        try:
            version = int(json.loads(marker.read_bytes())["format_version"])
        except (FileNotFoundError, NotADirectoryError):
            return False
        except (ValueError, KeyError, TypeError):
            raise LexscaleError(f'{marker}: damaged; it should read {{"format_version": {FORMAT_VERSION}}}') from None
        if version > FORMAT_VERSION:
            raise LexscaleError(
                f"{self.root}: the warehouse has format {version}, and this lexscale reads up to {FORMAT_VERSION}; "
                "upgrade lexscale"
            )
        return True

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Be the only run in the warehouse, making it if need be. One that is left without tables is removed."""
        root = Path(self.root)
        names = os.listdir(root) if root.is_dir() else []  # in one look, since another run may be making it
        if root.is_file() or not (WAREHOUSE_MARKER in names or all(map(is_litter, names))):
            raise LexscaleError(f"{root}: exists and is not a warehouse; give --warehouse a new or empty folder")
        self.exists()  # A newer format is refused before anything is written.
        made = [folder for folder in (root, *root.parents) if not folder.exists()]
        lock = _lock(root)
        try:
            if not self.exists():
                (root / ".marker").write_text(json.dumps({"format_version": FORMAT_VERSION}) + "\n")
                (root / ".marker").replace(root / WAREHOUSE_MARKER)
            shutil.rmtree(root / "staging", ignore_errors=True)
            yield
        finally:
            shutil.rmtree(root / "staging", ignore_errors=True)
            if {name for name in os.listdir(root) if not is_litter(name)} <= {WAREHOUSE_MARKER}:
                for name in (WAREHOUSE_MARKER, _LOCK):
                    (root / name).unlink(missing_ok=True)
                _remove_empty(made)
            lock.release()

    def make_folder(self, relative: str) -> str:
        Path(self.root, relative).mkdir(parents=True, exist_ok=True)
        return relative

    def shards(self, corpus: str) -> set[str]:
        """The whole shards that lie in the corpus's folder, whether or not a span refers to them."""
        found = Counter(_shard_of(corpus, file) for file in Path(self.root, shard_folder(corpus)).glob("*.parquet"))
        return {shard for shard, files in found.items() if files == len(PARTS)}

    def remove_shards(self, corpus: str, keep: Collection[str]) -> None:
        """Delete the shards of a corpus but for those in ``keep``. Call this only with the lock."""
        folder = Path(self.root, shard_folder(corpus))
        for file in folder.glob("*.parquet"):
            if _shard_of(corpus, file) not in keep:
                file.unlink()
        _remove_empty([folder, folder.parent])


def _lock(root: Path) -> "filelock.BaseFileLock":
    import filelock

    lock, waiting = filelock.FileLock(root / _LOCK), False
    while not lock.is_locked:
        try:
            root.mkdir(parents=True, exist_ok=True)
            with contextlib.suppress(FileNotFoundError):  # A first run that fails takes the folder with it.
                lock.acquire(blocking=waiting)
        except filelock.Timeout:
            log.warning("Waiting for another run to finish with the warehouse")
            waiting = True
        except OSError as error:
            raise LexscaleError(f"{root}: {error.strerror}; give --warehouse a folder that you can write to") from None
    return lock


def shard_folder(corpus: str) -> str:
    return f"shards/{corpus_key(corpus)}"


def _shard_of(corpus: str, file: Path) -> str:
    return f"{shard_folder(corpus)}/{file.name.partition('.')[0]}"


def _remove_empty(folders: list[Path]) -> None:
    for folder in folders:
        with contextlib.suppress(OSError):
            folder.rmdir()
