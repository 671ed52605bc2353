"""Write one HTML page of the findings and the figures, and export the figures for a paper."""

import argparse
import dataclasses

from lexscale.cli.flags import add_settings, given_settings
from lexscale.cli.output import print_json, print_text
from lexscale.report_options import ReportSettings


def declare(parser: argparse.ArgumentParser) -> None:
    add_settings(parser, ReportSettings, "corpora")


def run(args: argparse.Namespace) -> None:
    from lexscale import report
    from lexscale.progress import counted

    written = report(**given_settings(args, ReportSettings))
    if args.json:
        print_json(dataclasses.asdict(written))
        return
    for finding in written.findings:
        print_text(finding)
    for caution in written.cautions:
        print_text(f"Caution: {caution}")
    print_text()
    print_text(f"The report is in {written.out} ({written.bytes / 1000:,.0f} kB).")
    if written.folder:
        print_text(f"Its figures are in {written.folder} ({counted(len(written.figures), 'file')}).")
