"""Measure Taylor's and Zipf's laws of text, and store the results in Delta tables."""

import argparse

from lexscale.cli.flags import add_settings, given_settings
from lexscale.cli.output import print_json
from lexscale.options import AnalyzeSettings


def declare(parser: argparse.ArgumentParser) -> None:
    add_settings(parser, AnalyzeSettings)


def run(args: argparse.Namespace) -> None:
    from lexscale import analyze
    from lexscale.cli.summary import print_summary

    analysis = analyze(**given_settings(args, AnalyzeSettings))
    if args.json:
        print_json(analysis.to_dict())
    else:
        print_summary(analysis)
