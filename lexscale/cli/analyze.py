"""Measure Taylor's and Zipf's laws of text, and store the results in Delta tables."""

import argparse
from collections.abc import Callable
from typing import TYPE_CHECKING

from lexscale.cli.flags import add_settings, given_settings
from lexscale.cli.output import print_json
from lexscale.errors import DriftError
from lexscale.options import AnalyzeSettings

if TYPE_CHECKING:
    from lexscale.pipeline.results import Analysis


def declare(parser: argparse.ArgumentParser) -> None:
    add_settings(parser, AnalyzeSettings)


def run(args: argparse.Namespace) -> None:
    from lexscale import analyze

    print_analysis(analyze, args)


def print_analysis(function: Callable[..., "Analysis"], args: argparse.Namespace) -> None:
    """A run that fails for its drift has results all the same."""
    from lexscale.cli.summary import print_summary

    show = (lambda analysis: print_json(analysis.to_dict())) if args.json else print_summary
    try:
        show(function(**given_settings(args, AnalyzeSettings)))
    except DriftError as error:
        show(error.analysis)
        raise
