"""One row for each text: all that the overview needs of it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from lexscale.reporting.reader import Reader, Row
from lexscale.reporting.wording import without_suffixes

Item = TypeVar("Item")
Key = TypeVar("Key")

_TEXTS = """
with main as (
    select corpus, texts.* exclude (corpus), json_extract(runs.settings, '$.segment_length')::bigint as segment_length
    from texts join runs using (corpus, run_id) where list_contains($corpora, corpus)
)
select corpus, text, main.run_id, documents, main.tokens, main.types, note, metadata, duplicates, zipf_verdict,
    segment_length, segments, taylor_fits.alpha, c, taylor_fits.epsilon, alpha_low, alpha_high,
    model, beta, p_value, simulations
from main
left join taylor_fits using (corpus, text, segment_length)
left join law_fits using (corpus, text, segment_length)
left join (select * from zipf_fits where best) using (corpus, text)
order by corpus, text
"""


@dataclass(frozen=True, eq=False)
class Text:
    """A text with its Taylor fit at the run's main segment length, and the best of its Zipf fits."""

    corpus: str
    text: str
    name: str  # for people: the first of its title, its bare file name and its full name that no other text has
    run_id: str
    documents: int
    tokens: int
    types: int
    note: str | None
    metadata: Mapping[str, str]
    duplicates: int
    zipf_verdict: str
    segment_length: int
    segments: int | None
    alpha: float | None
    c: float | None
    epsilon: float | None
    alpha_low: float | None
    alpha_high: float | None
    model: str | None
    beta: float | None
    p_value: float | None
    simulations: int | None
    group: str = ""

    @property
    def key(self) -> dict[str, str]:
        """The parameters of a query about this text."""
        return {"corpus": self.corpus, "text": self.text}

    @property
    def full_name(self) -> str:
        return f"{self.corpus}/{self.text}"


def read_texts(tables: Reader, corpora: Sequence[str]) -> list[Text]:
    rows = tables.rows(_TEXTS, corpora=corpora)
    for row in rows:
        row["metadata"] = {key: value for key, value in row["metadata"] or () if value}
    uses = Counter(name for row in rows for name in set(_names(row)))
    return [Text(**row, name=min(_names(row), key=uses.__getitem__)) for row in rows]


def _names(row: Row) -> list[str]:
    corpus, text = row["corpus"], row["text"]
    bare = text if text == corpus else without_suffixes(text)
    return [row["metadata"].get("title", bare), bare, text, f"{corpus}/{bare}", f"{corpus}/{text}"]


def split(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    """The items by key, the commonest key first, and otherwise in the order given."""
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(sorted(groups.items(), key=lambda group: -len(group[1])))
