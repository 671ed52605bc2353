"""The members of zip and tar archives, in the order of their paths. No member is ever written out by name."""

import posixpath
import shutil
import stat
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import IO, Self

from lexscale.errors import LexscaleError
from lexscale.text.formats.blocks import blocks_of
from lexscale.text.formats.compression import DAMAGE

Member = tuple[str, IO[bytes], bool]  # its path, its content, and whether that is quick to seek in
Wanted = Callable[[str, bool], bool]  # of a path, and whether it is a regular file rather than a link or a device
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800


@contextmanager
def spooled(file: IO[bytes]) -> Iterator[IO[bytes]]:
    """A copy to seek in, of a stream that can only go back by starting again."""
    with tempfile.SpooledTemporaryFile(16 << 20) as copy:
        shutil.copyfileobj(file, copy)
        copy.seek(0)
        yield copy


def zip_members(file: IO[bytes], name: str, wanted: Wanted) -> Generator[Member, None, None]:
    with zipfile.ZipFile(file) as archive:
        files = (info for info in archive.infolist() if not info.filename.endswith(("/", "\\")))
        by_path = {_path(_zip_name(info)): info for info in files}
        for path in sorted(by_path):
            if not wanted(path, not stat.S_ISLNK(by_path[path].external_attr >> 16)):
                continue
            if by_path[path].flag_bits & _ENCRYPTED:
                raise LexscaleError(f"{name}: {path}: needs a password; unpack the archive first")
            try:
                content = archive.open(by_path[path])
            except NotImplementedError as error:
                raise LexscaleError(f"{name}: {path}: {error}; unpack the archive first") from None
            with content:
                yield path, content, False


def _zip_name(info: zipfile.ZipInfo) -> str:
    name = info.filename
    if not info.flag_bits & _UTF8_NAME:  # macOS and Linux write UTF-8 without saying so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")


def _path(name: str) -> str:
    return posixpath.normpath("/" + name).lstrip("/")


class _CheckedHeader(tarfile.TarInfo):
    """tarfile takes a missing or damaged header for the end of the archive."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if type(error).__name__ == "EOFHeaderError":
                raise
            raise tarfile.ReadError(error) from None


def tar_members(file: IO[bytes], wanted: Wanted, quick: bool) -> Generator[Member, None, None]:
    """Unless it is ``quick`` to seek in, the archive is unpacked twice: to list it, then to read it or spool it."""
    with ExitStack() as stack:
        listed = _list_tar(file, wanted, must_be_sorted=not quick)
        if listed is None:
            file.seek(0)
            file, quick = stack.enter_context(spooled(file)), True
            listed = _list_tar(file, wanted, must_be_sorted=False)
        assert listed is not None
        archive, by_path = listed
        for path in sorted(by_path):
            if content := archive.extractfile(by_path[path]):
                with content:
                    yield path, content, quick


def _list_tar(
    file: IO[bytes], wanted: Wanted, must_be_sorted: bool
) -> tuple[tarfile.TarFile, dict[str, tarfile.TarInfo]] | None:
    archive = tarfile.TarFile(fileobj=file, tarinfo=_CheckedHeader, encoding="utf-8", errors="backslashreplace")
    by_path: dict[str, tarfile.TarInfo] = {}
    path = ""
    try:
        for info in archive:
            path = _path(info.name)
            if not info.isdir() and wanted(path, info.isreg()):
                if must_be_sorted and path <= next(reversed(by_path), ""):
                    return None
                by_path[path] = info
    except DAMAGE as error:
        raise tarfile.ReadError(f"in or just after {path}: {error}") from None
    if any(block.strip(b"\0") for block in blocks_of(file)):  # This also reaches the compressor's checksum.
        raise tarfile.ReadError("data follows its end")
    return archive, by_path
