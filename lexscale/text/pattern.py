"""The ``regex:PATTERN`` tokenizer."""

import unicodedata
from collections.abc import Iterator
from itertools import islice

import regex

from lexscale.errors import LexscaleError
from lexscale.text.slices import Slices, from_tokens, tidied
from lexscale.text.strings import Strings

PATIENCE = 5.0  # seconds of processor time for a batch of matches
_MATCHES = 10_000  # in a batch
_SLOWEST_SCAN = 2e6  # characters a second; a batch has time to scan all that is left, since matches may be rare


class PatternTimeoutError(LexscaleError):
    """The pattern is at fault rather than the file, so other files are not worth trying."""


class Pattern:
    def __init__(self, pattern: str) -> None:
        try:
            self._pattern = regex.compile(unicodedata.normalize("NFC", pattern))
        except (regex.error, ValueError, KeyError, OverflowError, RecursionError) as error:
            raise LexscaleError(f"{pattern!r} is not a regular expression ({error}); mend --tokenizer") from None
        if self._pattern.flags & regex.REVERSE:
            raise LexscaleError(f"{pattern!r} would give the tokens backwards; take the flag r out of --tokenizer")

    def tokens(self, documents: Strings, _name: str) -> Slices:
        try:
            return from_tokens(map(self._matches, tidied(documents)))
        except (TimeoutError, MemoryError):
            raise PatternTimeoutError(
                f"the pattern {self._pattern.pattern!r} backtracks too much and timed out; "
                "rewrite it without a repeat inside a repeat, or make the repeats possessive (++ and *+)"
            ) from None

    def _matches(self, text: str) -> Iterator[str]:
        """A search's time limit covers all its matches, so a long text is searched anew for each batch."""
        at = 0
        while True:
            search = self._pattern.finditer(text, at, timeout=PATIENCE + (len(text) - at) / _SLOWEST_SCAN)
            batch = list(islice(search, _MATCHES))
            yield from map(regex.Match.group, batch)
            if len(batch) < _MATCHES:
                return
            at = batch[-1].end()
