"""Taylor's law, text by text, with the burstiest and the steadiest words."""

from functools import partial
from statistics import median

from lexscale.progress import counted
from lexscale.reporting.parts import Finding, Listing, Panel, Plot, Section
from lexscale.reporting.plots.scatter import Line, Points, taylor_scatter
from lexscale.reporting.reader import Reader, Row
from lexscale.reporting.subject import Subject
from lexscale.reporting.texts import Text
from lexscale.reporting.wording import listed, number, quoted, shown

MOST_POINTS = 5000
MOST_LENGTHS = 3  # the segment lengths that get findings and figures of their own
_GRIDS = (260, 180, 120, 70)  # cells across the plot; the last cannot have too many
_LISTED_WORDS = 14
_BURSTY_FROM = 0.53  # Shuffled text stays below this at any length that gives a fit.

# A text's words, or a control's points, one for each cell of a grid. The word farthest from the line stands for a cell.
_THINNED = """
with points as ({points}),
range as (
    select log(max(mean) / min(mean)) + 1e-9 as width, log(max(std) / min(std)) + 1e-9 as height,
        min(mean) as least_mean, min(std) as least_std
    from points
),
cells as (
    select min(point) as point, sum(words)::bigint as words from points, range
    group by floor(log(mean / least_mean) / width * $grid), floor(log(std / least_std) / height * $grid)
)
select unnest(point), words from cells order by words, point
"""
_OF_TEXT = "from word_stats where corpus = $corpus and text = $text and residual is not null"
_WORDS = f"""
select mean, std, 1 as words, struct_pack(nearness := -abs(residual), word, count, residual, mean, std) as point
{_OF_TEXT}
"""


def taylor_section(subject: Subject) -> Section:
    lengths, panels = list(subject.by_length.items())[:MOST_LENGTHS], list[Panel]()
    findings = [_overall(length, texts, alone=len(lengths) == 1) for length, texts in lengths]
    if not findings:
        findings.append(Finding("No text has a Taylor exponent.", _why_not(subject.texts[0])))
    for text in subject.detailed:
        if text.alpha is None:
            panels.append(Panel(text, _why_not(text)))
            continue
        bursty, steady = (_ranked_words(subject.tables, text, side) for side in (1, -1))
        if bursty and not any(panel.blocks for panel in panels):
            findings.append(_words_finding(text, bursty, steady))
        words = _word_listing("Burstiest words", bursty), _word_listing("Steadiest words", steady)
        # An unfinished run can leave a fit without its words.
        panels.append(Panel(text, f"{_exponent(text)}.", [_scatter(subject, text), words] if bursty else []))
    intro = (
        "Cut a text into segments of equal length and count a word in each. The deviation σ of its counts grows as "
        "their mean μ to a power α. Words scattered at random give an α near 0.5, and words that come in bursts raise "
        "it. A word far above the line belongs to a topic; one far below is spread evenly. Its residual is log₁₀ "
        "of its σ over the line’s."
    )
    return Section("taylor", "Taylor’s law", intro, findings, panels=panels)


def thinned(tables: Reader, points: str, **parameters: str) -> Points:
    """At most ``MOST_POINTS`` of the query ``points``, which gives mean, std, words and a struct ``point``."""
    for grid in _GRIDS:
        found = tables.columns(_THINNED.format(points=points), grid=grid, **parameters)
        if len(found["words"]) <= MOST_POINTS:
            break
    return found


def _scatter(subject: Subject, text: Text) -> Plot:
    assert text.alpha is not None and text.c is not None
    points = thinned(subject.tables, _WORDS, **text.key)
    line = Line(f"α = {text.alpha:.3f}, ε = {text.epsilon:.3f}", text.alpha, text.c)
    return Plot(
        subject.figure_name("taylor", text),
        f"The {points['words'].sum():,} words whose count varies. A darker dot holds more of them. Point at a dot, or "
        "tap it, to read its word.",
        partial(taylor_scatter, text.name, text.segment_length, points, line),
    )


def _ranked_words(tables: Reader, text: Text, side: int) -> list[Row]:
    query = f"select word, count, residual {_OF_TEXT} order by $side * residual desc, word limit {_LISTED_WORDS}"
    return tables.rows(query, side=side, **text.key)


def _word_listing(title: str, words: list[Row]) -> Listing:
    rows = [(shown(row["word"], 18), f"{row['count']:,}", number(row["residual"], "+.2f")) for row in words]
    return Listing(title, ("word", "count", "residual"), rows)


def _why_not(text: Text) -> str:
    note = text.note or "the tables hold no Taylor fit"
    return f"{note[0].upper()}{note[1:]}."


def _exponent(text: Text) -> str:
    interval = f" (95% interval {text.alpha_low:.3f} to {text.alpha_high:.3f})" if text.alpha_low is not None else ""
    return f"α = {text.alpha:.3f}{interval} over {text.segments:,} segments of {text.segment_length:,} tokens"


def _overall(length: int, texts: list[Text], alone: bool) -> Finding:
    alphas = {text: text.alpha or 0 for text in texts}
    middle, low, high = (
        median(alphas.values()),
        min(alphas, key=alphas.__getitem__),
        max(alphas, key=alphas.__getitem__),
    )
    claim = "Words come in bursts" if middle >= _BURSTY_FROM else "Bursts are weak"
    headline = f"{claim}." if alone and middle >= _BURSTY_FROM else f"{claim} in segments of {length:,} tokens."
    scale = "Shuffled words give about 0.5" + (", and novels about 0.58." if length == 5620 else ".")
    if len(texts) == 1:
        return Finding(headline, f"{quoted(low.name)} has the Taylor exponent {_exponent(low)}. {scale}")
    return Finding(
        headline,
        f"Over {counted(len(texts), 'text')} in segments of {length:,} tokens, the median Taylor exponent α is "
        f"{middle:.3f}. It runs from {low.alpha:.3f} in {quoted(low.name)} to {high.alpha:.3f} in {quoted(high.name)}. "
        f"{scale}",
    )


def _words_finding(text: Text, bursty: list[Row], steady: list[Row]) -> Finding:
    top, bottom = (listed([quoted(row["word"], 24) for row in words]) for words in (bursty[1:5], steady[:4]))
    return Finding(
        f"The burstiest word of {quoted(text.name)} is {quoted(bursty[0]['word'], 24)}.",
        f"Then come {top}. The steadiest are {bottom}.",
    )
