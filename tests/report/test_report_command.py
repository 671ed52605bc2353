"""The command: its files, its choices and its errors."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import median

import pytest
import reference
import tables

import lexscale
from lexscale.report_options import load_report_settings
from lexscale.reporting import files
from lexscale.reporting.choice import choose_grouping, choose_texts
from lexscale.reporting.reader import open_reader
from lexscale.reporting.sections import controls
from lexscale.reporting.subject import read_subject


@pytest.fixture(scope="module")
def texts(books):
    with open_reader(str(books)) as reader:
        return read_subject(reader, load_report_settings(None, {})).texts


def test_the_command_writes_the_page_and_the_figures(books, here, command):
    flags = "--max-texts", 0, "--figures", "a/b", "--figure-format", "pdf,SVG", "--figure-format", "png", "--json"
    status, output, _ = command("report", "books", "--warehouse", books, *flags)
    result = json.loads(output)
    assert (status, result["group_by"], result["texts"], sorted(os.listdir())) == (
        0,
        "language",
        [],
        ["a", "lexscale-report.html"],
    )
    assert result["bytes"] == Path(result["out"]).stat().st_size
    assert sorted(result["figures"]) == sorted(map(str, (here / "a/b").iterdir()))
    starts = [(here / f"a/b/sweep.{form}").read_bytes()[:4] for form in ("pdf", "svg", "png")]
    assert starts == [b"%PDF", b"<?xm", b"\x89PNG"]
    assert b"/Type3" not in (here / "a/b/sweep.pdf").read_bytes()


def test_the_findings_give_the_tables_figures(books, books_report):
    alphas = [row["alpha"] for row in tables.rows(books, "taylor_fits") if row["segment_length"] == 100]
    words = [row for row in tables.rows(books, "word_stats") if row["text"] == "6.txt" and row["std"]]
    first, second, *rest = books_report.findings
    assert f"7 texts in segments of 100 tokens, the median Taylor exponent α is {median(alphas):.3f}" in first
    assert f"is “{max(words, key=lambda row: row['residual'])['word']}”" in second
    assert rest[2].startswith("α is clearly above the “shuffled” control.") and "are 7 of 7" in rest[2]
    assert "No two groups differ clearly" in rest[-1]
    assert books_report.cautions == ()
    assert "Not measured yet" not in Path(books_report.out).read_text()


def test_a_tiny_gap_is_not_called_clear_however_large_its_z():
    test = {"corpus": "a", "text": "a", "kind": "documents", "alpha": 0.5944, "control_mean": 0.594, "z": 9}
    assert controls._finding({"documents": [test]}).headline.startswith("α is not clearly above")


def test_a_missing_table_names_the_command_that_fills_it(here, command):
    Path("my book.txt").write_text(" ".join(reference.bursty_tokens(0, 2000)))
    lexscale.analyze("my book.txt", segment_length=100, simulations=0)
    status, output, _ = command("report")
    page = Path("lexscale-report.html").read_text().replace("&#39;", "'")
    assert (status, output.startswith("Words come in bursts.")) == (0, True)
    for line in ("laws 'my book'", "control 'my book' --kind shuffle", "compare CORPUS CORPUS", "analyze --sweep"):
        assert f"<code>lexscale {line}</code>" in page


def test_texts_without_fits_are_explained(here):
    for name, content in {"empty": "", "once": "a b c", "loop": "a b " * 600, "short": "a a b c d"}.items():
        Path(f"{name}.txt").write_text(content)
    lexscale.analyze(".", corpus="odd", group_by="file", segment_length=100, simulations=5, sweep=True)
    lexscale.fit_laws()
    written = lexscale.report()
    assert written.findings[0].startswith("No text has a Taylor exponent.")
    assert written.cautions[0].startswith("A fit is missing for 4 texts.")


def test_which_texts_are_shown(texts):
    def chosen(*patterns, most=None):
        return [text.text[0] for text in choose_texts(texts, patterns, most)]

    assert chosen() == ["3", "6", "2", "5"]  # the longest of each language in turn
    assert chosen("5.txt", "books/[01]*", "5") == ["5", "0", "1"]
    assert chosen("*", most=2) == ["0", "1"]
    assert (choose_grouping(texts, None), choose_grouping(texts[:4], None)) == ("language", "text")


def test_a_config_file_is_a_reports_or_an_analysiss(here):
    Path("analysis.yml").write_text("paths: books\ngroup-by: file\nwarehouse: w\n")
    Path("report.yml").write_text("corpora: [a, b]\ngroup-by: Language\nout: a.html\n")
    options = load_report_settings("analysis.yml", {})
    assert (options.warehouse, options.group_by) == ("w", None)
    options = load_report_settings("report.yml", {"out": "b.html"})
    assert (options.corpora, options.group_by, options.out) == (("a", "b"), "language", "b.html")


@pytest.mark.parametrize(
    ("flags", "remedy"),
    [
        (("boks",), "did you mean 'books'?"),
        (("books' or '1'='1",), "has no corpus"),
        (("--warehouse", "nowhere"), "run 'lexscale analyze'"),
        (("--group-by", "langage"), "did you mean 'language'?"),
        (("--text", "6.tx"), "did you mean '6.txt'?"),
        (("--figure-format", "png"), "add --figures"),
        (("--figures", "f", "--figure-format", "jpg"), "one of pdf, svg, png"),
        (("--figures", "c.yml"), "not a folder"),
        (("--out", "."), "not a file"),
        (("--out", "s3://bucket/report.html"), "a local file"),
        (("--max-texts", "-1"), "a whole number"),
        (("--config", "c.yml"), "did you mean 'figures'?"),
    ],
)
def test_bad_input_is_one_line_and_writes_nothing(books, here, command, flags, remedy):
    Path("c.yml").write_text("figure: f\n")
    status, output, error = command("report", "--warehouse", books, *flags)
    assert (status, output, error.count("\n"), os.listdir()) == (1, "", 1, ["c.yml"])
    assert remedy in error


def test_a_damaged_table_is_one_line(books, here, command):
    shutil.copytree(books, "lexscale-warehouse")
    for file in Path("lexscale-warehouse/spectra").rglob("*.parquet"):
        file.write_bytes(b"damaged")
    status, _, error = command("report")
    assert (status, error.count("\n")) == (1, 1)
    assert "a table cannot be read" in error


def test_a_failed_write_leaves_the_old_file(here, monkeypatch):
    def fill_the_disk(_descriptor):
        raise OSError(28, "No space left on device")

    Path("old.html").write_text("old")
    monkeypatch.setattr(os, "fsync", fill_the_disk)
    with pytest.raises(lexscale.LexscaleError, match="No space left"):
        files.write(here / "old.html", b"new", "--out")
    assert (os.listdir(), Path("old.html").read_text()) == (["old.html"], "old")


def test_figures_change_no_global_state_and_ignore_the_users_style(books):
    code = f"""
import io, sys, matplotlib, lexscale
matplotlib.rcParams.update({{"text.usetex": True, "font.size": 30}})
before = dict(dict.items(matplotlib.rcParams))
figure = lexscale.figures(warehouse={str(books)!r}, max_texts=0)["sweep"]
assert figure.axes[0].xaxis.label.get_size() == 9
assert dict(dict.items(matplotlib.rcParams)) == before and "matplotlib.pyplot" not in sys.modules
assert callable(lexscale.report) and callable(lexscale.report)
figure.savefig(io.BytesIO())
"""
    subprocess.run([sys.executable, "-c", code], check=True)
