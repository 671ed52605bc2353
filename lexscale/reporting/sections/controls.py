"""Texts against their shuffled and generated versions."""

from functools import partial

from lexscale.reporting.parts import Finding, Listing, Panel, Plot, Section
from lexscale.reporting.plots.canvas import TITLE_COLUMNS
from lexscale.reporting.plots.scatter import Line, taylor_scatter
from lexscale.reporting.reader import Row
from lexscale.reporting.sections.taylor import thinned
from lexscale.reporting.subject import Subject
from lexscale.reporting.texts import Text, split
from lexscale.reporting.wording import listed, number, quoted, shown

# For each kind: its name in a figure, and what it is in a sentence.
KINDS = {
    "shuffle": ("shuffled", "with its words shuffled"),
    "bigram": ("bigram", "from a bigram model of it"),
    "documents": ("documents shuffled", "with its documents shuffled"),
    "within-documents": ("shuffled in documents", "with the words of each document shuffled"),
}
_CLEAR_Z = 3
_CLEAR_GAP = 0.005  # A few samples can agree so closely that any difference has a large z.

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
    of_kind = split(tests, lambda test: test["kind"])
    findings = [_finding({kind: of_kind[kind] for kind in KINDS if kind in of_kind})]
    return Section("controls", title, intro, findings, panels=panels)


def _panel(subject: Subject, text: Text, tests: list[Row]) -> Panel:
    if not tests:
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
    plots = [plot for test in tests if (plot := _scatter(subject, text, test["kind"]))]
    summary = f"The text itself has α = {text.alpha:.3f} at segments of {text.segment_length:,} tokens."
    return Panel(text, summary, [*plots, Listing("The text against its controls", header, rows, caption=caption)])


def _scatter(subject: Subject, text: Text, kind: str) -> Plot | None:
    points = thinned(subject.tables, _POINTS, kind=kind, **text.key)
    fits = subject.tables.rows(_FIRST_SAMPLE, kind=kind, length=text.segment_length, **text.key)
    if not fits or not len(points["mean"]) or text.alpha is None or text.c is None:
        return None
    name, meaning = KINDS[kind]
    title = f"{shown(text.name, TITLE_COLUMNS - len(name) - 2)}, {name}"
    control = Line(f"control: α = {fits[0]['alpha']:.3f}", **fits[0])
    own = Line(f"text: α = {text.alpha:.3f}", text.alpha, text.c)
    draw = partial(taylor_scatter, title, text.segment_length, points, control, own)
    return Plot(subject.figure_name(f"control-{kind}", text), f"The first sample, {meaning}.", draw)


def _is_above(test: Row) -> bool:
    return (test["z"] or 0) > _CLEAR_Z and test["alpha"] - test["control_mean"] >= _CLEAR_GAP


def _finding(by_kind: dict[str, list[Row]]) -> Finding:
    """The headline is about the first kind, which keeps the least of the text."""
    kind, tests = next(iter(by_kind.items()))
    above, control = sum(map(_is_above, tests)), f"the “{KINDS[kind][0]}” control"
    headline = f"α is {'not ' * (not above)}clearly above {control}{' in some texts' * (0 < above < len(tests))}."
    if all(test["z"] is None for test in tests):
        headline = f"The samples of {control} have no spread to test α against."
    every = [test for rows in by_kind.values() for test in rows]
    if len({(test["corpus"], test["text"]) for test in every}) == 1:
        means = listed([f"{test['control_mean']:.3f} {KINDS[test['kind']][1]}" for test in every])
        return Finding(headline, f"{quoted(tests[0]['text'])} has {tests[0]['alpha']:.3f}, against {means}.")
    counts = [
        f"{sum(map(_is_above, rows)):,} of {len(rows):,} for “{KINDS[kind][0]}”" for kind, rows in by_kind.items()
    ]
    return Finding(
        headline,
        f"The texts that exceed their control by {_CLEAR_Z} deviations and by {_CLEAR_GAP} are {listed(counts)}.",
    )
