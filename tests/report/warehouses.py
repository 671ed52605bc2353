"""Warehouses to report on: small real ones, and large ones made by multiplying their rows."""

import csv
import shutil
from pathlib import Path

import deltalake
import duckdb
import numpy as np
import pyarrow as pa
import reference
from tables import read

import lexscale
from lexscale.text.sources import WAREHOUSE_MARKER

LENGTH = 100
LANGUAGES = ("en", "en", "en", "en", "da", "da", "da")
HOSTILE = (
    "<script>alert(1)</script>",
    "</svg><b>",
    "$x$",
    r"$\frac$",
    "_hidden",
    "a\x1b\x07\u202eb",
    "long" * 500,
    "鯨魚",
    "φάλαινα",
    "'\"`{{7*7}}",
    "]]>--><!--",
)


def books(folder):
    """Seven texts in two languages, analysed twice, with every optional table."""
    folder, warehouse = Path(folder), Path(folder, "warehouse")
    (folder / "books").mkdir()
    for index in range(len(LANGUAGES)):
        (folder / f"books/{index}.txt").write_text(" ".join(reference.bursty_tokens(index, 6000 + 400 * index)))
    _write_csv(folder / "books.csv", ["path", "language"], [(f"books/{i}.txt", x) for i, x in enumerate(LANGUAGES)])
    settings = {"group_by": "file", "metadata": folder / "books.csv", "warehouse": warehouse}
    lexscale.analyze(folder / "books", segment_length=50, simulations=0, **settings)
    lexscale.analyze(folder / "books", segment_length=LENGTH, sweep=True, simulations=740, seed=5, **settings)
    lexscale.fit_laws("books", warehouse=warehouse)
    lexscale.control("books", samples=4, warehouse=warehouse)
    lexscale.compare("books", group_by="language", warehouse=warehouse)
    return warehouse


def hostile(folder):
    """A corpus, texts, groups and bursty words that each look like markup, mathematics or a path."""
    folder, rows = Path(folder), []
    for index, word in enumerate(HOSTILE):
        tokens = reference.bursty_tokens(index, 3000)
        for place, burst in enumerate(HOSTILE):
            tokens[250 * place : 250 * place] = [burst] * (3 + (place - index) % len(HOSTILE) * 8)
        (folder / f"{index}.txt").write_text("\n".join(tokens))
        rows.append((f"{index}.txt", f"../../{word[:300]}", word))
    _write_csv(folder / "names.csv", ["path", "name", "<i>$kind$"], rows)
    settings = {"tokenizer": "lines", "segment_length": LENGTH, "sweep": True, "simulations": 20}
    settings |= {"corpus": "</title><script>alert('$x$')</script>", "warehouse": folder / "warehouse"}
    lexscale.analyze(folder / "*.txt", metadata=folder / "names.csv", group_by="name", **settings)
    return folder / "warehouse"


def _write_csv(path, header, rows):
    with open(path, "w", newline="") as file:
        csv.writer(file).writerows([header, *rows])


def rewrite(warehouse, table, rows):
    shutil.rmtree(Path(warehouse, table), ignore_errors=True)
    deltalake.write_deltalake(Path(warehouse, table), rows)


def multiplied(source, warehouse, corpora, texts):
    """So many corpora of so many copies of the longest text of ``books``, each with an α of its own."""
    Path(warehouse).mkdir()
    shutil.copy(source / WAREHOUSE_MARKER, warehouse)
    for log in source.glob("*/_delta_log"):
        rows = read(source, table := log.parent.name)
        if table.startswith("comparison"):
            continue
        changes, of_text = ["'corpus ' || n as corpus", "run_id || n as run_id"], "text" in rows.column_names
        changes += ["'text ' || t as text"] * of_text
        changes += [f"alpha + 0.05 * sin(n * {texts} + t) as alpha"] * ("alpha" in rows.column_names)
        changes += ["map {'language': 'l' || t % 40} as metadata"] * (table == "texts")
        query = f"""
            select rows.* replace ({", ".join(changes)})
            from rows, range({corpora}) corpora(n), range({texts if of_text else 1}) texts(t)
            {"where text = '6.txt'" * of_text}
        """
        rewrite(warehouse, table, pa.table(duckdb.sql(query).to_arrow_table()).cast(rows.schema))
    return warehouse


def with_vocabulary(warehouse, types):
    """Give the one text of a warehouse this many words, in a cloud far wider than any real text's."""
    random, old = np.random.default_rng(0), read(warehouse, "word_stats")
    count = np.maximum(3 * types // np.arange(1, types + 1) - 2, 1)
    mean, residual = count / 1e4 * random.uniform(0.5, 1, types), random.normal(0, 0.5, types)
    columns = {name: pa.repeat(old[name][0], types) for name in old.column_names}
    columns |= {"word": pa.array(np.arange(types)).cast(pa.string()), "count": count, "residual": residual}
    rewrite(warehouse, "word_stats", pa.table(columns | {"mean": mean, "std": mean**0.6 * 10**residual}))

    frequency, spectrum = np.unique(count, return_counts=True)
    old = read(warehouse, "spectra")
    columns = {name: pa.repeat(old[name][0], len(frequency)) for name in old.column_names}
    rewrite(warehouse, "spectra", pa.table(columns | {"frequency": frequency, "types": spectrum}))
    fits = read(warehouse, "zipf_fits")
    rewrite(warehouse, "zipf_fits", fits.drop_columns("fitted_types").append_column("fitted_types", [[types] * 3]))
    return residual
