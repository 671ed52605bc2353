"""The notebooks run from top to bottom, and show what they say."""

from pathlib import Path

import nbclient
import nbformat
import pytest

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
EXPECTED = {  # the figures, and some of the text
    "tour": (1, "help topics: α = 0.6"),
    "sql-recipes": (0, "'hapaxes': 0."),
    "papers": (9, "f1: LR = 6704.42"),
}


@pytest.mark.parametrize("name", sorted(path.stem for path in NOTEBOOKS.glob("*.ipynb")))
def test_a_notebook(here, name, request, monkeypatch):
    if name == "papers":
        monkeypatch.setenv("LEXSCALE_DATA", str(request.getfixturevalue("data")))
    notebook = nbclient.execute(nbformat.read(NOTEBOOKS / f"{name}.ipynb", 4), cwd=str(here))
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    figures, text = EXPECTED[name]
    assert sum("image/png" in output.get("data", ()) for output in outputs) >= figures
    assert text in "".join(output.get("text", "") for output in outputs)
