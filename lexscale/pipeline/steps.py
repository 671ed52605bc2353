"""The three steps of a run. Each records what it made, so that another job can take the next."""

import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from lexscale.errors import LexscaleError
from lexscale.pipeline.attempt import Attempt, run_row
from lexscale.pipeline.count import Counting, count
from lexscale.pipeline.drift import measure_drift
from lexscale.pipeline.fit import Known, fit, worth_knowing
from lexscale.pipeline.grouping import BY_PATH, NO_VALUE, Grouping
from lexscale.pipeline.ingest import Ingested, ingest
from lexscale.pipeline.inputs import Inputs
from lexscale.pipeline.inventory import Inventory, parts_of
from lexscale.pipeline.layout import lay_out, surveyor_of
from lexscale.pipeline.results import Analysis, Text
from lexscale.pipeline.survey import Size, Survey, document_lengths
from lexscale.pipeline.views import View, views_of
from lexscale.pipeline.word_stats import Counted, stage_word_stats
from lexscale.text.pieces import LARGEST_PIECE
from lexscale.warehouse import shards
from lexscale.warehouse.schemas import FileRow

_PIECE_BYTES_FOR_A_KEPT_TOKEN = 8  # Sums are kept from 4 million tokens on. Fewer are counted again as quickly.


@dataclass(frozen=True)
class Outline:
    """A text, less its laws."""

    documents: int
    duplicates: int
    metadata: Mapping[str, str]
    views: list[View]


@dataclass(frozen=True)
class Tallied:
    files: list[FileRow]
    texts: dict[str, Outline]  # in order of name
    counted: Counted


def ingest_step(attempt: Attempt, inputs: Inputs, before: Inventory | None) -> Ingested:
    ingested = ingest(attempt.engine, attempt.warehouse, inputs, attempt.options, before)
    attempt.record("ingested", ingested, parts_of(ingested.inventory.shards))
    return ingested


def survey_of(attempt: Attempt, ingested: Ingested) -> tuple[Survey, Mapping[str, int]]:
    """Where each text lies, and its duplicates."""
    metadata, options = {row.path: row.metadata for row in ingested.files}, attempt.options
    grouping = Grouping.of(options.group_by, attempt.header.corpus, ingested.root, metadata)
    kept = [name for file in attempt.warehouse.own_files(attempt.journal.folder) if "sums-" in (name := _name(file))]
    spans = ingested.inventory.spans
    return lay_out(attempt.engine, attempt.warehouse, spans, grouping, options, attempt.staging.folder, kept)


def count_step(attempt: Attempt, ingested: Ingested) -> tuple[Tallied, Survey]:
    engine, warehouse, options, spans = attempt.engine, attempt.warehouse, attempt.options, ingested.inventory.spans
    (sizes, duplicates), column = survey_of(attempt, ingested), options.group_by
    metadata = {row.path: row.metadata for row in ingested.files}
    if column not in BY_PATH and set(sizes.texts) == {NO_VALUE}:
        known = set(shards.column_names(warehouse.path(spans[0].shard))).union(*metadata.values())
        choices = ", ".join([*BY_PATH, *sorted(known)])
        raise LexscaleError(f"no document has a value in the column {column!r}; --group-by takes {choices}")
    within = document_lengths(surveyor_of(engine, spans), sizes.stretches) if options.within_documents else {}
    texts = {
        text: Outline(
            size.documents,
            duplicates[text],
            _shared([metadata[path] for path in sizes.sources[text]])
            | ({} if column in BY_PATH or text == NO_VALUE else {column: text}),
            views_of(text, size.tokens, options.segment_length, options.sweep, within.get(text)),
        )
        for text, size in sorted(sizes.texts.items())
    }
    keep_from = (options.piece_bytes or LARGEST_PIECE) // _PIECE_BYTES_FOR_A_KEPT_TOKEN
    how = Counting(warehouse.path(attempt.journal.folder), options.within_documents, keep_from)
    counted = count(engine, sizes.stretches, {text: outline.views for text, outline in texts.items()}, how)
    files = [
        replace(row, **vars(sizes.files.get(row.path, Size()))) if not row.skipped else row for row in ingested.files
    ]
    return Tallied(files, texts, counted), sizes


def files_of(attempt: Attempt, counted: Counted, with_words: bool) -> list[str]:
    """What a count left in the journal's folder."""
    names = [*counted.kept, *(_name(file.path) for file in counted.files if with_words)]
    return [f"{attempt.journal.folder}/{name}" for name in names]


def fit_step(attempt: Attempt, ingested: Ingested, tallied: Tallied, survey: Survey | None) -> Analysis:
    engine, options, header, counted = attempt.engine, attempt.options, attempt.header, tallied.counted
    views, length = {text: outline.views for text, outline in tallied.texts.items()}, options.segment_length
    known = None if options.refresh else attempt.journal.content(attempt.journal.last("finished"), Known)
    laws = fit(engine, views, counted.summaries, options, known)
    texts = [
        Text(**vars(laws[text]), text=text, documents=one.documents, duplicates=one.duplicates, metadata=one.metadata)
        for text, one in tallied.texts.items()
    ]
    lines = {text.text: line for text in texts if (line := text.taylor_at(length))}
    word_stats = stage_word_stats(engine, attempt.staging, counted.files, length, lines)
    drift = measure_drift(attempt, lambda: survey or survey_of(attempt, ingested)[0])
    files = (ingested.read, ingested.reused, sum(bool(row.skipped) for row in tallied.files))
    run = run_row(header, "running", files, root=ingested.root)
    attempt.warehouse.mark()
    attempt.store.commit(run, attempt.died(), tallied.files, ingested.inventory.spans, texts, word_stats, drift)
    attempt.record("finished", worth_knowing(texts, options), files_of(attempt, counted, with_words=False))
    return Analysis(header.corpus, header.run_id, options, tuple(tallied.files), tuple(texts), *files[:2], tuple(drift))


def _name(path: str) -> str:
    return posixpath.basename(path)


def _shared(rows: Sequence[Mapping[str, str]]) -> dict[str, str]:
    """The columns in which all the rows agree."""
    return {key: value for key, value in sorted(rows[0].items()) if all(row.get(key) == value for row in rows)}
