"""The main job: ingest, count, fit and store."""

import json
import uuid
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from lexscale import __version__, locations
from lexscale.engines import open_engine
from lexscale.engines.protocol import Engine
from lexscale.errors import LexscaleError
from lexscale.options import AnalyzeSettings
from lexscale.pipeline.count import Counting, count
from lexscale.pipeline.fit import fit
from lexscale.pipeline.grouping import BY_PATH, NO_VALUE, Grouping
from lexscale.pipeline.ingest import ingest
from lexscale.pipeline.inputs import Inputs, resolve_inputs
from lexscale.pipeline.layout import lay_out, surveyor_of
from lexscale.pipeline.results import Analysis, Text
from lexscale.pipeline.store import Store
from lexscale.pipeline.survey import Survey, document_lengths
from lexscale.pipeline.views import views_of
from lexscale.pipeline.word_stats import stage_word_stats
from lexscale.settings import StrPath, load, split_frame
from lexscale.text.documents import Source
from lexscale.text.tokenizers import get_tokenizer
from lexscale.warehouse import shards
from lexscale.warehouse.folder import FORMAT_VERSION, Warehouse
from lexscale.warehouse.schemas import FileRow, RunRow, Span
from lexscale.warehouse.staging import Staging

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession


def analyze(
    paths: "StrPath | Iterable[StrPath] | DataFrame | None" = None,
    *,
    config: StrPath | None = None,
    spark: "SparkSession | None" = None,
    **settings: Any,
) -> Analysis:
    """Measure the laws of files, folders, globs or a Spark DataFrame, and store them as the corpus's rows.

    The settings are the flags of ``lexscale analyze``, such as ``group_by="file"``; they win over those in the YAML
    file ``config``. ``spark`` is a session to run on, which is left running.
    """
    started = datetime.now(UTC)
    paths, frame, spark = split_frame(paths, spark)
    options = load(AnalyzeSettings, config, {"paths": paths, **settings})
    get_tokenizer(options.tokenizer)  # A wrong name is refused once, and not for each file.
    warehouse = Warehouse.at(options.warehouse)
    options = replace(options, paths=tuple(map(locations.absolute, options.paths)), warehouse=warehouse.root)
    inputs = resolve_inputs(options, frame)
    corpus, run_id = inputs.corpus, f"{started:%Y%m%dT%H%M%S}-{uuid.uuid4().hex[:8]}"

    with (
        open_engine(options.engine or (options.table and "spark"), options.workers, spark) as engine,
        warehouse.locked(),
    ):
        staging = Staging(warehouse.path(warehouse.make_folder("staging")), corpus, run_id)
        store, earlier = Store(engine, warehouse, staging), warehouse.shards(corpus)
        if not options.corpus:
            store.refuse_other_input(options)
        try:
            spans, faults = ingest(engine, warehouse, inputs, options)
            texts, sizes, word_stats = _measure(engine, warehouse, staging, inputs, options, spans)
            files = [_file_row(source, sizes, faults, inputs) for source in inputs.sources] + inputs.skipped
            read = len(inputs.sources) - len(faults)
            stored = json.dumps(asdict(replace(options, corpus=corpus)) | {"root": inputs.root}, ensure_ascii=False)
            run = RunRow(
                started, None, "running", stored, engine.name, __version__, FORMAT_VERSION, read, 0, len(files) - read
            )
            store.commit(run, files, spans, texts, word_stats)
        except BaseException:
            if not store.touched:
                warehouse.remove_shards(corpus, keep=earlier)
            raise
        warehouse.remove_shards(corpus, keep={span.shard for span in spans})
    return Analysis(corpus, run_id, options, tuple(files), tuple(texts))


def _measure(
    engine: Engine,
    warehouse: Warehouse,
    staging: Staging,
    inputs: Inputs,
    options: AnalyzeSettings,
    spans: Sequence[Span],
) -> tuple[list[Text], Survey, list[str]]:
    """The texts with their laws, the survey, and the staged files of word_stats."""
    column, length = options.group_by, options.segment_length
    if not any(span.tokens for span in spans):
        raise LexscaleError(f"{inputs.sources[0].path}: no tokens were found; check the input and --tokenizer")
    grouping = Grouping.of(column, inputs.corpus, inputs.root, inputs.metadata)
    sizes, duplicates = lay_out(engine, warehouse, spans, grouping, options, staging.folder)
    if column not in BY_PATH and set(sizes.texts) == {NO_VALUE}:
        known = set(shards.column_names(warehouse.path(spans[0].shard))).union(*inputs.metadata.values())
        choices = ", ".join([*BY_PATH, *sorted(known)])
        raise LexscaleError(f"no document has a value in the column {column!r}; --group-by takes {choices}")
    within = document_lengths(surveyor_of(engine, spans), sizes.stretches) if options.within_documents else {}
    views = {
        text: views_of(text, sizes.texts[text].tokens, length, options.sweep, within.get(text))
        for text in sorted(sizes.texts)
    }
    counted = count(engine, sizes.stretches, views, Counting(staging.folder, options.within_documents))
    texts = [
        Text(
            **vars(laws),
            text=text,
            documents=sizes.texts[text].documents,
            duplicates=duplicates[text],
            metadata=_shared([inputs.metadata.get(path, {}) for path in sizes.sources[text]])
            | ({} if column in BY_PATH or text == NO_VALUE else {column: text}),
        )
        for text, laws in fit(engine, views, counted.summaries, options).items()
    ]
    fits = {text.text: line for text in texts if (line := text.taylor_at(length))}
    return texts, sizes, stage_word_stats(engine, staging, counted.files, length, fits)


def _file_row(source: Source, sizes: Survey, faults: Mapping[str, str], inputs: Inputs) -> FileRow:
    path, size = source.path, sizes.files[source.path]
    return FileRow(path, source.size, size.documents, size.tokens, faults.get(path), inputs.metadata.get(path, {}))


def _shared(rows: Sequence[Mapping[str, str]]) -> dict[str, str]:
    """The columns in which all the rows agree."""
    return {key: value for key, value in sorted(rows[0].items()) if all(row.get(key) == value for row in rows)}
