"""Reading a warehouse as any Delta client would."""

from pathlib import Path

import deltalake
import pyarrow as pa

RESULTS = ("files", "texts", "word_stats", "spectra", "taylor_fits", "zipf_fits")
LATER = ("law_fits", "curves", "controls", "control_tests", "control_points", "comparisons", "comparison_tests")


def read(warehouse, table):
    delta = deltalake.DeltaTable(Path(warehouse, table).resolve().as_uri())
    return pa.RecordBatchReader.from_stream(delta.scan(), pa.schema(delta.schema().to_arrow())).read_all()


def exists(warehouse, table):
    return any(Path(warehouse, table).glob("_delta_log/*.json"))


def rows(warehouse, table, without=("run_id",)):
    """A table's rows in a fixed order."""
    found = read(warehouse, table).to_pylist()
    return sorted(({name: value for name, value in row.items() if name not in without} for row in found), key=repr)


def results(warehouse, tables=RESULTS):
    """All that two runs on the same input must agree on."""
    return {table: rows(warehouse, table) for table in tables}


def snapshot(folder):
    """Every file's bytes and every folder, but for the lock."""
    paths = (path for path in Path(folder).rglob("*") if path.name != ".lock")
    return {path: path.is_file() and path.read_bytes() for path in paths}
