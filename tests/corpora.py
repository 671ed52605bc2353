"""Small corpora with known tokens, and what the tables must then hold."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest
import reference
import tables


def write_files(folder, seed, sizes, separators=(" ", "\n", ", ", "\r\n", "—")):
    """Files of these numbers of tokens, over two subfolders. Returns each one's tokens by relative path."""
    random, files = np.random.default_rng(seed), {}
    for index, size in enumerate(sizes):
        tokens = reference.bursty_tokens([seed, index], size)
        path = Path(folder, "ab"[index % 2], f"{index}.txt")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes("".join(token + random.choice(separators) for token in tokens).encode())
        files[path.relative_to(folder).as_posix()] = tokens
    return dict(sorted(files.items()))


def records(seed, count):
    """Records with tied and missing keys, some empty texts and some duplicates."""
    random, rows = np.random.default_rng(seed), []
    for index in range(count):
        text = " ".join(reference.bursty_tokens([seed, index], int(random.integers(0, 90))))
        rows.append(
            {
                "id": index,
                "day": None if index % 11 == 0 else int(random.integers(1, 15)),
                "lang": ["da", "en", "fi", None][random.choice(4, p=[0.4, 0.3, 0.25, 0.05])],
                "text": rows[random.integers(index)]["text"] if index % 7 == 6 else text,
            }
        )
    return rows


def write_jsonl(path, rows):
    Path(path).write_text("".join(json.dumps(row) + "\n" for row in rows))


def assert_holds(warehouse, texts, length):
    """The warehouse's one corpus is these texts, given as tokens by name."""
    found = {
        (row["text"], row["word"]): (row["count"], row["mean"], row["std"])
        for row in tables.rows(warehouse, "word_stats")
    }
    expected = {(text, word): row for text in texts for word, row in reference.word_stats(texts[text], length).items()}
    assert found.keys() == expected.keys()
    assert np.allclose(
        np.array([found[key] for key in found], float),
        np.array([expected[key] for key in found], float),
        equal_nan=True,
    )
    sizes = {row["text"]: (row["tokens"], row["types"]) for row in tables.rows(warehouse, "texts")}
    assert sizes == {text: (len(tokens), len(set(tokens))) for text, tokens in texts.items()}
    spectra = {(row["text"], row["frequency"]): row["types"] for row in tables.rows(warehouse, "spectra")}
    assert spectra == Counter((text, count) for (text, _), (count, _, _) in expected.items())
    for fit in tables.rows(warehouse, "taylor_fits"):
        plain = reference.taylor(texts[fit["text"]], fit["segment_length"])
        assert (fit["alpha"], fit["c"], fit["epsilon"]) == pytest.approx(plain, rel=1e-9)


def stored_words(warehouse):
    """Every word of every shard."""
    return {word for file in Path(warehouse).rglob("*.words.parquet") for word in pq.read_table(file)[0].to_pylist()}


def assert_nothing_is_left_over(warehouse):
    """The shards on disk are those that the spans refer to, and hold no other token."""
    live = Counter()
    for span in tables.rows(warehouse, "spans"):
        live[Path(warehouse, f"{span['shard']}.tokens.parquet")] += span["tokens"]
    assert {file: pq.read_metadata(file).num_rows for file in Path(warehouse).rglob("*.tokens.parquet")} == dict(live)
    assert not [*Path(warehouse).glob("staging/*"), *Path(warehouse).glob("work/*/words-*")]
