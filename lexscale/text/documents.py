"""What a reader is given and what it gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pyarrow as pa

from lexscale.text.strings import Strings


@dataclass(frozen=True)
class Source:
    """An input file."""

    path: str  # absolute, or a URI
    size: int
    fingerprint: str  # differs whenever the content may; empty if nothing tells
    encoding: str


@dataclass(frozen=True)
class Part:
    """What one worker reads of a source: the text that begins from byte ``start`` up to byte ``stop``."""

    source: Source
    start: int = 0
    stop: int | None = None  # None is the end of the file


@dataclass(frozen=True)
class Reading:
    """The settings that decide which tokens a source gives."""

    tokenizer: str = "words"
    format: str | None = None  # None goes by the file's name
    text_column: str = "text"
    speakers: tuple[str, ...] = ()  # whose CHAT utterances are read; everyone's if empty
    exclude: tuple[str, ...] = ()  # globs of the files, and the members of archives, to leave out


@dataclass(frozen=True)
class Documents:
    """Consecutive documents of one file, cleaned and ready for the tokenizer."""

    texts: Strings  # valid UTF-8; the tokenizer may overwrite it
    continued: bool = False  # whether the first text is more of the document before it, cut at a safe place
    member: str = ""  # the file's path inside an archive
    columns: Mapping[str, pa.Array] = field(default_factory=dict)  # by lower-case name: a string or null for each text
