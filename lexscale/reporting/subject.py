"""What a report is about: its corpora, their texts, and the groups that these fall into."""

import json
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pyarrow as pa

from lexscale.errors import LexscaleError
from lexscale.options import WarehouseSettings
from lexscale.report_options import ReportSettings
from lexscale.reporting.choice import by_group, choose_grouping, choose_texts, group_of
from lexscale.reporting.plots.palette import Palette
from lexscale.reporting.reader import Reader, Row
from lexscale.reporting.texts import Text, read_texts, split
from lexscale.reporting.wording import listed, shown, slugs
from lexscale.settings import suggest


@dataclass(frozen=True)
class Subject:
    """Its ``tables`` also have ``members``: the corpus, text, group_name, segment_length and alpha of each text."""

    tables: Reader
    warehouse: str
    corpora: list[str]
    runs: list[Row]  # oldest first
    settings: Mapping[str, Mapping[str, Any]]  # of the run that wrote each corpus's texts
    texts: list[Text]
    group_by: str
    detailed: list[Text]

    @cached_property
    def by_length(self) -> dict[int, list[Text]]:
        """The texts that have an α, by segment length, the commonest first. No figure of α mixes two of these."""
        return split((text for text in self.texts if text.alpha is not None), lambda text: text.segment_length)

    @cached_property
    def palette(self) -> Palette:
        return Palette(list(by_group(self.texts)))

    def figure_name(self, kind: str, text: Text) -> str:
        return f"{kind}-{slugs([one.text for one in self.detailed])[self.detailed.index(text)]}"

    def length_name(self, kind: str, length: int) -> str:
        return kind if len(self.by_length) == 1 else f"{kind}-{length}"

    def command(self, name: str, *flags: str, corpora: Sequence[str] | None = None) -> str:
        """A command to type, in backticks: on this warehouse, and by default on the first corpus in detail."""
        corpora = [(self.detailed or self.texts)[0].corpus] if corpora is None else corpora
        where = [] if self.warehouse == WarehouseSettings.warehouse else ["--warehouse", self.warehouse]
        words = [word if word.isprintable() and "`" not in word else "NAME" for word in (*corpora, *flags, *where)]
        return f"`lexscale {name} {shlex.join(words)}`"


def read_subject(tables: Reader, options: ReportSettings) -> Subject:
    corpora = _corpora(tables, options.corpora)
    runs = tables.rows("select * from runs where list_contains($corpora, corpus) order by started_at", corpora=corpora)
    texts = read_texts(tables, corpora)
    if not texts:
        raise LexscaleError(f"no run on {listed([*map(repr, corpora)])} has finished; run 'lexscale analyze' again")
    group_by = choose_grouping(texts, options.group_by)
    texts = [replace(text, group=group_of(text, group_by)) for text in texts]
    members = {
        "corpus": [text.corpus for text in texts],
        "text": [text.text for text in texts],
        "group_name": [text.group for text in texts],
        "segment_length": [text.segment_length for text in texts],
        "alpha": pa.array([text.alpha for text in texts], pa.float64()),
    }
    tables.add("members", pa.table(members))
    current = {text.run_id for text in texts}
    settings = {run["corpus"]: json.loads(run["settings"]) for run in runs if run["run_id"] in current}
    detailed = choose_texts(texts, options.text, options.max_texts)
    return Subject(tables, options.warehouse, corpora, runs, settings, texts, group_by, detailed)


def _corpora(tables: Reader, wanted: Sequence[str]) -> list[str]:
    known = [row["corpus"] for row in tables.rows("select distinct corpus from runs order by corpus")]
    for name in wanted:
        if name not in known:
            raise LexscaleError(f"the warehouse has no corpus {name!r}; {shown(suggest(name, known), 200)}")
    return list(dict.fromkeys(wanted)) or known
