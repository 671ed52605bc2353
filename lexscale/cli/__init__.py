"""The ``lexscale`` command.

Each command is a module with ``declare(parser)`` and ``run(args)``. It imports its work inside ``run``, so that
``--help`` stays instant.
"""

import argparse
import importlib
import logging
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from lexscale import __version__
from lexscale.cli.output import printable
from lexscale.errors import DriftError, LexscaleError
from lexscale.startup import own_process

COMMANDS = (
    "demo",
    "analyze",
    "laws",
    "control",
    "compare",
    "report",
    "zipf",
    "sql",
    "status",
    "vacuum",
    "ingest",
    "count",
    "fit",
    "prepare",
    "train",
    "generate",
    "evaluate",
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise LexscaleError(f"{message}; see '{self.prog} --help'")

    def format_help(self) -> str:
        return "\n".join(map(printable, super().format_help().split("\n")))


class _LogLine(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        level = "warning: " if record.levelno >= logging.WARNING else ""
        return f"lexscale: {level}{printable(record.getMessage())}"


def run(arguments: Sequence[str]) -> None:
    """Run one command, and raise on failure."""
    parser = _Parser(prog="lexscale", description="Measure the scaling laws of language.", allow_abbrev=False)
    parser.add_argument("--version", action="version", version=f"lexscale {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND")
    for name in COMMANDS:
        module = importlib.import_module(f"lexscale.cli.{name}")
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__, allow_abbrev=False)
        module.declare(command)
        command.set_defaults(run=module.run)
    args = parser.parse_args(arguments)
    if "run" in args:
        args.run(args)
    else:
        parser.print_help()


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and turn a failure into one line and an exit status."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # It was closed before Python started, so nobody wants what would go there.
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115
    log, handler = logging.getLogger("lexscale"), logging.StreamHandler()
    handler.setFormatter(_LogLine())
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        run(sys.argv[1:] if arguments is None else arguments)
        sys.stdout.flush()
    except BrokenPipeError:  # The reader, such as head, has what it wanted.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (LexscaleError, OSError) as error:
        lines = [f"lexscale: error: {error}", *(f"  {note}" for note in getattr(error, "__notes__", ()))]
        print("\n".join(map(printable, lines)), file=sys.stderr)
        return 3 if isinstance(error, DriftError) else 1
    except KeyboardInterrupt:
        print("lexscale: interrupted", file=sys.stderr)
        return 130
    finally:
        log.removeHandler(handler)
    return 0


def program() -> int:
    """The command, as a process of its own."""
    with own_process():
        return main()


def job(*command: str) -> None:
    """Run a command as a scheduler's task. Databricks ignores what this returns, and fails on any SystemExit."""
    if status := main([*command, *sys.argv[1:]]):
        sys.exit(status)
