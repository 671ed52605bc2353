"""Zipf's law beside plfit, as python-igraph ships it, in one process and on one thread each.

    python benchmarks/zipf.py DATA

DATA is the folder that holds paper/clauset-words.txt. Both tools start from one count for each word and run the same
number of simulations. plfit fits and tests f1 alone. In the same time lexscale fits f1, f2 and f3, tests each, and
simulates the null hypothesis, so it draws four samples for each of plfit's. Imports and compilation are not timed.
"""

import argparse
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Literal, TypeVar

os.environ["OMP_NUM_THREADS"] = "1"  # Read when igraph is loaded.

import igraph
import numpy as np

from lexscale.cli.output import print_table
from lexscale.laws.zipf import Spectrum, fit_zipf
from lexscale.laws.zipf.models import F1
from lexscale.laws.zipf.sampling import Population, Sampler
from lexscale.laws.zipf.spectrum import Integers

Result = TypeVar("Result")

BETA = 1.8  # Of the synthetic spectra; novels have about this.


def timed(work: Callable[[], Result], repeats: int) -> tuple[float, Result]:
    """The median time of some work, and its result."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    return float(np.median(seconds)), result


def race(name: str, counts: Integers, xmin: int | Literal["auto"], simulations: int) -> list[str]:
    # plfit takes a precision, and runs 0.25 / precision² simulations, rounded down.
    precision, listed = 0.5 / (simulations + 0.5) ** 0.5, counts.tolist()
    cutoff = None if xmin == "auto" else xmin
    theirs, peer = timed(lambda: igraph.power_law_fit(listed, cutoff, "discrete", precision), repeats=1)
    ours, result = timed(
        lambda: fit_zipf(Spectrum.from_counts(counts), xmin=xmin, simulations=simulations, seed=0), repeats=3
    )
    f1 = result.fits[F1]
    if f1.xmin != peer.xmin or abs(f1.beta - peer.alpha) > 1e-4:
        raise SystemExit(f"{name}: lexscale found β = {f1.beta} from {f1.xmin}, plfit {peer.alpha} from {peer.xmin}")
    times = [f"{theirs:.2f}", f"{ours:.3f}", f"{theirs / ours:.1f}x"]
    return [name, str(xmin), f"{simulations:,}", *times, f"{peer.p:.3f}", f"{f1.p_value:.3f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    words = np.loadtxt(parser.parse_args().data / "paper/clauset-words.txt", np.int64)
    rng = np.random.default_rng(0)
    million = rng.zipf(BETA, 10**6)
    fit_zipf(Spectrum.from_counts(words), xmin="auto", simulations=1, seed=0)

    rows = [
        race("clauset-words.txt", words, 1, 1000),
        race("a million types", million, 1, 100),
        race("clauset-words.txt", words, "auto", 1000),
        race("a million types", million, "auto", 25),
    ]
    header = ("data", "xmin", "simulations", "plfit (s)", "lexscale (s)", "ratio", "plfit p", "lexscale p")
    print_table(header, rows, right=range(1, 8))

    ((n, types),) = Sampler(Population(F1, BETA, 1, 10**9), rng).draw(1)
    seconds, _ = timed(lambda: fit_zipf(Spectrum(n, types), simulations=0, seed=0), repeats=3)
    print(f"\nThe three fits of a billion types ({len(n):,} distinct counts), without simulations: {seconds:.3f} s")


if __name__ == "__main__":
    main()
