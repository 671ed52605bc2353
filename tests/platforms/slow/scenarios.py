"""What Spark Connect and the oldest Spark must both get right."""

import contextlib
import json
import subprocess
from pathlib import Path

import corpora
import nights
import tables
from programs import started, tail

RECORDS = ["--corpus=posts", "--order-by=day", "--group-by=lang", "--segment-length=60", "--simulations=30"]


class DriverError(Exception):
    pass


class Driver:
    """The other end of driver.py."""

    def __init__(self, process, log):
        self._process, self._log = process, log

    def ask(self, *request):
        print(json.dumps(request, default=str), file=self._process.stdin, flush=True)
        answer = json.loads(self._process.stdout.readline() or json.dumps({"failure": tail(self._log)}))
        if "failure" in answer:
            raise DriverError(answer["failure"][:8000])
        return answer["result"]

    def lexscale(self, *arguments):
        return self.ask("task", "lexscale", "lexscale-job", arguments)

    def sql(self, query):
        return self.ask("sql", query)


@contextlib.contextmanager
def driver_in(python, folder, properties, variables):
    command, log = [python, Path(__file__).with_name("driver.py"), json.dumps(properties)], folder / "driver.log"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with started(log, *command, variables=variables, cwd=folder, **pipes) as process:
        yield Driver(process, log)


def files_in_a_folder(driver, folder):
    """Two nights, and then the commands that read the stored tokens."""
    source, warehouse = folder / "books", folder / "warehouse"
    settings = ["--group-by=folder", "--segment-length=200", "--simulations=30", "--piece-bytes=20000", "--sweep"]
    for night in (nights.first, nights.second):
        night(source)
        fresh = folder / night.__name__
        driver.lexscale("analyze", source, *settings, "--warehouse", warehouse, "--engine=spark")
        driver.lexscale("analyze", source, *settings, "--warehouse", fresh, "--engine=local")
        nights.assert_same_rows(warehouse, fresh)
    assert nights.runs(warehouse, "files_read", "files_reused") == nights.READ_AND_REUSED
    assert nights.runs(warehouse, "engine") == [("spark",)] * 2
    for command in (["laws"], ["control", "--samples=2"]):
        driver.lexscale(*command, "--warehouse", warehouse, "--engine=spark")
        driver.lexscale(*command, "--warehouse", fresh, "--engine=local")
    nights.assert_same_rows(warehouse, fresh, ("law_fits", "curves", "controls", "control_tests"))
    digests = {
        json.loads(driver.lexscale("prepare", source, "--out", folder / engine, "--engine", engine, "--json"))["digest"]
        for engine in ("spark", "local")
    }
    assert len(digests) == 1


def a_changing_table_into_the_catalog(driver, folder):
    """MERGE, DELETE and OPTIMIZE between runs, and then sql, status and vacuum."""
    source, schema, warehouse = folder / "posts", folder / "schema", ["--warehouse", folder / "warehouse"]
    rows = [row | {"part": f"part {row['id'] % 3}%"} for row in corpora.records(0, 300)]
    corpora.write_jsonl(folder / "rows.jsonl", rows)
    given = f"json.`file:{folder}/rows.jsonl`"
    driver.sql(f"create schema results location 'file:{schema}'")
    create = (
        f"create table posts using delta partitioned by (part) location 'file:{source}' "
        f"tblproperties (delta.enableDeletionVectors = true) as select * from {given} where id < 240"
    )
    merge = (
        f"merge into posts using (select * from {given} where id >= 210 and id % 3 = 0) new on posts.id = new.id "
        "when matched then update set text = concat(new.text, ' edited') when not matched then insert *"
    )
    # The MERGE and the DELETE are in different partitions, so one file changes by a deletion vector alone.
    for night, changes in enumerate([[create], [merge, "delete from posts where id % 15 = 1"], ["optimize posts"]]):
        for change in changes:
            driver.sql(change)
        driver.lexscale("analyze", "--table=default.posts", *RECORDS, *warehouse, "--catalog=spark_catalog.results")
        # Spark says which rows the table has, and they reach the local engine with no Delta in between.
        names, fresh = ("id", "day", "lang", "text"), folder / f"fresh-{night}"
        current = driver.sql(f"select {', '.join(names)} from posts")
        corpora.write_jsonl(folder / "now.jsonl", [dict(zip(names, row, strict=True)) for row in current])
        driver.lexscale("analyze", folder / "now.jsonl", *RECORDS, "--warehouse", fresh, "--engine=local")
        nights.assert_same_rows(schema, fresh, tables.RESULTS[1:])
    assert list(source.glob("deletion_vector*"))
    first, *later = nights.runs(schema, "files_read", "files_reused")
    assert first[1] == 0 and all(read and reused for read, reused in later), (first, later)

    total = sum(row["tokens"] for row in tables.rows(fresh, "texts"))
    answer = driver.lexscale("sql", "select sum(count) as tokens, 7/2 as half from word_stats", *warehouse, "--json")
    assert json.loads(answer) == [{"tokens": total, "half": 3.5}]
    assert {name: comment for name, _, comment in driver.sql("describe results.word_stats")}["word"]
    assert "posts: its last run finished" in driver.lexscale("status", *warehouse)

    shards, left = set(folder.glob("warehouse/shards/*/*")), nights.leave_a_shard(folder / "warehouse")
    driver.lexscale("vacuum", *warehouse)
    assert shards and not left.exists() and all(shard.exists() for shard in shards)

    for place in (warehouse, ["--warehouse", fresh, "--engine=local"]):  # A second corpus must leave the first alone.
        driver.lexscale("analyze", folder / "rows.jsonl", *RECORDS, "--corpus=other", *place)
    nights.assert_same_rows(schema, fresh, tables.RESULTS[1:])
