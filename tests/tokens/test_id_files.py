"""The file of token ids: plain Parquet to any reader, and never misread when it is damaged."""

from contextlib import suppress
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lexscale.warehouse import shards


@pytest.fixture
def shard(tmp_path):
    return str(tmp_path / "shard")


def some_ids(count):
    return np.random.default_rng(count).integers(0, 2**31, count, np.int32)


@pytest.mark.parametrize("count", [0, 1, 33, 600_000])
def test_every_reader_finds_the_ids(shard, count):
    ids, path = some_ids(count), shards.part_of(shard, "tokens")
    shards.write_tokens(shard, ids)
    table = pq.read_table(path, page_checksum_verification=True)
    assert table.schema == pa.schema([pa.field("id", pa.int32(), nullable=False)])
    assert np.array_equal(table["id"].to_numpy(), ids)
    assert np.array_equal(duckdb.read_parquet(path).fetchnumpy()["id"], ids)
    assert np.array_equal(shards.read_ids(shard), ids)


def test_no_changed_bit_and_no_truncation_gives_other_ids(shard):
    shards.write_tokens(shard, ids := some_ids(10))
    whole = Path(shards.part_of(shard, "tokens")).read_bytes()
    changed = [
        whole[:at] + bytes([whole[at] ^ 1 << bit]) + whole[at + 1 :] for at in range(len(whole)) for bit in range(8)
    ]
    for content in [*changed, *(whole[:size] for size in range(len(whole)))]:
        with open(shards.part_of(shard, "tokens"), "wb") as file:
            file.write(content)
        with suppress(shards.DamagedShardError):
            assert shards.read_ids(shard).tolist() == ids.tolist()
