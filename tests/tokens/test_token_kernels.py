"""The kernels and the hash table, against plain versions."""

import functools
import itertools
import re

import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st
from tokenising import texts

from lexscale.text import words
from lexscale.text.chunks import byte_ranges, byte_set, cut_before, expand, find_chunks, gather
from lexscale.text.fingerprints import document_hashes
from lexscale.text.fingerprints import joined as joined_hashes
from lexscale.text.lexicon import Lexicon
from lexscale.text.strings import Strings, read_only
from lexscale.text.utf8 import is_utf8


def joined(strings):
    return Strings.join([string.encode() for string in strings])


def grouped(strings, edges, ends):
    slices = [strings.data[start:stop].tobytes().decode() for start, stop in edges.reshape(-1, 2)]
    return [slices[start:stop] for start, stop in itertools.pairwise([0, *ends])]


short_strings = st.lists(st.text("ab é今", max_size=12), max_size=6)


@given(st.lists(st.lists(st.sampled_from([*"ab é今0", "a" * 31, " " * 32, "a " * 16]), max_size=12).map("".join)))
def test_find_chunks(strings):
    data = joined(strings)
    found = find_chunks(data.data, data.offsets, byte_ranges(byte_set([*b"0b", ord("a"), *range(128, 256)])))
    assert grouped(data, *found) == [string.split() for string in strings]


@given(short_strings)
def test_cut_before(strings):
    data = joined(strings)
    found = cut_before(data.data, data.offsets, byte_set(b" b"), byte_set([ord("a"), "今".encode()[0]]))
    assert grouped(data, *found) == [re.split("(?<=[a今])(?=[ b])", string) if string else [] for string in strings]


@given(st.lists(st.text("ab今", max_size=70), min_size=1, max_size=5), st.lists(st.integers(0, 99), max_size=9))
def test_gather(strings, numbers):
    data, chosen = joined(strings), np.int64(numbers) % len(strings)
    assert Strings(*gather(data.data, data.offsets, chosen)).to_arrow().to_pylist() == [strings[i] for i in chosen]


def test_is_utf8_agrees_with_the_decoder():
    rims = b"a\x80\x8f\x90\x9f\xa0\xbf\xc0\xc1\xc2\xdf\xe0\xe1\xed\xef\xf0\xf1\xf4\xf5\xff"
    middles = [bytes(some) for size in (1, 2, 3) for some in itertools.product(rims, repeat=size)]
    middles += [bytes([lead, *rest]) for lead in rims[-5:] for rest in itertools.product(rims[:8], repeat=3)]
    for middle in middles:
        for before, after in (0, 3), (3, 0), (1, 1), (129, 200):
            data = b"a" * before + middle + b"a" * after
            assert is_utf8(read_only(data)) == (data.decode(errors="ignore").encode() == data), data


@given(st.lists(st.integers(0, 100), max_size=5), st.integers(0, 99), st.booleans())
def test_document_hashes_are_the_polynomial(lengths, seed, largest):
    random = np.random.default_rng(seed)
    of_words = np.full(9, 2**61 - 1 - seed) if largest else random.integers(0, 2**61, 9)
    ids, offsets = random.integers(0, 9, sum(lengths), np.int32), np.cumsum([0, *lengths])
    expected = [
        functools.reduce(lambda value, word: joined_hashes(value, word, 1), of_words[ids[start:stop]].tolist(), 0)
        for start, stop in itertools.pairwise(offsets)
    ]
    assert document_hashes(ids, offsets, of_words).tolist() == expected


@given(st.lists(st.lists(st.integers(0, 3), max_size=6), max_size=5), st.integers(1, 60))
def test_expand_counts_every_token_and_writes_those_that_fit(documents, room):
    meanings = [[7], [], [8, 9, 7], [0]]
    single, bounds, several = np.int32([7, -1, -2, 0]), np.int64([0, 0, 3]), np.int32([8, 9, 7])
    chunks, ends = np.int32([*itertools.chain(*documents)]), np.cumsum([*map(len, documents)], dtype=np.int64)
    out = np.full(room + 1, -5, np.int32)
    count, token_ends = expand(chunks, ends, single, bounds, several, out[:room])
    expected = [[token for chunk in document for token in meanings[chunk]] for document in documents]
    assert token_ends.tolist() == list(itertools.accumulate(map(len, expected)))
    assert count == sum(map(len, expected))
    assert out[: min(count, room - 1)].tolist() == [*itertools.chain(*expected)][: room - 1]
    assert out[room] == -5


@given(texts, st.integers(0, 70), st.booleans())
def test_glue(text, indent, lower):
    text = "@AZ["[indent % 4] * indent + text
    data = joined([text]).data
    words.glue(data, lower)
    lead_of_three = rb"(?<=[\x80-\xbf]{2})(\r\n|\r|\n)(?=[\xe0-\xff])"
    source = text.encode().lower() if lower else text.encode()
    expected = re.sub(lead_of_three, lambda match: b"\xfe" * len(match[0]), source)
    assert data.tobytes().rstrip(b"\0") == expected


def assert_numbers_in_order(batches):
    lexicon, plain = Lexicon(), {}
    for batch in batches:
        assert lexicon.add(Strings.join(batch)).tolist() == [plain.setdefault(string, len(plain)) for string in batch]
    data, offsets = lexicon.strings.data, lexicon.strings.offsets
    assert [data[start:stop].tobytes() for start, stop in itertools.pairwise(offsets)] == list(plain)


@given(st.lists(st.lists(st.text("a\0é", max_size=20).map(str.encode), max_size=30), max_size=4))
def test_a_lexicon_numbers_strings_in_order_of_appearance(batches):
    assert_numbers_in_order(batches)


def test_strings_that_differ_in_one_byte_or_in_length():
    strings = [b"a" * at + b"b" * one + b"a" * rest for at in range(35) for one in (0, 1) for rest in range(35)]
    assert_numbers_in_order([strings, strings[::-1]])


def test_a_lexicon_outgrows_its_table():
    numbers = np.random.default_rng(0).integers(0, 30_000, (3, 20_000)).tolist()
    assert_numbers_in_order([[b"%d" % number * (1 + number % 5) for number in row] for row in numbers])


def test_long_strings_with_one_hash_stay_apart():
    def mix(first, second):
        mixed = (first * 0x9E3779B97F4A7C15 + second) % 2**64
        return (mixed ^ mixed >> 32) * 0x9E3779B97F4A7C15 % 2**64

    # The last eight bytes seed the hash, and the first eight can then be chosen to undo any change in them.
    inverse, strings = pow(0x9E3779B97F4A7C15, -1, 2**64), []
    for tail in range(50):
        seed = mix(tail, 16)
        head = (12345 - (seed >> 29)) * inverse % 2**64 ^ seed
        strings.append(head.to_bytes(8, "little") + tail.to_bytes(8, "little"))
    lexicon = Lexicon()
    assert lexicon.add(Strings.join(strings * 2)).tolist() == [*range(50)] * 2
    assert len(set(lexicon._slots[::2].tolist()) - {0}) == 1, "the hash has changed, and these no longer collide"


def test_strings_to_and_from_arrow():
    strings = Strings.from_arrow(pa.array(["skip", "é", "", "今天"], pa.large_string())[1:])
    assert strings.offsets.tolist() == [0, 2, 2, 8]
    assert strings.take(np.array([2, 0, 2])).to_arrow().to_pylist() == ["今天", "é", "今天"]


@given(st.lists(short_strings, min_size=1, max_size=4))
def test_batches_are_concatenated_from_their_first_offsets(batches):
    whole = [joined(["skip", *batch]) for batch in batches]
    found = Strings.concatenate([Strings(one.data, one.offsets[1:]) for one in whole])
    assert found.to_arrow().to_pylist() == [*itertools.chain(*batches)]
