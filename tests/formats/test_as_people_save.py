"""Records as people, spreadsheets and other programs save them."""

import datetime
import decimal
import unicodedata

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import saving

from lexscale import LexscaleError
from lexscale.text.metadata import sort_key

pytestmark = pytest.mark.usefixtures("here")

CSV = 'id,år,text\n1,été,"one, ""two"""\n2,,three\n3,là,\n'
ROWS = [
    {"id": "1", "år": "été", "text": 'one, "two"'},
    {"id": "2", "text": "three"},
    {"id": "3", "år": "là", "text": ""},
]
JSON = ['{"id": 1, "år": "été", "text": "one, \\"two\\""}', '{"id": 2, "text": "three"}', '{"id": 3, "år": "là"}']
SAVED = {
    "clean.csv": CSV,
    "excel.CSV": "\ufeffsep=;\r\n" + CSV.replace(",", ";").replace("one;", "one,").replace("\n", "\r\n"),
    "mac.csv": CSV.replace("\n", "\r"),
    "unended.csv": CSV.rstrip(),
    "capitals.csv": CSV.replace("id,år,text", "ID, År ,TEXT"),
    "title.csv": "My texts,,\n# Exported: today\n\n" + CSV,
    "blanks.csv": CSV.replace("\n2", "\n\n,,\n  \n2") + ",,\n\n",
    "spare column.csv": CSV.replace("\n", ",\n"),
    "decomposed.csv": unicodedata.normalize("NFD", CSV),
    "floats.csv": CSV.replace("1,", "1.0,"),
    "pipes.csv": CSV.replace(",", "|").replace("one|", "one,"),
    "unquoted.tsv": 'id\tår\ttext\n1\tété\tone, "two"\n2\t\tthree\n3\tlà\t\n',
    "clean.jsonl": "\n".join(JSON) + "\n",
    "windows.ndjson": "\ufeff" + "\r\n\r\n".join(JSON),
    "joined.jsonl": "\n\ufeff".join(JSON),
    "null.jsonl": "\n".join(JSON).replace('"là"', '"là", "text": null'),
    "mixed.jsonl": "\n".join(JSON).replace("2,", '"2",').replace('"text": "th', '"Text": "th'),
    "array.json": "[\n" + ",\n".join(JSON) + "\n]\n",
    "pretty.json": "\n".join(JSON).replace("{", "{\n  "),
    "table.txt": CSV,
    "part-00000": "\n".join(JSON),
}


@pytest.mark.parametrize("name", SAVED)
@pytest.mark.parametrize("piece_bytes", [None, 16])
def test_the_same_records(name, piece_bytes):
    assert saving.read(name, SAVED[name], piece_bytes=piece_bytes) == ROWS


@pytest.mark.parametrize("above", ["", 'Report\n""\n', "# Exported: today\n"])
def test_one_column_needs_no_quotes(above):
    assert saving.texts("a.csv", above + 'text\na, b\n"c\nd"\n') == ["a, b", "c\nd"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('id\ttext\n1\t"Stop, he said\n2\tand left."\n3\t"No" way\n', ['"Stop, he said', 'and left."', '"No" way']),
        ('text\tid\n"two\nlines"\t1\n"a\tb"\t2\n', ["two\nlines", "a\tb"]),
    ],
)
def test_tsv_with_and_without_quoting(content, expected):
    assert saving.texts("a.tsv", content) == expected


@pytest.mark.parametrize("name", ["sentences.txt", "sentences.tsv"])
def test_a_sentence_collection_has_no_header(name):
    content = '2\tJa, nej, måske.\n3\t"Hej\n5\tTre\n8\tFire\n'
    with pytest.raises(LexscaleError, match=r"no column is named 'text'.*by its number"):
        saving.read(name, content)
    assert saving.texts(name, text_column="2") == ["Ja, nej, måske.", '"Hej', "Tre", "Fire"]
    assert saving.texts(name, format="text") == [content]


def test_a_header_of_numbers_names_its_columns():
    assert saving.texts("a.csv", ",0,1\n0,a,b\n1,c,d\n", text_column="1") == ["b", "d"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "id,body\n1,a\n2,b\n3,c\n"),
        ("a.dat", '{"body": "a"}\n'),
        ("a.txt", "{'text': 'a'}\n"),
        ("a.json", '["a", "b"]'),
        ("a.txt", "<!DOCTYPE html><p>a"),
        ("a.xml", "<TEI>a</TEI>"),
        ("a.xlsx", "a"),
    ],
)
def test_records_and_markup_are_never_counted_as_prose(name, content):
    with pytest.raises(LexscaleError, match=name):
        saving.read(name, content)
    assert saving.texts(name, format="text") == [content]


@pytest.mark.parametrize(
    "prose",
    [
        "Well, text, he said,\nand then, left, again,\n",
        "text\nis a word\n",
        "{Transcriber: none}\n[1] A note\n",
        "1\nIn the beginning\n",
        "HAMLET\tTo be\n\tor not\nOPHELIA\tMy lord\n\tgood day\n",
        "床前明月光,疑是地上霜\n" * 5,
        "撰此《石頭記》一書，《詩》云，《書》曰\n",
        "",
    ],
)
def test_prose_is_not_taken_for_records(prose):
    assert saving.texts("a.txt", prose) == [prose]


def test_nested_fields_are_columns_and_lists_are_not():
    record = '{"doc": {"Body": "a \\ud83d"}, "meta": {"year": 1999}, "ids": [1, 2], "big": 12345678901234567890123}'
    assert saving.read("a.jsonl", record, text_column="doc.body") == [
        {"meta.year": "1999", "big": "12345678901234567890123", "text": "a \ufffd"}
    ]


def test_a_text_that_looks_like_a_date_or_a_number_stays_as_it_is():
    assert saving.texts("a.jsonl", '{"text": "2024-01-31"}\n') == ["2024-01-31"]
    assert saving.texts("a.csv", "id,text\n1,007\n2,NA\n") == ["007", "NA"]


def test_a_value_has_one_spelling_whatever_its_type():
    columns = {
        "Text": pa.array(["a"]).dictionary_encode(),
        "year": [2020.0],
        "price": [decimal.Decimal("1.50")],
        "ok": [True],
        "day": [datetime.date(2024, 1, 31)],
        "at": [datetime.datetime(2024, 1, 31, 11, tzinfo=datetime.UTC)],
        "meta": [{"lang": "da", "ids": [1]}],
        "a.b": [1],
        "embedding": [[0.5]],
    }
    pq.write_table(pa.table(columns), "a.parquet")
    expected = {"year": "2020", "price": "1.5", "ok": "true", "day": "2024-01-31", "at": "2024-01-31T11:00:00"}
    assert saving.read("a.parquet") == [expected | {"meta.lang": "da", "a.b": "1", "text": "a"}]
    content = "text,year,price,ok,day,at\na,2020.0,1.5,TRUE,2024-01-31 00:00:00,2024-01-31 12:00:00+01:00\n"
    assert saving.read("a.csv", content) == [expected | {"text": "a"}]


@pytest.mark.parametrize(
    "value", ["31/01/2024", "2024-1-31", "31 Jan 2024", "Wed, 31-Jan-24", "January 31, 2024", "1,234.5", "1\xa0234,5"]
)
def test_a_value_that_would_sort_wrongly_is_refused(value):
    with pytest.raises(LexscaleError, match="write dates as"):
        sort_key(value, "date")


def test_other_values_sort():
    values = ["9", "1e1", "2024-01-31", "2024/02/01", "Mary", "May", None]
    assert sorted(set(values), key=lambda value: sort_key(value, "key")) == values
