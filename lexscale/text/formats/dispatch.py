"""Which reader a file gets."""

import gzip
import zlib
from collections.abc import Iterator

from lexscale import locations
from lexscale.errors import LexscaleError
from lexscale.text import gutenberg
from lexscale.text.decoding import is_seekable
from lexscale.text.documents import Documents, Part, Reading, Source
from lexscale.text.plain import read_plain
from lexscale.text.tokenizers import get_tokenizer


def is_compressed(source: Source) -> bool:
    return source.path.lower().endswith(".gz")


def is_splittable(source: Source, reading: Reading) -> bool:
    """Whether several workers can each read a part of the file."""
    return not is_compressed(source) and is_seekable(source.encoding) and get_tokenizer(reading.tokenizer).can_cut


def recipe(source: Source, reading: Reading) -> dict[str, object]:
    """All that the source's tokens depend on, besides its bytes."""
    return {
        "tokenizer": reading.tokenizer,
        "tokenizer_version": get_tokenizer(reading.tokenizer).version,
        "encoding": source.encoding,
        "cleanup_version": gutenberg.VERSION,
    }


def read_part(part: Part, reading: Reading) -> Iterator[Documents]:
    """The documents of a part, in order."""
    source = part.source
    try:
        with locations.open_file(source.path) as raw:
            file = gzip.GzipFile(fileobj=raw) if is_compressed(source) else raw
            yield from read_plain(
                file,  # type: ignore[arg-type]
                source.path,
                source.encoding,
                get_tokenizer(reading.tokenizer),
                part.start,
                part.stop,
            )
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise LexscaleError(f"{source.path}: a damaged or truncated gzip file ({error}); fetch it again") from None
    except OSError as error:
        raise LexscaleError(f"{source.path}: {error.strerror or error}; check that it can be read") from None
