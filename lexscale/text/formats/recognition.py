"""Which format a file is in: by its name and, where that says nothing, by how it begins."""

import functools
import re
from typing import NamedTuple

from lexscale.errors import LexscaleError
from lexscale.text.documents import Reading
from lexscale.text.formats.aozora import is_aozora
from lexscale.text.formats.delimited import looks_delimited
from lexscale.text.formats.subtitles import TIMING

HEAD_BYTES = 4096

_CODECS = {"gz": "gzip", "gzip": "gzip", "bz2": "bzip2", "xz": "xz", "zst": "zstd", "zstd": "zstd"}
_SHORT_TARS = {"tgz": "gzip", "tbz": "bzip2", "tbz2": "bzip2", "txz": "xz", "tzst": "zstd"}
_SUFFIXES = {
    "jsonl": "jsonl ndjson jsonlines json",
    "csv": "csv",
    "tsv": "tsv tab",
    "parquet": "parquet parq pq",
    "wet": "wet warc",
    "subtitles": "srt vtt",
    "chat": "cha",
    "midi": "mid midi",
}
_FORMATS = {suffix: format for format, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_UNREAD = re.compile(
    "xls[xmb]?|od[stp]|docx?|pptx?|pdf|rtf|epub|mobi|fb2|x?html?|xml|sgml?|tei|ttml|ass|ssa|ipynb|conllu?|wat"
    "|avro|orc|arrow|feather|sqlite|7z|rar|lz4"
)
_OPENING = re.compile(
    rf"""\s*+(?: (?P<jsonl> (?:\[\s*+)?\{{\s*+(?:"[^"\n]*+"|'\w++')\s*+: )
               | (?P<wet> WARC/\d\.\d+\r?\n )
               | (?P<subtitles> WEBVTT(?:[ \t].*)?[\r\n] | \d++[ \t]*+[\r\n]++{TIMING} )
               | (?P<chat> @(?:UTF8|Begin)[ \t]*[\r\n] | @(?:Font|PID):\t )
               | (?P<mediawiki> (?:<\?xml[^>]*+>\s*+)?<mediawiki[\s>] )
               | (?P<unread> <\?xml\s | (?i:<!DOCTYPE\ html | <html[\s>]) | %PDF-\d | \{{\\rtf\d ) )""",
    re.VERBOSE,
)
_MAGIC = {b"PAR1\x15": "parquet", b"MThd\0": "midi"}


class Naming(NamedTuple):
    codec: str | None
    suffix: str  # the one before the codec's, in lower case

    @property
    def is_archive(self) -> bool:
        return self.suffix in ("zip", "tar")


def naming(path: str) -> Naming:
    return _naming(*path.rpartition("/")[2].lower().split(".")[1:][-2:])


@functools.lru_cache(256)
def _naming(*suffixes: str) -> Naming:
    before, last = ("", "", *suffixes)[-2:]
    if last in _SHORT_TARS:
        return Naming(_SHORT_TARS[last], "tar")
    return Naming(_CODECS[last], before) if last in _CODECS else Naming(None, last)


def named_format(suffix: str, reading: Reading) -> str | None:
    """The format that the settings or the suffix give, if any."""
    if reading.format or reading.tokenizer == "midi":
        return reading.format or "midi"
    return None if suffix == "json" and _is_code(reading) else _FORMATS.get(suffix)


def shown_format(start: bytes, head: str, suffix: str, name: str, reading: Reading) -> str:
    """The format of a file whose name gives none. ``head`` is its ``start``, decoded."""
    if magic := _MAGIC.get(start[:5]):
        return magic
    if not start:
        return "text"
    opening = match.lastgroup if (match := _OPENING.match(head)) else None
    if _is_code(reading):  # JSON in a source tree is a setting, unless it has the text column.
        has_column = opening == "jsonl" and re.search(rf'(?i)"{re.escape(reading.text_column)}"\s*:', head)
        return "jsonl" if has_column else "text"
    if opening == "unread" or (opening != "mediawiki" and _UNREAD.fullmatch(suffix)):
        raise LexscaleError(
            f"{name}: a file of records or markup that lexscale does not read; save it as plain text, CSV or JSONL, "
            "leave it out with --exclude, or pass --format text to count it as it is"
        )
    return opening or ("csv" if looks_delimited(head, reading) else "aozora" if is_aozora(head) else "text")


def _is_code(reading: Reading) -> bool:
    return reading.tokenizer.startswith("code")
