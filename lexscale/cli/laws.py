"""Give α an interval, and fit Heaps' law, Ebeling's and long-range correlation, for a stored corpus."""

import argparse

from lexscale.cli.flags import add_settings, given_settings
from lexscale.cli.output import figure, print_json, print_table, print_text
from lexscale.options import CorpusSettings

LEGEND = (
    "Heaps: how fast the vocabulary grows. Ebeling: 1 for shuffled text, and higher with long-range order. "
    "Correlation: how fast that of rare words decays; none for shuffled text. Repeats: runs of four tokens seen "
    "before in their segment, or cut document."
)


def declare(parser: argparse.ArgumentParser) -> None:
    add_settings(parser, CorpusSettings, "corpus")


def run(args: argparse.Namespace) -> None:
    from lexscale import fit_laws

    result = fit_laws(**given_settings(args, CorpusSettings))
    if args.json:
        print_json(result.to_dict())
        return
    rows = [
        [
            text,
            f"{one.tokens:,}",
            figure(one.alpha),
            "-" if one.alpha_error is None else f"{one.alpha_low:.3f} to {one.alpha_high:.3f}",
            figure(one.heaps_exponent),
            figure(one.ebeling_exponent, ".2f"),
            figure(one.correlation_exponent, ".2f", "-" if one.correlation_z is None else "none"),
            figure(one.repetition, ".1%"),
        ]
        for text, one in result.texts.items()
    ]
    header = ["text", "tokens", "α", "95% interval", "Heaps", "Ebeling", "correlation", "repeats"]
    print_table(header, rows, range(1, 8), stored=True)
    print()
    length = next(iter(result.texts.values())).segment_length
    print_text(f"The interval is for texts of this length, in segments of {length:,}. A dash: the text is too short.")
    print_text(LEGEND)
    print_text("The tables law_fits and curves have it all.")
