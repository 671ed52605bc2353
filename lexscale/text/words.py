"""The rules of ``words``, ``elisions`` and ``words+punctuation``. docs/tokenizers.md states them in prose."""

import unicodedata

import numpy as np
import regex
from numpy import uint64

from lexscale.jit import kernel
from lexscale.text.icu import word_breaker
from lexscale.text.intrinsics import VECTOR, between, lowest_bit
from lexscale.text.strings import PADDING, Bytes

# Apostrophes, the middle dot, Hebrew geresh and gershayim, the soft hyphen, and the zero-width joiners.
_JOINERS = "'\u2019\u00b7\u05f3\u05f4\u00ad\u200c\u200d"
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\u30fc\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_SPELLINGS = {"\u2019": "'", "\u02bc": "'", "\u00ad": "", "\u0640": ""}

_RUN = regex.compile(rf"[\p{{L}}\p{{N}}][\p{{L}}\p{{M}}\p{{N}}]*+(?:[{_JOINERS}][\p{{L}}\p{{M}}\p{{N}}]++)*+|\r")
_RUN_OR_SIGN = regex.compile(rf"{_RUN.pattern}|[\p{{P}}\p{{S}}]\p{{M}}*+")
_ELISION = regex.compile(r"'(?<=[^'\r\n]')(?=[^'\r\n])")
_WRAPPED = regex.compile(rf"\n(?<=[{_UNSPACED}]\n)(?=[{_UNSPACED}])")
HAS_UNSPACED = regex.compile(f"[{_UNSPACED}]")
_NOT_A_WORD = regex.compile(r"(?<![^\n])[^\p{L}\p{N}\r\n]++(?![^\n])")
_NOT_A_WORD_OR_SIGN = regex.compile(r"(?<![^\n])[^\p{L}\p{N}\p{P}\p{S}\r\n]++(?![^\n])")
_NOT_A_LETTER = regex.compile(r"[^\p{L}\p{N}\r\n]")
# ICU has no dictionary for the kana repeat marks. Meeting one changes how that breaker treats later text, so a
# run with one gets a breaker to itself.
_NO_DICTIONARY = regex.compile("[\u3031-\u3035]")

# NFC makes a middle dot of the Greek ano teleia, and may make an unspaced letter of a letter and a mark.
CUT = regex.compile(rf"[^\p{{L}}\p{{M}}\p{{N}}{_JOINERS}\u0387\r\n]|(?<![{_UNSPACED}\p{{M}}\r])[\r\n]")
GLUE = 0xFE  # Stands for a line end inside a chunk. UTF-8 never holds it.


def split_words(chunks: str) -> str:
    """Chunks, each ended by a carriage return, with a line feed put between their tokens."""
    text = unicodedata.normalize("NFC", _respelt(_RUN, chunks).lower()).replace("i\u0307", "i")
    return _split_unspaced(text, _NOT_A_WORD)


def split_elisions(chunks: str) -> str:
    return _ELISION.sub("'\n", split_words(chunks))


def split_words_and_signs(chunks: str) -> str:
    text = _respelt(_RUN_OR_SIGN, unicodedata.normalize("NFC", chunks))
    return _split_unspaced(unicodedata.normalize("NFC", text), _NOT_A_WORD_OR_SIGN)


def _respelt(run: regex.Pattern[str], chunks: str) -> str:
    text = "\n".join(run.findall(_WRAPPED.sub("", chunks)))
    for old, new in _SPELLINGS.items():
        text = text.replace(old, new)
    return text


def _split_unspaced(text: str, unwanted: regex.Pattern[str]) -> str:
    """Break the runs that hold an unspaced script by dictionary, many to a breaker, since making one is slow."""
    if not HAS_UNSPACED.search(text):
        return text
    runs = text.split("\n")
    unspaced = [i for i, run in enumerate(runs) if run != "\r" and HAS_UNSPACED.search(run)]
    alone = {i for i in unspaced if _NO_DICTIONARY.search(runs[i])} if _NO_DICTIONARY.search(text) else set()
    for group in [[i for i in unspaced if i not in alone], *([i] for i in alone)]:
        broken = "\n".join(word_breaker()("\r".join([runs[i] for i in group]), "root"))
        if _NOT_A_LETTER.search(broken):
            broken = unwanted.sub("", broken)
        for i, words in zip(group, broken.split("\r"), strict=bool(group)):
            runs[i] = words
    return "\n".join(runs)


def is_in_a_dictionary(character: str) -> bool:
    """Whether a character of an unspaced script is a letter that the rules hand to ICU as it is, in any company."""
    odd = _NOT_A_LETTER.match(character) or _NO_DICTIONARY.match(character)
    return not odd and unicodedata.is_normalized("NFC", character)


def unglued(data: bytes) -> bytes:
    return data.replace(bytes([GLUE, GLUE]), b"\n").replace(bytes([GLUE]), b"\n")


@kernel
def glue(data: Bytes, lower: bool) -> None:
    """Hide the line ends that may lie inside a word of an unspaced script and, if asked, lower the ASCII capitals.

    Those scripts take three or more bytes a character. Gluing too much is harmless: the rule decides.
    """
    if lower:
        for at in range(uint64(len(data))):
            data[at] |= np.uint8(32) if np.uint8(data[at] - np.uint8(65)) < np.uint8(26) else np.uint8(0)
    for start in range(2, len(data) - PADDING, VECTOR):
        suspects = between(data, start, 10, 13) & between(data, start - 2, 0x80, 0xBF)
        while suspects:
            at = start + lowest_bit(suspects)
            suspects &= suspects - uint64(1)
            if at < len(data) - PADDING and data[at - 1] & 0xC0 == 0x80 and (data[at] == 10 or data[at] == 13):
                size = 2 if data[at] == 13 and data[at + 1] == 10 else 1
                if data[at + size] >= 0xE0:
                    data[at] = data[at + size - 1] = GLUE
