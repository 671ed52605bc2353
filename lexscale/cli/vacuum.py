"""Free the files of the warehouse that nothing refers to."""

import argparse
from dataclasses import asdict

from lexscale.cli.flags import add_settings, given_settings
from lexscale.cli.output import print_json, print_text
from lexscale.options import VacuumSettings
from lexscale.progress import counted


def declare(parser: argparse.ArgumentParser) -> None:
    add_settings(parser, VacuumSettings)


def run(args: argparse.Namespace) -> None:
    from lexscale import vacuum

    result = vacuum(**given_settings(args, VacuumSettings))
    if args.json:
        print_json(asdict(result))
        return
    print_text(f"{'Would free' if result.dry_run else 'Freed'} {_amount(result.files, result.bytes)}.")
    if result.kept_files:
        kept = _amount(result.kept_files, result.kept_bytes)
        print_text(f"Kept {kept}, replaced so lately that a query may be reading them; --keep-hours 0 frees those too.")


def _amount(files: int, size: int) -> str:
    return f"{size / 1e6:,.1f} MB in {counted(files, 'file')}"
