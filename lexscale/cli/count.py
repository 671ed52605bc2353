"""The second step: count the words of an ingested corpus."""

import argparse

from lexscale.cli.flags import add_settings, given_settings
from lexscale.cli.ingest import print_progress
from lexscale.options import INGEST_ONLY, AnalyzeSettings


def declare(parser: argparse.ArgumentParser) -> None:
    add_settings(parser, AnalyzeSettings, "corpus", without=INGEST_ONLY)
    parser.epilog = (
        "NAME is the corpus: by default that of --config, or the only one. Settings default to the step before's."
    )


def run(args: argparse.Namespace) -> None:
    from lexscale import count

    print_progress(count(**given_settings(args, AnalyzeSettings)), "fit", args.json)
