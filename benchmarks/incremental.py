"""What a run costs after a small change, beside a fresh run, on the local engine.

    python benchmarks/incremental.py CORPUS [--gigabytes 4] [--table]

CORPUS is a folder of .txt files, with a hundredth more in it than is asked for. It is not changed.
"""

import argparse
import json
import tempfile
from collections.abc import Collection
from itertools import count, islice
from pathlib import Path
from statistics import median

import deltalake
import pyarrow as pa
from formats import RECORD_BYTES, passages, up_to
from processes import LOCAL, Measured, measured
from scale import start_of

from lexscale.cli.output import print_table


def folder_round(corpus: str, gigabytes: float, scratch: str) -> dict[str, Measured]:
    folder, _ = start_of(corpus, 1.01 * gigabytes, Path(scratch, "corpus"))
    links = {link: link.readlink() for link in sorted(Path(folder).iterdir())}
    last, spread = list(links)[-len(links) // 101 :], list(links)[len(links) // 202 :: 101]

    def run(warehouse: str, without: Collection[Path] = ()) -> Measured:
        for link, target in links.items():
            link.unlink(missing_ok=True)
            if link not in without:
                link.symlink_to(target)
        return measured([*LOCAL, folder, "--json", "--warehouse", f"{scratch}/{warehouse}"])

    run("grown", last)
    runs = {"a fresh run": run("fresh"), "1% added at the end": run("grown"), "nothing changed": run("grown")}
    run("grown", spread)
    runs["1% added throughout"] = run("grown")
    return runs


def table_round(corpus: str, gigabytes: float, scratch: str) -> dict[str, Measured]:
    """The corpus as records in a Delta table, in the order of their ids."""
    table, ids = f"{scratch}/table", count()

    def append(size: float) -> None:
        texts = list(up_to(source, size))
        deltalake.write_deltalake(table, pa.table({"id": list(islice(ids, len(texts))), "text": texts}), mode="append")

    def run(warehouse: str) -> Measured:
        return measured([*LOCAL, table, "--order-by", "id", "--json", "--warehouse", f"{scratch}/{warehouse}"])

    source = passages(Path(corpus), RECORD_BYTES)
    for _ in range(20):
        append(gigabytes * 1e9 / 20)
    run("grown")
    append(gigabytes * 1e7)
    return {"a fresh run": run("fresh"), "1% appended": run("grown"), "nothing changed": run("grown")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("--gigabytes", type=float, default=4)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--table", action="store_true", help="read a Delta table of the corpus, and not its files")
    args = parser.parse_args()
    rounds = []
    for _ in range(args.repeats):
        with tempfile.TemporaryDirectory() as scratch:
            rounds.append((table_round if args.table else folder_round)(args.corpus, args.gigabytes, scratch))
    texts = [json.loads(done.output)["texts"][0] for runs in rounds for done in runs.values()]
    if len({(text["tokens"], text["types"], text["taylor"][0]["alpha"]) for text in texts}) > 1:
        raise SystemExit("an incremental run differs from the fresh one")
    seconds = {name: median(runs[name].seconds for runs in rounds) for name in rounds[0]}
    rows = [
        [
            name,
            f"{json.loads(run.output)['files_read']:,}",
            f"{seconds[name]:.2f}",
            f"{seconds[name] / seconds['a fresh run']:.2f}",
        ]
        for name, run in rounds[0].items()
    ]
    print_table(["", "files read", "median (s)", "share of a fresh run"], rows, range(1, 4))


if __name__ == "__main__":
    main()
