"""Crawls, wikis, subtitles, transcripts and Aozora Bunko: the words, and nothing else."""

import base64
import gzip
import html
import random
from collections import Counter
from pathlib import Path

import pytest
import saving
import tables

import lexscale

pytestmark = pytest.mark.usefixtures("here")

SRT = """1
00:00:01,000 --> 00:00:02,000 X1:40 X2:600
{\\an8}<i>Hello</i> café
it's 42

2
00:00:-3,000 --> 00:00:04,000
1984

3
0:00:05.0-->0:00:06.0
<font color="red">R&D &amp; 1 < 2</font>
"""
VTT = """WEBVTT - a title
Kind: captions

STYLE
::cue { color: red }

NOTE two
lines

intro
00:01.000 --> 00:02.000 align:start
<v Ann>Hello <ruby>café<rt>ka-fay</rt></ruby>
it's 42

00:03.000 --> 00:04.000
1984

3
01:00:05.000 --> 01:00:06.000
R&D &amp; 1 &lt; 2
"""
CHAT = """@UTF8
@Begin
@Participants:\tCHI Eve Target_Child, MOT
\tMother
*CHI:\t&-um more cookie@c (.) xxx . [+ IMP] \x15123_456\x15
%mor:\tqn|more
\tn|cookie .
*MOT:\t<you wan> [//] you wanna [: want to] eat
\tice+cream (be)cause 0it +...
@End
"""
RULE = "-" * 55
AOZORA = f"""題

{RULE}
【テキスト中に現れる記号について】

《》：ルビ
{RULE}

｜吾輩《わがはい》は猫［＃「猫」に傍点］で※［＃「口＋世」、第3水準1-14-1］ある。

底本：「全集」
青空文庫作成ファイル：
このファイルは、インターネットの図書館、青空文庫で作られました。
"""
SAVINGS = {
    "unix": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "mac": lambda text: text.replace("\n", "\r"),
    "spaces": lambda text: text.replace("\n", " \n"),
}
each_saving = pytest.mark.parametrize("saved", SAVINGS.values(), ids=SAVINGS)


@each_saving
@pytest.mark.parametrize(("name", "content"), [("a.srt", SRT), ("a.vtt", VTT), ("srt.txt", SRT), ("vtt.txt", VTT)])
def test_subtitles(name, content, saved):
    assert saving.texts(name, saved(content)) == ["Hello café\nit's 42\n1984\nR&D & 1 < 2"]


def test_scrolling_captions_are_counted_once():
    lines = ["one<00:00:00.5><c> two</c>", "one two", "one two\nthree<00:00:02.5><c> four</c>"]
    content = "WEBVTT\n" + "".join(f"\n00:00.000 --> 00:01.000\n{line}\n" for line in lines)
    assert saving.texts("a.vtt", content) == ["one two\nthree four"]


@each_saving
@pytest.mark.parametrize("name", ["a.cha", "a.txt"])
def test_chat(name, saved):
    assert saving.read(name, saved(CHAT)) == [
        {"speaker": "CHI", "role": "Target_Child", "text": "more cookie ."},
        {"speaker": "MOT", "role": "Mother", "text": "you wan you want to eat ice cream because ."},
    ]
    assert saving.texts(name, speakers=("*chi",)) == ["more cookie ."]


def test_chat_by_speaker():
    Path("a.cha").write_text(CHAT)
    analysis = lexscale.analyze("a.cha", group_by="speaker", simulations=0)
    assert {text.text: text.tokens for text in analysis.texts} == {"CHI": 2, "MOT": 9}


@each_saving
def test_aozora(saved):
    assert saving.words("a.txt", saved(AOZORA * 2).removeprefix("\ufeff"), "cp932") == ["題", "吾輩は猫である。"] * 2


def warc(kind, text, **fields):
    header = {"WARC-Type": kind, "Content-Length": len(text)} | {f"WARC-{k}": v for k, v in fields.items()}
    return ("WARC/1.0\r\n" + "".join(f"{k}: {v}\r\n" for k, v in header.items()) + "\r\n").encode() + text + b"\r\n\r\n"


def test_wet():
    fields = {"Target-URI": "http://a.example/", "Date": "2024-05-18T01:58:10Z", "Identified-Content-Language": "dan"}
    records = [
        warc("warcinfo", b"a: b"),
        warc("conversion", b"WARC/1.0\r\n\r\nhej", **fields),
        warc("conversion", b"\xff"),
    ]
    assert saving.read("a.warc.wet.gz", b"".join(map(gzip.compress, records))) == [
        {"url": "http://a.example/", "date": "2024-05-18T01:58:10", "language": "dan", "text": "WARC/1.0\r\n\r\nhej"},
        {"text": "\ufffd"},
    ]


def test_a_base64_blob_does_not_stop_a_crawl():
    blob = base64.b64encode(random.Random(0).randbytes(7_800), b"ab")
    Path("a.wet").write_bytes(b"".join(warc("conversion", text) for text in (b"one two", b"one " + blob, b"two one")))
    lexscale.analyze("a.wet", simulations=0)
    counts = {row["word"]: row["count"] for row in tables.rows("lexscale-warehouse", "word_stats")}
    assert counts == {"one": 3, "two": 2, blob.decode().lower(): 1}


def page(title, *revisions, extra="<ns>0</ns>"):
    texts = "".join(f"<revision><text>{html.escape(text)}</text></revision>" for text in revisions)
    return f"<page><title>{title}</title>{extra}{texts}</page>"


def dump(*pages):
    spaces = '<namespace key="0"/><namespace key="1">Diskussion</namespace><namespace key="6">Fil</namespace>'
    head = f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.10/"><siteinfo>{spaces}</siteinfo>'
    return f"{head}{''.join(pages)}</mediawiki>"


def test_a_dump_gives_the_latest_revision_of_each_article():
    content = dump(
        page("Å", "old", "new"),
        page("B", "#OMDIRIGERING [[Å]]", extra="<ns>0</ns><redirect/>"),
        page("Diskussion:Å", "talk", extra="<ns>1</ns>"),
        page("Diskussion:B", "talk", extra=""),
        page("C", "#redirect [[Å]]", extra=""),
        page("D: a film", "plot", extra=""),
    )
    assert saving.read("dawiki.xml-p1p9.bz2", saving.COMPRESS["bz2"](content.encode())) == [
        {"title": "Å", "text": "new"},
        {"title": "D: a film", "text": "plot"},
    ]


@pytest.mark.parametrize(
    ("wikitext", "prose"),
    [
        ("'''A''' [[b|c]]s and [[d]]. __NOTOC__", "A cs and d."),
        ("a {{b|{{c|[[d]]}}|e=<math>}}</math>}} f", "a f"),
        ("a<ref name=x/> b<ref name=y>{{c}} d</ref> e<!-- f --> <small>g</small><br/>h", "a b e g h"),
        ("[[Fil:a.png|thumb|b [[c]] [http://d.example e]]]f [[Category:G]] [[de:H]] [[Up: a film|i]]", "f i"),
        ("a\n{| class=b\n| c\n{|\n| d\n|}\n| {{e\n|}}\n|}\nf <table><tr><td>g</table>", "a f"),
        ("== A ==\n* b\n# c &ndash; [http://d.example e] http://f.example [sic]", "A b c – e [sic]"),
        ("<nowiki>{{a}}</nowiki> 1 < 2", "{{a}} 1 < 2"),
        ("a {{b [[c <ref>d", "a b c d"),
    ],
)
def test_wikitext(wikitext, prose):
    assert saving.words("a.xml", dump(page("A", wikitext))) == prose.split()


@pytest.mark.parametrize("mark", ["{{a|", "[[a|", '<a b="', "<ref>", "[[http://a ", "\n{|", "<b>[[a|</b>]]"])
def test_marks_that_are_never_closed_cost_no_text(mark):
    """Given these as they are, the parser would take minutes."""
    assert Counter(saving.words("a.xml", dump(page("A", f"{mark} word " * 10_000))))["word"] == 10_000
