"""The running text of a wiki page."""

import re
from collections.abc import Iterator, Set

import mwparserfromhell
from mwparserfromhell import nodes
from mwparserfromhell.wikicode import Wikicode

_NOT_PROSE = frozenset(
    "ref references table gallery imagemap timeline graph score math chem ce hiero syntaxhighlight source "  # noqa: SIM905
    "templatestyles mapframe includeonly".split()
)
_LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z]+)*|simple")
_EMPHASIS_OR_SWITCH = re.compile(r"'{2,}|__[A-Z]+__")


def prose_of(wikitext: str, unshown: Set[str]) -> str:
    """Text less its markup, templates, tables and notes, and less links into the namespaces ``unshown``."""
    # Unbalanced quotes, which are common, would make the parser give up on the markup around them.
    code = mwparserfromhell.parse(wikitext, skip_style_tags=True)
    return _EMPHASIS_OR_SWITCH.sub("", "".join(_shown(code, unshown))).strip()


def _shown(code: Wikicode, unshown: Set[str]) -> Iterator[str]:
    for node in code.nodes:
        if isinstance(node, nodes.Text):
            yield node.value
        elif isinstance(node, nodes.HTMLEntity):
            yield node.normalize().encode(errors="replace").decode()
        elif isinstance(node, nodes.Wikilink):
            prefix, colon, _ = str(node.title).strip().partition(":")
            if not colon or not (prefix.strip().lower() in unshown or (not node.text and _LANGUAGE.fullmatch(prefix))):
                yield from _shown(node.text or node.title, unshown)
        elif isinstance(node, nodes.Heading | nodes.ExternalLink) and node.title:
            yield from _shown(node.title, unshown)
        elif isinstance(node, nodes.Tag) and str(node.tag).strip().lower() not in _NOT_PROSE:
            yield from _shown(node.contents, unshown) if node.contents else " "
