"""Small stand-ins for the files that the manual's examples name."""

import bz2
import gzip
import json
import shutil
from collections import Counter

import pyarrow as pa
import reference
from manual_pages import ROOT

_BOOK, _SHORT = 57_000, 3000  # A book has just the ten segments that α needs.
_BOOKS = ["moby.txt", "books/en-emma.txt", "books/en-persuasion.txt", "books/fr-germinal.txt", "books/zh-sanguo.txt"]
_DATA = {
    "books/en-jane-eyre-1260.txt.gz": "en",
    "books/fr-swann-2650.txt.gz": "fr",
    "books/it-orlando-furioso-3747.txt.gz": "it",
    "paper/da-bible-nt-2143.txt.gz": "da",
    "paper/fr-les-miserables-1-17489.txt.gz": "fr",
    "paper/shakespeare/hamlet.txt.gz": "en",
}
_SHORT_TEXTS = ["novels/emma.txt", "french/swann.txt", "2143-8.txt", "2144-8.txt"]
_COMPRESS = {".gz": gzip.compress, ".bz2": bz2.compress, ".zst": lambda data: pa.compress(data, "zstd", asbytes=True)}


def write_stand_ins(folder):
    for name, text in _texts().items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(_COMPRESS.get(path.suffix, bytes)(text.encode("ascii", "replace")))
    for name in ("conf", "jobs", "scripts"):
        shutil.copytree(ROOT / name, folder / name)


def _words(seed, count):
    return reference.bursty_tokens(seed, count)


def _posts(seed):
    words = _words(seed, _SHORT)
    return [" ".join(words[start : start + 100]) for start in range(0, _SHORT, 100)]


def _records(seed, text_column="text", **columns):
    """JSON Lines, in which each column goes through its values in turn."""
    rows = (
        {text_column: post, **{name: values[number % len(values)] for name, values in columns.items()}}
        for number, post in enumerate(_posts(seed))
    )
    return "".join(json.dumps(row) + "\n" for row in rows)


def _table(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def _texts():
    short = [*_SHORT_TEXTS, *(f"data/{name}" for name in _DATA)]
    counts, posts = Counter(_words(0, _SHORT)), _posts(0)
    article = "<page><title>{}</title><ns>0</ns><revision><text>{}</text></revision></page>\n"
    return {
        **{name: " ".join(_words(seed, _BOOK)) for seed, name in enumerate(_BOOKS)},
        **{name: " ".join(_words(seed, _SHORT)) for seed, name in enumerate(short)},
        "bible/genesis.txt": " ".join(f"Og Gud sagde: {post}" for post in posts),
        "books.csv": _table([("path", "language"), *((name, name[6:8]) for name in _BOOKS[1:])]),
        "data/sources.csv": _table([("path", "language"), *_DATA.items()]),
        "counts.txt": _table(counts.most_common(), " "),
        "spectrum.csv": _table(sorted(Counter(counts.values()).items())),
        "human.jsonl": _records(1),
        "samples.jsonl": _records(2, model=["small", "large"]),
        "answers.jsonl": _records(3, "completion"),
        "test.jsonl": _records(4, "question"),
        "crawl/0.jsonl.zst": _records(5, language=["da", "en"]),
        "news/0.jsonl": _records(6, year=[2023, 2024], date=["2023-05-01", "2024-02-01"]),
        "dan_mixed_2014_10K-sentences.txt": _table(enumerate(posts, 1), "\t"),
        "enwiki-latest-pages-articles.xml.bz2": f"<mediawiki>\n{article.format('Whale', posts[0])}</mediawiki>\n",
        "Eve/0.cha": f"@UTF8\n@Begin\n*CHI:\t{posts[0]} .\n*MOT:\t{posts[1]} .\n@End\n",
    }
