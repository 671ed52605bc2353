"""The last step: fit the laws to a counted corpus, and store the results."""

import argparse

from lexscale.cli import count
from lexscale.cli.analyze import print_analysis

declare = count.declare


def run(args: argparse.Namespace) -> None:
    from lexscale import fit

    print_analysis(fit, args)
