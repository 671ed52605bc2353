"""How α is distributed within each group of texts."""

from collections.abc import Sequence
from functools import partial
from statistics import median

from lexscale.reporting.parts import Block, Finding, Listing, Plot, Section
from lexscale.reporting.plots.distributions import Sample, alpha_label, boxes, histogram
from lexscale.reporting.plots.palette import GREY
from lexscale.reporting.sections.controls import KINDS
from lexscale.reporting.sections.taylor import MOST_LENGTHS
from lexscale.reporting.subject import Subject
from lexscale.reporting.texts import Text, split
from lexscale.reporting.wording import number, quoted, shown

MOST_BOXES = 24
_FEWEST_FOR_A_HISTOGRAM = 6

_CONTROLS = """
select kind, list(controls.alpha order by corpus, text, sample) as alphas,
    list(text || ', sample ' || sample order by corpus, text, sample) as names
from controls join members using (corpus, text, segment_length)
where segment_length = $length and list_contains($kinds, kind) group by kind order by list_position($kinds, kind)
"""


def groups_section(subject: Subject) -> Section:
    column, blocks, findings = shown(subject.group_by, 24), list[Block](), []
    title = f"Taylor exponent by {column}"
    for length, texts in list(subject.by_length.items())[:MOST_LENGTHS]:
        groups = split(texts, lambda text: text.group)
        samples = largest([_sample(name, subject.palette.colour(name), members) for name, members in groups.items()])
        controls = [
            Sample(KINDS[row["kind"]][0], GREY, row["alphas"], row["names"])
            for row in subject.tables.rows(_CONTROLS, length=length, kinds=list(KINDS))
        ]
        if len(texts) > 1 or controls:
            caption = box_caption(len(groups)) + " The controls of all the texts come first." * bool(controls)
            draw = partial(boxes, title, length, [*controls, *samples])
            blocks.append(Plot(subject.length_name("boxes", length), caption, draw))
            if len(texts) < _FEWEST_FOR_A_HISTOGRAM:
                blocks.append(_listing(column, length, [*controls, *samples]))
        if len(texts) >= _FEWEST_FOR_A_HISTOGRAM:
            merged = split(texts, lambda text: subject.palette.merged(text.group))
            names = [name for name in (*subject.palette.named, subject.palette.others) if name in merged]
            stacks = [_sample(name, subject.palette.colour(name), merged[name]) for name in dict.fromkeys(names)]
            draw = partial(histogram, title, length, stacks)
            blocks.append(Plot(subject.length_name("histogram", length), "The texts at each value of α.", draw))
        if 1 < len(groups) < len(texts):
            findings.append(_finding(column, length, groups))
    intro = "Each segment length has its own figures, since α grows with it." * (len(subject.by_length) > 1)
    hint = "Box plots need several texts with an α; `--group-by file` makes one of each file in `lexscale analyze`."
    return Section(
        "groups", f"By {column}" if blocks else "Groups", intro, findings, blocks, hint="" if blocks else hint
    )


def largest(samples: Sequence[Sample]) -> list[Sample]:
    """As many samples as a figure has room for, in order of their medians."""
    kept = sorted(samples, key=lambda sample: -len(sample.values))[:MOST_BOXES]
    return sorted(kept, key=lambda sample: median(sample.values))


def box_caption(groups: int) -> str:
    cut = f" These are the {MOST_BOXES} largest of {groups:,} groups." * (groups > MOST_BOXES)
    return f"A dot is a text, the black bar the median, and a box the middle half of four or more.{cut}"


def _sample(name: str, colour: str, texts: Sequence[Text]) -> Sample:
    return Sample(name, colour, [text.alpha or 0 for text in texts], [text.name for text in texts])


def _listing(column: str, length: int, samples: Sequence[Sample]) -> Listing:
    rows = [
        (shown(name, 24), f"{len(values):,}", *(number(of(values)) for of in (min, median, max)))
        for name, _, values, _ in samples
    ]
    return Listing(alpha_label(length), (column, "n", "least", "median", "greatest"), rows)


def _finding(column: str, length: int, groups: dict[str, list[Text]]) -> Finding:
    medians = {name: median(text.alpha or 0 for text in texts) for name, texts in groups.items()}
    low, *_, high = sorted(medians, key=medians.__getitem__)
    return Finding(
        f"By {column}, {quoted(high)} has the highest α.",
        f"Its median is {medians[high]:.3f} (n = {len(groups[high]):,}), and the lowest is {medians[low]:.3f} for "
        f"{quoted(low)} (n = {len(groups[low]):,}), at segments of {length:,} tokens. "
        "That ranks the groups, and does not test them.",
    )
