"""One text gives the same rows in every format and container, however the work is cut."""

from pathlib import Path

import corpora
import pytest
import saving
import tables
from hypothesis import given, settings
from hypothesis import strategies as st

import lexscale

pytestmark = pytest.mark.usefixtures("here")

AWKWARD = ['"quoted, and"; more', "two\nlines\r\nor\tthree", "smørrebrød {på} [én] gang\\", None]
ROWS = [*corpora.records(1, 150), *({"id": 0, "day": 1, "lang": "da", "text": text} for text in AWKWARD)]
WORDS = ["quoted", "and", "more", "two", "lines", "or", "three", "smørrebrød", "på", "én", "gang"]
TOKENS = [*" ".join(row["text"] for row in ROWS[:150]).split(), *WORDS]
FORMATS = ["txt", "jsonl", "json", "csv", "tsv", "parquet"]
CONTAINERS = ["gz", "bz2", "xz", "zst", "zip", "tar", "tar.gz", "tar.zst", "gz.tar", "xz.zip", "zip.tar.bz2.zip"]


@pytest.mark.parametrize(
    ("name", "piece_bytes"),
    [
        *((f"a.{suffix}", 3000) for suffix in FORMATS),
        *((name, None) for name in ["a.txt.bz2", "a.jsonl.zst", "a.csv.xz", "a.parquet.zip", "a.tsv.gz.tar.gz"]),
    ],
)
def test_the_tables_hold_the_known_counts(command, name, piece_bytes):
    Path(name).write_bytes(saving.packed(name, ROWS))
    pieces = ["--piece-bytes", piece_bytes] if piece_bytes else []
    assert command("analyze", name, "--segment-length", 60, "--simulations", 0, *pieces)[0] == 0
    corpora.assert_holds("lexscale-warehouse", {"a": TOKENS}, 60)
    assert tables.rows("lexscale-warehouse", "texts")[0]["documents"] == (1 if ".txt" in name else len(ROWS))


@pytest.mark.parametrize("suffix", FORMATS)
def test_every_container_gives_the_same_documents(suffix):
    expected = [row["text"] or "" for row in ROWS]
    for name in (f"a.{suffix}.{container}" for container in CONTAINERS):
        found = saving.texts(name, saving.packed(name, ROWS), piece_bytes=1000)
        assert found == (["\n".join(expected)] if suffix == "txt" else expected), name


@settings(max_examples=60)
@given(
    st.lists(
        st.tuples(st.text('aé語😀 ,;\t"\\\n\r{}[]:', max_size=12), st.none() | st.integers(0, 10**17)), min_size=1
    ),
    st.integers(16, 400),
    st.sampled_from(["jsonl", "json", "csv", "parquet"]),
)
def test_any_records_come_back_at_any_piece_size(cells, piece_bytes, suffix):
    rows = [{"id": index, "text": text, "n": number} for index, (text, number) in enumerate(cells)]
    expected = [{key: str(value) for key, value in row.items() if value is not None} for row in rows]
    assert saving.read(f"a.{suffix}", saving.as_format(rows, suffix), piece_bytes=piece_bytes) == expected


@pytest.mark.parametrize("suffix", ["jsonl", "json", "csv", "tsv"])
def test_records_that_straddle_blocks(suffix):
    rows = [{"text": f'é{index} "x"\n' * size, "id": index} for index, size in enumerate([90_000, 3, 250_000, 1] * 2)]
    assert saving.texts(f"a.{suffix}", saving.as_format(rows, suffix), piece_bytes=900_000) == [r["text"] for r in rows]


@pytest.mark.parametrize("encoding", ["utf-16", "latin-1", "utf-8-sig"])
@pytest.mark.parametrize("suffix", ["txt", "jsonl", "csv"])
def test_other_encodings(suffix, encoding):
    content = saving.as_format([{"text": "på én ø"}] * 100, suffix).decode().encode(encoding)
    assert saving.words(f"a.{suffix}", content, encoding.removesuffix("-sig"), 99) == ["på", "én", "ø"] * 100


@pytest.mark.parametrize("name", ["a.zip", "a.tar", "a.tgz"])
def test_an_archive_is_read_like_a_folder(name):
    members = {"z.txt": b"last", "./b/é.jsonl": b'{"text": "x y"}\n', "B.txt": b"first one here", "b/skip.png": b"\0"}
    members |= {"__MACOSX/._z.txt": b"\0", "b/.DS_Store": b"\0", "c/": b""} if name == "a.zip" else {"b/.x": b"\0"}
    content = saving.zipped(members) if name == "a.zip" else saving.tarred(members)
    assert saving.read(name, saving.COMPRESS["gz"](content) if name == "a.tgz" else content, exclude=("*.png",)) == [
        {"member": "B.txt", "text": "first one here"},
        {"member": "b/é.jsonl", "text": "x y"},
        {"member": "z.txt", "text": "last"},
    ]
    analysis = lexscale.analyze(name, group_by="file", exclude="*.png", simulations=0)
    assert {text.text: text.tokens for text in analysis.texts} == {"B.txt": 3, "b/é.jsonl": 2, "z.txt": 1}


@pytest.mark.parametrize("suffix", saving.COMPRESS)
def test_compressed_files_joined_end_to_end(suffix):
    assert saving.texts(f"a.txt.{suffix}", b"".join(map(saving.COMPRESS[suffix], [b"one t", b"wo"]))) == ["one two"]
