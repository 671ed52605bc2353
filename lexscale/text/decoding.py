"""Bytes in a named encoding to UTF-8, with errors that name the byte."""

import codecs
import functools
from collections.abc import Iterable, Iterator

from lexscale.errors import LexscaleError
from lexscale.text.strings import read_only
from lexscale.text.utf8 import is_utf8

_WORTH_A_KERNEL = 1 << 14  # bytes. Beyond them it checks many times as fast as decoding, and frees the GIL.


@functools.cache
def is_seekable(encoding: str) -> bool:
    """Whether a reader can start in the middle of a file: true of UTF-8, and where each byte is one character."""
    decoder = codecs.getincrementaldecoder(encoding)
    return encoding == "utf-8" or all(len(decoder("replace").decode(bytes([byte]))) == 1 for byte in range(256))


def transcode(blocks: Iterable[bytes], encoding: str, name: str, offset: int = 0) -> Iterator[bytes]:
    """Blocks of the file ``name``, the first at byte ``offset``, in UTF-8.

    UTF-8 itself passes unchecked, since a block may end inside a character: ``check_utf8`` is for that.
    """
    decoder = codecs.getincrementaldecoder(encoding)()
    wide = encoding.startswith(("utf-16", "utf-32"))
    try:
        for block in blocks:
            if not offset and encoding != "utf-8" and block.startswith(codecs.BOM_UTF8):
                raise LexscaleError(f"{name}: marked as UTF-8, not {encoding}; name its encoding with --encoding utf-8")
            if not wide and (null := block.find(0)) >= 0:
                raise LexscaleError(
                    f"{name}: byte {offset + null} is 0x00, so this is a binary file; "
                    "leave it out or, if it is UTF-16 text, pass --encoding utf-16"
                )
            offset += len(block)
            yield block if encoding == "utf-8" else decoder.decode(block).encode()
        decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        raise _undecodable(name, encoding, error, offset - len(error.object)) from None
    except UnicodeError as error:
        raise LexscaleError(f"{name}: not {encoding} text ({error}); name its encoding with --encoding") from None


def check_utf8(data: bytes | bytearray | memoryview, name: str, offset: int) -> None:
    """Refuse text that is not UTF-8. It starts at byte ``offset`` of the file ``name``."""
    if len(data) > _WORTH_A_KERNEL and is_utf8(read_only(data)):
        return
    try:
        str(data, "utf-8")
    except UnicodeDecodeError as error:
        raise _undecodable(name, "utf-8", error, offset) from None


def _undecodable(name: str, encoding: str, error: UnicodeDecodeError, offset: int) -> LexscaleError:
    marked = not offset and error.object.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    example = "utf-8" if encoding != "utf-8" else "utf-16" if marked else "latin-1"  # Any bytes pass for Latin-1.
    return LexscaleError(
        f"{name}: byte {offset + error.start} (0x{error.object[error.start]:02x}) is not valid {encoding}; "
        f"name the file's encoding with --encoding, such as --encoding {example}"
    )
