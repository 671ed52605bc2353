"""A corpus on two nights, and what a run's rows must be."""

import shutil
from pathlib import Path

import corpora
import reference
import tables

# (files_read, files_reused) of the two nights' runs
READ_AND_REUSED = [(4, 0), (2, 2)]


def first(folder, tokens=15_000):
    """Four files. At the default size they fill the ten default segments that α needs."""
    corpora.write_files(folder, 0, [tokens] * 4)
    with open(Path(folder, "a/0.txt"), "a", encoding="utf-8") as file:
        file.write(" Ça va, e\u0301te\u0301 שָׁלוֹם 我們去北京大學" * 20)


def second(folder, tokens=15_000):
    """One file is added, one edited and one deleted."""
    shutil.copy(Path(folder, "b/1.txt"), Path(folder, "b/new file.txt"))
    Path(folder, "b/1.txt").unlink()
    with open(Path(folder, "a/2.txt"), "a") as file:
        file.write(" ".join(reference.bursty_tokens([1, 1], tokens // 10)))


def leave_a_shard(warehouse):
    """What a killed task leaves behind, for vacuum to find."""
    shard = next(Path(warehouse).rglob("*.tokens.parquet"))
    return Path(shutil.copy(shard, shard.with_name(f"{'0' * 32}.tokens.parquet")))


def assert_same_rows(found, fresh, names=tables.RESULTS):
    """Two folders of Delta tables agree, and not for want of rows."""
    for name in names:
        expected = tables.rows(fresh, name)
        assert expected, name
        assert tables.rows(found, name) == expected, name


def runs(folder, *columns):
    """These columns of each run, oldest first."""
    rows = tables.read(folder, "runs").sort_by("started_at").to_pylist()
    return [tuple(row[column] for column in columns) for row in rows]
