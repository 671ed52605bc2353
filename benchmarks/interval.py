"""How often the 95% interval for α covers the mean α, on simulated texts.

python benchmarks/interval.py [--texts 1000]
"""

import argparse
import sys
from functools import partial
from pathlib import Path

import numpy as np

from lexscale.cli.output import print_table
from lexscale.laws.jackknife import alpha_with_interval

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from processes_of_words import independent, series_of, topical

LENGTH = 2000
PROCESSES = {
    "independent words": independent,
    "topics of half a segment": partial(topical, topic_length=LENGTH / 2),
    "topics of two segments": partial(topical, topic_length=2 * LENGTH),
    "topics of heavy-tailed length": partial(topical, topic_length=LENGTH, heavy_tail=True),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--texts", type=int, default=1000)
    texts, rows = parser.parse_args().texts, []
    for name, process in PROCESSES.items():
        rows.append([name])
        for segments in (10, 40, 100):
            random = np.random.default_rng(1)
            fits = (alpha_with_interval(series_of(process(random, segments * LENGTH)), LENGTH) for _ in range(texts))
            alpha, low, high = np.array([(fit.alpha, interval.low, interval.high) for fit, interval in fits]).T
            rows[-1].append(f"{np.mean((low <= alpha.mean()) & (alpha.mean() <= high)):.1%} (α {alpha.mean():.3f})")
    print_table(["process", "10 segments", "40 segments", "100 segments"], rows, range(1, 4))


if __name__ == "__main__":
    main()
