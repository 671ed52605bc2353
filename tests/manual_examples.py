"""Running the manual's examples in the working directory."""

import argparse
import configparser
import contextlib
import csv
import os
import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest
from manual_pages import ROOT, SHELLS, blocks, commands, starts_spark

import lexscale
from lexscale import cli

# These flags are appended, so the example's own are still parsed.
_BUDGETS = {
    "train": ["--steps", "3", "--hidden", "16"],
    "evaluate": ["--characters", "1000", "--sample-tokens", "8"],
    "report": ["--max-texts", "1"],
}
_ELSEWHERE = re.compile(r"""(?:^|[\s"'=])(?:[a-z0-9]+://|~?/\w)""")
_A_COMMAND = re.compile(r"^(\$ |(lexscale|python|pip|spark-submit) [a-z-]|import )", re.MULTILINE)


def run_page(page):
    """Run each block in turn. Lines that would start Spark run on the local engine."""
    names = {}
    for block in blocks(page):
        try:
            if not block.needs_a_cluster:
                _run_block(block, names)
        except Exception as error:
            error.add_note(f"in the block at line {block.line}:\n{block.code}")
            raise


def _run_block(block, names):
    if block.language in ("", "text"):
        assert not _A_COMMAND.search(block.code), "a block of commands must name its language"
        return
    assert not _ELSEWHERE.search(block.code), "an example that leaves its folder needs a cluster; mark it so"
    if block.language in SHELLS:
        for words in commands(block.code):
            run_command(words, "local")
    elif block.language == "python":
        exec(block.code, names)
    elif block.language == "sql":
        assert lexscale.sql(block.code).num_rows, "the query finds nothing"
    elif block.language == "csv":
        Path("books.csv").write_text(block.code, "utf-8")
        paths = [row["path"] for row in csv.DictReader(block.code.splitlines())]
        lexscale.analyze(paths, metadata="books.csv", corpus="csv", simulations=0, warehouse="for-csv")
    elif block.language in ("yaml", "yml"):
        Path("example.yml").write_text(block.code, "utf-8")
        lexscale.analyze(config="example.yml")
    else:
        raise AssertionError(f"nothing runs a block of {block.language}")


def run_command(words, engine):
    """Run one command of a shell block. If it starts Spark, it runs on ``engine``."""
    output = None
    if words[-2:-1] == [">"]:
        *words, _, output = words
    assert not {"|", "||", ";", "<", ">", ">>", "&"} & set(words), "nothing runs pipes or lists of commands"
    chosen = ["--engine", engine] * starts_spark(words)
    with contextlib.ExitStack() as stack:
        if output:
            stack.enter_context(contextlib.redirect_stdout(stack.enter_context(open(output, "w", encoding="utf-8"))))
        _dispatch(_expand(words), chosen)


def _expand(words):
    script = f"shopt -s failglob\nprintf '%s\\0' {' '.join(words)}"
    return subprocess.run(["bash", "-c", script], check=True, stdout=subprocess.PIPE, text=True).stdout.split("\0")[:-1]


def _dispatch(words, engine):
    match words:
        case ["lexscale", command, *arguments]:
            _lexscale([command, *arguments, *_BUDGETS.get(command, ()), *engine])
        case ["spark-submit", option, *_] if option.startswith("-") and "spark" in engine:
            _subprocess(words)  # Only the launcher can judge its own options.
        case ["spark-submit", *arguments]:
            start = next(at for at, word in enumerate(arguments) if word.endswith(".py"))
            _job(*arguments[start:], *engine)
        case ["python", script, *arguments] if script.startswith("jobs/"):
            _job(script, *arguments, *engine)
        case ["python", script, *arguments] if script.startswith("benchmarks/"):
            _check_benchmark(script, arguments)
        case ["python", "-m", "pytest", *arguments]:
            _check_tests(arguments)
        case ["pip", "install", package] | ["pip", "install", "--no-deps", package]:
            _check_extras(package)
        case ["scripts/demo", *_]:
            _demo(words)
        case [variable, *rest] if re.match(r"[A-Z_]+=", variable):
            assert variable.partition("=")[0] in (ROOT / ".ci/run").read_text("utf-8"), f"CI does not set {variable}"
            _dispatch(rest, engine)
        case [script, *_] if script.startswith(("scripts/", ".ci/")):
            _check_that_ci_runs(script)
        case _:
            raise AssertionError(f"nothing runs {shlex.join(words)}")


def _lexscale(arguments):
    try:
        cli.run(arguments)
    except lexscale.LexscaleError as error:
        if "not a causal model that can be loaded" in str(error):  # CI allows no skip.
            pytest.skip(str(error))
        raise


def _job(script, *arguments):
    with mock.patch.object(sys, "argv", [script, *arguments, *_BUDGETS.get(Path(script).stem, ())]):
        try:
            runpy.run_path(script, run_name="__main__")
        except SystemExit as error:
            raise AssertionError(f"{script} ended with status {error.code}") from None


def _subprocess(words):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    result = subprocess.run(words, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def _demo(words):
    """The script runs with this environment as its .venv. Its set-up is the first step of CI."""
    _check_that_ci_runs("scripts/setup")
    Path(".venv/bin").mkdir(parents=True, exist_ok=True)
    programs = {"scripts/setup": "", ".venv/bin/lexscale": f'exec {shlex.quote(sys.executable)} -m lexscale "$@"'}
    for name, line in programs.items():
        Path(name).write_text(f"#!/bin/sh\n{line}\n")
        Path(name).chmod(0o755)
    _subprocess(words)


class _Parsed(Exception):
    pass


def _check_benchmark(script, arguments):
    """The script is imported, and runs until its parser has accepted the arguments."""
    parse = argparse.ArgumentParser.parse_args

    def parse_and_stop(parser):
        parser.error = mock.Mock(side_effect=lambda message: pytest.fail(f"{script}: {message}"))
        parse(parser, arguments)
        raise _Parsed

    with mock.patch.object(sys, "path", [str(ROOT / "benchmarks"), *sys.path]):
        names = runpy.run_path(str(ROOT / script))
        if "argparse" not in names:
            assert not arguments, f"{script} takes no arguments"
            return
        with mock.patch.object(argparse.ArgumentParser, "parse_args", parse_and_stop), pytest.raises(_Parsed):
            names["main"]()


def _check_tests(arguments):
    paths = [word.partition("::")[0] for word in arguments if word.startswith("tests")]
    assert paths, "name the tests"
    assert all((ROOT / path).exists() for path in paths), "the suite has no such tests"


def _check_extras(package):
    """test_installed.py installs the package itself."""
    assert (match := re.fullmatch(r"\.(?:\[(.+)\])?", package)), f"{package} is not this package"
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg", "utf-8")
    assert set(match[1].split(",") if match[1] else ()) <= set(setup["options.extras_require"]), "no such extra"


def _check_that_ci_runs(script):
    steps = [".ci/run", *(words[0] for words in commands((ROOT / ".ci/run").read_text("utf-8")))]
    assert script in steps, f"CI does not run {script}"
    assert os.access(ROOT / script, os.X_OK)
