"""Time and memory as the corpus grows, on both engines, and beside PySpark if its script is given.

    python benchmarks/scale.py CORPUS [--gigabytes 1,4,9] [--peers PEERS] [--peer-gigabytes 1,4]

Each size is the start of CORPUS, a folder of .txt files. PEERS is as for main_job.py.
"""

import argparse
import os
import sys
import tempfile
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path

from processes import LOCAL, SPARK, Measured, job, measured

from lexscale.cli.output import print_table


def start_of(corpus: str, gigabytes: float, folder: Path) -> tuple[str, float]:
    """A folder of links to the first files, and their gigabytes. The files are read, to be in the disk cache."""
    files, size = sorted(Path(corpus).resolve().glob("*.txt")), 0
    folder.mkdir()
    for file, size in zip(files, accumulate(len(file.read_bytes()) for file in files), strict=True):
        os.symlink(file, folder / file.name)
        if size >= gigabytes * 1e9:
            break
    return str(folder), size / 1e9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("--gigabytes", default="1,4,9")
    parser.add_argument("--peers")
    parser.add_argument("--peer-gigabytes", default="1,4")
    parser.add_argument("--repeats", type=int, default=3, help="of lexscale's runs, whose median is taken")
    args = parser.parse_args()
    runners: dict[str, tuple[Callable[[str], Measured], str, int]] = {
        "local engine": (lambda folder: job(LOCAL, folder), args.gigabytes, args.repeats),
        "Spark job": (lambda folder: job(SPARK, folder), args.gigabytes, args.repeats),
    }
    if args.peers:
        runners["PySpark"] = (
            lambda folder: measured([sys.executable, args.peers, "spark", folder]),
            args.peer_gigabytes,
            1,
        )
    job(LOCAL, str(min(Path(args.corpus).glob("*.txt"))))  # The kernels are compiled once, and that is not timed.
    rows = []
    for name, (run, sizes, repeats) in runners.items():
        first = None
        for wanted in map(float, sizes.split(",")):
            with tempfile.TemporaryDirectory() as scratch:
                folder, size = start_of(args.corpus, wanted, Path(scratch, "corpus"))
                runs = sorted(run(folder) for _ in range(repeats))
            seconds = runs[len(runs) // 2].seconds
            added = f"{(seconds - first[1]) / (size - first[0]):.2f}" if first else ""
            peak, worker = (max(getattr(one, field) for one in runs) / 1e9 for field in ("peak_bytes", "worker_bytes"))
            spread = f"{runs[0].seconds:.1f} to {runs[-1].seconds:.1f}"
            rows.append(
                [name, f"{size:.2f}", f"{seconds:.1f}", spread, added, f"{peak:.2f}", f"{worker:.2f}" * bool(worker)]
            )
            first = first or (size, seconds)
    header = ["", "GB", "median (s)", "range (s)", "s for each added GB", "peak (GB)", "largest worker (GB)"]
    print_table(header, rows, range(1, 7))


if __name__ == "__main__":
    main()
