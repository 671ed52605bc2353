"""However the work is split, the rows are the same."""

import gzip
import tempfile
from collections import defaultdict
from pathlib import Path

import corpora
import pytest
import reference
import tables
from hypothesis import given, settings
from hypothesis import strategies as st

import lexscale
from lexscale.pipeline import count, duplicates, sharding


@settings(max_examples=20)
@given(
    seed=st.integers(0, 1000),
    sizes=st.lists(st.integers(0, 700), min_size=1, max_size=6).filter(any),
    length=st.integers(2, 150),
    group_by=st.sampled_from(["corpus", "file", "folder"]),
    max_tokens=st.none() | st.integers(1, 1500),
    piece_bytes=st.integers(60, 3000),
    workers=st.sampled_from([1, 2, 17]),
)
def test_segments_may_straddle_files_shards_and_tasks(seed, sizes, length, group_by, max_tokens, piece_bytes, workers):
    with tempfile.TemporaryDirectory() as folder:
        texts, source = defaultdict(list), Path(folder, "in")
        for path, tokens in corpora.write_files(source, seed, sizes).items():
            texts[{"corpus": "in", "file": path, "folder": path[0]}[group_by]] += tokens
        shared = {"segment_length": length, "group_by": group_by, "max_tokens": max_tokens, "simulations": 3}
        lexscale.analyze(source, warehouse=f"{folder}/whole", **shared)
        lexscale.analyze(source, warehouse=f"{folder}/split", piece_bytes=piece_bytes, workers=workers, **shared)
        corpora.assert_holds(f"{folder}/split", {text: tokens[:max_tokens] for text, tokens in texts.items()}, length)
        assert tables.results(f"{folder}/split") == tables.results(f"{folder}/whole")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (" ".join(reference.bursty_tokens(0, 20_000)), "utf-8"),
        (" ".join(reference.bursty_tokens(0, 20_000)).replace("λ", "ø"), "latin-1"),
        ("。".join("我們今天一起去北京大學看書"[n % 7 : 4 + n % 10] for n in range(6000)), "utf-8"),
    ],
    ids=["spaced", "latin-1", "chinese"],
)
def test_one_file_without_line_breaks_is_split_among_workers(here, text, encoding):
    Path("big.txt").write_bytes(text.encode(encoding))
    lexscale.analyze("big.txt", encoding=encoding, segment_length=300, piece_bytes=5000, workers=3, simulations=0)
    assert len({span["shard"] for span in tables.rows("lexscale-warehouse", "spans")}) >= 10
    assert [row["documents"] for row in tables.rows("lexscale-warehouse", "files")] == [1]
    corpora.assert_holds("lexscale-warehouse", {"big": reference.words(text)}, 300)


def test_workers_that_run_out_of_room_pass_their_sums_on(here, monkeypatch):
    files = corpora.write_files("in", 0, [900, 40, 1500, 700])
    for module, limit in ((count, "_MOST_BYTES_HELD"), (sharding, "_SHARD_BYTES")):
        monkeypatch.setattr(module, limit, 1)
    lexscale.analyze("in", segment_length=70, workers=1, simulations=0)
    assert len({span["shard"] for span in tables.rows("lexscale-warehouse", "spans")}) == 4
    corpora.assert_holds("lexscale-warehouse", {"in": [token for one in files.values() for token in one]}, 70)


@pytest.mark.parametrize("piece_bytes", [None, 150, 1000])
def test_a_duplicate_is_found_wherever_its_passages_lie(here, monkeypatch, piece_bytes):
    monkeypatch.setattr(duplicates, "_DOCUMENTS_IN_A_BUCKET", 5)
    long, short = reference.bursty_tokens(0, 1500), ["a", "b"]
    Path("in").mkdir()
    Path("in/3.txt.gz").write_bytes(gzip.compress("\r\n".join(long).upper().encode()))
    for name, tokens in {
        "1": long,
        "2": short,
        "4": [*long[:-1], "x"],
        "5": long,
        "6": short[::-1],
        "7": [],
        "8": [],
    }.items():
        Path(f"in/{name}.txt").write_text(" ".join(tokens), "utf-8")
    (text,) = lexscale.analyze("in", deduplicate=True, segment_length=90, piece_bytes=piece_bytes, simulations=0).texts
    assert (text.documents, text.duplicates) == (6, 2)
    corpora.assert_holds("lexscale-warehouse", {"in": [*long, *short, *long[:-1], "x", *short[::-1]]}, 90)


@pytest.mark.parametrize(("piece_bytes", "max_tokens"), [(None, None), (130, None), (700, 2345)])
def test_segments_within_documents(here, piece_bytes, max_tokens):
    files = corpora.write_files("in", 1, [700, 39, 0, 40, 1500, 85, 410])
    settings = {"piece_bytes": piece_bytes, "max_tokens": max_tokens, "simulations": 0}
    (text,) = lexscale.analyze("in", within_documents=True, sweep=True, segment_length=40, **settings).texts
    documents, left = [], max_tokens or 10**9
    for tokens in files.values():
        documents += [tokens[:left]] * (left > 0)
        left -= len(tokens)
    assert (text.documents, text.tokens) == (len(documents), sum(map(len, documents)))
    assert [fit.segment_length for fit in text.taylor][:6] == [40, 10, 18, 32, 56, 100]
    for fit in text.taylor:
        inside = [token for one in documents for token in one[: len(one) - len(one) % fit.segment_length]]
        assert fit.segments == len(inside) // fit.segment_length
        assert fit.alpha == pytest.approx(reference.taylor(inside, fit.segment_length)[0], rel=1e-9)


@pytest.mark.parametrize("piece_bytes", [None, 900])
def test_a_sweep_equals_separate_runs(here, piece_bytes):
    corpora.write_files("in", 2, [3000, 500, 2600])

    def run(**settings):
        return lexscale.analyze("in", piece_bytes=piece_bytes, simulations=0, **settings).texts[0]

    swept = run(sweep=True, segment_length=120)
    assert [fit.segment_length for fit in swept.taylor] == [120, 10, 18, 32, 56, 100, 178, 316, 562]
    assert [row["tokens"] for row in tables.rows("lexscale-warehouse", "growth")] == [1780, 3160, 5620, 6100]
    for fit in swept.taylor[::2]:
        assert run(segment_length=fit.segment_length).taylor == (fit,)
    for point in swept.growth:
        start = run(segment_length=120, max_tokens=point.tokens)
        assert (point.types, point.alpha) == (start.types, start.taylor[0].alpha)
    assert tables.rows("lexscale-warehouse", "growth") == []
