"""The laws beyond the main job, for each text of a stored corpus."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from lexscale.laws.profile import Curves, profile_of
from lexscale.laws.results import Profile
from lexscale.options import CorpusSettings, load_part
from lexscale.pipeline.stored import open_corpora
from lexscale.pipeline.whole_texts import WholeText, map_texts, spool
from lexscale.settings import StrPath
from lexscale.stopping import stop_if_asked
from lexscale.warehouse import schemas


@dataclass(frozen=True)
class LawFits:
    corpus: str
    run_id: str  # of the analysis
    texts: Mapping[str, Profile]  # in order of name
    curves: Mapping[str, Curves] = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """What ``lexscale laws --json`` prints."""
        texts = [{"text": text, **vars(profile)} for text, profile in self.texts.items()]
        return {"corpus": self.corpus, "run_id": self.run_id, "texts": texts}


def fit_laws(
    corpus: str | None = None, *, config: StrPath | None = None, spark: Any = None, **settings: Any
) -> LawFits:
    """Give each text of a stored corpus an interval for α, and fit Heaps' law, Ebeling's and long-range correlation.

    The results go to the tables ``law_fits`` and ``curves``. The settings are the flags of ``lexscale laws``.
    """
    options = load_part(CorpusSettings, config, {"corpus": corpus, **settings})
    with open_corpora([options.corpus] if options.corpus else [], options, spark) as (engine, (stored,)):
        measure = partial(_measure, stored.settings.segment_length)
        found = sorted(map_texts(engine, stored, measure, "Fitting the laws"), key=lambda result: result[0])
        profiles, curves = {text: one for text, one, _ in found}, {text: one for text, _, one in found}
        result = LawFits(stored.name, stored.run_id, profiles, curves)
        points = (
            {"text": text, "law": law, "x": x, "y": y}
            for text, laws in curves.items()
            for law, curve in laws.items()
            for x, y in curve.items()
        )
        stored.store.replace({schemas.CURVES: points, schemas.LAW_FITS: result.to_dict()["texts"]})
    return result


def _measure(length: int, text: WholeText, _: range) -> list[tuple[str, Profile, Curves]]:
    stop_if_asked()
    return [(text.name, *profile_of(text.series, text.spellings, length, spool(len(text.series.ids))))]
