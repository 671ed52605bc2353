"""Count files as people save them: each gives the clean file's counts, or an error that names the cause."""

import csv
import gzip
import io
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexscale.errors import LexscaleError
from lexscale.text.counts import LONGEST_LINE, read_counts

COUNTS = [1234567, 14086, 1260, 573, 45, 9, 4, 3, 3, 2, 2, 1, 1, 1, 1]
WORDS = ["the", "nan", "null", "1851", "på", "word", "count", "#", "o'clock", "-", "3.5", "NA", "total", "x", "y"]
TYPES = Counter(COUNTS)


def rows(shape, mark=""):
    """A line for each word, with ``mark`` between the thousands."""
    return "".join(
        shape.format(rank=rank, word=word, count=f"{count:,}".replace(",", mark), n=count) + "\n"
        for rank, (word, count) in enumerate(zip(WORDS, COUNTS, strict=True), start=1)
    )


def spectrum(shape):
    return "".join(shape.format(frequency=n, types=types) + "\n" for n, types in sorted(TYPES.items()))


@pytest.fixture
def read(tmp_path):
    def read(content, name="counts.txt", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_counts(str(tmp_path / name), **options)

    return read


READABLE = {
    "one a line": rows("{count}"),
    "one a line, header": "Count\n" + rows("{count}"),
    "one a line, title": "Moby Dick, counted in 2024\n\n" + rows("{count}"),
    "one a line, closing commas": rows("{count},"),
    "numpy floats": rows("{n:.18e}"),
    "decimal zeros": rows("{count}.0"),
    **{f"thousands {mark!r}": rows("{count}", mark) for mark in ",. '\u00a0\u202f"},
    "word count": rows("{word} {count}"),
    "word count, thousands": rows("{word} {count}", ","),
    "word count, header under a title like a row": "Counts 2024\nWORD FREQUENCY\n" + rows("{word} {count}"),
    "word count, comment": "# counted in 2024\n" + rows("{word} {count}"),
    "phrases": rows("{word} {count}").replace("på", "på en ø").replace("the", "of the"),
    "uniq -c": rows("{n:7} {word}").replace("null", '"'),
    "R table": '"word" "freq"\n' + rows('"{rank}" "{word}" {count}'),
    "csv": rows("{word},{count}"),
    "csv, spaces": rows("{word}, {count}"),
    "csv, quoted thousands": '"Word","Count"\n' + rows('"{word}","{count}"', ","),
    "csv, unknown header": "ord,antal\n" + rows("{word},{count}"),
    "csv, columns swapped": "count,word\n" + rows("{count},{word}"),
    "csv, pandas index": ",word,count\n" + rows("{rank},{word},{count}"),
    "csv, more numbers": "word,rank,Freq.,per million\n" + rows("{word},{rank},{count},{rank}.25"),
    "csv, token ids": "token_id,count\n" + rows("{rank},{count}"),
    "csv, line break in a word": rows("{word},{count}").replace("the", '"t\nhe"'),
    "csv, joined files": "word,count\n" + rows("{word},{count}").replace("på,", "word,count\npå,"),
    "spreadsheet": "sep=;\nWord list;;\n;;\nWord;Count;Note\n" + rows("{word};{count};", ".") + ";;\n",
    "total row": "word,count\n" + rows("{word},{count}") + f"Total,{sum(COUNTS)}\n",
    "byte order mark": "\ufeff" + rows("{count}"),
    "windows line ends": rows("{word} {count}").replace("\n", "\r\n"),
    "old mac line ends": rows("{word} {count}").replace("\n", "\r"),
    "latin-1": rows("{word} {count}").encode("latin-1"),
    "markdown": "| word | count |\n|---|--:|\n" + rows("| {word} | {count} |"),
    "leipzig": rows("{rank}\t{word}\t{count}"),
    "leipzig, marks as words": rows("{rank}\t{word}\t{count}").replace("the", '"').replace("null", "a, b; c"),
    "leipzig, spaces": rows("{rank} {word} {count}").replace("på", "New York"),
    "leipzig, shuffled": "".join(sorted(rows("{rank}\t{word}\t{count}").splitlines(True))),
    "spectrum": "frequency,types\n" + spectrum("{frequency},{types}"),
    "spectrum, spaces": "Frequency, Number of types\n" + spectrum("{frequency}, {types}"),
    "spectrum, columns swapped": "types frequency\n" + spectrum("{types} {frequency}"),
    "spectrum, zipfR": "m\tVm\n" + spectrum("{frequency}\t{types}"),
    "spectrum, from the warehouse": "corpus,text,frequency,types\n" + spectrum("moby,moby,{frequency},{types}"),
}


@pytest.mark.parametrize("name", READABLE)
def test_the_same_counts_however_they_are_saved(read, name):
    assert read(READABLE[name]).types == TYPES


@pytest.mark.parametrize(
    ("content", "layout"),
    [
        (spectrum("{frequency} {types}"), "spectrum"),
        (spectrum("{frequency},{types}"), "spectrum"),
        ("frequency,count\n" + spectrum("{frequency},{types}"), "spectrum"),
        (rows("{rank} {count}"), "words"),
        (rows("{rank}\t{count}"), "leipzig"),
    ],
)
def test_two_columns_of_numbers_need_their_layout_named(read, content, layout):
    with pytest.raises(LexscaleError, match="--layout spectrum"):
        read(content)
    assert read(content, layout=layout).types == TYPES


def test_one_number_or_two(read):
    with pytest.raises(LexscaleError, match="one number or two"):
        read("1,233\n2,150\n")
    assert read("1,233\n2,150\n", layout="counts").types == {1233: 1, 2150: 1}
    assert read("1,233\n2,150\n", layout="spectrum").types == {1: 233, 2: 150}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("word,count\n", "no list of counts"),
        ("Call me Ishmael.\nSome years ago.\n" * 50, "--layout text"),
        ("5\n-3\n1\n", "line 2: '-3' is not a count"),
        ("-5\n3\n1\n", "line 1: '-5' is not a count"),
        ("a,NaN\nb,3\nc,1\n", "line 1: 'NaN' is not a count"),
        ("count\nmany\n3\n1\n", "line 2: 'many' is not a count"),
        ("a 0.5\nb 0.3\nc 0.2\n", "rates or shares"),
        ("a 1.234\nb 1.100\n", "thousands or a decimal"),
        ("a,5\nb,\nc,1\nd,1\n", "line 2 has too few cells"),
        ("word,count\nthe,14,086\nb,3\nc,1\n", "line 2 has too many cells"),
        ("word count\nthe 14 086\nb 3\nc 1\n", "line 2 has too many cells"),
        ("Moby Dick 1851\n" + rows("{word} {count}"), "line 1 may be a title or data"),
        ('a,9\n",5\nb,3\n",2\nc,1\n', "line 2 opens a quotation"),
        (rows("{rank} {word}"), "rise like ranks"),
        (rows("{word} {count} {rank}"), "more than one way"),
        ("9,8,3,3,1\n", "5 columns"),
        ("frequency,types\n1,5\n2,3\n1,4\n", "line 4 repeats the frequency 1"),
        ("frequency,types\n1,\n2,\n3,\n", "is empty"),
        (rows("{count}").encode("utf-16"), "--encoding"),
        ("1 " * LONGEST_LINE, "limit of 100,000 characters"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_doubtful_file_is_refused_in_one_line(read, content, cause):
    with pytest.raises(LexscaleError, match=rf"counts\.txt: .*{cause}") as caught:
        read(content)
    assert "\n" not in str(caught.value)


def test_what_is_passed_over_is_said(read):
    file = read("My words\nword,count\n" + rows("{word},{count}") + f"Total,{sum(COUNTS)}\n")
    assert file.layout == "words"
    assert [note.split()[1] for note in file.notes] == ["1", "18"]
    assert read("word,count\n" + rows("{word},{count}")).notes == ()


def test_a_last_count_that_happens_to_equal_the_rest_is_kept(read):
    assert read("1\n1\n2\n4\n").types == {1: 2, 2: 1, 4: 1}


def test_gzip_and_other_encodings(read):
    packed = gzip.compress(rows("{word} {count}").encode("utf-16"))
    assert read(packed, name="counts.txt.gz", encoding="utf-16").types == TYPES
    with pytest.raises(LexscaleError, match="gzip"):
        read(packed[:-12], name="counts.txt.gz", encoding="utf-16")


def test_rows_past_those_that_set_the_layout_are_read_and_checked(read):
    content = "".join(f"w{i} {1 + i % 3}\n" for i in range(30_000))
    assert read(content).types == {1: 10_000, 2: 10_000, 3: 10_000}
    with pytest.raises(LexscaleError, match="line 30001"):
        read(content + "last x\n")


def test_a_missing_file_or_a_folder(tmp_path):
    for path in (tmp_path / "absent.txt", tmp_path):
        with pytest.raises(LexscaleError, match="give the path of a file"):
            read_counts(str(path))


@given(
    st.lists(st.tuples(st.text('ab1 ,;"å#', min_size=1, max_size=5), st.integers(1, 10**10)), min_size=20, max_size=40),
    st.sampled_from(",;\t"),
)
def test_any_words_under_a_header(tmp_path_factory, entries, separator):
    content = io.StringIO()
    csv.writer(content, delimiter=separator).writerows([("word", "count"), *entries])
    path = tmp_path_factory.mktemp("counts") / "words.csv"
    path.write_bytes(content.getvalue().encode())
    assert read_counts(str(path)).types == Counter(count for _, count in entries)
