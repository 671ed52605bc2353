"""The main job, whole or as far as the shards."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from lexscale import locations
from lexscale.engines.opening import engine_for
from lexscale.options import AnalyzeSettings
from lexscale.pipeline.attempt import Attempt, attempt_on, new_header, refuse_other_input
from lexscale.pipeline.drift import unless_drifted
from lexscale.pipeline.ingest import Ingested
from lexscale.pipeline.inputs import Inputs, resolve_inputs
from lexscale.pipeline.inventory import Inventory
from lexscale.pipeline.results import Analysis, Progress
from lexscale.pipeline.steps import count_step, fit_step, ingest_step
from lexscale.progress import log
from lexscale.settings import StrPath, load, split_frame
from lexscale.text.tokenizers import get_tokenizer
from lexscale.warehouse.folder import Warehouse
from lexscale.warehouse.shards import DamagedShardError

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

    Only what has changed since the last run is read. The settings are the flags of ``lexscale analyze``, such as
    ``group_by="file"``; they win over those in the YAML file ``config``. ``spark`` is a session to run on, which is
    left running. Past a limit on drift, the results are stored and ``DriftError`` is raised.
    """
    with _begin(paths, config, spark, settings) as (attempt, inputs, before):
        try:
            analysis = _all_steps(attempt, inputs, before)
        except DamagedShardError as error:
            if before is None:
                raise
            log.warning("All the input is read again, because of %s", str(error).partition(";")[0])
            analysis = _all_steps(attempt, inputs, None)
    return unless_drifted(analysis)


def ingest(
    paths: "StrPath | Iterable[StrPath] | DataFrame | None" = None,
    *,
    config: StrPath | None = None,
    spark: "SparkSession | None" = None,
    **settings: Any,
) -> Progress:
    """Begin a run as ``analyze`` does, and stop once the input is in shards. ``count`` and ``fit`` go on with it."""
    with _begin(paths, config, spark, settings) as (attempt, inputs, before):
        return ingest_step(attempt, inputs, before).progress(attempt.header, "ingested")


def _all_steps(attempt: Attempt, inputs: Inputs, before: Inventory | None) -> Analysis:
    ingested = ingest_step(attempt, inputs, before)
    return fit_step(attempt, ingested, *count_step(attempt, ingested))


@contextmanager
def _begin(
    paths: Any, config: StrPath | None, spark: Any, settings: dict[str, Any]
) -> Iterator[tuple[Attempt, Inputs, Inventory | None]]:
    paths, frame, spark = split_frame(paths, spark)
    options = load(AnalyzeSettings, config, {"paths": paths, **settings})
    get_tokenizer(options.tokenizer)  # A wrong name is refused once, and not for each file.
    warehouse = Warehouse.at(options.warehouse, options.catalog)
    paths = tuple(map(locations.absolute, options.paths))
    options = replace(options, paths=paths, warehouse=warehouse.root, catalog=warehouse.catalog)
    inputs = resolve_inputs(options, frame)
    with engine_for(warehouse, options, spark) as engine, warehouse.locked() as warehouse:
        if warehouse.turn and warehouse.turn.waited:  # The input may have changed meanwhile.
            inputs = resolve_inputs(options, frame)
        with attempt_on(engine, warehouse, options, new_header(engine, options, inputs.corpus)) as attempt:
            last = attempt.journal.last("ingested")
            refuse_other_input(attempt, header.settings if (header := attempt.journal.header(last)) else None)
            before = None if options.refresh else attempt.journal.content(last, Ingested)
            yield attempt, inputs, before.inventory if before else None
