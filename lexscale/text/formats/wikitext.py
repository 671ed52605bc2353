"""The running text of a wiki page.

The parser reads on to the end of the page from every mark that is never closed, which takes quadratic time. So one
linear pass first drops those marks, and with them the templates, tables and notes that are most of the parser's work.
"""

import re
from collections.abc import Iterator, Set

import mwparserfromhell
from mwparserfromhell import nodes
from mwparserfromhell.wikicode import Wikicode

_NOT_PROSE = (
    "references|ref|gallery|imagemap|timeline|graph|score|math|chem|ce|hiero|syntaxhighlight|source"
    "|templatestyles|mapframe|includeonly"
)
_CONTENT = r"(?:\s[^<>]*+)?(?<!/)> [^<]*+ (?:<(?!/?(?P={0})\b) [^<]*+)*+ </(?P={0})\s*+>"
_SCHEME = r"(?:(?:[a-z]++:)?//|mailto:)"
_MARK = re.compile(
    rf"""(?=[<\[\]{{}}\n])
     (?: (?P<literal> <(?P<plain>nowiki|pre) {_CONTENT.format("plain")} )
       | (?P<hidden> <!--.*?(?:-->|\Z) | <(?P<tag>{_NOT_PROSE}) {_CONTENT.format("tag")} )
       | (?P<open_template> \{{\{{ ) | (?P<close_template> \}}\}} )
       | (?P<open_table> \n[:\ \t]*+\{{\| | <table\b[^<>]*+> )
       | (?P<close_table> \n[\ \t]*+\|\}}(?!\}}) | </table\s*+> )
       | (?P<open_link> \[\[(?!{_SCHEME}) ) | (?P<close_link> \]\](?!\](?!\])) )
       | (?P<open_url> \[{_SCHEME}[^\s\[\]<{{}}]*+\ ? ) | (?P<close_url> \] )
       | (?P<gap> </?(?:br|hr|p|div|li|dd|dt|blockquote)\b[^<>]*+> )
       | (?P<inline> </?[a-z]\w*+(?:\s[^<>]*+)?/?> )
       | (?P<stray> [<\[{{] ) )""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_DEEPEST_LINK = 3  # A picture's caption may hold a link.
_LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z]+)*|simple")
_EMPHASIS_OR_SWITCH = re.compile(r"'{2,}|__[A-Z]+__")


def prose_of(wikitext: str, unshown: Set[str]) -> str:
    """Text less its markup, templates, tables and notes, and less links into the namespaces ``unshown``."""
    # Unbalanced quotes, which are common, would make the parser give up on the markup around them.
    code = mwparserfromhell.parse("".join(_pruned("\n" + wikitext)), skip_style_tags=True)
    return _EMPHASIS_OR_SWITCH.sub("", "".join(_shown(code, unshown))).strip()


def _pruned(wikitext: str) -> list[str]:
    kept: list[str] = []
    opened: dict[str, list[int]] = {"template": [], "table": [], "link": [], "url": []}  # places in ``kept``
    done = 0
    for mark in _MARK.finditer(wikitext):
        kept.append(wikitext[done : mark.start()])
        done = mark.end()
        match str(mark.lastgroup).split("_"):
            case ["open", kind]:
                opened[kind].append(len(kept))
                kept.append("")
            case ["close", kind] if opened[kind]:
                start = opened[kind][-1]
                for places in opened.values():
                    while places and places[-1] >= start:
                        places.pop()
                if kind in ("template", "table"):
                    del kept[start:]
                elif kind == "link" and len(opened[kind]) < _DEEPEST_LINK:
                    kept[start] = "[["
                    kept.append("]]")
            case ["literal"] | ["close", "url"]:
                kept.append(mark[0])
            case ["gap"]:
                kept.append(" ")
            case ["stray"]:
                kept.append(f"&#{ord(mark[0])};")
    return [*kept, wikitext[done:]]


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
        elif isinstance(node, nodes.Heading):
            yield from _shown(node.title, unshown)
        elif isinstance(node, nodes.Tag):
            yield from _shown(node.contents, unshown) if node.contents else " "
