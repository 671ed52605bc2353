"""The main job: ingest, count, fit and store."""

import json
import posixpath
import re
import uuid
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from datetime import UTC, datetime
from typing import Any

from lexscale import __version__, locations
from lexscale.engines import open_engine
from lexscale.engines.local import LocalEngine
from lexscale.engines.protocol import Engine
from lexscale.errors import LexscaleError
from lexscale.options import AnalyzeSettings
from lexscale.pipeline.count import count
from lexscale.pipeline.duplicates import find_duplicates
from lexscale.pipeline.fit import fit
from lexscale.pipeline.grouping import Grouping
from lexscale.pipeline.ingest import ingest
from lexscale.pipeline.results import Analysis, Text
from lexscale.pipeline.store import Store
from lexscale.pipeline.stretches import plan_stretches
from lexscale.pipeline.survey import survey
from lexscale.settings import StrPath, load
from lexscale.text.documents import Reading, Source
from lexscale.text.sources import find_inputs, split_glob
from lexscale.text.tokenizers import get_tokenizer
from lexscale.warehouse.folder import FORMAT_VERSION, Warehouse
from lexscale.warehouse.schemas import FileRow, RunRow, Span
from lexscale.warehouse.staging import Staging

_ROWS_FOR_THE_DRIVER = 200_000  # So few documents are surveyed in less time than a Spark job takes to start.


def analyze(
    paths: StrPath | Iterable[StrPath] | None = None,
    *,
    config: StrPath | None = None,
    spark: Any = None,
    **settings: Any,
) -> Analysis:
    """Measure the laws of files, folders or globs, and make the results the corpus's rows in the warehouse.

    The settings are the flags of ``lexscale analyze``, such as ``group_by="file"``; they win over those in the YAML
    file ``config``. ``spark`` is a session to run on, which is left running.
    """
    started = datetime.now(UTC)
    options = load(AnalyzeSettings, config, {"paths": paths, **settings})
    if not options.paths:
        raise LexscaleError("no input; name a file, a folder or a glob")
    get_tokenizer(options.tokenizer)  # A wrong name is refused once, and not for each file.
    warehouse, named = Warehouse.at(options.warehouse), options.corpus is not None
    options = replace(options, paths=tuple(map(locations.absolute, options.paths)), warehouse=warehouse.root)
    corpus = options.corpus or _default_name(options.paths[0])
    listing = find_inputs(options.paths, warehouse.root)
    sources = [Source(file.location, file.size, file.modified_ns, options.encoding) for file in listing.entries]
    run_id = f"{started:%Y%m%dT%H%M%S}-{uuid.uuid4().hex[:8]}"

    with open_engine(options.engine, options.workers, spark) as engine, warehouse.locked():
        staging = Staging(warehouse.path(warehouse.make_folder("staging")), corpus, run_id)
        store = Store(engine, warehouse, staging)
        if not named:
            store.refuse_other_paths(options.paths)
        earlier = warehouse.shards(corpus)
        try:
            spans, _ = ingest(engine, warehouse, corpus, sources, Reading(options.tokenizer), options.piece_bytes)
            grouping = Grouping(options.group_by, corpus, listing.root)
            texts, files, word_stats = _measure(engine, warehouse, staging, options, sources, spans, grouping)
            stored = json.dumps(asdict(replace(options, corpus=corpus)), ensure_ascii=False)
            run = RunRow(started, None, "running", stored, engine.name, __version__, FORMAT_VERSION, len(files), 0, 0)
            store.commit(run, files, spans, texts, word_stats)
        except BaseException:
            if not store.touched:
                warehouse.remove_shards(corpus, keep=earlier)
            raise
        warehouse.remove_shards(corpus, keep={span.shard for span in spans})
    return Analysis(corpus, run_id, warehouse.root, len(files), tuple(texts))


def _measure(
    engine: Engine,
    warehouse: Warehouse,
    staging: Staging,
    options: AnalyzeSettings,
    sources: Sequence[Source],
    spans: Sequence[Span],
    grouping: Grouping,
) -> tuple[list[Text], list[FileRow], list[str]]:
    stretches = plan_stretches(warehouse, spans, grouping, engine.workers, options.piece_bytes)
    surveyor = LocalEngine(options.workers) if sum(span.rows for span in spans) < _ROWS_FOR_THE_DRIVER else engine
    duplicates = find_duplicates(surveyor, stretches)
    sizes = survey(surveyor, stretches)
    tokens = {text: sizes.texts[text].tokens for text in sorted(sizes.texts)}
    if not any(tokens.values()):
        raise LexscaleError(f"{options.paths[0]}: no tokens were found; check the files, --encoding and --tokenizer")
    results = count(engine, stretches, sizes, options.segment_length, staging)
    laws = fit(engine, tokens, (summary for result in results for summary in result.summaries), options)
    texts = [
        Text(
            **vars(laws[text]),
            text=text,
            documents=sizes.texts[text].documents,
            duplicates=duplicates[text],
            metadata={},
        )
        for text in tokens
    ]
    files = [FileRow(source.path, source.size, **vars(sizes.files[source.path]), skipped=None) for source in sources]
    return texts, files, [file for result in results for file in result.files]


def _default_name(path: str) -> str:
    """The last name before any wildcard, less suffixes such as ".txt.gz"."""
    name = posixpath.basename(split_glob(path)[0])
    return re.sub(r"(?<=.)(\.[A-Za-z][A-Za-z0-9]{0,7})+$", "", name) or "corpus"
