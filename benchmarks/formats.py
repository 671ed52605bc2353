"""The readers: records beside plain text, many small inputs, and one very large gzip file.

    python benchmarks/formats.py CORPUS_FOLDER [--only throughput files records gzip]

CORPUS_FOLDER holds .txt files in UTF-8; they are used over again where a part needs more text. Each figure is one
whole ``lexscale analyze --simulations 0`` process, start-up and tables included. Making the inputs is not timed.
"""

import argparse
import gzip
import json
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
from processes import measured

from lexscale.cli.output import print_table
from lexscale.text.reading import read_text

RECORD_BYTES, FILE_BYTES, SHORT_BYTES = 3_000, 2_000, 100  # a web page, a news item and a sentence
_GZIP_MEMBER_BYTES = 100_000_000
_SCHEMA = pa.schema({"id": pa.int64(), "source": pa.string(), "text": pa.string()})


class Run(NamedTuple):
    label: str
    text_bytes: int
    tokens: int
    seconds: float
    peak_bytes: int


def passages(corpus: Path, size: int) -> Iterator[str]:
    """Whole lines of the corpus, about ``size`` characters at a time, without end."""
    for path in cycle(sorted(corpus.glob("*.txt"))):
        text, start = read_text(path), 0
        while stop := text.find("\n", start + size) + 1:
            yield text[start:stop]
            start = stop


def up_to(texts: Iterable[str], total: float) -> Iterator[str]:
    for text in texts:
        yield text
        if (total := total - len(text.encode())) <= 0:
            return


def write_records(texts: Iterable[str], folder: Path) -> int:
    """The same texts as plain text, JSONL, CSV and Parquet. Returns their bytes."""
    rows = ({"id": index, "source": f"site {index % 100}", "text": text} for index, text in enumerate(texts))
    with (
        open(folder / "all.txt", "w", encoding="utf-8", newline="") as plain,
        open(folder / "all.jsonl", "w", encoding="utf-8") as jsonl,
        pyarrow.csv.CSVWriter(folder / "all.csv", _SCHEMA) as csv,
        pq.ParquetWriter(folder / "all.parquet", _SCHEMA) as parquet,
    ):
        while batch := list(islice(rows, 10_000)):
            plain.writelines(str(row["text"]) for row in batch)
            jsonl.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in batch)
            table = pa.Table.from_pylist(batch, _SCHEMA)
            csv.write_table(table)
            parquet.write_table(table)
    return (folder / "all.txt").stat().st_size


def analyze(label: str, path: Path, text_bytes: int) -> Run:
    with tempfile.TemporaryDirectory(dir=path.parent) as warehouse:
        options = ["--simulations", "0", "--json", "--warehouse", warehouse]
        result = measured([sys.executable, "-m", "lexscale", "analyze", str(path), *options])
    return Run(label, text_bytes, json.loads(result.output)["texts"][0]["tokens"], result.seconds, result.peak_bytes)


def throughput(options: argparse.Namespace, folder: Path) -> Iterator[Run]:
    size = write_records(up_to(passages(options.corpus, RECORD_BYTES), options.megabytes * 1e6), folder)
    for label, suffix in (("plain text", "txt"), ("JSONL", "jsonl"), ("Parquet", "parquet"), ("CSV", "csv")):
        yield analyze(label, folder / f"all.{suffix}", size)


def files(options: argparse.Namespace, folder: Path) -> Iterator[Run]:
    for count in options.files:
        size = 0
        for index, text in enumerate(islice(passages(options.corpus, FILE_BYTES), count)):
            path = folder / "files" / f"{index // 1000:04}" / f"{index:07}.txt"
            path.parent.mkdir(parents=True, exist_ok=True)
            size += path.write_bytes(text.encode())
        yield analyze(f"{count:,} files", folder / "files", size)
        shutil.rmtree(folder / "files")


def records(options: argparse.Namespace, folder: Path) -> Iterator[Run]:
    for count in options.records:
        size = write_records(islice(passages(options.corpus, SHORT_BYTES), count), folder)
        yield analyze(f"{count:,} JSONL records", folder / "all.jsonl", size)


def one_gzip_file(options: argparse.Namespace, folder: Path) -> Iterator[Run]:
    """One text is packed once and written many times: the vocabulary then stays the same, and so should memory."""
    size = min(_GZIP_MEMBER_BYTES, min(options.gigabytes) * 1e9)
    text = "".join(up_to(passages(options.corpus, RECORD_BYTES), size)).encode()
    member = gzip.compress(text, 1)
    for gigabytes in options.gigabytes:
        copies = round(gigabytes * 1e9 / len(text))
        with open(folder / "all.txt.gz", "wb") as file:
            file.writelines([member] * copies)
        yield analyze(f"gzip of {gigabytes:g} GB", folder / "all.txt.gz", copies * len(text))


PARTS = {
    "throughput": (throughput, "JSONL and Parquet at no less than half the speed of plain text"),
    "files": (files, "time in proportion to bytes, so no fall in speed"),
    "records": (records, "time in proportion to bytes, so no fall in speed"),
    "gzip": (one_gzip_file, "the same peak memory"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path, metavar="CORPUS_FOLDER")
    parser.add_argument("--only", nargs="+", choices=list(PARTS), default=list(PARTS))
    parser.add_argument("--megabytes", type=float, default=1000, help="of text, for the throughput")
    parser.add_argument("--files", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--records", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--gigabytes", type=float, nargs="+", default=[1, 5], help="that the gzip file unpacks to")
    parser.add_argument("--scratch", help="where inputs and tables are written (default: the temporary folder)")
    options = parser.parse_args()
    if not any(options.corpus.glob("*.txt")):
        parser.error(f"{options.corpus} holds no .txt files")

    with tempfile.TemporaryDirectory(dir=options.scratch) as scratch:  # so that no figure includes compilation
        write_records(islice(passages(options.corpus, RECORD_BYTES), 200), Path(scratch))
        for path in sorted(Path(scratch).glob("all.*")):
            analyze("", path, 0)
    for name in options.only:
        part, target = PARTS[name]
        with tempfile.TemporaryDirectory(dir=options.scratch) as scratch:
            report(list(part(options, Path(scratch))), f"{name}; the target is {target}")


def report(runs: list[Run], title: str) -> None:
    first = runs[0].text_bytes / runs[0].seconds
    rows = [
        [
            run.label,
            f"{run.text_bytes / 1e6:,.0f}",
            f"{run.tokens:,}",
            f"{run.seconds:.1f}",
            f"{run.text_bytes / run.seconds / 1e6:.1f}",
            f"{run.text_bytes / run.seconds / first:.2f}",
            f"{run.peak_bytes / 1e6:,.0f}",
        ]
        for run in runs
    ]
    print(f"\n{title}")
    print_table(["input", "MB of text", "tokens", "seconds", "MB/s", "speed / first", "peak MB"], rows, range(1, 7))


if __name__ == "__main__":
    main()
