"""Other scripts: Greek beside English, and Chinese beside ICU's word breaker alone.

    python benchmarks/languages.py DATA_FOLDER [--only greek chinese]

DATA_FOLDER is that of docs/data.md. Each figure is one whole process, start-up included: for lexscale,
``lexscale analyze --simulations 0`` with its tables. Making the inputs is not timed.

The books are too short, and mere copies would let interning skip the work. So each copy of the Greek and of the English
books has two letters exchanged, and the Chinese is drawn from a chain in which a character follows the two before it as
it does in the books. That text has the books' words and punctuation, but hardly a line or a long clause occurs twice.
"""

import argparse
import csv
import json
import os
import sys
import tempfile
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

import numpy as np
from processes import measured

from lexscale.cli.output import print_table
from lexscale.text.reading import read_text

_LETTERS = {"en": "bcdfghlmnprstw", "el": "βγδθκλμνπρτφχω"}
_CHAINS, _CHAIN_LENGTH = 100, 3_000  # to a file, which then has about 1 MB
_BREAK_FILES = """
import collections, multiprocessing, pathlib, sys
from icu4py.breakers import WordBreaker

def work(path):
    collections.deque(WordBreaker(path.read_text("utf-8"), "root"), maxlen=0)

with multiprocessing.get_context("fork").Pool(int(sys.argv[2])) as pool:
    pool.map(work, sorted(pathlib.Path(sys.argv[1]).iterdir()), chunksize=1)
"""


class Run(NamedTuple):
    label: str
    text_bytes: int
    seconds: float
    peak_bytes: int


def books(data: Path, language: str) -> list[str]:
    with open(data / "sources.csv", encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["language"] == language and row["path"].startswith("books/")]
    return [read_text(data / row["path"], row["encoding"]) for row in rows]


def respelt(texts: list[str], letters: str) -> Iterator[str]:
    """The texts without end, each time with another two of the letters exchanged."""
    random = np.random.default_rng(0)
    for text in cycle(texts):
        one, other = random.choice(list(letters), 2, replace=False)
        yield text.replace(one, "\0").replace(other, one).replace("\0", other)


def chained(text: str) -> Iterator[str]:
    """Texts without end, in which each character is drawn from those that follow the same two in ``text``."""
    codes, random = np.frombuffer(text.encode("utf-32-le"), np.uint32), np.random.default_rng(0)
    pairs = np.roll(codes, 2).astype(np.int64) << 32 | np.roll(codes, 1)  # the two before each place
    _, context, sizes = np.unique(pairs, return_inverse=True, return_counts=True)
    places, firsts = np.argsort(context), np.cumsum(sizes) - sizes
    while True:
        at, drawn = random.integers(len(codes), size=_CHAINS), []
        for chances in random.random((_CHAIN_LENGTH, _CHAINS)):
            now = context[(at + 1) % len(codes)]
            at = places[firsts[now] + (chances * sizes[now]).astype(int)]
            drawn.append(codes[at])
        yield np.transpose(drawn).tobytes().decode("utf-32-le")


def write(texts: Iterator[str], folder: Path, megabytes: float) -> int:
    folder.mkdir()
    size = 0
    for index, text in enumerate(texts):
        if (size := size + (folder / f"{index:05}.txt").write_bytes(text.encode())) >= megabytes * 1e6:
            break
    return size


def analyze(label: str, folder: Path, text_bytes: int) -> Run:
    with tempfile.TemporaryDirectory(dir=folder.parent) as warehouse:
        options = ["--simulations", "0", "--json", "--warehouse", warehouse]
        result = measured([sys.executable, "-m", "lexscale", "analyze", str(folder), *options])
    (text,) = json.loads(result.output)["texts"]
    return Run(f"{label}, {text['types']:,} types", text_bytes, result.seconds, result.peak_bytes)


def greek(data: Path, megabytes: float, scratch: Path) -> Iterator[Run]:
    for label, language in (("English", "en"), ("Greek", "el")):
        size = write(respelt(books(data, language), _LETTERS[language]), scratch / language, megabytes)
        yield analyze(label, scratch / language, size)


def chinese(data: Path, megabytes: float, scratch: Path) -> Iterator[Run]:
    folder = scratch / "zh"
    size = write(chained("".join(books(data, "zh"))), folder, megabytes)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    # icu4py holds the GIL, so it takes a process for each core to give it all that lexscale has.
    result = measured([sys.executable, "-c", _BREAK_FILES, str(folder), str(cores)])
    yield Run(f"WordBreaker in {cores} processes", size, result.seconds, result.peak_bytes)
    yield analyze("lexscale", folder, size)


PARTS = {
    "greek": (greek, 1000, "no less than half the speed of English"),
    "chinese": (chinese, 400, "no less than 0.8 of the speed of ICU"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--only", nargs="+", choices=list(PARTS), default=list(PARTS))
    parser.add_argument("--megabytes", type=float, help="of each text (default: 1,000, and 400 of Chinese)")
    parser.add_argument("--scratch", help="where inputs and tables are written (default: the temporary folder)")
    options = parser.parse_args()
    if not (options.data / "sources.csv").exists():
        parser.error(f"{options.data} holds no sources.csv")

    for name in options.only:
        part, megabytes, target = PARTS[name]
        for size in (1, options.megabytes or megabytes):  # The first is so that no figure includes compilation.
            with tempfile.TemporaryDirectory(dir=options.scratch) as scratch:
                runs = list(part(options.data, size, Path(scratch)))
        report(runs, f"{name}; the target is {target}")


def report(runs: list[Run], title: str) -> None:
    speeds = [run.text_bytes / run.seconds / 1e6 for run in runs]
    rows = [
        [
            run.label,
            f"{run.text_bytes / 1e6:,.0f}",
            f"{run.seconds:.1f}",
            f"{speed:.1f}",
            f"{speed / speeds[0]:.2f}",
            f"{run.peak_bytes / 1e6:,.0f}",
        ]
        for run, speed in zip(runs, speeds, strict=True)
    ]
    print(f"\n{title}")
    print_table(["input", "MB of text", "seconds", "MB/s", "speed / first", "peak MB"], rows, range(1, 6))


if __name__ == "__main__":
    main()
