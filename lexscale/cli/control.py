"""Test a stored corpus's α against shuffled or bigram-generated versions of its texts."""

import argparse

from lexscale.cli.flags import add_settings, given_settings
from lexscale.cli.output import figure, print_json, print_table, print_text
from lexscale.options import ControlSettings

_MEANINGS = {
    "shuffle": "the same words in random order",
    "bigram": "a random walk through the text's pairs of words",
    "documents": "the same documents in random order",
    "within-documents": "each document with its own words in random order",
}


def declare(parser: argparse.ArgumentParser) -> None:
    add_settings(parser, ControlSettings, "corpus")


def run(args: argparse.Namespace) -> None:
    from lexscale import control
    from lexscale.laws.zipf.verdict import format_p

    result = control(**given_settings(args, ControlSettings))
    if args.json:
        print_json(result.to_dict())
        return
    print_text(f"{result.corpus} against {_MEANINGS[result.kind]}")
    print()
    rows = [
        [
            text,
            figure(test.alpha),
            figure(test.control_mean),
            figure(test.control_std, ".4f"),
            f"{test.samples:,}",
            figure(test.z, ",.1f"),
            format_p(test.p_value, test.samples),
        ]
        for text, test in result.tests.items()
    ]
    print_table(["text", "α", "control α", "SD", "samples", "z", "p"], rows, range(1, 7), stored=True)
    print()
    print_text(
        "z is how many SDs the text lies above its controls. A p at or below 0.05, which takes 19 samples, says that "
        "it is burstier than they are. The tables controls and control_tests have it all."
    )
