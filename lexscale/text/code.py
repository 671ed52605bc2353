"""The ``code`` and ``code:LANGUAGE`` tokenizers."""

import difflib
import functools
import re
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from pygments import lexers
from pygments.lexer import Lexer
from pygments.token import Comment, Error, Generic, Other, String, Text
from pygments.util import ClassNotFound

from lexscale.errors import LexscaleError
from lexscale.text.documents import Reading
from lexscale.text.formats.recognition import named_format, naming
from lexscale.text.lisp import Lexeme, mark_docstrings
from lexscale.text.slices import Slices, from_tokens, tidied
from lexscale.text.strings import Strings

_PREPROCESSOR = (Comment.Preproc, Comment.PreprocFile)
_UNPARSED = (*_PREPROCESSOR, String, Text, Other, Generic, Error)  # A lexer hands these over in stretches of any size.
_PARSED = (String.Symbol, String.Char, String.Escape)
_WORD_OR_SIGN = re.compile(r"\w+|\S")
_LISPS = ("Common Lisp", "EmacsLisp")
_REMEDY = "name it, as in --tokenizer code:python"
_COMPILING = threading.Lock()  # A lexer's class compiles its rules on first use, in tables that threads would share.


class Code:
    def __init__(self, language: str | None) -> None:
        self._lexer = _by_language(language) if language else None

    def tokens(self, documents: Strings, name: str) -> Slices:
        texts = tidied(documents)
        if not any(map(str.strip, texts)):  # An empty file is empty in any language.
            return from_tokens([()] * len(texts))
        with _COMPILING:
            lexer = (self._lexer or _by_file_name(name, texts))()
        return from_tokens(_tokens(lexer, text) for text in texts)


def _by_language(language: str) -> type[Lexer]:
    try:
        return lexers.find_lexer_class_by_name(language.lower())
    except ClassNotFound:
        known = [alias for _, aliases, _, _ in lexers.get_all_lexers() for alias in aliases]
        close = difflib.get_close_matches(language.lower(), known, n=1)
        remedy = f"did you mean 'code:{close[0]}'?" if close else "pygmentize -L lexers lists those that are known"
        raise LexscaleError(f"unknown language {language!r}; {remedy}") from None


def _by_file_name(path: str, texts: list[str]) -> type[Lexer]:
    named, name = naming(path), path.rpartition("/")[2]
    # The name of a file of records tells how they are kept, and nothing of the language in them.
    if not path or len(texts) > 1 or named_format(named.suffix, Reading("code")):
        raise LexscaleError(f"records and strings have no file name to tell their language; {_REMEDY}")
    lexer = lexers.find_lexer_class_for_filename(name.rpartition(".")[0] if named.codec else name, texts[0])
    if lexer is None or "text" in lexer.aliases:
        raise LexscaleError(
            f"{path}: the file's name does not tell its language; {_REMEDY}, or leave the file out with --exclude"
        )
    return lexer


def _tokens(lexer: Lexer, text: str) -> Iterator[str]:
    lexemes: Iterable[Lexeme] = lexer.get_tokens(text)
    prefix: list[str] = []  # the r of r"...", which goes or stays with its string
    for kind, lexeme in mark_docstrings(lexemes) if lexer.name in _LISPS else lexemes:
        if kind is String.Affix:
            prefix += lexeme.split()
            continue
        if split := _splitter(kind):
            yield from prefix
            yield from split(lexeme)
        prefix.clear()
    yield from prefix


@functools.cache
def _splitter(kind: Any) -> Callable[[str], list[str]] | None:
    """How a lexeme of this kind gives its tokens, or None if it is dropped."""
    if kind in String.Doc or (kind in Comment and kind not in _PREPROCESSOR):
        return None
    return _WORD_OR_SIGN.findall if kind not in _PARSED and any(kind in group for group in _UNPARSED) else str.split
