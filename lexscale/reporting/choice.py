"""How the texts are grouped, and which of them get figures of their own."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from itertools import zip_longest

from lexscale.errors import LexscaleError
from lexscale.progress import log
from lexscale.report_options import TEXTS_BY_DEFAULT, TEXTS_BY_NAME
from lexscale.reporting.conditions import LANGUAGE_COLUMNS
from lexscale.reporting.plots.palette import COLOURS
from lexscale.reporting.texts import Text, split
from lexscale.reporting.wording import shown
from lexscale.settings import suggest


def choose_grouping(texts: Sequence[Text], wanted: str | None) -> str:
    known = ["corpus", "text", *sorted({key for text in texts for key in text.metadata})]
    if wanted is None:
        candidates = ["corpus", *LANGUAGE_COLUMNS, *["text"] * (len(texts) <= len(COLOURS))]
        return next((column for column in candidates if len({group_of(text, column) for text in texts}) > 1), "corpus")
    if wanted not in known:
        raise LexscaleError(f"no text has a value in the column {wanted!r}; {shown(suggest(wanted, known), 200)}")
    return wanted


def group_of(text: Text, column: str) -> str:
    return {"corpus": text.corpus, "text": text.name}.get(column) or text.metadata.get(column, "(none)")


def by_group(texts: Sequence[Text]) -> dict[str, list[Text]]:
    """The largest group first, and in each the longest text first."""
    return split(sorted(texts, key=lambda text: -text.tokens), lambda text: text.group)


def choose_texts(texts: Sequence[Text], patterns: Sequence[str], most: int | None) -> list[Text]:
    """The texts that the patterns name or, with none, the longest of each group in turn."""
    if not patterns:
        turns = zip_longest(*by_group(texts).values())
        ranked = sorted((text for turn in turns for text in turn if text), key=lambda text: text.alpha is None)
        return ranked[: TEXTS_BY_DEFAULT if most is None else most]
    named = list(dict.fromkeys(text for pattern in patterns for text in _matches(texts, pattern)))
    if most is None and len(named) > TEXTS_BY_NAME:
        log.warning("Showing the first %d of the %d texts named; --max-texts shows more", TEXTS_BY_NAME, len(named))
    return named[: TEXTS_BY_NAME if most is None else most]


def _matches(texts: Sequence[Text], pattern: str) -> list[Text]:
    # A name as it stands comes first, since it may itself hold brackets or a star.
    found = [text for text in texts if pattern in (text.text, text.full_name, text.name)]
    found = found or [text for text in texts if fnmatchcase(text.text, pattern) or fnmatchcase(text.full_name, pattern)]
    if not found:
        names = [text.text for text in texts]
        close = [name for name in names if pattern.casefold() in name.casefold()]
        advice = f"did you mean {close[0]!r}?" if close else suggest(pattern, names)
        raise LexscaleError(f"no text is named {pattern!r}; {shown(advice, 200)}")
    return found
