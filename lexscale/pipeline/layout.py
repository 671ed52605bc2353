"""From spans to texts: which documents each has, in what order, and where the workers will find them."""

from collections import Counter
from collections.abc import Iterable, Sequence

from lexscale.engines.protocol import Engine
from lexscale.options import AnalyzeSettings
from lexscale.pipeline.duplicates import find_duplicates
from lexscale.pipeline.grouping import Grouping
from lexscale.pipeline.sharding import Extent
from lexscale.pipeline.stretches import plan_stretches
from lexscale.pipeline.survey import Survey, survey
from lexscale.warehouse.folder import Warehouse
from lexscale.warehouse.schemas import Span

_ROWS_FOR_THE_DRIVER = 200_000  # So few documents are surveyed in less time than a Spark job takes to start.


def lay_out(
    engine: Engine,
    warehouse: Warehouse,
    spans: Sequence[Span],
    grouping: Grouping,
    options: AnalyzeSettings,
    staging: str,
    kept: Iterable[str] = (),
) -> tuple[Survey, Counter[str]]:
    """The survey of the texts, and the duplicates in each. Files that the stretches need are put in ``staging``.

    ``kept`` names the files of sums that an earlier run left.
    """
    stretches = plan_stretches(warehouse, spans, grouping, engine.workers, options.piece_bytes, kept)
    surveyor = surveyor_of(engine, spans)
    duplicates, stretches = find_duplicates(surveyor, stretches, staging if options.deduplicate else None)
    return survey(surveyor, stretches, options.max_tokens), duplicates


def surveyor_of(engine: Engine, spans: Sequence[Span] | Sequence[Extent]) -> Engine:
    """The engine for a pass over the documents' rows, which reads no tokens."""
    return engine.driver if sum(span.rows for span in spans) < _ROWS_FOR_THE_DRIVER else engine
