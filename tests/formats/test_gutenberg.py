"""Every generation of Project Gutenberg's header and footer: no text is lost, and no licence is counted."""

import io
import json
import types
from itertools import product

import pytest
import saving

from lexscale.text.plain import read_plain

pytestmark = pytest.mark.usefixtures("here")

LEGAL = "licence terms\n" * 900
LAST_LINE = "subscribe to our email newsletter to hear about new eBooks.\n"
SMALL_PRINT = f"***START**THE SMALL PRINT!**FOR PUBLIC DOMAIN ETEXTS**START***\n{LEGAL}"
SMALL_PRINT_END = "*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*Ver.04.29.93*END*\n"
GENERATIONS = {
    "2020s": (
        "The Project Gutenberg eBook of X\nlicence\n*** START OF THE PROJECT GUTENBERG EBOOK X ***\n",
        f"*** END OF THE PROJECT GUTENBERG EBOOK X ***\n{LEGAL}{LAST_LINE}",
    ),
    "2000s": (
        "licence\n***START OF THIS PROJECT GUTENBERG EBOOK A TITLE ON\nTWO LINÉS***\n",
        f"End of Project Gutenberg's X, by Y\n\n*** END OF THIS PROJECT GUTENBERG EBOOK X ***\n{LEGAL}{LAST_LINE}",
    ),
    "1990s": (
        f"**The Project Gutenberg Etext of X**\nlicence\n{SMALL_PRINT}{SMALL_PRINT_END}",
        "End of The Project Gutenberg Etext of X\n",
    ),
    "small print last": (
        "licence\n*** START OF THE PROJECT GUTENBERG EBOOK, X ***\n",
        f"*** END OF THE PROJECT GUTENBERG EBOOK, X ***\nlicence\n{SMALL_PRINT}{SMALL_PRINT_END}",
    ),
    "none": ("", ""),
}


def book(generation, word, lines):
    header, footer = GENERATIONS[generation]
    return header + f"{word} Gutenberg's end\n" * lines + footer, [word, "Gutenberg's", "end"] * lines


@pytest.mark.parametrize("generation", GENERATIONS)
@pytest.mark.parametrize("lines", [2, 5000])
def test_one_book(generation, lines):
    content, expected = book(generation, "é", lines)
    assert saving.words("a.txt", content) == expected
    assert saving.words("a.txt", "\ufeff" + content.replace("\n", "\r\n"), piece_bytes=9000) == expected
    assert saving.words("a.txt", content, "latin-1", piece_bytes=9000) == expected
    assert saving.words("a.jsonl", f"{json.dumps({'text': content})}\n" * 2) == expected * 2


@pytest.mark.parametrize(
    ("first", "second"), [*product(["2020s", "2000s", "1990s"], repeat=2), ("small print last", "2020s")]
)
@pytest.mark.parametrize("lines", [2, 5000])
def test_two_books_in_one_file(first, second, lines):
    one, two = book(first, "one", lines), book(second, "two", lines)
    assert saving.words("a.txt", one[0] + two[0], piece_bytes=20_000) == one[1] + two[1]


@pytest.mark.parametrize("first", ["2020s", "1990s", "small print last"])
def test_an_unmarked_text_after_a_book(first):
    one, two = book(first, "one", 5000), book("none", "two", 5000)
    found = saving.words("a.txt", one[0] + two[0])
    assert (found.count("one"), found.count("two"), found.count("licence")) == (5000, 5000, 0)


def test_a_stray_marker_costs_no_text():
    content = "a\n" * 40_000 + "End of Project Gutenberg, they say\n" + "b\n" * 40_000
    assert saving.texts("a.txt", content) == [content]


def test_the_notice_between_shakespeares_scenes():
    notice = "<<THIS ELECTRONIC VERSION OF THE COMPLETE WORKS OF WILLIAM\nSHAKESPEARE IS COPYRIGHT>>\n"
    assert saving.words("a.txt", f"Exeunt\n{notice}ACT II") == ["Exeunt", "ACT", "II"]


def test_a_tokenizer_that_cannot_be_cut_is_given_the_whole_book():
    content, expected = book("2020s", "é", 200_000)
    (documents,) = read_plain(io.BytesIO(content.encode("utf-16")), "a", "utf-16", types.SimpleNamespace(can_cut=False))
    assert [text.split() for text in documents.texts.to_arrow().to_pylist()] == [expected]


@pytest.mark.parametrize("generation", ["2020s", "2000s"])
def test_markers_typed_with_no_break_spaces(generation):
    header, footer = (part.replace(" ", "\u00a0") for part in GENERATIONS[generation])
    assert saving.words("a.txt", f"{header}the book\n{footer}") == ["the", "book"]
