"""Groups compared at equal lengths, with the tests between them."""

from functools import partial

from lexscale.laws.zipf.verdict import LEVEL
from lexscale.progress import counted
from lexscale.reporting.parts import Block, Finding, Listing, Plot, Section
from lexscale.reporting.plots.distributions import Sample, boxes
from lexscale.reporting.reader import Row
from lexscale.reporting.sections.groups import MOST_BOXES, box_caption, largest
from lexscale.reporting.subject import Subject
from lexscale.reporting.wording import number, p_equals, quoted, shown, slugs

_MOST_COMPARISONS, _MOST_TESTS = 6, 12
_MEASURES = {
    "alpha": "α",
    "shuffled_alpha": "α shuffled",
    "beta_f1": "β of f1",
    "beta_f2": "β of f2",
    "beta_f3": "β of f3",
    "heaps_exponent": "Heaps",
    "ebeling_exponent": "Ebeling",
    "correlation_exponent": "correlation",
}

# Only those that lie wholly within the report's corpora, so that a page shows no corpus that was not asked for.
_COMPARISONS = """
select comparison, min(segment_length) as segment_length, min(tokens) as shortest, max(tokens) as longest,
    min(document_length) as document_length
from comparisons group by comparison having bool_and(list_contains($corpora, corpus))
order by count(*) desc, comparison
"""
_GROUPS = f"""
select group_name, count(*) as texts, {", ".join(f"avg({column}) as {column}" for column in _MEASURES)},
    list(alpha order by corpus, text) filter (alpha is not null) as alphas,
    list(text order by corpus, text) filter (alpha is not null) as names
from comparisons where comparison = $comparison group by group_name order by texts desc, group_name
"""
_TESTS = f"""
select *, count(*) over () as tests, count(*) filter (adjusted_p_value <= {LEVEL}) over () as clear
from comparison_tests where comparison = $comparison order by p_value, group_a, group_b limit {_MOST_TESTS}
"""


def comparisons_section(subject: Subject) -> Section:
    title, found = "Comparisons", subject.tables.rows(_COMPARISONS, corpora=subject.corpora)
    if not found:
        flags = ("--group-by", subject.group_by) * (subject.group_by not in ("corpus", "text"))
        corpora = subject.corpora if 1 < len(subject.corpora) <= 3 or flags else ["CORPUS", "CORPUS"]
        command = subject.command("compare", *flags, corpora=corpora[:3])
        return Section("comparisons", title, hint=f"{command} compares groups at equal lengths, and tests their α.")
    blocks: list[Block] = []
    findings, kept = [], found[:_MOST_COMPARISONS]
    for comparison, slug in zip(kept, slugs([row["comparison"] for row in kept]), strict=True):
        name = comparison["comparison"]
        groups, tests = (subject.tables.rows(query, comparison=name) for query in (_GROUPS, _TESTS))
        samples = [
            Sample(group["group_name"], subject.palette.colour(group["group_name"]), group["alphas"], group["names"])
            for group in groups
            if group["alphas"]
        ]
        if samples:
            draw = partial(boxes, name, comparison["segment_length"], largest(samples))
            blocks.append(Plot(f"comparison-{slug}", box_caption(len(samples)), draw))
        if tests:
            blocks.append(_test_listing(tests))
            findings.append(_finding(comparison, tests))
        blocks.append(_group_listing(comparison, groups))
    cut = f" These are the {len(kept)} largest of {len(found):,}." * (len(found) > len(kept))
    intro = (
        f"The exponents drift with length, so a comparison measures every text anew, by default at equal lengths.{cut}"
    )
    return Section("comparisons", title, intro, findings, blocks)


def _terms(comparison: Row) -> str:
    shortest, longest, documents = comparison["shortest"], comparison["longest"], comparison["document_length"]
    size = f"{shortest:,}" + f" to {longest:,}" * (longest > shortest)
    cut = f", with documents cut to {documents:,}" if documents else ""
    return f"texts of {size} tokens in segments of {comparison['segment_length']:,}{cut}"


def _group_listing(comparison: Row, groups: list[Row]) -> Listing:
    rows = [
        (shown(group["group_name"], 40), f"{group['texts']:,}", *(number(group[column]) for column in _MEASURES))
        for group in groups[:MOST_BOXES]
    ]
    header, caption = ("group", "texts", *_MEASURES.values()), f"Means over {_terms(comparison)}."
    return Listing(shown(comparison["comparison"]), header, rows, caption=caption, wide=True)


def _test_listing(tests: list[Row]) -> Listing:
    rows = [
        (
            *(shown(test[side], 20) for side in ("group_a", "group_b")),
            f"{test['superiority']:.2f}",
            *(number(test[column], ".2g") for column in ("p_value", "adjusted_p_value")),
        )
        for test in tests
    ]
    cut = f" These are the {len(tests)} lowest p of {tests[0]['tests']:,}." * (tests[0]["tests"] > len(tests))
    caption = f"A > B is the chance that a text of A has the higher α. Holm’s correction adjusts p for all tests.{cut}"
    return Listing("Brunner-Munzel tests of α", ("A", "B", "A > B", "p", "adjusted p"), rows, 2, caption)


def _finding(comparison: Row, tests: list[Row]) -> Finding:
    first, where = tests[0], f"In {quoted(comparison['comparison'])}, on {_terms(comparison)}"
    pairs = counted(first["tests"], "pair")
    if not first["clear"]:
        return Finding("No two groups differ clearly in α.", f"{where}, no test among {pairs} passes at {LEVEL:.0%}.")
    high, low = (quoted(first[side]) for side in ("group_a", "group_b")[:: 1 if first["superiority"] > 0.5 else -1])
    return Finding(
        f"{high} has a clearly higher α than {low}.",
        f"{where}, the adjusted {p_equals(first['adjusted_p_value'])}. "
        f"Groups differ at {LEVEL:.0%} in {first['clear']:,} of {pairs}.",
    )
