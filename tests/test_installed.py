"""lexscale as users get it: installed far from its checkout, with only what it declares."""

import json
import os
import subprocess
import sys
from pathlib import Path

import corpora
import pytest
import tables

import lexscale

pytestmark = [pytest.mark.install, pytest.mark.xdist_group("install")]

ROOT = Path(__file__).parents[1]


def run(*command):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    run(sys.executable, "-m", "venv", folder)
    return folder / "bin"


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_it_runs_the_job(here, programs, origin):
    if origin == "wheel":
        run(sys.executable, "-m", "build", "--outdir", "built", ROOT)
        (package,) = Path("built").glob("*.whl")
    elif (ROOT / ".git").exists():
        package = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("this copy of lexscale is not a git checkout")
    run(programs / "pip", "uninstall", "--yes", "lexscale")
    run(programs / "pip", "install", "--no-compile", package)
    assert run(programs / "python", "-c", "import lexscale; print(lexscale.__file__)").startswith(str(programs.parent))

    corpora.write_files("books", 0, [900, 800])
    run(programs / "lexscale", "analyze", "books", "--segment-length", "50")
    lexscale.analyze("books", segment_length=50, warehouse="expected")
    answer = run(programs / "lexscale", "sql", "select alpha, current_timestamp as now from taylor_fits", "--json")
    assert json.loads(answer)[0]["alpha"] == pytest.approx(tables.rows("expected", "taylor_fits")[0]["alpha"])
    if origin == "wheel":
        run(programs / "lexscale", "report")
        assert "Taylor" in Path("lexscale-report.html").read_text("utf-8")
