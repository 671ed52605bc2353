"""Published files of each format."""

import csv
import gzip
import json
import re

import pytest
import saving

import lexscale

pytestmark = pytest.mark.usefixtures("here")


def test_no_book_keeps_a_licence_or_loses_its_text(data):
    with open(data / "sources.csv", encoding="utf-8") as file:
        books = [row for row in csv.DictReader(file) if row["path"].endswith(".txt.gz") and row["language"] != "ja"]
    assert len(books) > 50
    for book in books:
        whole = gzip.decompress((data / book["path"]).read_bytes()).decode(book["encoding"])
        (text,) = saving.texts(data / book["path"], encoding=book["encoding"])
        assert text in whole and len(whole) - len(text) < 22_000, book["path"]
        assert not any(phrase in text for phrase in ("Gutenberg-tm", "Gutenberg™", "SMALL PRINT", "Literary Archive"))


def test_a_header_from_before_the_start_marker(data):
    (text,) = saving.texts(data / "paper/en-moby-dick-2701-old.txt.gz")
    assert (text.split()[:4], text.split()[-2:]) == (["This", "etext", "was", "prepared"], ["another", "orphan."])


@pytest.mark.parametrize(
    ("name", "ending"), [("ja-dohyo-2012", "表情があらわれた。"), ("ja-shin-suikoden-56146", "そのままではなかった。")]
)
def test_aozora(data, name, ending):
    (text,) = saving.texts(data / f"books/{name}.txt.gz", encoding="cp932")
    assert text.rstrip().endswith(ending)
    assert not re.search("[《》｜]|［＃|青空文庫", text)


def test_records_agree_with_the_standard_library(data):
    with open(path := data / "paper/da-leipzig-mixed-2014-10k.csv", encoding="utf-8", newline="") as file:
        assert saving.texts(path) == [row["text"] for row in csv.DictReader(file)]
    with open(path := data / "other/gsm8k-test.jsonl", encoding="utf-8") as file:
        assert saving.texts(path, text_column="question") == [json.loads(line)["question"] for line in file]


def test_a_crawled_page(data):
    (page,) = saving.read(data / "other/whirlwind.warc.wet")
    assert (page["url"], page["text"][:21]) == ("https://an.wikipedia.org/wiki/Escopete", "Escopete - Biquipedia")


def test_wikipedia(data):
    articles = saving.read(data / "other/enwiki-sample.xml.bz2")
    assert (len(articles), articles[0]["title"]) == (106, "Anarchism")
    assert articles[0]["text"].startswith("Anarchism is a political philosophy that advocates self-governed societies")
    assert not re.search(r"\{\{|\[\[|<ref|thumb\||Category:|&nbsp;", " ".join(row["text"] for row in articles))


@pytest.mark.parametrize(("name", "encoding"), [("brown-eve", "utf-8"), ("providence-lil30", "cp1252")])
def test_childes_by_speaker(data, name, encoding):
    path = data / f"other/childes-{name}.cha"
    speakers = re.findall(r"(?m)^\*(\w+):", path.read_text(encoding))
    analysis = lexscale.analyze(path, encoding=encoding, group_by="speaker", simulations=0)
    assert {text.text: text.documents for text in analysis.texts} == {one: speakers.count(one) for one in speakers}
    assert re.fullmatch(r"[\w' .,?!]+", " ".join(saving.texts(path, encoding=encoding)))
