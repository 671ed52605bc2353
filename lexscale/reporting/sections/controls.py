"""Texts against their shuffled and generated versions."""

from functools import partial

from lexscale.progress import counted
from lexscale.reporting.parts import Block, Finding, Listing, Panel, Plot, Section
from lexscale.reporting.plots.canvas import TITLE_COLUMNS
from lexscale.reporting.plots.scatter import Line, taylor_scatter
from lexscale.reporting.reader import Row
from lexscale.reporting.sections.taylor import thinned
from lexscale.reporting.subject import Subject
from lexscale.reporting.texts import Text, split
from lexscale.reporting.wording import number, quoted, shown

# For each kind: its name in a figure, and what it is in a sentence.
KINDS = {
    "shuffle": ("shuffled", "with its words shuffled"),
    "bigram": ("bigram", "from a bigram model of it"),
    "documents": ("documents shuffled", "with its documents shuffled"),
    "within-documents": ("shuffled in documents", "with the words of each document shuffled"),
}
_CLEAR_Z = 3

_TESTS = """
select control_tests.* from control_tests join members using (corpus, text, segment_length)
where list_contains($kinds, kind) order by list_position($kinds, kind), corpus, text
"""
_POINTS = """
select mean, std, words, struct_pack(mean, std) as point from control_points
where corpus = $corpus and text = $text and kind = $kind and std > 0
"""
_FIRST_SAMPLE = """
select alpha, c from controls
where corpus = $corpus and text = $text and kind = $kind and segment_length = $length and sample = 0
"""


def controls_section(subject: Subject) -> Section:
    title, tests = "Controls", subject.tables.rows(_TESTS, kinds=list(KINDS))
    command = subject.command("control", "--kind", "shuffle")
    if not tests:
        return Section("controls", title, hint=f"{command} tests α against shuffled or generated text.")
    intro = (
        "A control keeps a text’s words and length but loses some of its order. What α loses with it is what that "
        "order added. This, and not 0.5, is the value to compare α with."
    )
    of_text = split(tests, lambda test: (test["corpus"], test["text"]))
    panels = [_panel(subject, text, of_text.get((text.corpus, text.text), [])) for text in subject.detailed]
    findings = [_finding(kind, rows) for kind, rows in split(tests, lambda test: test["kind"]).items()]
    return Section("controls", title, intro, findings, panels=panels)


def _panel(subject: Subject, text: Text, tests: list[Row]) -> Panel:
    if not tests or text.alpha is None or text.c is None:
        command = subject.command("control", "--kind", "shuffle", corpora=[text.corpus])
        return Panel(text, "This text has no control.", hint=f"{command} makes one." * (text.alpha is not None))
    rows = [
        (
            KINDS[test["kind"]][0],
            f"{test['samples']:,}",
            *(number(test[column], ".4f") for column in ("control_mean", "control_std")),
            number(test["z"], ",.1f"),
            f"{test['p_value']:.2g}",
        )
        for test in tests
    ]
    caption = "z is how many deviations the text lies above its controls. p cannot be below 1 / (1 + samples)."
    header = ("control", "samples", "mean α", "SD", "z", "p")
    blocks: list[Block] = []
    for kind in (test["kind"] for test in tests):
        points = thinned(subject.tables, _POINTS, kind=kind, **text.key)
        fits = subject.tables.rows(_FIRST_SAMPLE, kind=kind, length=text.segment_length, **text.key)
        if fits and len(points["mean"]):
            lines = (
                Line(f"control: α = {fits[0]['alpha']:.3f}", **fits[0]),
                Line(f"text: α = {text.alpha:.3f}", text.alpha, text.c),
            )
            draw = partial(
                taylor_scatter,
                f"{shown(text.name, TITLE_COLUMNS - 2 - len(KINDS[kind][0]))}, {KINDS[kind][0]}",
                text.segment_length,
                points,
            )
            name = subject.figure_name(f"control-{kind}", text)
            blocks.append(Plot(name, f"The first sample, {KINDS[kind][1]}.", partial(draw, *lines)))
    blocks.append(Listing("The text against its controls", header, rows, caption=caption))
    return Panel(
        text, f"The text itself has α = {text.alpha:.3f} at segments of {text.segment_length:,} tokens.", blocks
    )


def _finding(kind: str, tests: list[Row]) -> Finding:
    name, meaning = KINDS[kind]
    tested = [test for test in tests if test["z"] is not None]
    above = sum(test["z"] > _CLEAR_Z for test in tested)
    headline = f"α is {'' if above else 'not '}clearly above the “{name}” control."
    if not tested:
        headline = f"The “{name}” control has no spread to test α against."
    if len(tests) == 1:
        test = tests[0]
        spread = f" ± {test['control_std']:.3f}" if tested else ""
        return Finding(
            headline,
            f"{quoted(test['text'])} has {test['alpha']:.3f}, against {test['control_mean']:.3f}{spread} in "
            f"{counted(test['samples'], 'sample')} {meaning}.",
        )
    if 0 < above < len(tested):
        headline = f"α is clearly above the “{name}” control in some texts."
    return Finding(
        headline,
        f"In {above:,} of {len(tests):,} cases, a text lies over {_CLEAR_Z} deviations above samples {meaning}.",
    )
