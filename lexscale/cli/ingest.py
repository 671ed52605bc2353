"""The first step of analyze, as a job of its own: tokenise what is new in the input."""

import argparse
from dataclasses import asdict
from typing import TYPE_CHECKING

from lexscale.cli.flags import add_settings, given_settings
from lexscale.cli.output import print_json, print_text
from lexscale.options import AnalyzeSettings
from lexscale.progress import counted

if TYPE_CHECKING:
    from lexscale.pipeline.results import Progress


def declare(parser: argparse.ArgumentParser) -> None:
    add_settings(parser, AnalyzeSettings)


def run(args: argparse.Namespace) -> None:
    from lexscale import ingest

    print_progress(ingest(**given_settings(args, AnalyzeSettings)), "count", args.json)


def print_progress(progress: "Progress", following: str, as_json: bool) -> None:
    if as_json:
        print_json(asdict(progress))
    else:
        files = f"{counted(progress.files_read, 'file')} read and {progress.files_reused:,} reused"
        print_text(f"{progress.corpus}: {counted(progress.tokens, 'token')} {progress.status}; {files}.")
        print_text(f"The next step is lexscale {following}. The tables change only with lexscale fit.")
