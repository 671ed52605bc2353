"""Terminals, folders and Python values that are not the usual ones."""

import io
import json
import os
import sys
from collections import Counter
from pathlib import Path

import corpora
import deltalake
import numpy as np
import pyarrow as pa
import pytest

import lexscale
from lexscale.cli import main
from lexscale.laws.zipf import Spectrum, fit_zipf


def printed(encoding, *arguments):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "stdout", output := io.TextIOWrapper(io.BytesIO(), encoding))
        assert main(arguments) == 0
    return output.buffer.getvalue()


@pytest.mark.parametrize(("encoding", "error"), [("ascii", " +- "), ("cp1252", " ± ")])
def test_a_terminal_without_greek_letters(here, encoding, error):
    corpora.write_files("books", 0, [900])
    summary = printed(encoding, "analyze", "books", "--segment-length", "50").decode(encoding)
    assert ("Taylor's law: alpha = 0." in summary, error in summary, "\\" in summary) == (True, True, False)
    for arguments in (["laws"], ["control", "--samples", "19"]):
        assert b"\\" not in printed(encoding, *arguments)
    query = "select 'και' as word"
    assert printed(encoding, "sql", query).splitlines()[-1] == rb"\u03ba\u03b1\u03b9"
    assert printed(encoding, "sql", query, "--format", "csv") == "word\nκαι\n".encode()


@pytest.mark.parametrize(
    ("warehouse", "cause"), [("a.txt/w", "a folder that you can write to"), ("a\nb", "UTF-8"), ("w\udcff", "UTF-8")]
)
def test_a_warehouse_that_cannot_be_made(here, command, warehouse, cause):
    Path("a.txt").write_text("word")
    status, _, errors = command("analyze", "a.txt", "--warehouse", warehouse)
    assert (status, errors.count("\n"), cause in errors, os.listdir()) == (1, 1, True, ["a.txt"])


@pytest.mark.parametrize(
    ("tokens", "cause"),
    [
        (np.ones((5, 5), int), "one dimension"),
        (np.array(3), "one dimension"),
        ([["a", "b"], ["c"]], "a whole list"),
        (Counter("abba"), "lexscale.zipf"),
        ({"a", "b"}, "in the order"),
        (bytearray(b"a b"), "takes a string"),
        (["a", None], "missing"),
        (np.array([1, np.nan]), "missing"),
    ],
)
def test_measure_refuses_what_is_not_a_sequence_of_tokens(tokens, cause):
    with pytest.raises(lexscale.LexscaleError, match=cause):
        lexscale.measure(tokens)


def test_measure_takes_pairs_of_words_and_warns_of_whole_documents(caplog):
    assert (lexscale.measure([("a", "b"), ("b", "a"), ("a", "b")]).types, caplog.text) == (2, "")
    assert lexscale.measure(["It was the best of times, it was the worst of times"] * 2).tokens == 2
    assert "look like whole texts" in caplog.text


def test_the_order_of_documents_is_no_control_for_segments_inside_them(here):
    corpora.write_files("books", 0, [900, 800])
    lexscale.analyze("books", segment_length=50, within_documents=True, simulations=0)
    with pytest.raises(lexscale.LexscaleError, match="use --kind within-documents"):
        lexscale.control(kind="documents")


def test_short_texts_share_simulations_only_where_they_would_be_the_same():
    for text, counts, seed in [("a a b c", [2, 1, 1], 0), ("a a b c", [2, 1, 1], 1), ("a a b b c", [2, 2, 1], 1)]:
        expected = fit_zipf(Spectrum.from_counts(counts), simulations=200, seed=seed).fits
        assert lexscale.measure(text, simulations=200, seed=seed).zipf == expected


def test_sql_values_that_python_has_no_place_for(here, command):
    corpora.write_files("books", 0, [90])
    lexscale.analyze("books", simulations=0)
    assert json.loads(command("sql", "select map{[1]: 2} as m", "--json")[1]) == [{"m": {"[1]": 2}}]
    status, _, errors = command("sql", "select 'infinity'::timestamp as t")
    assert (status, errors.count("\n"), "cast the column" in errors) == (1, 1, True)


def test_a_flag_that_would_do_nothing_is_not_passed_over(here, command):
    deltalake.write_deltalake("in/t", pa.table({"text": ["a b", "c"], "year": [1, 2]}), partition_by=["year"])
    Path("in/a.csv").write_text("text,speaker\nhello,MOT\n")
    status, output, errors = command("analyze", "in", "--order-by", "year", "--exclude", "*.csv", "--exclude", "year=1")
    assert (status, "Left out: 1 file" in output, errors.count("warning")) == (0, True, 1)
    assert "--exclude year=1 matches no file" in errors
    assert "--metadata is for files" in command("analyze", "in/t", "--order-by", "year", "--metadata", "in/a.csv")[2]
    assert "--speakers is for CHAT" in command("analyze", "in/a.csv", "--speakers", "CHI")[2]


def test_whatever_cannot_be_read_in_a_folder_can_be_left_out(here, command, monkeypatch):
    def listdir(path, real=os.listdir):  # A mode would not keep the superuser out.
        if str(path).endswith("locked"):
            raise PermissionError
        return real(path)

    monkeypatch.setattr(os, "listdir", listdir)
    os.makedirs("in/locked")
    os.mkfifo("in/pipe")
    os.symlink("loop", "in/loop")
    Path("in/a.txt").write_text("two words")
    assert "3 files cannot be read" in command("analyze", "in")[2]
    for settings in ({"skip_unreadable": True}, {"exclude": ["lo*", "pipe"]}):
        files = lexscale.analyze("in", **settings).files
        assert {Path(file.path).name: file.tokens for file in files if not file.skipped} == {"a.txt": 2}
        assert {Path(file.path).name for file in files if file.skipped} == {"locked", "loop", "pipe"}


def test_no_remedy_leads_to_garbled_text(here, command):
    os.mkdir("in")
    Path("in/a.txt").write_text("café", "utf-8-sig")
    Path("in/b.txt").write_text("紅樓夢", "utf-16")
    assert "such as --encoding utf-16 (for this file alone, use --metadata" in command("analyze", "in")[2]
    Path("in/c.txt").write_text("café", "latin-1")
    assert command("analyze", "in")[2].count("for this file alone") == 2
    assert "a.txt: marked as UTF-8, not iso8859-1" in command("analyze", "in/a.txt", "--encoding", "latin-1")[2]


def test_a_readme_among_the_data_gets_a_warning(here, command):
    os.mkdir("in")
    Path("in/a.jsonl").write_text('{"text": "a b"}')
    Path("in/README.md").write_text("the card")
    assert f"warning: {here}/in/README.md is read as part" in command("analyze", "in")[2]
    assert "warning" not in command("analyze", "in", "--exclude", "readme*")[2]
