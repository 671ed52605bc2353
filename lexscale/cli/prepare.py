"""Write a corpus as shards to train on, with either engine, so that the GPU job needs no JVM."""

import argparse
from dataclasses import asdict

from lexscale.cli.flags import add_settings, given_settings
from lexscale.cli.output import print_json, print_text
from lexscale.lm_options import PrepareSettings
from lexscale.progress import counted


def declare(parser: argparse.ArgumentParser) -> None:
    add_settings(parser, PrepareSettings)


def run(args: argparse.Namespace) -> None:
    from lexscale import prepare

    manifest = prepare(**given_settings(args, PrepareSettings))
    if args.json:
        print_json(asdict(manifest))
    else:
        size = f"{counted(manifest.tokens, 'token')} in {counted(len(manifest.shards), 'shard')}"
        print_text(f"Prepared {size}, with a vocabulary of {len(manifest.vocabulary):,}.")
        print_text("lexscale train, with the same --out and no input, trains on them.")
