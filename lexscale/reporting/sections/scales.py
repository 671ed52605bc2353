"""α against the length of a segment, and against the length of the text."""

from collections.abc import Iterator
from functools import partial
from itertools import cycle

import pyarrow as pa

from lexscale.progress import counted
from lexscale.reporting.parts import Finding, Plot, Section
from lexscale.reporting.plots.curves import Curve, alpha_curves
from lexscale.reporting.plots.distributions import alpha_label
from lexscale.reporting.plots.palette import COLOURS, INK
from lexscale.reporting.reader import Row
from lexscale.reporting.sections.controls import KINDS
from lexscale.reporting.sections.taylor import MOST_LENGTHS
from lexscale.reporting.subject import Subject
from lexscale.reporting.texts import Text, split
from lexscale.reporting.wording import quoted, shown

# A text too short for the main fit would end its group's curve early, so it counts only where there is no other.
_SWEEP = """
with swept as (
    select corpus, text, curve, members.alpha is not null as fitted
    from taylor_fits join members using (corpus, text) join curve_names using (group_name)
    group by all having count(*) > 1
),
chosen as (select * from swept qualify fitted = bool_or(fitted) over (partition by curve))
select curve, segment_length, avg(alpha) as alpha, count(*) as fits
from taylor_fits join chosen using (corpus, text) group by all order by curve, segment_length
"""
_CONTROL_SWEEP = """
select kind as curve, controls.segment_length, avg(controls.alpha) as alpha, count(*) as fits
from controls semi join members using (corpus, text) group by all order by all
"""
_GROWTH = "select tokens, alpha from growth where corpus = $corpus and text = $text and alpha is not null order by all"
_CONTROL_DASHES = dict(zip(KINDS, ("--", ":", "-.", "-"), strict=True))


def scales_section(subject: Subject) -> Section:
    palette, title = subject.palette, "Segment length and text size"
    groups = list({text.group for text in subject.texts})
    subject.tables.add("curve_names", pa.table({"group_name": groups, "curve": list(map(palette.merged, groups))}))
    swept = split(subject.tables.rows(_SWEEP), lambda row: row["curve"])
    if not swept:
        return Section("scales", title, hint="`lexscale analyze --sweep` adds α against segment length and text size.")
    names = [name for name in dict.fromkeys([*palette.named, palette.others]) if name in swept]
    curves = [_sweep_curve(name, palette.colour(name), swept[name], "text") for name in names]
    kinds = split(subject.tables.rows(_CONTROL_SWEEP), lambda row: row["curve"])
    # With no more lengths than the corpora's main ones, a kind was not swept.
    controls = {kind: kinds[kind] for kind in KINDS if len(kinds.get(kind, ())) > len(subject.by_length)}
    curves += [
        _sweep_curve(KINDS[kind][0], INK, controls[kind], "sample")._replace(form=_CONTROL_DASHES[kind])
        for kind in controls
    ]
    partial_ends = any(curve.firm != len(curve.x) for curve in curves)
    caption = (
        f"The mean α by {shown(subject.group_by, 24)}{', and of all the controls of a kind' * bool(controls)}."
        + partial_ends * (" A hollow point rests on only those texts that are long enough for it.")
    )
    draw = partial(alpha_curves, "α against segment length", "tokens in a segment", "Taylor exponent α", curves)
    intro = (
        "Longer segments see longer bursts, so α has a meaning only together with its segment length. "
        "It also drifts as a text grows."
    )
    plots = [Plot("sweep", caption, draw), *_growth_plots(subject)]
    return Section("scales", title, intro, list(_findings(curves[0])), plots)


def _sweep_curve(name: str, colour: str, rows: list[Row], noun: str) -> Curve:
    """Firm as far as every text reaches. A length within that which only some were fitted at is left out."""
    every = max(row["fits"] for row in rows)
    reach = max(row["segment_length"] for row in rows if row["fits"] == every)
    rows = [row for row in rows if row["fits"] == every or row["segment_length"] > reach]
    notes = [
        f"at {row['segment_length']:,} tokens" + f", over {counted(row['fits'], noun)}" * (every > 1) for row in rows
    ]
    x, y = ([row[column] for row in rows] for column in ("segment_length", "alpha"))
    return Curve(name, colour, x, y, notes, x.index(reach) + 1)


def _growth_plots(subject: Subject) -> Iterator[Plot]:
    for length, texts in list(subject.by_length.items())[:MOST_LENGTHS]:
        chosen = [text for text in subject.detailed if text in texts][: len(COLOURS)]
        chosen = chosen or [max(texts, key=lambda text: text.tokens)]
        curves = [
            _growth_curve(subject, text, colour)
            for text, colour in zip(chosen, _colours(subject, chosen), strict=False)
        ]
        if curves := [curve for curve in curves if len(curve.x) > 1]:
            yield Plot(
                subject.length_name("growth", length),
                "Ever longer starts of a text, each measured as if it were the whole.",
                partial(alpha_curves, "α against text size", "tokens read", alpha_label(length), curves),
            )


def _colours(subject: Subject, texts: list[Text]) -> Iterator[str]:
    """Each text's colour is its group's, unless two would then share one."""
    own = [subject.palette.colour(text.group) for text in texts]
    return iter(own) if len(set(own)) == len(own) else cycle(COLOURS)


def _growth_curve(subject: Subject, text: Text, colour: str) -> Curve:
    rows = subject.tables.rows(_GROWTH, **text.key)
    sizes = [row["tokens"] for row in rows]
    return Curve(text.name, colour, sizes, [row["alpha"] for row in rows], [f"in {size:,} tokens" for size in sizes])


def _findings(curve: Curve) -> Iterator[Finding]:
    if last := (curve.firm or len(curve.x)) - 1:
        change = curve.y[last] - curve.y[0]
        trend = "grows with" if change > 0.01 else "falls with" if change < -0.01 else "hardly depends on"
        yield Finding(
            f"α {trend} the length of a segment.",
            f"For {quoted(curve.name)} it is {curve.y[0]:.3f} at {curve.x[0]:,} tokens and {curve.y[last]:.3f} at "
            f"{curve.x[last]:,}.",
        )
