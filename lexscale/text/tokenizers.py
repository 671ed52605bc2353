"""The tokenizers, by name. docs/tokenizers.md gives the rule of each."""

import codecs
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, replace
from string import ascii_lowercase, digits

import numpy as np
import regex
from numpy.typing import NDArray

from lexscale.errors import LexscaleError
from lexscale.settings import suggest
from lexscale.text import characters, words
from lexscale.text.chunks import byte_ranges, byte_set
from lexscale.text.runs import NOT_LINE_END, Runs
from lexscale.text.slices import Slices, whole
from lexscale.text.strings import Strings

LONGEST_RUN = 1_000_000  # bytes without a place where a tokenizer could stop

_IN_WORD = byte_ranges(byte_set([*(ascii_lowercase + digits).encode(), *b"'", *range(128, 256)]))
_NOT_SPACE = byte_ranges(1 - byte_set(b" \t\n\v\f\r"))
_SPACE = regex.compile(r"[^\S\r]")


class RunTooLongError(LexscaleError):
    def __init__(self) -> None:
        super().__init__(f"over {LONGEST_RUN:,} bytes go by without a token's end; check the file and --tokenizer")


@dataclass(frozen=True)
class Tokenizer:
    """A tokenizer in two steps: a fast cut of documents into chunks, then an exact rule for each distinct chunk.

    One that must see a whole document does all its work in the first step, and its chunks are its tokens.
    """

    version: int | str  # changes whenever the tokens of some text do
    chunks: Callable[[Strings, str], Slices]  # of the documents of a named file
    tokens: Callable[[Strings], Slices] = whole  # of chunks
    cut: regex.Pattern[str] | None = None  # a text may be cut before any match, and its tokens stay the same
    are_tokens: Callable[[Strings], NDArray[np.bool_]] = lambda chunks: np.zeros(len(chunks), bool)  # at a glance
    # Quicker than ``tokens``, but it gives up on some chunks, and says which.
    easy_tokens: Callable[[Strings], tuple[Slices, NDArray[np.bool_]]] | None = None
    takes_notes: bool = False

    @property
    def can_cut(self) -> bool:
        """Whether a document can be tokenised in passages, and so by several workers."""
        return self.cut is not None

    def next_cut(self, data: bytes | memoryview, at: int) -> int:
        """The first safe place to cut UTF-8 ``data`` after ``at``. It depends on no byte before ``at``."""
        while at < len(data) and data[at] & 0xC0 == 0x80:
            at += 1
        for reach in (256, LONGEST_RUN):
            text, _ = codecs.utf_8_decode(data[at : at + reach], "surrogateescape", False)
            if self.cut and (match := self.cut.search(text, 1)):
                return at + len(text[: match.start()].encode(errors="surrogateescape"))
        if len(data) - at > LONGEST_RUN:
            raise RunTooLongError
        return len(data)


def _strip_lines(chunks: str) -> str:
    return "\r".join(map(str.strip, chunks.split("\r")))


def _split_at_spaces(chunks: str) -> str:
    return unicodedata.normalize("NFC", _SPACE.sub("\n", chunks))


def _of_runs(version: int, runs: Runs, cut: regex.Pattern[str]) -> Tokenizer:
    return Tokenizer(version, runs.chunks, runs.tokens, cut, runs.are_tokens, runs.easy_tokens)


def _regex(pattern: str) -> Tokenizer:
    from lexscale.text.pattern import Pattern

    return Tokenizer(1, Pattern(pattern).tokens)


def _hugging_face(name: str) -> Tokenizer:
    from lexscale.text import hugging_face

    model = hugging_face.load(name)
    version = f"1-{model.digest}"
    if model.is_word_by_word:
        return Tokenizer(version, hugging_face.chunks, model.tokens, hugging_face.CUT)
    return Tokenizer(version, model.tokens)


def _code(language: str | None) -> Tokenizer:
    import pygments

    from lexscale.text.code import Code

    return Tokenizer(f"1-pygments-{pygments.__version__}", Code(language).tokens)


_LINES = _of_runs(1, Runs(NOT_LINE_END, _strip_lines), regex.compile("[\r\n]"))
_FIXED = {
    "words": _of_runs(1, Runs(_IN_WORD, words.split_words, unspaced=True, lower=True), words.CUT),
    "words+punctuation": _of_runs(1, Runs(_NOT_SPACE, words.split_words_and_signs, unspaced=True), words.CUT),
    "elisions": _of_runs(1, Runs(_IN_WORD, words.split_elisions, unspaced=True, lower=True), words.CUT),
    "whitespace": _of_runs(1, Runs(_NOT_SPACE, _split_at_spaces), regex.compile(r"\s")),
    "characters": Tokenizer(1, characters.chunks, characters.tokens, characters.CUT),
    "lines": _LINES,
    "midi": replace(_LINES, version=1, takes_notes=True),  # midi.py makes the tokens, and a change there counts here
}
_FAMILIES = {"code": (_code, "LANGUAGE"), "regex": (_regex, "PATTERN"), "hf": (_hugging_face, "NAME_OR_FOLDER")}


def get_tokenizer(name: str) -> Tokenizer:
    if name in _FIXED:
        return _FIXED[name]
    if name == "code":
        return _code(None)
    family, _, argument = name.partition(":")
    if family not in _FAMILIES:
        raise LexscaleError(f"unknown tokenizer {name!r}; {suggest(family, [*_FIXED, *_FAMILIES])}")
    make, metavar = _FAMILIES[family]
    if not argument:
        raise LexscaleError(f"the tokenizer {name!r} is incomplete; write {family}:{metavar}")
    return make(argument)
