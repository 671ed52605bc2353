"""Put corpora, or groups of texts, side by side on every law, at equal lengths."""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from statistics import fmean, stdev
from typing import TYPE_CHECKING

from lexscale.cli.flags import add_settings, given_settings
from lexscale.cli.laws import LEGEND
from lexscale.cli.output import figure, print_json, print_table, print_text
from lexscale.options import CompareSettings
from lexscale.progress import counted

if TYPE_CHECKING:
    from lexscale.pipeline.compare import ComparedText, Comparison

_MEANS = {
    "shuffled": ("shuffled_alpha", ".3f"),
    "Zipf β2": ("beta_f2", ".3f"),
    "Heaps": ("heaps_exponent", ".3f"),
    "Ebeling": ("ebeling_exponent", ".2f"),
    "repeats": ("repetition", ".1%"),
}
_NAMED = _FEW = 5


def declare(parser: argparse.ArgumentParser) -> None:
    add_settings(parser, CompareSettings, "corpora")


def run(args: argparse.Namespace) -> None:
    from lexscale import compare

    result = compare(**given_settings(args, CompareSettings))
    if args.json:
        print_json(asdict(result))
        return
    groups = defaultdict(list)
    for text in result.texts:
        groups[text.group_name].append(text)
    print_text(f"{result.comparison}: {_conditions(result)}")
    print()
    rows = [[group, f"{len(texts):,}", *_cells(texts)] for group, texts in groups.items()]
    print_table(["group", "texts", "α", "spread", *_MEANS, "correlation"], rows, range(1, 10), stored=True)
    print()
    if result.tests:
        _print_tests(result)
    else:
        print_text("No test was made: Brunner and Munzel's needs two groups of two or more texts.")
    if result.tokens and not args.max_tokens:
        print_text("The shortest text sets the length; to measure more of the rest, leave it out with --max-tokens.")
    if result.left_out:
        names = ", ".join(text for _, text in result.left_out[:_NAMED]) + ", ..." * (len(result.left_out) > _NAMED)
        print_text(f"Left out as too short: {counted(len(result.left_out), 'text')} ({names}).")
    if len(result.tokenizers) > 1:
        print_text(f"The tokenizers differ ({', '.join(result.tokenizers)}), which alone moves every figure.")
    print_text(
        "Figures are means over a group's texts. The spread of one text is its 95% interval. "
        f"Shuffled: α once each document's words are shuffled; word salad gains nothing over it. {LEGEND}"
    )
    print_text("The tables comparisons and comparison_tests have it all, and lexscale report draws it.")


def _conditions(result: "Comparison") -> str:
    segments = f"segments of {result.segment_length:,}"
    if result.tokens is None:
        return f"whole texts, in {segments}. Every figure drifts with a text's length."
    pieces = f", as documents of {result.document_length:,} in random order" if result.document_length else ""
    return f"{result.tokens:,} tokens of each text{pieces}, in {segments}"


def _cells(texts: Sequence["ComparedText"]) -> list[str]:
    def values(name: str) -> list[float]:
        return [value for text in texts if (value := getattr(text, name)) is not None]

    def mean(name: str, form: str) -> str:
        return figure(fmean(values(name)) if values(name) else None, form)

    alphas, lows, highs = map(values, ("alpha", "alpha_low", "alpha_high"))
    spread = f"SD {stdev(alphas):.3f}" if len(alphas) > 1 else f"{lows[0]:.3f} to {highs[0]:.3f}" if lows else "-"
    correlated, tested = len(values("correlation_exponent")), len(values("correlation_z"))
    share = f" ({correlated} of {tested})" if 0 < correlated < tested else ""
    correlation = "none" if tested and not correlated else mean("correlation_exponent", ".2f") + share
    return [mean("alpha", ".3f"), spread, *(mean(*column) for column in _MEANS.values()), correlation]


def _print_tests(result: "Comparison") -> None:
    different = sum(test.adjusted_p_value <= 0.05 for test in result.tests)
    small = any(min(test.texts_a, test.texts_b) < _FEW for test in result.tests)
    print_text(
        f"Brunner-Munzel: α differs at the 5% level in {different} of {counted(len(result.tests), 'pair')} of groups."
        + f" A group of under {_FEW} texts can seldom show a difference, even a real one." * small
    )
    print()
    rows = [
        [test.group_a, test.group_b, f"{test.superiority:.0%}", f"{test.p_value:.2g}", f"{test.adjusted_p_value:.2g}"]
        for test in result.tests[: max(different, _NAMED)]
    ]
    print_table(["group", "against", "higher in", "p", "p for all pairs"], rows, range(2, 5), stored=True)
    print()
