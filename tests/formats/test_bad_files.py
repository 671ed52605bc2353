"""Damage and limits: one line that names the file and the place."""

import gzip
from pathlib import Path

import corpora
import pytest
import saving
import tables

import lexscale
from lexscale import LexscaleError

pytestmark = pytest.mark.usefixtures("here")

ROWS = corpora.records(2, 200)
GOOD = '{"text": "a b"}\n'
WET = "WARC/1.0\r\nWARC-Type: conversion\r\nContent-Length: 3\r\n\r\na b\r\n\r\n"


def refusal(*arguments, **settings):
    with pytest.raises(LexscaleError) as caught:
        saving.read(*arguments, **settings)
    assert "\n" not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize(
    "name",
    ["a.txt.gz", "a.jsonl.bz2", "a.csv.xz", "a.txt.zst", "a.txt.zip", "a.txt.tar.gz", "a.parquet", "a.parquet.gz"],
)
def test_a_file_cut_short_anywhere(name):
    content = saving.packed(name, ROWS)
    for size in (0, 1, 11, len(content) // 2, len(content) - 5, len(content) - 1):
        assert refusal(name, content[:size]).startswith(f"{name}: "), size
        assert "truncated" in refusal(name), size


@pytest.mark.parametrize("name", ["a.txt.gz", "a.txt.bz2", "a.txt.xz", "a.txt.zip", "a.txt.tar.gz"])
def test_a_changed_byte(name):
    content = bytearray(saving.packed(name, ROWS))
    content[len(content) // 2] ^= 0x10
    assert refusal(name, bytes(content)).startswith(f"{name}: ")


@pytest.mark.parametrize("size", [2000, 2560, 2600])
def test_a_tar_cut_inside_or_between_members(size):
    message = refusal("a.tar", saving.tarred({"1.txt": b"a" * 10, "2.txt": b"b" * 1000, "3.txt": b"c"})[:size])
    assert message.startswith("a.tar: a damaged or truncated tar archive (in or just after 2.txt")


@pytest.mark.parametrize("piece_bytes", [None, 100])
@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.jsonl", GOOD * 50 + '{"text": "cut\n' + GOOD * 50, "a.jsonl: line 51: not a JSON record"),
        ("a.jsonl", GOOD * 50 + '{"text": "cut', "a.jsonl: line 51: not a JSON record"),
        ("a.jsonl", GOOD * 50 + '{"text": nope}\n' + GOOD, "a.jsonl: line 51: not a JSON record"),
        ("a.jsonl", GOOD * 50 + "[1]\n" + GOOD, "a.jsonl: line 51: not a JSON record"),
        ("a.jsonl", GOOD * 50 + '{"text": ["a"]}\n', "a.jsonl: line 51: column 'text' holds lists"),
        ("a.jsonl", GOOD.encode() * 50 + b'{"text": "\xe9"}', "a.jsonl: byte 810 (0xe9) is not valid utf-8"),
        ("a.jsonl", '{"id": 1, "Body": "a"}', "a.jsonl: no column is named 'text' (the columns are 'id', 'Body')"),
        ("a.json", f"[\n{GOOD},{GOOD}", "a.json: line 4: not a JSON record"),
        ("a.csv", 'id,text\n1,"a\nb"\n2,c, d\n', "a.csv: line 4: the row does not have the header's 2 cells"),
        ("a.csv", 'id,text\r\n1,a\r\n2,"cut', "a.csv: line 3: a quoted cell is not closed"),
        ("a.csv", 'id,text\n1,"a\n2,"b"\n', "a.csv: line 2: a quoted cell is not closed"),
        ("a.csv", "text,Text,text\na,b,c\n", "a.csv: several columns are named 'text'"),
        ("a.wet", WET + WET[:-5], "a.wet: record 2: a damaged or truncated WARC record"),
        ("a.warc", WET.replace("conversion", "response"), "a.warc: record 1: a raw web page"),
        ("a.xml", "<mediawiki>\n<page>", "a.xml: damaged or truncated XML (no element found: line 2"),
        ("a.cha", "@Begin\n*CHI:\tone\ntwo\n", "a.cha: line 3: not a CHAT header"),
        ("a.srt", "only words", "a.srt: no subtitle times were found"),
        ("a.zip", saving.zipped({"in/b.jsonl": GOOD + "{"}), "a.zip: in/b.jsonl: line 2: not a JSON record"),
        ("a.zip", saving.zipped({".hidden": "a"}), "a.zip: the archive holds no file to read"),
    ],
    ids=lambda value: value[:60] if isinstance(value, str) and value.startswith("a.") else "",
)
def test_a_malformed_record(name, content, expected, piece_bytes):
    assert refusal(name, content, piece_bytes=piece_bytes).startswith(expected)


def test_the_command_says_so_in_one_line_and_loses_nothing(command):
    Path("a.jsonl").write_text(GOOD)
    assert command("analyze", "a.jsonl", "--simulations", 0)[0] == 0
    before = tables.snapshot("lexscale-warehouse")
    Path("a.jsonl").write_text(GOOD * 500 + "{oops}\n")
    status, output, errors = command("analyze", "a.jsonl", "--piece-bytes", 2000)
    assert (status, output, errors.count("\n"), "a.jsonl: line 501: " in errors) == (1, "", 1, True)
    assert tables.snapshot("lexscale-warehouse") == before


@pytest.mark.parametrize(
    ("name", "start", "expected"),
    [
        ("a.jsonl.gz", GOOD + '{"text": "', "a.jsonl.gz: line 2: a record runs on for over 100,000,000 bytes"),
        ("a.csv.gz", 'id,text\n1,"', "a.csv.gz: line 2: a record runs on for over 100,000,000 bytes"),
        ("a.wet.gz", WET.replace("3", "100000001"), "a.wet.gz: record 1: a record runs on for over 100,000,000 bytes"),
        ("a.xml.gz", "<mediawiki><page>", "a.xml.gz: a record runs on for over 100,000,000 bytes"),
        ("a.srt.gz", "", "a.srt.gz: over 100,000,000 bytes"),
    ],
    ids=["jsonl", "csv", "wet", "mediawiki", "whole file"],
)
def test_a_record_of_ten_gigabytes_is_refused_at_the_limit(name, start, expected):
    content = gzip.compress(start.encode()) + gzip.compress(b"a " * 5_000_000) * 1000
    assert refusal(name, content).startswith(expected)


def test_the_limit_on_a_token():
    corpora.write_jsonl("a.jsonl", [{"text": "a " + "b" * 900_000}])
    assert lexscale.analyze("a.jsonl", simulations=0).texts[0].tokens == 2
    corpora.write_jsonl("a.jsonl", [{"text": "a " + "b" * 2_000_000}])
    with pytest.raises(LexscaleError, match=r"a\.jsonl.*1,000,000 bytes"):
        lexscale.analyze("a.jsonl")


def test_the_limits_on_json():
    def nested(depth):
        return '{"text": "a", "n": ' + "[" * (depth - 1) + "]" * (depth - 1) + "}\n"

    assert saving.texts("a.jsonl", nested(100)) == ["a"]
    assert refusal("a.jsonl", GOOD + nested(101)).startswith("a.jsonl: line 2: a record is nested over 100 deep")
    assert "nested over 100 deep" in refusal("a.jsonl", nested(1_000_000))
    varied = "".join(f'{{"text": "a", "k{index}": 1}}\n' for index in range(5000))
    assert refusal("a.jsonl", varied).startswith("a.jsonl: line 2,000: the records have over 2,000 different fields")


def test_the_limit_on_archives_in_archives():
    name = "a.txt.zip.tar.zip"
    assert saving.texts(name, saving.packed(name, [{"text": "a"}])) == ["a"]
    assert "archives are nested over 3 deep" in refusal(f"{name}.zip", saving.packed(f"{name}.zip", [{"text": "a"}]))
