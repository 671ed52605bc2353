"""The local engine beside Polars and itself: whole processes, one after another, with shards and tables written.

    python benchmarks/main_job.py CORPUS PEERS [local] [files] [sweep] [cores]

CORPUS is a folder of .txt files. PEERS is a script such that "python PEERS polars|spark CORPUS" prints a JSON object
with the corpus's Taylor exponent as "alpha". docs/performance.md describes both.
"""

import argparse
import json
import sys
from statistics import median

from processes import LOCAL, Measured, job, measured

from lexscale.cli.output import print_table

PARTS = ("local", "files", "sweep", "cores")


def alpha_of(run: Measured) -> float:
    result = json.loads(run.output[run.output.index("{") :])
    return result["alpha"] if "alpha" in result else result["texts"][0]["taylor"][0]["alpha"]


def row(name: str, runs: list[Measured], baseline: list[Measured]) -> list[str]:
    seconds, other = (median(run.seconds for run in some) for some in (runs, baseline))
    spread = f"{min(run.seconds for run in runs):.1f} to {max(run.seconds for run in runs):.1f}"
    peak = max(run.peak_bytes for run in runs) / 1e9
    return [name, f"{seconds:.2f}", spread, f"{other / seconds:.2f}x", f"{peak:.2f}", f"{alpha_of(runs[0]):.4f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("peers")
    parser.add_argument("parts", nargs="*", default=PARTS)
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    corpus, peer, untested = args.corpus, [sys.executable, args.peers], ["--simulations", "0"]
    races = {
        "local": {"Polars": lambda: measured([*peer, "polars", corpus]), "lexscale": lambda: job(LOCAL, corpus)},
        "files": {
            "one text, no simulations": lambda: job(LOCAL, corpus, *untested),
            "--group-by file, none": lambda: job(LOCAL, corpus, "--group-by", "file", *untested),
            "--group-by file": lambda: job(LOCAL, corpus, "--group-by", "file"),
        },
        "sweep": {"one length": lambda: job(LOCAL, corpus), "--sweep": lambda: job(LOCAL, corpus, "--sweep")},
        "cores": {
            "one core": lambda: job(["taskset", "--cpu-list", "0", *LOCAL], corpus),
            "two cores": lambda: job(["taskset", "--cpu-list", "0,1", *LOCAL], corpus),
        },
    }
    # Compiling the kernels and filling the disk cache happen once, and are not timed.
    job(LOCAL, corpus)
    rows = []
    for part in args.parts:
        rounds = [[start() for start in races[part].values()] for _ in range(args.repeats)]
        runs = list(map(list, zip(*rounds, strict=True)))
        rows += [row(name, some, runs[0]) for name, some in zip(races[part], runs, strict=True)]
    print_table(["", "median (s)", "range (s)", "speed", "peak (GB)", "α"], rows, range(1, 6))


if __name__ == "__main__":
    main()
