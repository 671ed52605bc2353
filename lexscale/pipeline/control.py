"""Controls: what α a text would have without some of its structure."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from lexscale.errors import LexscaleError
from lexscale.laws import controls
from lexscale.laws.results import ControlTest
from lexscale.laws.taylor import TaylorFit
from lexscale.options import ControlSettings, load_part
from lexscale.pipeline.control_samples import Sample, draw_samples
from lexscale.pipeline.stored import StoredCorpus, open_corpora
from lexscale.progress import counted, log
from lexscale.settings import StrPath, values_of
from lexscale.warehouse import schemas
from lexscale.warehouse.schemas import OfSample


@dataclass(frozen=True)
class Controls:
    corpus: str
    run_id: str  # of the analysis
    kind: str
    samples: tuple[Sample, ...]  # by text, and then by number
    tests: Mapping[str, ControlTest]  # by text

    def rows(self, fits: slice = slice(None)) -> list[dict[str, Any]]:
        return [values_of(OfSample, sample) | vars(fit) for sample in self.samples for fit in sample.taylor[fits]]

    def to_dict(self) -> dict[str, Any]:
        """What ``lexscale control --json`` prints: the rows at the main segment length."""
        tests = [{"text": text, "kind": self.kind, **vars(test)} for text, test in self.tests.items()]
        return {"corpus": self.corpus, "run_id": self.run_id, "samples": self.rows(slice(1)), "tests": tests}


def control(
    corpus: str | None = None, *, config: StrPath | None = None, spark: Any = None, **settings: Any
) -> Controls:
    """Measure α on shuffled or generated versions of each text of a stored corpus, and test its own α against them.

    The results replace those of the same ``kind`` in the tables ``controls``, ``control_tests`` and
    ``control_points``. The settings are the flags of ``lexscale control``.
    """
    options = load_part(ControlSettings, config, {"corpus": corpus, **settings})
    with open_corpora([options.corpus] if options.corpus else [], options, spark) as (engine, (stored,)):
        fits = _own_fits(stored, options.kind)
        samples = sorted(draw_samples(engine, stored, fits, options), key=lambda one: (one.text, one.sample))
        alphas = defaultdict(list)
        for sample in samples:
            alphas[sample.text].append(sample.taylor[0].alpha)
        tests = {text: controls.against_controls(fits[text][0], alphas[text]) for text in alphas}
        result = Controls(stored.name, stored.run_id, options.kind, tuple(samples), tests)
        new = {
            schemas.CONTROLS: result.rows(),
            schemas.CONTROL_POINTS: [vars(point) for sample in samples for point in sample.points],
            schemas.CONTROL_TESTS: result.to_dict()["tests"],
        }
        others = {table: [row for row in stored.store.read(table) if row["kind"] != options.kind] for table in new}
        stored.store.replace({table: [*others[table], *new[table]] for table in new})
    return result


def _own_fits(stored: StoredCorpus, kind: str) -> dict[str, list[TaylorFit]]:
    """The fits, the main one first, of each text that this kind of control can be made for."""
    main, fits = stored.settings.segment_length, defaultdict(list)
    for row in sorted(stored.store.read(schemas.TAYLOR_FITS), key=lambda row: row["segment_length"] != main):
        if row["segment_length"] == main or row["text"] in fits:
            fits[row["text"]].append(TaylorFit(**values_of(TaylorFit, row)))
    if not fits:
        raise LexscaleError(f"no text of {stored.name!r} has a Taylor fit to test; the column texts.note says why")
    if len(fits) < len(stored.survey.texts):
        log.warning("Left out %s with no Taylor fit", counted(len(stored.survey.texts) - len(fits), "text"))
    if kind == "documents" and all(stored.survey.texts[text].documents == 1 for text in fits):
        raise LexscaleError(f"each text of {stored.name!r} is one document, which has no order; use --kind shuffle")
    if kind == "documents" and stored.settings.within_documents:
        raise LexscaleError(
            f"the segments of {stored.name!r} lie inside documents, whose order cannot move α; "
            "use --kind within-documents"
        )
    return {text: [first, *sorted(rest, key=lambda fit: fit.segment_length)] for text, (first, *rest) in fits.items()}
