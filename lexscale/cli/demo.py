"""Analyse Python's own help topics and library: a first run with no download and no Java."""

import argparse

from lexscale.cli.flags import add_settings, given_settings
from lexscale.cli.output import print_json
from lexscale.options import WarehouseSettings


def declare(parser: argparse.ArgumentParser) -> None:
    add_settings(parser, WarehouseSettings)


def run(args: argparse.Namespace) -> None:
    from lexscale import demo
    from lexscale.cli.summary import print_summary

    analysis = demo(**given_settings(args, WarehouseSettings))
    if args.json:
        print_json(analysis.to_dict())
    else:
        print_summary(analysis)
