"""Input and warehouse in a bucket."""

import json
import subprocess
import sys
from pathlib import Path

import corpora
import tables

import lexscale

SETTINGS = ["--segment-length", "40", "--simulations", "0", "--piece-bytes", "3000", "--deduplicate"]
SCRIPT = """
import contextlib, io, json, sys
from lexscale.cli import main
for line in sys.stdin:
    with contextlib.redirect_stdout(io.StringIO()) as output:
        status = main([*json.loads(line), "--warehouse", "s3://texts/lex scale/é", "--json"])
    print(json.dumps([status, output.getvalue()]), flush=True)
"""


def test_every_command_on_a_warehouse_in_a_bucket(bucket):
    def run(*arguments):
        print(json.dumps(arguments), file=process.stdin, flush=True)
        status, output = json.loads(process.stdout.readline())
        return status or json.loads(output)

    def keys():
        return {one.key for one in bucket.objects.all() if not one.key.endswith("/")}

    for name in corpora.write_files("in", 0, [900, 800, 700]):
        bucket.upload_file(f"in/{name}", f"in/{name}")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", SCRIPT], **pipes) as process:
        before = keys()
        assert run("analyze", "s3://texts/in", "--encoding", "ascii") == 1
        assert keys() == before
        assert run("analyze", "s3://texts/in", *SETTINGS)["files_read"] == 3

        bucket.Object("in/a/2.txt").delete()
        Path("in/a/2.txt").unlink()
        Path("in/z.txt").write_bytes(Path("in/a/0.txt").read_bytes())
        bucket.upload_file("in/z.txt", "in/z.txt")
        assert run("ingest", "s3://texts/in", *SETTINGS)["files_reused"] == 2
        assert run("count")["status"] == "counted"
        assert run("fit")["files_read"] == 1
        assert run("laws")["texts"][0]["tokens"] == 1700
        assert [one["status"] for one in run("status")["corpora"][0]["runs"]] == ["finished"] * 2

        bucket.put_object(Key="lex scale/é/word_stats/notes.parquet", Body=b"mine")
        before = keys()
        assert run("vacuum", "--keep-hours", "0")["files"] == len(before - keys()) > 0
        assert "lex scale/é/word_stats/notes.parquet" in keys()
        assert run("report")["corpora"] == ["in"]
        lexscale.analyze("in", segment_length=40, simulations=0, deduplicate=True)
        for table in tables.RESULTS[2:]:
            found = run("sql", f"select * exclude (run_id) from {table}")
            assert sorted(found, key=repr) == tables.rows("lexscale-warehouse", table, ("run_id", "corpus_key"))
