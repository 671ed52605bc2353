"""Fit and test Zipf's law on a file of word counts."""

import argparse
import dataclasses

from lexscale.cli.flags import add_settings, given_settings
from lexscale.cli.output import print_json
from lexscale.errors import LexscaleError
from lexscale.zipf_options import PaperSettings, ZipfSettings


@dataclasses.dataclass(frozen=True)
class _Flags(PaperSettings, ZipfSettings):
    """The flags of both procedures."""


def declare(parser: argparse.ArgumentParser) -> None:
    add_settings(parser, _Flags)
    parser.add_argument("--paper", action="store_true", help="follow the Danish paper's own procedure instead")


def run(args: argparse.Namespace) -> None:
    if args.paper and args.xmin:
        raise LexscaleError("the paper's procedure has no cut-off; drop --xmin or --paper")
    if args.figure and not args.paper:
        raise LexscaleError("--figure draws the paper's Figure 2; add --paper")

    from lexscale.cli.zipf_summary import print_paper, print_report
    from lexscale.pipeline.zipf import zipf, zipf_paper

    given = given_settings(args, _Flags)
    if args.paper:
        reproduction = zipf_paper(**given)
        if args.json:
            print_json(dataclasses.asdict(reproduction) | {"null_ratios": reproduction.null_ratios.tolist()})
        else:
            print_paper(reproduction)
    elif args.json:
        print_json(dataclasses.asdict(zipf(**given)))
    else:
        print_report(zipf(**given))
