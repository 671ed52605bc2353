"""The folder of a language model: its training shards with their manifest, its checkpoint and its snapshots."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from lexscale import locations
from lexscale.errors import LexscaleError
from lexscale.text.sources import MODEL_MARKER, is_litter
from lexscale.text.strings import Ids
from lexscale.warehouse import shards
from lexscale.warehouse.locks import LEASES, LOCK, Lease

MODEL_FORMAT = 1
_TRAINED_ON = "trained-on.txt"
UNKNOWN, BREAK = 0, 1  # the ids of any token outside the vocabulary, and of the line feed that ends a document


@dataclass(frozen=True)
class TrainingShard:
    name: str
    tokens: int
    held_out: list[int]  # where the blocks begin that are not trained on


@dataclass(frozen=True)
class Manifest:
    """All that training needs to know of its shards, which share one vocabulary."""

    origin: dict[str, Any]  # the input and the settings that it was read with
    digest: str  # of the tokens
    tokenizer: str
    vocabulary: list[str]
    counts: list[int]
    block: int  # the tokens in a held-out block
    shards: list[TrainingShard]

    @property
    def tokens(self) -> int:
        return sum(shard.tokens for shard in self.shards)


@dataclass(frozen=True)
class ModelFolder:
    root: Path

    @classmethod
    def at(cls, path: str) -> "ModelFolder":
        if locations.is_uri(root := locations.absolute(path)):
            raise LexscaleError(f"{path}: a model's folder must be on a disk or a mount, not a URI")
        return cls(Path(root))

    @property
    def data(self) -> Path:
        return self.root / "data"

    @property
    def checkpoint(self) -> Path:
        return self.root / "checkpoint.pt"

    def snapshot(self, step: int) -> Path:
        return self.root / "snapshots" / f"step-{step}.pt"

    def exists(self) -> bool:
        """Whether a model's folder is there. One that this version cannot read is refused."""
        marker = self.root / MODEL_MARKER
        if marker.is_file() and _read_json(marker, "restore it").get("format_version") != MODEL_FORMAT:
            raise LexscaleError(f"{self.root}: the model's format is newer than {MODEL_FORMAT}; upgrade lexscale")
        return marker.is_file()

    def holds_a_model(self) -> bool:
        """Whether this is a model's folder, or one that only its checkpoint was copied to."""
        return self.exists() or self.checkpoint.is_file()

    def trained_on(self) -> str | None:
        """The digest of the text that the checkpoint has learnt from, if it has. Reading it needs no torch."""
        file = self.root / _TRAINED_ON
        return file.read_text() if file.is_file() and self.checkpoint.is_file() else None

    def note_training(self, manifest: Manifest) -> None:
        if self.trained_on() != manifest.digest:
            locations.write_whole(self.root / _TRAINED_ON, manifest.digest.encode())

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Be the only writer, making the folder if need be. One that is left without data is removed."""
        root = self.root
        if root.exists() and not self.exists() and (root.is_file() or not all(map(is_litter, os.listdir(root)))):
            raise LexscaleError(f"{root}: exists and is not a model's folder; give --out a new or empty one")
        made = not root.exists()
        with self._turn():
            locations.write_whole(root / MODEL_MARKER, json.dumps({"format_version": MODEL_FORMAT}).encode())
            try:
                yield
            finally:
                if made and set(os.listdir(root)) <= {MODEL_MARKER, LOCK, LEASES}:
                    shutil.rmtree(root)

    def _turn(self) -> AbstractContextManager[object]:
        import filelock  # torch depends on it too

        if locations.is_mounted(str(self.root)):  # A dead run's lease looks like a live one's, so this must wait.
            self.root.mkdir(parents=True, exist_ok=True)
            lease, held = Lease(str(self.root), "model"), ExitStack()
            lease.acquire()
            held.callback(lease.release)
            return held
        try:
            return filelock.FileLock(self.root / LOCK).acquire(blocking=False)
        except filelock.Timeout:
            raise LexscaleError(f"{self.root}: another run is writing this model; wait for it, or stop it") from None

    def manifest(self) -> Manifest | None:
        if not (self.data / "manifest.json").is_file():
            return None
        fields = _read_json(self.data / "manifest.json", "delete its folder, and prepare the text again")
        fields["shards"] = [TrainingShard(**shard) for shard in fields["shards"]]
        return Manifest(**fields)

    def write_manifest(self, manifest: Manifest) -> None:
        locations.write_whole(self.data / "manifest.json", json.dumps(asdict(manifest), ensure_ascii=False).encode())

    def is_intact(self, manifest: Manifest) -> bool:
        """Whether every shard can be read."""
        try:
            return all(len(self.read_ids(one)) == one.tokens for one in manifest.shards)
        except LexscaleError:
            return False

    def read_ids(self, shard: TrainingShard) -> Ids:
        return shards.read_ids(str(self.data / shard.name))


def spell(tokens: list[str], tokenizer: str) -> str:
    """The text that these tokens stand for."""
    return "".join(tokens) if tokenizer == "characters" else " ".join(tokens).replace(" \n", "\n").replace("\n ", "\n")


def _read_json(path: Path, remedy: str) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError):
        raise LexscaleError(f"{path}: damaged; {remedy}") from None
