"""Taking turns with a warehouse: by a lock that dies with its process on a disk, and by a lease elsewhere."""

import contextlib
import random
import re
import sys
import threading
import time
import uuid
from pathlib import Path
from typing import Protocol

from lexscale import locations
from lexscale.errors import LexscaleError
from lexscale.progress import log

LOCK, LEASES = ".lock", ".leases"
LEASE_SECONDS = 120.0
_WAITING = "Waiting for another run to finish with the %s"


class Lock(Protocol):
    waited: bool

    def acquire(self) -> None:
        """Wait for the turn."""

    def release(self) -> None: ...

    def is_mine(self) -> bool:
        """Whether the turn that was acquired is still this one's, and will be for long enough to commit."""

    def is_taken(self) -> bool:
        """Whether anyone has the turn. This writes nothing."""


def lock_of(root: str) -> Lock:
    return Lease(root) if locations.is_remote(root) else DiskLock(root)


class DiskLock:
    def __init__(self, root: str) -> None:
        import filelock

        self._root, self._lock = Path(root), filelock.FileLock(Path(root, LOCK), thread_local=False)
        self.waited = False

    def acquire(self) -> None:
        while not self._lock.is_locked:
            try:
                self._root.mkdir(parents=True, exist_ok=True)
                with contextlib.suppress(FileNotFoundError):  # A first run that fails takes the folder with it.
                    self._lock.acquire(blocking=self.waited)
            except TimeoutError:
                log.warning(_WAITING, "warehouse")
                self.waited = True
            except OSError as error:
                raise _unwritable(str(self._root), error) from None

    def release(self) -> None:
        self._lock.release()

    def is_mine(self) -> bool:
        return self._lock.is_locked

    def is_taken(self) -> bool:
        if sys.platform == "win32":  # There the file goes with the lock.
            return Path(self._lock.lock_file).exists()
        import fcntl

        try:
            with open(self._lock.lock_file, "rb") as file:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except OSError as error:
            return isinstance(error, BlockingIOError)
        return False


class Lease:
    """A file that its holder keeps rewriting.

    A run writes one and then lists the others, and withdraws if any is alive. Of two that try at once, at least one
    so sees the other, which asks no more of a store than that it lists what has been written. Ages are taken from the
    store's own clock.
    """

    def __init__(self, root: str, what: str = "warehouse") -> None:
        self._root, self._folder, self._what = root, f"{root}/{LEASES}", what
        self._file, self._over = f"{self._folder}/{uuid.uuid4().hex}", threading.Event()
        self._renewer, self._renewed = threading.Thread(target=self._keep_alive, daemon=True), 0.0
        self.waited = False

    def acquire(self) -> None:
        try:
            locations.make_folder(self._folder)
            if not self._try():
                self.waited = True
                log.warning(_WAITING + "; if it has died, its lease ends within %.0f s", self._what, LEASE_SECONDS)
                while not self._try():
                    time.sleep(LEASE_SECONDS * random.uniform(0.01, 0.05))
        except OSError as error:
            raise _unwritable(self._root, error) from None
        self._renewer.start()

    def release(self) -> None:
        self._over.set()
        self._renewer.join()
        with contextlib.suppress(OSError):  # It ends by itself.
            locations.remove([self._file])

    def is_mine(self) -> bool:
        return time.time() - self._renewed < LEASE_SECONDS / 2

    def is_taken(self) -> bool:
        return any(time.time() - written < LEASE_SECONDS for written in self._leases().values())

    def _try(self) -> bool:
        self._renewed = self._write()
        others = self._leases()
        now = others.pop(self._file, None)
        if now is None or any(now - written < LEASE_SECONDS for written in others.values()):
            locations.remove([self._file])
            return False
        locations.remove(others)
        return True

    def _keep_alive(self) -> None:
        while not self._over.wait(LEASE_SECONDS / 12) and self.is_mine():
            with contextlib.suppress(OSError):  # The next try may succeed in time.
                began = self._write()
                if self.is_mine():
                    self._renewed = began

    def _write(self) -> float:
        began = time.time()  # A monotonic clock would stand still while the machine sleeps.
        with locations.create(self._file) as file:  # In place: on a mount, a rename may hide it for a moment.
            file.write(str(began).encode())
        return began

    def _leases(self) -> dict[str, float]:
        names = [name for name in locations.names_in(self._folder) if re.fullmatch("[0-9a-f]{32}", name)]
        entries = (locations.look_up(f"{self._folder}/{name}") for name in names)
        return {entry.location: entry.changed_ns / 1e9 for entry in entries if entry}


def _unwritable(root: str, error: OSError) -> LexscaleError:
    return LexscaleError(f"{root}: {error.strerror or error}; give --warehouse a folder that you can write to")
