"""The commands that a person waits for, each as a whole process.

python benchmarks/latency.py BOOK [--encoding NAME]
"""

import argparse
import subprocess
import tempfile
import time
from statistics import median

from processes import LEXSCALE

from lexscale.cli.output import print_table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("book")
    parser.add_argument("--encoding", default="utf-8")
    parser.add_argument("--repeats", type=int, default=5)
    args = parser.parse_args()
    commands = {
        "analyze, in a new warehouse": ["analyze", args.book, "--encoding", args.encoding],
        "sql": ["sql", "select word, count from word_stats order by count desc limit 20"],
        "status": ["status"],
        "laws": ["laws"],
        "control": ["control"],
        "--help": ["--help"],
    }
    rounds = []
    for _ in range(1 + args.repeats):  # The first round compiles the kernels, and does not count.
        with tempfile.TemporaryDirectory() as folder:
            seconds = {}
            for name, arguments in commands.items():
                start = time.perf_counter()
                subprocess.run([*LEXSCALE, *arguments, "--warehouse", folder], capture_output=True, check=True)
                seconds[name] = time.perf_counter() - start
            rounds.append(seconds)
    print_table(
        ["", "median (s)"], [[name, f"{median(one[name] for one in rounds[1:]):.2f}"] for name in commands], [1]
    )


if __name__ == "__main__":
    main()
