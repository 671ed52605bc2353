"""Ingest: input files to shards."""

import json
from collections import Counter
from collections.abc import Sequence
from functools import partial

from lexscale.engines.protocol import Engine
from lexscale.errors import LexscaleError
from lexscale.pipeline.sharding import Extent, ShardWriter
from lexscale.progress import counted, stage
from lexscale.text.documents import Reading, Source
from lexscale.text.formats import read_part, recipe
from lexscale.text.pieces import Piece, plan_pieces, weight
from lexscale.text.tokenizers import RunTooLongError
from lexscale.warehouse.folder import Warehouse, shard_folder
from lexscale.warehouse.schemas import Span

Faults = dict[str, str]  # by path: why the file cannot be read


def ingest(
    engine: Engine,
    warehouse: Warehouse,
    corpus: str,
    sources: Sequence[Source],
    reading: Reading,
    piece_bytes: int | None,
) -> tuple[list[Span], Faults]:
    """Tokenise the sources. Returns the spans of those that could be read, in the corpus's order, and the rest."""
    pieces = plan_pieces(sources, reading, engine.workers, piece_bytes)
    work = partial(_ingest_piece, warehouse, warehouse.make_folder(shard_folder(corpus)), reading)
    with stage(f"Tokenising {counted(len(sources), 'file')}", len(pieces)) as advance:
        results = engine.map(work, pieces, advance)
        faults = {path: fault for _, found in reversed(results) for path, fault in found.items()}
        refuse(faults)
    by_path, spans, sequence = {source.path: source for source in sources}, [], Counter[str]()
    recipes: dict[str, str] = {}
    for extent in (extent for extents, _ in results for extent in extents if extent.source not in faults):
        source = by_path[extent.source]
        steps = recipe(source, reading)
        stored = recipes.get(key := repr(steps)) or recipes.setdefault(key, json.dumps(steps, sort_keys=True))
        fingerprint = f"{source.size}:{source.modified_ns}"
        spans.append(Span(sequence=sequence[source.path], fingerprint=fingerprint, recipe=stored, **extent._asdict()))
        sequence[source.path] += 1
    return spans, faults


def refuse(faults: Faults) -> None:
    """Name every file that cannot be read, so that they can all be mended before the next try."""
    if len(faults) == 1:
        raise LexscaleError(*faults.values())
    if faults:
        error = LexscaleError(f"{len(faults):,} files cannot be read:")
        for path in sorted(faults):
            error.add_note(faults[path])
        raise error


def _ingest_piece(warehouse: Warehouse, folder: str, reading: Reading, piece: Piece) -> tuple[list[Extent], Faults]:
    writer, faults = ShardWriter(warehouse, folder, reading, sum(weight(part.source) for part in piece)), Faults()
    for part in piece:
        path = part.source.path
        try:
            for documents in read_part(part, reading):
                writer.add(path, documents)
        except RunTooLongError as error:
            faults.setdefault(path, f"{path}: {error}")
        except LexscaleError as error:
            faults.setdefault(path, str(error))
    return writer.close(), faults
