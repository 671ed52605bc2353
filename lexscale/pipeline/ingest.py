"""Ingest: the input to shards. Only the files that the last inventory does not hold as they are now are read."""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import pyarrow as pa

from lexscale.engines.protocol import FILE, Engine, Tasks
from lexscale.errors import LexscaleError
from lexscale.laws.moments import grouped
from lexscale.options import AnalyzeSettings
from lexscale.pipeline.faults import sort_out, warn_of_idle_globs
from lexscale.pipeline.grouping import encoded
from lexscale.pipeline.inputs import Inputs, reading_of
from lexscale.pipeline.inventory import Inventory, Stamp, recipe_of
from lexscale.pipeline.merging import Merge
from lexscale.pipeline.ordering import Faults, Reader, sample_keys, sort_and_tokenise, with_path
from lexscale.pipeline.repacking import repack
from lexscale.pipeline.results import Progress
from lexscale.pipeline.sharding import Extent, ShardWriter
from lexscale.progress import counted, stage
from lexscale.stopping import stop_if_asked
from lexscale.text.documents import Documents, Reading
from lexscale.text.formats import documents_of, read_part
from lexscale.text.pattern import PatternTimeoutError
from lexscale.text.pieces import LARGEST_PIECE, Piece, plan_pieces, weight
from lexscale.text.strings import as_arrow
from lexscale.text.tokenizers import RunTooLongError
from lexscale.warehouse import shards
from lexscale.warehouse.folder import SHARDS, Warehouse, corpus_key
from lexscale.warehouse.journal import Header
from lexscale.warehouse.schemas import FileRow


@dataclass(frozen=True)
class Ingested:
    root: str  # Files and folders are named from here.
    files: list[FileRow]  # not yet with their documents and tokens
    inventory: Inventory
    read: int
    reused: int

    def progress(self, header: Header, status: str) -> Progress:
        tokens = sum(extent.tokens for extent in self.inventory.extents)
        return Progress(header.corpus, header.run_id, status, tokens, self.read, self.reused)


def ingest(
    engine: Engine, warehouse: Warehouse, inputs: Inputs, options: AnalyzeSettings, before: Inventory | None = None
) -> Ingested:
    folder, reading = warehouse.make_folder(f"{SHARDS}/{corpus_key(inputs.corpus)}"), reading_of(options)
    job = _Job(engine, warehouse, folder, inputs, options, before or Inventory())
    order = f"{'records' if inputs.sort_by else 'files'} by {options.order_by or ''}"
    if scan := inputs.table is not None and engine.scan(inputs.table):
        steps = recipe_of(inputs.sources[0], reading)
        stamps = {file: Stamp(fingerprint, steps) for file, fingerprint in scan.files.items()}
        order += f" in {inputs.sources[0].path}"  # Its rows name it as their source.
    else:
        stamps = {source.path: Stamp(source.fingerprint, recipe_of(source, reading)) for source in inputs.sources}
    kept = job.before.unchanged(order, stamps, warehouse)
    changed = [source for source in inputs.sources if source.path not in kept]
    if scan:
        files = [file for file in stamps if file not in kept]
        read: Reader = partial(_read_rows, reading, inputs.sources[0].path)
        extents, left_out = job.sorted(read, scan.rows(files) if files else [], kept)
    else:
        pieces = plan_pieces(changed, reading, engine.workers, options.piece_bytes) if changed else []
        if inputs.sort_by:
            extents, left_out = job.sorted(partial(_read_piece, reading), pieces, kept)
        else:
            extents, left_out = job.in_place(pieces, kept)
    if not any(extent.tokens for extent in extents):
        raise LexscaleError(f"{inputs.sources[0].path}: no tokens were found; check the input and --tokenizer")

    faults = {source.path: left_out.pop(source.path) for source in changed if source.path in left_out}
    stamps = {file: stamp for file, stamp in stamps.items() if file not in faults}
    members = {file: found for file, found in job.before.left_out.items() if file in kept} | _by_archive(
        left_out, stamps
    )
    rows = [FileRow(s.path, s.size, 0, 0, faults.get(s.path), inputs.metadata.get(s.path, {})) for s in inputs.sources]
    rows += inputs.skipped
    rows += [FileRow(path, 0, 0, 0, why, {}) for file in sorted(members) for path, why in sorted(members[file].items())]
    warn_of_idle_globs(options.exclude, rows)
    return Ingested(
        inputs.root, rows, Inventory.of(order, stamps, members, extents), len(stamps) - len(kept), len(kept)
    )


@dataclass(frozen=True)
class _Job:
    engine: Engine
    warehouse: Warehouse
    folder: str
    inputs: Inputs
    options: AnalyzeSettings
    before: Inventory

    def in_place(self, pieces: list[Piece], kept: Collection[str]) -> tuple[list[Extent], Faults]:
        """The extents of files whose documents stay in their order, and what was left out."""
        work = partial(_ingest_piece, self.warehouse, self.folder, reading_of(self.options))
        with stage(f"Tokenising {counted(len(self.inputs.sources) - len(kept), 'file')}", len(pieces)) as advance:
            results = self.engine.map(work, pieces, advance) if pieces else []
            left_out = {path: fault for _, found in reversed(results) for path, fault in found.items()}
            faults, new = sort_out(left_out, self.inputs, self.options), [one for some, _ in results for one in some]
        by_source = defaultdict(list)
        for extent in (*(one for one in self.before.extents if one.source in kept), *new):
            by_source[extent.source].append(extent)
        live = [one for source in self.inputs.sources if source.path not in faults for one in by_source[source.path]]
        everything = (*self.before.extents, *new)
        return repack(self.engine, self.warehouse, self.folder, live, everything, self.options.piece_bytes), left_out

    def sorted(self, read: Reader, tasks: Tasks[Any], kept: Collection[str]) -> tuple[list[Extent], Faults]:
        """The same for records that are sorted."""
        engine, place, column = self.engine, (self.warehouse, self.folder), str(self.inputs.sort_by)
        old, gone = self.before.extents if kept else [], frozenset(self.before.files).difference(kept)
        if old and not gone and isinstance(tasks, list) and not tasks:
            return old, {}
        sample = sample_keys(engine, read, tasks, column, self.options.piece_bytes or LARGEST_PIECE)
        sort_out(sample.faults, self.inputs, self.options)
        extents = []
        if old or column in sample.columns:
            merge, reading = Merge.plan(engine, self.warehouse, old, gone, sample.limits()), reading_of(self.options)
            new = sort_and_tokenise(
                engine, *place, read, tasks, reading, column, merge.limits, frozenset(sample.faults)
            )
            extents = merge.run(engine, *place, new, self.options.piece_bytes)
        # Nulls go last, so the first row tells.
        if not extents or not shards.read_documents(self.warehouse.path(extents[0].shard), ["key"])[0][0].is_valid:
            known = f"; the columns are {', '.join(sorted(sample.columns))}" if sample.columns else ""
            raise LexscaleError(
                f"{self.inputs.sources[0].path}: no document has a value in the column {column!r} that --order-by "
                f"names{known or '; check that there are records'}"
            )
        return extents, sample.faults


def _by_archive(members: Faults, files: Mapping[str, Stamp]) -> dict[str, Faults]:
    found: dict[str, Faults] = {}
    for member, reason in members.items():
        archive = member
        while archive not in files and archive != (archive := posixpath.dirname(archive)):
            pass
        if archive in files:
            found.setdefault(archive, {})[member] = reason
    return found


def _read_piece(reading: Reading, piece: Piece, faults: Faults) -> Iterator[tuple[str, str, Documents]]:
    for part in piece:
        path = part.source.path
        try:
            for documents in read_part(part, reading, faults):
                stop_if_asked()
                if len(documents.texts):
                    yield path, path, documents
        except RunTooLongError as error:
            faults.setdefault(path, with_path(path, error))
        except LexscaleError as error:
            faults.setdefault(path, str(error))


def _read_rows(reading: Reading, name: str, rows: pa.Table, _: Faults) -> Iterator[tuple[str, str, Documents]]:
    codes, files = encoded(rows[FILE].cast(pa.string()))
    for code, chosen in grouped(codes):
        of_file = rows if len(files) == 1 else rows.take(as_arrow(chosen))
        yield name, files[code], documents_of(of_file.drop_columns([FILE]), name, reading)


def _ingest_piece(warehouse: Warehouse, folder: str, reading: Reading, piece: Piece) -> tuple[list[Extent], Faults]:
    warehouse.check_shared(folder)
    writer, faults = ShardWriter(warehouse, folder, reading, sum(weight(part.source) for part in piece)), Faults()
    for path, _, documents in _read_piece(reading, piece, faults):
        try:
            if path not in faults:
                writer.add(path, documents)
        except PatternTimeoutError as error:
            raise LexscaleError(with_path(path, error)) from None
        except LexscaleError as error:
            faults[path] = with_path(path, error)
    return writer.close(), faults
