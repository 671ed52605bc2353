"""Local paths and object-store URIs, behind one set of calls."""

import functools
import io
import os
import re
import stat
import sys
import time
import uuid
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple

import pyarrow as pa
from pyarrow import fs

from lexscale.errors import LexscaleError

_URI = re.compile(r"([a-z][a-z0-9+.-]+)://([^/]*)(.*)", re.IGNORECASE | re.DOTALL)
_SHORT_URI = re.compile(r"(file|dbfs):(?://)?(/(?!/).*)", re.DOTALL)
_HADOOP_SCHEMES = {"s3a": "s3", "s3n": "s3"}
REQUESTS_AT_ONCE = 16


class Entry(NamedTuple):
    location: str
    is_folder: bool
    size: int
    changed_ns: int  # when its content, its name or its attributes last did
    identity: object  # the same for every link to one file
    fingerprint: str = ""  # differs whenever the content may


def is_uri(location: str) -> bool:
    return "://" in location and bool(_URI.match(location))


def is_mounted(location: str) -> bool:
    """Whether this is an object store as Databricks mounts it: a path, but with no locks, links or appending."""
    return sys.platform == "linux" and location.startswith(("/Volumes/", "/dbfs/"))


def is_remote(location: str) -> bool:
    return is_uri(location) or is_mounted(location)


def absolute(location: str) -> str:
    """The one spelling of a location that is stored and compared: with forward slashes, and none at the end."""
    if short := _SHORT_URI.match(location):  # as Spark and Databricks write paths
        mounted = short[1] == "file" or short[2].startswith("/Volumes/")
        location = short[2] if mounted else f"/dbfs{short[2]}"
    match = _URI.match(location)
    if not match or match[1].lower() == "file":
        return os.path.abspath(match[3] if match else location).replace(os.sep, "/")
    if re.search(":.*@", match[2]):  # Locations are stored in the tables, where anyone could read the secret.
        raise LexscaleError(f"a {match[1]}:// URI holds a password; give credentials through the environment instead")
    return location.rstrip("/")


def resolve(location: str) -> tuple[fs.FileSystem, str]:
    """The file system of an absolute location, and the path within it."""
    if match := _URI.match(location):
        filesystem, root = _filesystem(_HADOOP_SCHEMES.get(match[1].lower(), match[1].lower()), match[2])
        return filesystem, root.rstrip("/") + match[3]
    return fs.LocalFileSystem(), location


@functools.cache
def _filesystem(scheme: str, authority: str) -> tuple[fs.FileSystem, str]:
    # Without a region, Arrow asks Amazon for the bucket's, even when the store is somewhere else.
    region = os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION")
    query = f"?region={region}" if scheme == "s3" and region else ""
    try:
        return fs.FileSystem.from_uri(f"{scheme}://{authority}{query}")
    except (pa.ArrowException, OSError) as error:
        advice = "download the files" if scheme.startswith("http") else "check the URI and the credentials"
        raise LexscaleError(f"{scheme}://{authority}: cannot be opened ({error}); {advice}") from None


def open_file(location: str) -> IO[bytes]:
    """A seekable file for reading."""
    if not is_uri(location):
        return open(location, "rb")
    filesystem, path = resolve(location)
    return io.BufferedReader(filesystem.open_input_file(path), 1 << 20)


def create(location: str) -> IO[bytes]:
    """A new file, to be written from start to end, which is all that object stores and their mounts allow."""
    filesystem, path = resolve(location)
    return filesystem.open_output_stream(path, compression=None)


def write_whole(location: str | Path, content: bytes, durable: bool = True) -> None:
    """Write a file so that a reader, even after a crash, sees the old one or the new one, and never half.

    Only a ``durable`` one is safe from a loss of power too. That can mean waiting for gigabytes of other writes.
    """
    if is_uri(str(location)):  # An object appears only when it is complete.
        with create(str(location)) as stream:
            stream.write(content)
        return
    draft = Path(location).with_name(f".lexscale-{uuid.uuid4().hex}")
    draft.parent.mkdir(parents=True, exist_ok=True)
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            if durable:
                os.fsync(file.fileno())
        draft.replace(location)
    finally:
        draft.unlink(missing_ok=True)


def make_folder(location: str) -> None:
    filesystem, path = resolve(location)
    filesystem.create_dir(path)


def move(source: str, target: str) -> None:
    """Within one file system."""
    filesystem, path = resolve(source)
    filesystem.move(path, resolve(target)[1])


def remove(files: Iterable[str]) -> None:
    """Delete files, unless they are gone already."""

    def remove_one(location: str) -> None:
        filesystem, path = resolve(location)
        with suppress(FileNotFoundError):
            filesystem.delete_file(path)

    with ThreadPoolExecutor(REQUESTS_AT_ONCE) as pool:
        list(pool.map(remove_one, files))


def remove_if_empty(*folders: str) -> None:
    """In a bucket this takes two steps, so nobody else may be writing there."""
    for folder in folders:
        with suppress(OSError):
            if not is_uri(folder):
                os.rmdir(folder)
            elif not names_in(folder):
                filesystem, path = resolve(folder)
                filesystem.delete_dir(path)


def look_up(location: str) -> Entry | None:
    """What lies at a location, following links; None if nothing does."""
    if is_uri(location):
        filesystem, path = resolve(location)
        info = filesystem.get_file_info(path)
        return None if info.type == fs.FileType.NotFound else _remote_entry(location, info)
    try:
        status = os.stat(location)
    except (FileNotFoundError, NotADirectoryError):
        return None
    is_folder = stat.S_ISDIR(status.st_mode)
    if not is_folder and not stat.S_ISREG(status.st_mode):
        raise LexscaleError(f"{location}: not a regular file but a pipe or a device; save its text to a file first")
    identity = (status.st_dev, status.st_ino) if status.st_ino else location  # Some mounts number no files.
    # An edit can keep the size and be given the old time back, but not the old ctime. Files that were written in one
    # tick and swap folders differ only by number. A mounted object store, with its round times, makes numbers up.
    number = status.st_ino if status.st_ctime_ns % 10**6 else 0
    fingerprint = f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}:{number}"
    return Entry(location, is_folder, status.st_size, status.st_ctime_ns, identity, fingerprint)


def let_settle(entries: Iterable[Entry]) -> None:
    """Wait out the clock tick in which a file last changed, so that any later change gives it another fingerprint."""
    newest = max((entry.changed_ns for entry in entries), default=0)
    tick = 0.02 if newest % 10**9 else 2.0
    if abs(age := time.time() - newest / 1e9) < tick:
        time.sleep(tick - age)


def names_in(folder: str) -> list[str]:
    """None, if it is not a folder."""
    try:
        return [name for name, _ in children(folder)]
    except (FileNotFoundError, NotADirectoryError):
        return []


def children(folder: str) -> Iterator[tuple[str, Entry | None]]:
    """The names in a folder, in order, each with its entry where the listing gives that for nothing."""
    if not is_uri(folder):
        yield from ((name, None) for name in sorted(os.listdir(folder)))
        return
    filesystem, path = resolve(folder)
    for info in sorted(filesystem.get_file_info(fs.FileSelector(path)), key=lambda info: info.base_name):
        yield info.base_name, _remote_entry(f"{folder}/{info.base_name}", info)


def _remote_entry(location: str, info: fs.FileInfo) -> Entry:
    size, changed = info.size or 0, info.mtime_ns or 0
    return Entry(
        location, info.type == fs.FileType.Directory, size, changed, location, f"{size}:{changed}" * bool(changed)
    )
