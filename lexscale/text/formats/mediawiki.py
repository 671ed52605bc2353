"""MediaWiki XML dumps: the latest revision of each article."""

from collections.abc import Iterator
from importlib.util import find_spec
from typing import IO, Any
from xml.etree import ElementTree

from lexscale.errors import LexscaleError, install
from lexscale.text.decoding import transcode
from lexscale.text.documents import Documents
from lexscale.text.formats.blocks import blocks_of
from lexscale.text.formats.records import in_batches, too_large
from lexscale.text.plain import LARGEST_RECORD

_UNSHOWN_NAMESPACES = ("-2", "6", "14")  # media, files and categories, whose links are not words of the article


def read_mediawiki(file: IO[bytes], name: str, encoding: str) -> Iterator[Documents]:
    if not find_spec("mwparserfromhell"):
        raise LexscaleError(f"{name}: MediaWiki needs a parser; {install('wiki')}")
    return in_batches(_articles(file, name, encoding), ["title"], name)


def _articles(file: IO[bytes], name: str, encoding: str) -> Iterator[tuple[str, str]]:
    from lexscale.text.formats.wikitext import prose_of

    unshown, namespaces, text = {"media", "file", "image", "category"}, set(), ""
    for tag, element in _elements(file, name, encoding):
        if tag == "namespace" and element.text:
            namespaces.add(element.text)
            if element.get("key") in _UNSHOWN_NAMESPACES:
                unshown.add(element.text.lower())
        elif tag == "revision":
            text = element.findtext("{*}text", "")
        elif tag == "page":
            title = element.findtext("{*}title", "")
            prefix, colon, _ = title.partition(":")
            # Old dumps have no <ns> or <redirect>.
            is_article = element.findtext("{*}ns", "1" if colon and prefix in namespaces else "0").strip() == "0"
            if is_article and element.find("{*}redirect") is None and text[:9].upper() != "#REDIRECT":
                yield prose_of(text, unshown), title
            text = ""


def _elements(file: IO[bytes], name: str, encoding: str) -> Iterator[tuple[str, ElementTree.Element]]:
    """Each element as it ends. Pages and revisions are then dropped, so that memory stays flat."""
    parents: list[ElementTree.Element] = []
    try:
        for event, element in _events(file, name, encoding):
            tag = element.tag.rpartition("}")[2]
            if event == "start":
                if not parents and tag != "mediawiki":
                    raise LexscaleError(f"{name}: XML, but not a MediaWiki dump; check --format")
                parents.append(element)
                continue
            parents.pop()
            yield tag, element
            if tag == "revision":
                element.clear()
            elif len(parents) == 1:
                parents[0].clear()
    except ElementTree.ParseError as error:
        raise LexscaleError(f"{name}: damaged or truncated XML ({error}); fetch the file again") from None


def _events(file: IO[bytes], name: str, encoding: str) -> Iterator[Any]:
    parser: Any = ElementTree.XMLPullParser(("start", "end"))
    held = 0
    for block in transcode(blocks_of(file), encoding, name):
        parser.feed(block)
        held += len(block)
        for event in parser.read_events():
            held = 0
            yield event
        if held > LARGEST_RECORD:
            raise too_large(name)
    parser.close()
    yield from parser.read_events()
