"""Ingest, count and fit as jobs of their own, and what status says between them."""

import json
import shutil
from pathlib import Path
from unittest.mock import Mock

import corpora
import pytest
import tables

import lexscale
from lexscale import locations
from lexscale.warehouse import shards
from lexscale.warehouse.folder import Warehouse, corpus_key

WAREHOUSE = "lexscale-warehouse"
SETTINGS = {"segment_length": 40, "simulations": 20, "piece_bytes": 3000}


def statuses():
    return [run.status for run in lexscale.status().corpora[0].runs]


@pytest.mark.parametrize("more", [{}, {"group_by": "file", "sweep": True}, {"deduplicate": True, "max_tokens": 999}])
def test_three_jobs_give_the_rows_of_one(here, monkeypatch, more):
    corpora.write_files("in", 0, [900, 800, 0, 1200])
    lexscale.analyze("in", warehouse="whole", **SETTINGS | more)
    begun = lexscale.ingest("in", **SETTINGS | more)
    shutil.rmtree("in")
    assert (begun.tokens, begun.files_read, statuses()) == (2900, 4, ["ingested"])
    assert (lexscale.count().run_id, statuses()) == (begun.run_id, ["counted"])
    lexscale.vacuum(keep_hours=0)
    monkeypatch.delattr(shards, "read_ids")
    assert (lexscale.fit().run_id, statuses()) == (begun.run_id, ["finished"])
    assert tables.results(WAREHOUSE) == tables.results("whole")
    corpora.assert_nothing_is_left_over(WAREHOUSE)


def test_the_tables_and_their_tokens_stay_until_the_fit(here):
    corpora.write_files("in", 0, [900, 800])
    lexscale.analyze("in", **SETTINGS)
    before = tables.results(WAREHOUSE)
    corpora.write_files("in", 1, [500, 600])
    for step in (lambda: lexscale.ingest("in", **SETTINGS), lexscale.count, lambda: lexscale.vacuum(keep_hours=0)):
        step()
        assert tables.results(WAREHOUSE) == before
        assert lexscale.fit_laws().texts["in"].tokens == 1700
    assert lexscale.fit().texts[0].tokens == 1100
    corpora.assert_nothing_is_left_over(WAREHOUSE)


def test_one_file_of_settings_serves_every_job(here, command):
    corpora.write_files("in", 0, [900, 800])
    lexscale.analyze("in/a", simulations=0, warehouse="w")
    Path("job.yml").write_text("paths: [in]\nwarehouse: w\nsegment-length: 40\nsimulations: 0\nexclude: ['*.md']\n")
    for job in ("ingest", "count", "fit", "status", "vacuum"):
        status, output, _ = command(job, "--config", "job.yml")
        assert (status, bool(output)) == (0, True)
    assert lexscale.status("in", warehouse="w").corpora[0].runs[0].segment_length == 40
    assert "name a corpus" in command("count", "--warehouse", "w")[2]
    assert "did you mean 'in'" in command("fit", "inn", "--warehouse", "w")[2]


def test_later_jobs_can_change_their_own_settings_without_the_input(here):
    corpora.write_files("in", 0, [900, 800])
    lexscale.analyze("in", warehouse="whole", **SETTINGS | {"segment_length": 25, "group_by": "file"})
    first = lexscale.analyze("in", **SETTINGS)
    shutil.rmtree("in")
    assert lexscale.count(segment_length=25).run_id != first.run_id
    again = lexscale.fit(group_by="file")
    assert (again.files_read, again.files_reused, statuses()) == (0, 2, ["finished"] * 2)
    assert tables.results(WAREHOUSE) == tables.results("whole")
    with pytest.raises(lexscale.LexscaleError, match="give it to ingest"):
        lexscale.count(tokenizer="characters")


def test_a_later_job_without_its_shards_names_the_remedy(here, command):
    corpora.write_files("in", 0, [900])
    assert "no warehouse is there" in command("count")[2]
    lexscale.ingest("in")
    assert "no run has written its tables" in command("sql", "select 1")[2]
    shutil.rmtree(f"{WAREHOUSE}/shards")
    assert "run 'lexscale ingest' again" in command("fit")[2]


def test_status_shows_how_a_corpus_moves(here, command):
    name = "it's \\ 红楼梦"
    for sizes in ([900], [900, 800]):
        corpora.write_files("in", 0, sizes)
        last = lexscale.analyze("in", corpus=name, **SETTINGS)
    before = tables.snapshot(".")
    (corpus,) = json.loads(command("status", "--json")[1])["corpora"]
    assert (corpus["corpus"], corpus["status"], corpus["consistent"]) == (name, "finished", True)
    assert [run["tokens"] for run in corpus["runs"]] == [900, 1700]
    old, new = (run["alpha"] for run in corpus["runs"])
    assert new == last.texts[0].taylor[0].alpha
    output = command("status", name)[1]
    assert (f"{name}: its last run finished" in output, f"{new:.4f}  {new - old:+.4f}" in output) == (True, True)
    assert tables.snapshot(".") == before


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("dbfs:/Volumes/main/lex/w", "/Volumes/main/lex/w"),
        ("dbfs:/mnt/w/", "/dbfs/mnt/w"),
        ("dbfs:///mnt/w", "/dbfs/mnt/w"),
        ("file:/srv/w", "/srv/w"),
        ("s3a://bucket/w/", "s3a://bucket/w"),
    ],
)
def test_paths_as_the_platforms_write_them(typed, meant):
    assert locations.absolute(typed) == meant


def test_a_folder_that_the_workers_cannot_see_is_named(here, command, monkeypatch):
    corpora.write_files("in", 0, [90])
    make = Warehouse.make_folder
    monkeypatch.setattr(
        Warehouse, "make_folder", lambda self, folder: folder if "shards" in folder else make(self, folder)
    )
    assert "the workers cannot see this folder" in command("analyze", "in")[2]


def test_status_follows_the_last_job_and_not_the_last_run_to_begin(here, monkeypatch, caplog):
    corpora.write_files("in", 0, [900])
    lexscale.ingest("in", **SETTINGS)
    with monkeypatch.context() as patch, pytest.raises(MemoryError):
        patch.setattr("lexscale.pipeline.steps.ingest", Mock(side_effect=MemoryError))
        lexscale.ingest("in", **SETTINGS)
    Path(WAREHOUSE, "staging").mkdir()
    Path(WAREHOUSE, f"staging/running-{corpus_key('in')}").touch()  # as a kill leaves it
    with Warehouse.at(WAREHOUSE).locked(tidy=False):
        assert statuses() == ["interrupted"]
    Path("job.yml").write_text("tokenizer: characters")
    lexscale.count(config="job.yml")
    assert "tokenizer is not as it was for ingest" in caplog.text
    assert statuses() == ["interrupted", "counted"]
    lexscale.fit()
    assert statuses() == ["interrupted", "finished"]
