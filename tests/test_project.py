"""The manual and the layout agree with the code."""

import ast
import importlib
import re
from argparse import ArgumentParser
from pathlib import Path

import pytest

from lexscale.cli import COMMANDS
from lexscale.warehouse import schemas

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES)
LAYERS = {"cli": 4, "pipeline": 3, "reporting": 3, "lm": 2, "engines": 2, "warehouse": 1, "text": 0, "laws": 0}


def test_imports_run_one_way():
    wrong = []
    for layer, height in LAYERS.items():
        for path in Path(ROOT, "lexscale", layer).rglob("*.py"):
            nodes = ast.walk(ast.parse(path.read_bytes()))
            for module in (node.module.split(".") for node in nodes if isinstance(node, ast.ImportFrom)):
                if module[0] == "lexscale" and len(module) > 1 and LAYERS.get(module[1], -1) > height:
                    wrong.append(f"{path.name} imports {'.'.join(module)}")
    assert wrong == []
    assert {path.parent.name for path in ROOT.glob("lexscale/*/__init__.py")} == set(LAYERS)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_flag_is_in_the_manual(command):
    parser = ArgumentParser(add_help=False)
    importlib.import_module(f"lexscale.cli.{command}").declare(parser)
    flags = set(re.findall(r"--(?!no-)[a-z-]+[a-z]", parser.format_usage()))
    assert {flag for flag in flags if not re.search(f"{flag}[^a-z-]", MANUAL)} == set()


def test_every_column_is_in_the_manual():
    names = {name for table in schemas.TABLES for name in (table.name, *table.full_schema.names)}
    assert {name for name in names if f"`{name}`" not in MANUAL} == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, heading in re.findall(r"\]\((?!http)([^#)\s]*)#?([^)\s]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert heading in {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}, path
