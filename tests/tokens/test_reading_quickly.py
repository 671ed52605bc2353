"""The readers' short cuts change nothing that they give."""

import gzip
import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexscale.errors import LexscaleError
from lexscale.text.documents import Part, Reading, Source
from lexscale.text.formats import ahead, dispatch, read_part
from lexscale.text.formats.skipping import skip_to


@given(st.lists(st.sampled_from([b"a", b"\xff" * 31, b'"', b"\t", b"\r", b"\x0e"])).map(b"".join), st.integers(0, 99))
def test_skip_to(data, start):
    expected = next((at for at in range(start, len(data)) if data[at] in b'"\t\r'), len(data))
    assert skip_to(np.frombuffer(bytearray(data), np.uint8), start, ord('"'), 9, 13) == expected


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Reads a gzip file with this content as if it were a large one."""
    monkeypatch.setattr(dispatch, "AHEAD_BYTES", 0)
    monkeypatch.setattr(ahead, "AHEAD_BYTES", 1)

    def read(content):
        path = tmp_path / "a.txt.gz"
        return read_part(Part(Source(str(path), path.write_bytes(gzip.compress(content, 1)), 0, "utf-8")), Reading())

    return read


TEXT = b"".join(b"line %d\n" % number for number in range(400_000))


def test_a_file_that_is_read_ahead_keeps_its_order(read):
    passages = [batch.texts.to_arrow()[0].as_py() for batch in read(TEXT)]
    assert len(passages) > 2
    assert "".join(passages).encode() == TEXT


def test_a_fault_that_is_found_ahead_is_raised(read):
    with pytest.raises(LexscaleError, match=f"byte {len(TEXT)} "):
        list(read(TEXT + b"\xff"))


def test_the_reader_ends_when_it_is_abandoned(read):
    before, batches = set(threading.enumerate()), read(TEXT)
    next(batches)
    assert set(threading.enumerate()) - before
    batches.close()
    assert not set(threading.enumerate()) - before
