"""Every example in the manual runs, or is marked as needing a cluster. docs/architecture.md says how."""

import re
import shutil

import pytest
from manual_examples import run_command, run_page
from manual_pages import MARK, PAGES, blocks, prose, spark_commands
from manual_stand_ins import write_stand_ins

import lexscale


def pages(having):
    return [pytest.param(text, id=page.name) for page in PAGES if having(text := page.read_text("utf-8"))]


@pytest.fixture(scope="module")
def stand_ins(tmp_path_factory):
    write_stand_ins(folder := tmp_path_factory.mktemp("stand-ins"))
    return folder


@pytest.fixture
def scratch(here, stand_ins):
    shutil.copytree(stand_ins, here, dirs_exist_ok=True)


# The examples read a file as people do at a prompt, and leave its closing to Python.
@pytest.mark.filterwarnings("ignore:unclosed file:ResourceWarning")
@pytest.mark.parametrize("page", pages(blocks))
def test_the_examples_run(scratch, page):
    run_page(page)
    if any(block.needs_a_cluster for block in blocks(page)):
        assert re.search(r"needs? a\s+cluster|(not|never)\s+(been\s+)?run", prose(page)), "say which are not run"


@pytest.mark.parametrize("page", pages(spark_commands))
def test_the_examples_for_spark_run_on_it(scratch, spark, page):
    for words in spark_commands(page):
        run_command(words, "spark")


@pytest.mark.parametrize(
    ("language", "code", "complaint"),
    [
        ("sh", "lexscale analyze moby.txt --no-such-flag", "unrecognized arguments"),
        ("sh", "pip install . && lexscale analyze missing.txt", "missing.txt"),
        ("sh", "python jobs/train.py missing/", "status 1"),
        ("sh", "python benchmarks/interval.py --no-such-flag", "unrecognized arguments"),
        ("sh", "pip install '.[no-such-extra]'", "no such extra"),
        ("sh", "scripts/no-such-script", "CI does not run"),
        ("sh", "make all", "nothing runs make all"),
        ("sh", "true --warehouse /mnt/lexscale", "needs a cluster"),
        ("python", "import lexscale\nlexscale.no_such_function()", "no_such_function"),
        ("ruby", "puts 1", "nothing runs a block of ruby"),
        ("", "lexscale analyze moby.txt", "must name its language"),
    ],
)
def test_a_broken_example_fails_unless_it_is_marked(scratch, language, code, complaint):
    page = f"```{language}\n{code}\n```\n"
    with pytest.raises(
        (AssertionError, AttributeError, lexscale.LexscaleError, pytest.fail.Exception), match=complaint
    ):
        run_page(page)
    run_page(f"{MARK}\n{page}")
