"""A run reads only what has changed, and gives the rows of a fresh one."""

import os
import shutil
import tempfile
import zipfile
from pathlib import Path

import corpora
import numpy as np
import pytest
import reference
import tables

import lexscale
from lexscale.pipeline import fit, inventory
from lexscale.text import gutenberg
from lexscale.warehouse import shards

WAREHOUSE = "lexscale-warehouse"
QUICK = {"segment_length": 40, "simulations": 0, "corpus": "c"}


def analyze(source="in", **settings):
    """Run, check the result against a fresh run's, and return the files read and reused."""
    result = lexscale.analyze(source, **QUICK | settings)
    with tempfile.TemporaryDirectory() as fresh:
        lexscale.analyze(source, **QUICK | settings | {"warehouse": fresh, "piece_bytes": None})
        compared = (*tables.RESULTS, *["growth"] * settings.get("sweep", False))
        assert tables.results(WAREHOUSE, compared) == tables.results(fresh, compared)
    assert corpora.stored_words(WAREHOUSE) >= {row["word"] for row in tables.rows(WAREHOUSE, "word_stats")}
    corpora.assert_nothing_is_left_over(WAREHOUSE)
    last = max(tables.rows(WAREHOUSE, "runs"), key=lambda run: run["started_at"])
    assert (last["files_read"], last["files_reused"]) == (result.files_read, result.files_reused)
    return result.files_read, result.files_reused


def change_at_random(random, folder, write):
    """Add, edit, delete or rename one file, and return it if it is then new."""
    files, step = sorted(path for path in folder.rglob("*") if path.is_file()), random.choice(4, p=[0.4, 0.2, 0.2, 0.2])
    name = folder / "ab"[random.integers(2)] / f"{random.integers(10**9)}{write.suffix}"
    name.parent.mkdir(parents=True, exist_ok=True)
    if step == 0 or len(files) < 3:
        return write(name)
    file = files[random.integers(len(files))]
    return write(file) if step == 1 else file.unlink() if step == 2 else file.rename(name)


class Writer:
    def __init__(self, random, suffix):
        self.random, self.suffix = random, suffix

    def __call__(self, path):
        seed, size = self.random.integers(6), self.random.choice([0, 3, 40, 60])  # few, so that some are duplicates
        if self.suffix == ".txt":
            path.write_text(" ".join(reference.bursty_tokens(seed, 12 * size)), "utf-8")
        else:
            corpora.write_jsonl(path, [*corpora.records(seed, size // 3), {"day": 3, "lang": "da", "text": "a b"}])
        return path


@pytest.mark.parametrize(
    ("suffix", "settings"),
    [
        (".txt", {"piece_bytes": 700}),
        (".txt", {"piece_bytes": 4000, "deduplicate": True, "group_by": "folder", "sweep": True}),
        (".txt", {"piece_bytes": 900, "within_documents": True, "max_tokens": 2000}),
        (".txt", {"group_by": "file"}),
        (".jsonl", {"piece_bytes": 1500, "group_by": "lang", "deduplicate": True}),
        (".jsonl", {"piece_bytes": 1500, "order_by": "day"}),
        (".jsonl", {"piece_bytes": 3000, "order_by": "day", "group_by": "file", "within_documents": True}),
    ],
)
def test_any_changes_give_the_rows_of_a_fresh_run(here, suffix, settings):
    random = np.random.default_rng(len(str(settings)))
    write, folder = Writer(random, suffix), Path("in")
    changed = {change_at_random(random, folder, write) for _ in range(8)}
    for _ in range(6):
        files = {path for path in folder.rglob("*") if path.is_file()}
        assert analyze(**settings) == (len(files & changed), len(files - changed))
        changed = {change_at_random(random, folder, write) for _ in range(random.integers(4))}


@pytest.fixture
def books(here):
    corpora.write_files("in", 0, [800, 900, 700, 600])
    assert analyze() == (4, 0)


def test_settings_invalidate_what_they_must(books, monkeypatch):
    for settings in ({"segment_length": 25}, {"group_by": "file"}, {"max_tokens": 999}, {"deduplicate": True}):
        assert analyze(**settings) == (0, 4)
    assert analyze(exclude="0.txt") == (0, 3)
    Path("m.csv").write_text("path,encoding\nin/b,latin-1\n")
    assert analyze(metadata="m.csv") == (3, 1)
    assert analyze(encoding="latin-1") == (2, 2)
    assert analyze(encoding="latin-1", tokenizer="whitespace") == (4, 0)
    assert analyze() == (4, 0)
    assert analyze(refresh=True) == (4, 0)
    monkeypatch.setattr(gutenberg, "VERSION", gutenberg.VERSION + 1)
    assert analyze() == (4, 0)
    monkeypatch.setattr(inventory, "_libraries", lambda: {"regex": "newer"})
    assert analyze() == (4, 0)


def test_a_new_order_of_files_reads_nothing(books):
    for ranks, read in (("3142", (4, 0)), ("4321", (0, 4)), ("1324", (0, 4))):
        names = ("a/0", "b/1", "a/2", "b/3")
        Path("m.csv").write_text(
            "path,rank\n" + "".join(f"in/{n}.txt,{r}\n" for n, r in zip(names, ranks, strict=True))
        )
        assert analyze(metadata="m.csv", order_by="rank") == read


def test_an_edit_that_keeps_the_size_and_the_time_is_seen(books):
    path, before = Path("in/a/0.txt"), os.stat("in/a/0.txt")
    path.write_bytes(path.read_bytes().replace(b"w", b"v"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert analyze() == (1, 3)


def test_folders_that_swap_names_are_seen(here):
    for name in "ab":
        Path("in", name).mkdir(parents=True)
    for name in "ab":
        Path("in", name, "x.txt").write_text(f"{name} b")
    analyze(group_by="file")
    for old, new in ("ac", "ba", "cb"):
        os.rename(f"in/{old}", f"in/{new}")
    assert analyze(group_by="file") == (2, 0)


@pytest.mark.parametrize("order_by", [None, "day"])
def test_the_words_of_a_removed_file_leave_the_shards(here, order_by):
    os.mkdir("in")
    corpora.write_jsonl("in/a.jsonl", corpora.records(0, 30))
    corpora.write_jsonl("in/b.jsonl", [{"day": 4, "text": "confidential"}])
    analyze(order_by=order_by)
    assert "confidential" in corpora.stored_words(WAREHOUSE)
    os.remove("in/b.jsonl")
    assert analyze(order_by=order_by) == (0, 1)
    assert "confidential" not in corpora.stored_words(WAREHOUSE)


def test_what_was_left_out_is_remembered_or_tried_again(books):
    with zipfile.ZipFile("in/z.zip", "w") as archive:
        archive.writestr("kept.txt", "a b")
        archive.writestr("notes/x.md", "c")
    Path("in/bad.txt").write_bytes(b"a " * 3000 + b"\xe9")
    settings = {"exclude": "*.md", "skip_unreadable": True, "piece_bytes": 5000}
    assert analyze(**settings) == (1, 4)
    assert analyze(**settings) == (0, 5)
    assert sum(bool(row["skipped"]) for row in tables.rows(WAREHOUSE, "files")) == 2
    Path("in/bad.txt").write_text("mended")
    assert analyze(**settings) == (1, 5)


def test_appending_reads_no_token_that_has_kept_its_place(here, monkeypatch):
    corpora.write_files("in", 0, [3000] * 6)
    lexscale.analyze("in", piece_bytes=3000, **QUICK)
    Path("in/z.txt").write_text("one more file")
    read, read_ids = [], shards.read_ids
    with monkeypatch.context() as patch:
        patch.setattr(shards, "read_ids", lambda shard: read.append(len(ids := read_ids(shard))) or ids)
        lexscale.analyze("in", piece_bytes=3000, **QUICK)
    assert read == [3]
    assert analyze(piece_bytes=3000) == (0, 7)


@pytest.mark.parametrize(
    ("pattern", "damage", "files"),
    [
        ("shards/*/*.words.parquet", Path.unlink, (4, 0)),
        ("shards/*/*.documents.parquet", lambda path: path.write_bytes(path.read_bytes()[:-9]), (4, 0)),
        ("work/*/*.ingested.jsonl", lambda path: path.write_text("[1"), (4, 0)),
        ("work/*/sums-*", lambda path: path.write_bytes(path.read_bytes().replace(b"w1", b"w2")), (0, 4)),
        ("work/*/sums-*", lambda path: path.write_bytes(b""), (0, 4)),
        ("work", shutil.rmtree, (4, 0)),
    ],
)
def test_a_run_mends_what_is_lost_or_damaged(here, pattern, damage, files):
    corpora.write_files("in", 0, [800, 900, 700, 600])
    analyze(piece_bytes=5000, workers=2)
    assert [damage(path) for path in list(Path(WAREHOUSE).glob(pattern))]
    assert analyze(piece_bytes=5000, workers=2) == files


@pytest.mark.parametrize(
    ("lose", "cause"),
    [
        (lambda: shutil.rmtree("in"), "no such file or folder"),
        (lambda: [path.unlink() for path in Path("in").rglob("*.txt")], "the folder is empty"),
        (lambda: [path.write_text("") for path in Path("in").rglob("*.txt")], "no tokens"),
    ],
)
@pytest.mark.parametrize("job", ["analyze", "ingest"])
def test_a_source_that_has_vanished_or_emptied_wipes_nothing(books, command, job, lose, cause):
    lose()
    before = tables.snapshot(WAREHOUSE)
    status, _, errors = command(job, "in", "--corpus", "c")
    assert (status, cause in errors) == (1, True)
    assert tables.snapshot(WAREHOUSE) == before


def test_only_a_changed_text_or_setting_is_simulated_again(here, monkeypatch):
    corpora.write_files("in", 0, [800, 900, 700])
    calls, fit_zipf, settings = [], fit.fit_zipf, {"group_by": "file", "simulations": 20}
    monkeypatch.setattr(fit, "fit_zipf", lambda *given, **more: calls.append(1) or fit_zipf(*given, **more))
    analyze(**settings)
    corpora.write_files("in", 1, [600])
    for more, simulated in (
        ({}, 1),
        ({"segment_length": 30}, 0),
        ({"seed": 1}, 3),
        ({"seed": 1, "simulations": 21}, 3),
    ):
        calls.clear()
        analyze(**settings | more)
        assert len(calls) == simulated + 3  # those of the fresh run
