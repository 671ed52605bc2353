"""What a run reads, settled before it touches the warehouse."""

import posixpath
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from lexscale import locations
from lexscale.engines.protocol import TableName
from lexscale.errors import LexscaleError
from lexscale.options import AnalyzeSettings
from lexscale.progress import counted, log
from lexscale.settings import values_of
from lexscale.text.documents import Reading, Source
from lexscale.text.formats import may_hold_chat
from lexscale.text.metadata import describe_files, sort_key
from lexscale.text.sources import find_inputs, split_glob
from lexscale.warehouse.schemas import FileRow

_NOTICE = re.compile(r"/(README|LICEN[CS]E|COPYING)(\.(txt|md|rst))?$", re.IGNORECASE)


@dataclass(frozen=True)
class Inputs:
    corpus: str
    sources: list[Source]  # in the corpus's order; a table is one source
    root: str  # Files and folders are named from here.
    metadata: Mapping[str, Mapping[str, str]]  # by path
    skipped: list[FileRow]  # The members of archives are not known before they are read.
    sort_by: str | None  # the column of the records, if they are to be sorted
    table: Any = None  # the path of a Delta table, a TableName or a Spark DataFrame


def reading_of(options: AnalyzeSettings) -> Reading:
    return Reading(**values_of(Reading, options))


def resolve_inputs(options: AnalyzeSettings, frame: Any) -> Inputs:
    """The inputs of settings whose paths are absolute, or of a DataFrame."""
    if [bool(options.paths), bool(options.table), frame is not None].count(True) != 1:
        raise LexscaleError("name one kind of input: files, folders or globs, or else a table")
    if not (corpus := corpus_name(options)):
        raise LexscaleError("a DataFrame has no name; give it one with corpus=")
    if frame is not None:
        return _table(options, corpus, "DataFrame", frame)
    if options.table:
        return _table(options, corpus, options.table, TableName(options.table))

    listing = find_inputs(options.paths, options.warehouse, options.exclude)
    if tables := [entry.location for entry in listing.entries if entry.is_folder]:
        if len(listing.entries) > 1:
            raise LexscaleError(f"{tables[0]}: a Delta table must be the only input; analyse it alone, or --exclude it")
        return replace(_table(options, corpus, tables[0], tables[0]), skipped=_rows(listing.skipped))

    own = options.metadata and locations.absolute(options.metadata)
    files = [entry for entry in listing.entries if entry.location != own]
    skipped = [*listing.skipped, *((entry, "the metadata") for entry in listing.entries if entry.location == own)]
    if not files:
        raise LexscaleError(f"{options.paths[0]}: every file is left out; check --exclude")
    metadata = describe_files([entry.location for entry in files], own)
    if own and (missing := [entry.location for entry in files if entry.location not in metadata.listed]):
        log.warning("%s has no row for %s, such as %s", own, counted(len(missing), "file"), missing[0])
    if notices := [path for path, *_ in files if _NOTICE.search(path) and path not in options.paths]:
        log.warning("%s is read as part of the corpus; --exclude leaves out such files", notices[0])
    sources = [
        Source(file.location, file.size, file.fingerprint, metadata.encodings.get(file.location, options.encoding))
        for file in files
    ]
    if options.speakers and not any(may_hold_chat(source, Reading(format=options.format)) for source in sources):
        raise LexscaleError("--speakers is for CHAT transcripts, and no input is one; for records, try --group-by")
    locations.let_settle(files)
    column = options.order_by or ""
    keys = {path: columns[column] for path, columns in metadata.columns.items() if column in columns}
    sources.sort(key=lambda source: sort_key(keys.get(source.path), column))
    root = files[0].location if options.paths == (files[0].location,) else listing.root  # An archive is like a folder.
    return Inputs(corpus, sources, root, metadata.columns, _rows(skipped), None if keys else options.order_by)


def _rows(skipped: Iterable[tuple[locations.Entry, str]]) -> list[FileRow]:
    return [FileRow(entry.location, entry.size, 0, 0, reason, {}) for entry, reason in skipped]


def _table(options: AnalyzeSettings, corpus: str, name: str, table: Any) -> Inputs:
    if not options.order_by:
        raise LexscaleError(f"{name}: a table has no order of its own; name a column with --order-by")
    if options.metadata or options.speakers:
        flag = "--metadata" if options.metadata else "--speakers"
        raise LexscaleError(f"{name}: {flag} is for files and does nothing to a table; drop it")
    source = Source(name, 0, "", "utf-8")
    return Inputs(corpus, [source], posixpath.dirname(name), {}, [], options.order_by, table)


def corpus_name(options: AnalyzeSettings) -> str | None:
    """The name that is given, or else that of the table or of the first path."""
    of_table = options.table and options.table.rpartition(".")[2].strip("`")
    return options.corpus or of_table or (default_name(options.paths[0]) if options.paths else None)


def default_name(path: str) -> str:
    """The last name before any wildcard, less suffixes such as ".txt.gz", as it can be typed in a later command."""
    name = unicodedata.normalize("NFC", posixpath.basename(split_glob(path)[0]))
    name = "".join(character if character.isprintable() else " " for character in name)
    return re.sub(r"(?<=.)(\.[A-Za-z][A-Za-z0-9]{0,7})+$", "", name).strip() or "corpus"
