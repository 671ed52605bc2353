"""Which column of a count file holds what. Where the file does not settle that, the user is asked."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from lexscale.errors import LexscaleError
from lexscale.text.count_cells import ONE_COLUMN, SPACES, Row, is_number, parse_count

_TITLE_ROWS = 30
_NAMES = {
    "count": r"(abs(olute)?|raw|word|token|term|total)?(counts?|freq(uency|uencies|count)?|occurrences?)|tokens|[fmn]",
    "types": r"(n|no|num|number|count)(of)?(word)?(types|words)|(word)?types|typecount|vm|nr"
    r"|freq(uency)?offreq(uency|uencies)?",
    "label": r"(word|token)?(id|rank|index)|word(form)?|token|type|term|lemma|form|item|unnamed|",
}
_BROKEN = re.compile(r"(?i)nan?|n/a|null|none|-?inf(inity)?|#[a-z/0]+[!?]|#n/a|[^\w\s#]?\d+[^\s\d]?")
_ASK = "give --layout spectrum (frequency, types), words (word, count) or leipzig (rank, word, count)"


@dataclass(frozen=True)
class Layout:
    """Where the data lie. A negative column counts from the right, past a word that may hold spaces."""

    name: str
    first_line: int
    header: list[str] | None
    width: int
    count: int
    types: int | None
    phrases: bool  # Whether spare cells in a row may be more words of its entry.


def find_layout(rows: Sequence[Row], separator: str, asked: str | None) -> Layout:
    """The layout of a file, from its first rows and the name that the user gave, if any."""
    widths = Counter(len(cells) for _, cells in rows if any(map(is_number, cells)))
    if 2 * widths.total() < len(rows) - _TITLE_ROWS or not widths:
        raise LexscaleError("no list of counts was found; for running text, give --layout text")
    width = max(widths, key=lambda width: (widths[width], -width))
    if separator == SPACES:  # Entries of several words make rows wider; the narrowest common rows show the columns.
        width = min((w for w in widths if w > 1 and 4 * widths[w] > widths[width]), default=width)
    typical = [cells for _, cells in rows if len(cells) == width and any(map(is_number, cells))]
    columns = list(zip(*typical, strict=True))
    numeric = [i for i, column in enumerate(columns) if 2 * sum(map(is_number, column)) > len(column)]
    words = [i for i, column in enumerate(columns) if i not in numeric and any(column)]
    if not numeric:
        raise LexscaleError("no column holds counts; for running text, give --layout text")

    def place(column: int) -> int:
        return column - width if separator == SPACES and words and column > words[0] else column

    first = _first_row(rows, width, [place(column) for column in numeric], separator)
    header = rows[first - 1][1] if first else None
    data = [cells for _, cells in rows[first:] if len(cells) == width]
    values = {i: [value for cells in data if (value := parse_count(cells[i])) is not None] for i in numeric}
    whole = {i: column for i, column in values.items() if 2 * len(column) > len(data)} or values
    roles = _roles(header, width, separator)
    if any(role == "types" for column, role in roles.items() if column >= width):
        raise LexscaleError(f"a column that the header on line {rows[first - 1][0]} names is empty; fill or remove it")
    name, count, types = _choose(whole, bool(words), roles, asked)
    header = header if any(roles.get(column) for column in whole) else None
    widest = len(header) if header and separator != SPACES else 0  # Named columns may be empty in most rows.
    phrases = separator == SPACES and bool(words)
    return Layout(name, rows[first][0], header, max(width, widest), place(count), types, phrases)


def _role(name: str) -> str | None:
    letters = re.sub(r"[\W\d_]", "", name.casefold())
    return next((role for role, pattern in _NAMES.items() if re.fullmatch(pattern, letters)), None)


def _roles(header: list[str] | None, width: int, separator: str) -> dict[int, str | None]:
    if header is None:
        return {}
    if separator == ONE_COLUMN:
        header = re.split("[,;\t]", header[0])
    if header[0] == "#" and len(header) == width + 1:
        header = header[1:]
    if len(header) == width - 1 and all(map(_role, header)) and separator in (SPACES, "\t"):
        header = ["", *header]  # R writes no name above its row numbers.
    fits = len(header) == width if separator == SPACES else len(header) >= width
    return dict(enumerate(map(_role, header))) if fits else {}


def _first_row(rows: Sequence[Row], width: int, numeric: Sequence[int], separator: str) -> int:
    """The position of the first row of data, below any title and header."""
    top = [cells for _, cells in rows[:_TITLE_ROWS]]
    data = [i for i, cells in enumerate(top) if len(cells) >= width and any(_is_value(cells[c]) for c in numeric)]
    # A title may end in a year and so pass for data. A header under it gives it away.
    headers = [i for i, cells in enumerate(top[: data[2] if len(data) > 2 else -1]) if _is_header(cells, width)]
    if headers:
        return headers[-1] + 1
    if not (data := [i for i in data if len(top[i]) == width or not top[i][0].startswith("#")]):
        raise LexscaleError(f"no counts in the first {_TITLE_ROWS} rows; remove what stands above them")
    first = data[0]
    doubtful = None
    if len(top[first]) > width and all(len(cells) <= width for _, cells in rows[first + 1 :]):
        doubtful = first
    elif first and separator != SPACES and len(above := top[first - 1]) > 1 and any(map(is_number, above)):
        doubtful = first - 1
    if doubtful is not None:
        raise LexscaleError(
            f"line {rows[doubtful][0]} may be a title or data, as its cells differ from those below; "
            "mend it, remove it, or put a header under it"
        )
    return first


def _is_value(cell: str) -> bool:
    """Whether a cell is a number or a failed attempt at one, and so no title."""
    return is_number(cell) or bool(_BROKEN.fullmatch(cell))


def _is_header(cells: list[str], width: int) -> bool:
    roles = [_role(cell) for cell in cells]
    return len(cells) == width and "count" in roles and all(roles) and not any(map(_is_value, cells))


def _choose(
    numeric: dict[int, list[int]], has_words: bool, roles: dict[int, str | None], asked: str | None
) -> tuple[str, int, int | None]:
    """The layout's name, the column of the counts, and that of the types if it is a spectrum."""
    columns = list(numeric)
    counts, types, labels = ([i for i in columns if roles.get(i) == role] for role in _NAMES)
    if len(counts) == len(types) == 1 and asked in (None, "spectrum"):
        return "spectrum", counts[0], types[0]
    if asked == "spectrum":
        if len(columns) != 2:
            raise LexscaleError("a spectrum has two columns of numbers, the frequency and its types; check --layout")
        return ("spectrum", columns[1], columns[0]) if types == columns[:1] else ("spectrum", columns[0], columns[1])
    if asked == "counts" and len(columns) > 1:
        raise LexscaleError(f"there are {len(columns)} columns of numbers, not one count a line; {_ASK}")
    name = asked or ("counts" if not has_words else "words" if len(columns) == 1 else "leipzig")
    if len(counts) == 1 and (has_words or asked or len(labels) == len(columns) - 1):
        return name, counts[0], None
    if len(columns) == 1:
        if has_words and not asked and len(values := numeric[columns[0]]) > 10 and _rises(values):
            raise LexscaleError("the only numbers rise like ranks; add the counts, or give --layout words if they are")
        return name, columns[0], None
    if len(unlabelled := [i for i in columns if i not in labels]) == 1 and (has_words or asked):
        return name, unlabelled[0], None
    if len(columns) == 2 and (asked or (has_words and not counts and _are_ranks(*numeric.values()))):
        if asked == "words" and has_words:
            raise LexscaleError("two columns could be the counts; add a header that names one of them 'count'")
        return name, columns[1], None
    if len(columns) == 2:
        raise LexscaleError(f"two columns of numbers can be read in more than one way; {_ASK}, or add such a header")
    raise LexscaleError(f"{len(columns)} columns hold numbers; write one row a word, under a header that names 'count'")


def _rises(values: Sequence[int]) -> bool:
    return all(a < b for a, b in pairwise(values))


def _are_ranks(ranks: Sequence[int], counts: Sequence[int]) -> bool:
    """Whether the first column numbers the rows, in any order, and is not itself the counts."""
    if _rises(ranks):
        return True
    falling = all(a[1] >= b[1] for a, b in pairwise(sorted(zip(ranks, counts, strict=False))))
    return falling and len(set(ranks)) > len(set(counts))
