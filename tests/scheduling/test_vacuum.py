import os
import threading
from pathlib import Path

import corpora
import deltalake
import tables

import lexscale
from lexscale.pipeline import steps
from lexscale.warehouse import locks

WAREHOUSE = "lexscale-warehouse"
SETTINGS = {"segment_length": 40, "simulations": 0}


def files():
    return {path: path.stat().st_size for path in Path(WAREHOUSE).rglob("*") if path.is_file()}


def test_it_frees_all_that_is_replaced_or_orphaned_and_nothing_of_anyone_else(here, command):
    for seed in range(3):
        corpora.write_files("in", seed, [900, 800])
        lexscale.analyze("in", **SETTINGS)
    (folder,), (partition,) = Path(WAREHOUSE).glob("shards/*"), Path(WAREHOUSE).glob("texts/corpus_key=*")
    Path(WAREHOUSE, "staging").mkdir()
    orphans = [folder / f"{'0' * 32}.tokens.parquet", Path(WAREHOUSE, f"staging/texts-{'0' * 32}.parquet")]
    folders = [Path(WAREHOUSE), folder, folder.parent, partition, partition.parent, *Path(WAREHOUSE).glob("work/*")]
    others = [place / name for place in (*folders, orphans[1].parent) for name in ("notes.txt", "mine.parquet")]
    for path in (*orphans, *others):
        path.write_text("12345")
    for _ in range(2):
        deltalake.write_deltalake(f"{WAREHOUSE}/mine", tables.read(WAREHOUSE, "texts"), mode="overwrite")
    before, rows = files(), tables.results(WAREHOUSE, (*tables.RESULTS, "history", "runs", "spans"))

    foreseen = lexscale.vacuum(dry_run=True)
    assert (foreseen.files, foreseen.bytes, files()) == (2, 10, before)
    assert "Freed 0.0 MB in 2 files" in command("vacuum")[1]
    assert before.keys() - files().keys() == set(orphans)

    before, result = files(), lexscale.vacuum(keep_hours=0)
    assert (result.files, result.bytes) == (foreseen.kept_files, sum(before.values()) - sum(files().values()))
    for table in rows:
        live = deltalake.DeltaTable(f"{WAREHOUSE}/{table}").file_uris()
        assert {path.resolve() for path in {*Path(WAREHOUSE, table).glob("*=*/*")} - {*others}} == {*map(Path, live)}
    assert tables.results(WAREHOUSE, rows) == rows
    assert lexscale.analyze("in", **SETTINGS).files_read == 0
    assert all(map(os.path.exists, others))
    assert len(list(Path(WAREHOUSE).glob("mine/*.parquet"))) == 2


def test_it_waits_for_a_running_job(here, monkeypatch):
    corpora.write_files("in", 0, [900])
    lexscale.analyze("in", **SETTINGS)
    corpora.write_files("in", 1, [700])
    waiting, fit, seen = threading.Event(), steps.fit, []
    vacuum = threading.Thread(target=lexscale.vacuum, kwargs={"keep_hours": 0})

    def fit_beside_vacuum(*arguments):
        vacuum.start()
        seen.extend([waiting.wait(60), lexscale.status().corpora[0].status])
        return fit(*arguments)

    monkeypatch.setattr(locks.log, "warning", lambda *_: waiting.set())
    monkeypatch.setattr(steps, "fit", fit_beside_vacuum)
    lexscale.analyze("in", **SETTINGS)
    vacuum.join()
    assert seen == [True, "running"]
    assert lexscale.fit_laws().texts["in"].tokens == 700
