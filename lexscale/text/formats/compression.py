"""Compressed streams, and what goes wrong in reading them."""

import bz2
import gzip
import lzma
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from lexscale.errors import LexscaleError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

DAMAGE = (EOFError, zlib.error, lzma.LZMAError, zstd.ZstdError, tarfile.TarError, zipfile.BadZipFile)


def _open_zstd(file: IO[bytes]) -> Any:
    window = zstd.DecompressionParameter.window_log_max  # Large dumps are packed with --long=31.
    return zstd.ZstdFile(file, options={window: window.bounds()[1]})


_OPENERS: dict[str, Any] = {"gzip": gzip.open, "bzip2": bz2.open, "xz": lzma.open, "zstd": _open_zstd}


@contextmanager
def unpacked(file: IO[bytes], codec: str, name: str) -> Iterator[IO[bytes]]:
    """The content of a compressed file, which the caller reads to its end."""
    try:
        with _OPENERS[codec](file) as stream:
            yield stream
            # Some decompressors stop in silence at a later member that is damaged, and all accept an empty file.
            if not stream.read(1) and (file.read(1) or not file.tell()):
                raise EOFError("it does not end where its data does")
    except (*DAMAGE, OSError) as error:
        if isinstance(error, tarfile.TarError) or getattr(error, "errno", None):
            raise
        raise damaged(name, f"{codec} file", error) from None


def damaged(name: str, kind: str, error: Exception) -> LexscaleError:
    return LexscaleError(f"{name}: a damaged or truncated {kind} ({error}); fetch it again")
