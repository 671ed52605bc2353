"""The ``characters`` tokenizer. A chunk is a space and the word after it, so a common word is spelt out only once."""

import regex

from lexscale.text.chunks import byte_set, cut_before
from lexscale.text.slices import Slices, tidied
from lexscale.text.strings import Strings

# NFC may join a mark, or a Korean vowel or final consonant, to what comes before it.
CUT = regex.compile(r"[^\p{M}\p{GCB=V}\p{GCB=T}\n]|(?<!\r)\n")

_ANY = byte_set(range(256))
_SPACE = byte_set(b" ")
_FIRST_BYTE = 1 - byte_set(range(0x80, 0xC0))


def chunks(documents: Strings, _name: str) -> Slices:
    return Slices(documents.data, *cut_before(documents.data, documents.offsets, _SPACE, _ANY))


def tokens(chunks: Strings) -> Slices:
    texts = Strings.join([text.encode() for text in tidied(chunks)])
    return Slices(texts.data, *cut_before(texts.data, texts.offsets, _FIRST_BYTE, _ANY))
