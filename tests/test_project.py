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
LAYERS = {"cli": 5, "pipeline": 4, "reporting": 3, "lm": 2, "engines": 2, "warehouse": 1, "text": 0, "laws": 0}


def imports():
    """Each module's layer, or None at the top, with everything that it imports, wherever it does."""
    for path in Path(ROOT, "lexscale").rglob("*.py"):
        first = path.relative_to(ROOT / "lexscale").parts[0]
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert not getattr(node, "level", 0), path
                for name in node.names:
                    module = f"{node.module}.{name.name}" if isinstance(node, ast.ImportFrom) else name.name
                    yield first if first in LAYERS else None, path.name, module.split(".")


def test_imports_run_one_way():
    wrong = [
        f"{file} imports {'.'.join(module)}"
        for layer, file, module in imports()
        if module[0] == "lexscale" and module[1:] and module[1] in LAYERS and module[1] != layer
        if LAYERS[module[1]] >= LAYERS.get(layer, 9 if file.startswith("__") else -1)
    ]
    assert wrong == []
    assert {path.parent.name for path in ROOT.glob("lexscale/*/__init__.py")} == set(LAYERS)


def test_each_heavy_library_stays_in_its_layers():
    allowed = {
        "pyspark": {"engines", "pipeline"},  # the second for its annotations
        "deltalake": {"engines", "reporting"},
        "duckdb": {"engines", "reporting"},
        "torch": {"lm"},
        "matplotlib": {"reporting"},
    }
    found = {(module[0], layer) for layer, _, module in imports() if module[0] in allowed}
    assert {(library, layer) for library, layer in found if layer not in allowed[library]} == set()
    assert [file for layer, file, module in imports() if layer == "laws" and {"pyarrow", "locations"} & {*module}] == []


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
