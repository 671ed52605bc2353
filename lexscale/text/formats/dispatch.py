"""From a source, through its containers, to the reader of each file in it."""

import io
from collections.abc import Generator, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import IO

from lexscale import locations
from lexscale.errors import LexscaleError
from lexscale.text import gutenberg
from lexscale.text.decoding import is_seekable
from lexscale.text.documents import Documents, Part, Reading, Source
from lexscale.text.formats import aozora, chat, subtitles
from lexscale.text.formats.ahead import AHEAD_BYTES, read_ahead
from lexscale.text.formats.archives import spooled, tar_members, zip_members
from lexscale.text.formats.blocks import whole_text
from lexscale.text.formats.compression import DAMAGE, damaged, unpacked
from lexscale.text.formats.delimited import read_delimited
from lexscale.text.formats.jsonl import has_one_a_line, read_jsonl
from lexscale.text.formats.mediawiki import read_mediawiki
from lexscale.text.formats.parquet import read_parquet
from lexscale.text.formats.recognition import HEAD_BYTES, named_format, naming, shown_format
from lexscale.text.formats.records import column_key, in_batches
from lexscale.text.formats.wet import read_wet
from lexscale.text.plain import read_plain
from lexscale.text.sources import EXCLUDED, is_excluded, is_litter
from lexscale.text.tokenizers import get_tokenizer

VERSION = 1  # raised whenever a reader gives other documents or columns for some file
DEEPEST_ARCHIVE = 3


@dataclass(frozen=True)
class _File:
    """A source, or a member of an archive in it."""

    part: Part
    reading: Reading
    left_out: dict[str, str]
    member: str = ""
    archives: int = 0  # how many it lies in

    @property
    def name(self) -> str:
        return f"{self.part.source.path}: {self.member}" if self.member else self.part.source.path


def is_compressed(source: Source) -> bool:
    codec, suffix = naming(source.path)
    return bool(codec) or suffix == "zip" or named_format(suffix, Reading()) == "parquet"


def is_splittable(source: Source, reading: Reading) -> bool:
    """Whether several workers can each read a part of the file.

    Where the content then shows that they cannot, the first part is given all of it and the others nothing.
    """
    named = naming(source.path)
    if named.codec or named.is_archive:
        return False
    format = named_format(named.suffix, reading) or "text"
    can_cut = format == "jsonl" or (format == "text" and get_tokenizer(reading.tokenizer).can_cut)
    return format == "parquet" or (can_cut and is_seekable(source.encoding))


def may_hold_chat(source: Source, reading: Reading) -> bool:
    """False only if the settings or the suffix give another format."""
    return named_format(naming(source.path).suffix, reading) in (None, "chat")


def recipe(source: Source, reading: Reading) -> dict[str, object]:
    """All that the source's tokens depend on, besides its bytes."""
    named = naming(source.path)
    return {
        "tokenizer": reading.tokenizer,
        "tokenizer_version": get_tokenizer(reading.tokenizer).version,
        "encoding": source.encoding,
        "format": named_format(named.suffix, reading),
        "text_column": column_key(reading.text_column),
        "speakers": sorted(chat.speaker_codes(reading.speakers)),
        "exclude": sorted(reading.exclude) if named.is_archive else [],
        "reader_version": VERSION,
        "cleanup_version": gutenberg.VERSION,
    }


def read_part(part: Part, reading: Reading, left_out: dict[str, str] | None = None) -> Iterator[Documents]:
    """The documents of a part, in order. No batch is empty.

    ``left_out`` is given the reason for each member of an archive that is passed over, by ``archive/member``.
    """
    batches = _read_source(_File(part, reading, {} if left_out is None else left_out))
    is_large = part.source.size > AHEAD_BYTES // 2
    return read_ahead(batches) if is_large and not is_splittable(part.source, reading) else batches


def _read_source(file: _File) -> Generator[Documents, None, None]:
    part = file.part
    try:
        if not part.source.size:
            locations.look_up(part.source.path)  # This refuses a pipe, which opening would wait on for ever.
        with locations.open_file(part.source.path) as stream:
            yield from _unwrap(stream, file, quick=True)
    except OSError as error:
        raise LexscaleError(f"{part.source.path}: {error.strerror or error}; check that it can be read") from None


def _unwrap(stream: IO[bytes], file: _File, quick: bool) -> Iterator[Documents]:
    """The documents of a stream that may be compressed, or an archive. It is ``quick`` if it can seek at no cost."""
    named = naming(file.member or file.part.source.path)
    with ExitStack() as stack:
        if named.suffix == "tar" and not quick:  # Going back in it would unpack the archive around it again.
            stream, quick = stack.enter_context(spooled(stream)), True
        if named.codec:
            stream, quick = stack.enter_context(unpacked(stream, named.codec, file.name)), False
        if named.suffix == "zip" and not quick:
            stream = stack.enter_context(spooled(stream))
        if named.is_archive:
            yield from _read_archive(stream, file, named.suffix, quick)
        else:
            if not quick:
                stream = io.BufferedReader(stream, HEAD_BYTES)  # type: ignore[type-var]
                stack.callback(stream.detach)  # Else it would close the stream before its end has been checked.
            yield from _read_file(stream, file, named.suffix, quick)


def _read_archive(stream: IO[bytes], file: _File, kind: str, quick: bool) -> Iterator[Documents]:
    if file.archives == DEEPEST_ARCHIVE:
        raise LexscaleError(f"{file.name}: archives are nested over {DEEPEST_ARCHIVE} deep; unpack the outer ones")
    prefix = f"{file.member}/" if file.member else ""

    def wanted(path: str, regular: bool) -> bool:
        if any(map(is_litter, path.split("/"))):
            return False
        excluded = is_excluded(prefix + path, file.reading.exclude)
        if excluded or not regular:
            reason = EXCLUDED if excluded else "a link or a device in an archive"
            file.left_out[f"{file.part.source.path}/{prefix}{path}"] = reason
        return regular and not excluded

    members = zip_members(stream, file.name, wanted) if kind == "zip" else tar_members(stream, wanted, quick)
    inner = file
    try:
        for path, content, is_quick in members:
            inner = _File(Part(file.part.source), file.reading, file.left_out, prefix + path, file.archives + 1)
            for documents in _unwrap(content, inner, is_quick):
                yield documents if documents.member else replace(documents, member=inner.member)
    except (*DAMAGE, UnicodeDecodeError) as error:
        raise damaged(inner.name, f"{kind} archive", error) from None
    finally:
        members.close()
    if inner is file:
        raise LexscaleError(f"{file.name}: the archive holds no file to read; check it, and --exclude")


def _read_file(stream: IO[bytes], file: _File, suffix: str, quick: bool) -> Iterator[Documents]:
    if quick:
        start = stream.read(HEAD_BYTES)
        if len(start) < HEAD_BYTES:  # That was all of it, and system calls are most of what a small file costs.
            stream = io.BytesIO(start)
        stream.seek(0)
    else:
        start = stream.peek(HEAD_BYTES)  # type: ignore[attr-defined]
    head = start.decode(file.part.source.encoding, "replace").removeprefix("\ufeff")
    named = named_format(suffix, file.reading)
    format = named or shown_format(start, head, suffix, file.name, file.reading)
    if format not in ("text", "parquet") and not (format == "jsonl" and has_one_a_line(head)):
        if file.part.start:
            return
        file = replace(file, part=Part(file.part.source))
    try:
        if format == "parquet" and not quick:
            with spooled(stream) as copy:
                yield from _read_format(copy, file, format)
        else:
            yield from _read_format(stream, file, format)
    except LexscaleError as error:
        if named or format == "text":
            raise
        raise LexscaleError(f"{error} (it begins as {format} does; --format text reads it as plain text)") from None


def _read_format(stream: IO[bytes], file: _File, format: str) -> Iterator[Documents]:
    name, reading, encoding = file.name, file.reading, file.part.source.encoding
    match format:
        case "text":
            return read_plain(stream, name, encoding, get_tokenizer(reading.tokenizer), file.part.start, file.part.stop)
        case "jsonl":
            return read_jsonl(stream, name, encoding, reading, file.part.start, file.part.stop)
        case "parquet":
            return read_parquet(stream, name, reading, file.part.start, file.part.stop)
        case "csv" | "tsv":
            return read_delimited(stream, name, encoding, reading, tabs=format == "tsv")
        case "wet":
            return read_wet(stream, name)
        case "mediawiki":
            return read_mediawiki(stream, name, encoding)
        case "chat":
            spoken = chat.utterances(whole_text(stream, name, encoding), name, reading.speakers)
            return in_batches(spoken, chat.COLUMNS, name)
        case "subtitles":
            return in_batches([[subtitles.spoken_text(whole_text(stream, name, encoding), name)]], (), name)
        case "aozora":
            return in_batches([[aozora.body_text(whole_text(stream, name, encoding))]], (), name)
        case "midi":
            from lexscale.text.midi import read_midi

            return read_midi(stream, name)
    raise LexscaleError(f"unknown format {format!r}; see the choices of --format")
