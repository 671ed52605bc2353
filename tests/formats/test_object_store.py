"""Input from an S3 bucket, on a mock server that the test starts."""

import json
import subprocess
import sys

import corpora
import saving

ROWS = corpora.records(3, 120)
NAMES = ["a.txt", "b c/é.jsonl", "b c/d.parquet", "e.csv.gz", "f.tsv.zip"]


def analyze(*arguments):
    """In a process of its own, since Arrow reads the environment only once."""
    command = [sys.executable, "-m", "lexscale", "analyze", "--simulations", "0", "--json", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_a_folder_in_a_bucket(bucket):
    for name in NAMES:
        bucket.put_object(Key=f"news/{name}", Body=saving.packed(name.rpartition("/")[2], ROWS))
    bucket.put_object(Key="news/_SUCCESS", Body=b"\0")
    bucket.put_object(Key="list.csv", Body=b"path,language\nnews,da\n")
    options = ["--group-by", "file", "--segment-length", "60", "--piece-bytes", "8000"]
    done = analyze("s3://texts/news", "--metadata", "s3://texts/list.csv", *options)
    assert done.returncode == 0, done.stderr
    tokens = " ".join(row["text"] for row in ROWS).split()
    corpora.assert_holds("lexscale-warehouse", dict.fromkeys([*NAMES[:-1], "f.tsv.zip/f.tsv"], tokens), 60)
    assert [text["metadata"] for text in json.loads(done.stdout)["texts"]] == [{"language": "da"}] * len(NAMES)

    done = analyze("s3://texts/news/*.xml")
    assert (done.returncode, done.stderr.count("\n"), "matches no file" in done.stderr) == (1, 1, True)
