"""Ingest: the input to shards."""

import json
from collections.abc import Iterator
from functools import partial
from typing import Any

import pyarrow as pa

from lexscale.engines.protocol import Engine, Tasks
from lexscale.errors import LexscaleError
from lexscale.options import AnalyzeSettings
from lexscale.pipeline.inputs import Inputs, reading_of
from lexscale.pipeline.ordering import Faults, Reader, ingest_in_order, sample_keys, with_path
from lexscale.pipeline.sharding import Extent, ShardWriter
from lexscale.progress import counted, log, stage
from lexscale.stopping import stop_if_asked
from lexscale.text.documents import Documents, Reading
from lexscale.text.formats import documents_of, read_part, recipe
from lexscale.text.pattern import PatternTimeoutError
from lexscale.text.pieces import LARGEST_PIECE, Piece, plan_pieces, weight
from lexscale.text.sources import EXCLUDED, is_excluded
from lexscale.text.tokenizers import RunTooLongError
from lexscale.warehouse.folder import Warehouse, shard_folder
from lexscale.warehouse.schemas import FileRow, Span


def ingest(engine: Engine, warehouse: Warehouse, inputs: Inputs, options: AnalyzeSettings) -> tuple[list[Span], Faults]:
    """Tokenise the input. Returns the spans, in the corpus's order, and the files that were skipped as unreadable."""
    reading = reading_of(options)
    folder = warehouse.make_folder(shard_folder(inputs.corpus))
    read: Reader
    tasks: Tasks[Any]
    if inputs.table is None:
        pieces = plan_pieces(inputs.sources, reading, engine.workers, options.piece_bytes)
        read, tasks = partial(_read_piece, reading), pieces
    else:
        read, tasks = partial(_read_rows, reading, inputs.sources[0].path), engine.scan(inputs.table)
    if inputs.sort_by:
        sample = sample_keys(engine, read, tasks, inputs.sort_by, options.piece_bytes or LARGEST_PIECE)
        faults = _unreadable(sample.faults, inputs, options)
        return ingest_in_order(engine, warehouse, folder, read, tasks, reading, inputs.sort_by, sample), faults

    with stage(f"Tokenising {counted(len(inputs.sources), 'file')}", len(pieces)) as advance:
        results = engine.map(partial(_ingest_piece, warehouse, folder, reading), pieces, advance)
        left_out = {path: fault for _, found in reversed(results) for path, fault in found.items()}
        faults = _unreadable(left_out, inputs, options)
    by_path, spans = {source.path: source for source in inputs.sources}, list[Span]()
    for extent in (extent for extents, _ in results for extent in extents if extent.source not in faults):
        source = by_path[extent.source]
        steps, fingerprint = json.dumps(recipe(source, reading), sort_keys=True), f"{source.size}:{source.modified_ns}"
        spans.append(Span(sequence=len(spans), fingerprint=fingerprint, recipe=steps, **extent._asdict()))
    return spans, faults


def _unreadable(left_out: Faults, inputs: Inputs, options: AnalyzeSettings) -> Faults:
    """The faults of whole files. The rest are members of archives, which go to ``inputs.skipped``."""
    paths = {source.path for source in inputs.sources}
    faults = {path: fault for path, fault in left_out.items() if path in paths}
    _refuse_or_report(faults, inputs, options)
    inputs.skipped.extend(FileRow(path, 0, 0, 0, left_out[path], {}) for path in sorted(left_out.keys() - paths))
    for pattern in options.exclude:
        if not any(row.skipped == EXCLUDED and is_excluded(row.path, [pattern]) for row in inputs.skipped):
            log.warning("--exclude %s matches no file, so it left nothing out", pattern)
    return faults


def _refuse_or_report(faults: Faults, inputs: Inputs, options: AnalyzeSettings) -> None:
    """Name every file that cannot be read, so that they can all be mended before the next try."""
    if options.skip_unreadable and len(faults) < len(inputs.sources):
        for path in sorted(faults):
            log.warning("Skipped %s", faults[path])
    elif len(faults) == 1:
        (fault,) = faults.values()
        mixed = len(inputs.sources) > 1 and "--encoding" in fault  # That flag alone could garble the other files.
        raise LexscaleError(fault + " (for this file alone, use --metadata)" * mixed)
    elif faults:
        error = LexscaleError(
            f"{len(faults):,} files cannot be read; mend them, give each its encoding with --metadata, "
            "or leave them out with --exclude or --skip-unreadable"
        )
        for path in sorted(faults):
            error.add_note(faults[path])
        raise error


def _read_piece(reading: Reading, piece: Piece, faults: Faults) -> Iterator[tuple[str, Documents]]:
    for part in piece:
        path = part.source.path
        try:
            for documents in read_part(part, reading, faults):
                stop_if_asked()
                if len(documents.texts):
                    yield path, documents
        except RunTooLongError as error:
            faults.setdefault(path, with_path(path, error))
        except LexscaleError as error:
            faults.setdefault(path, str(error))


def _read_rows(reading: Reading, name: str, rows: pa.Table, _: Faults) -> Iterator[tuple[str, Documents]]:
    if len((documents := documents_of(rows, name, reading)).texts):
        yield name, documents


def _ingest_piece(warehouse: Warehouse, folder: str, reading: Reading, piece: Piece) -> tuple[list[Extent], Faults]:
    writer, faults = ShardWriter(warehouse, folder, reading, sum(weight(part.source) for part in piece)), Faults()
    for path, documents in _read_piece(reading, piece, faults):
        try:
            if path not in faults:
                writer.add(path, documents)
        except PatternTimeoutError as error:
            raise LexscaleError(with_path(path, error)) from None
        except LexscaleError as error:
            faults[path] = with_path(path, error)
    return writer.close(), faults
