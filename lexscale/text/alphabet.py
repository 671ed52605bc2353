"""What a rule does with each character, learnt from the rule as characters are met.

Most characters fare the same in any company. A chunk that holds only those is tokenised by a kernel, from this table.
"""

from collections.abc import Callable

import numpy as np
import regex
from numpy.typing import NDArray

from lexscale.text import icu, words
from lexscale.text.respelling import GAP, HARD, JOINS, LETTER, SIGN, UNSPACED, WRAP, entry
from lexscale.text.utf8 import BEYOND

# NFC may join a mark, or a Korean vowel or final consonant, to what comes before it.
_COMBINES = regex.compile(r"[\p{M}\p{GCB=V}\p{GCB=T}]")
_TRIALS = ("a{0}a", "a{0}{0}a", "{0}a{0}")
_OUTCOMES = {  # the tokens of the trials, where a character is spelt {0}
    LETTER: ("a{0}a", "a{0}{0}a", "{0}a{0}"),
    GAP: ("a\na", "a\na", "a"),
    SIGN: ("a\n{0}\na", "a\n{0}\n{0}\na", "{0}\na\n{0}"),
    JOINS | GAP: ("a{0}a", "a\na", "a"),
    JOINS | SIGN: ("a{0}a", "a\n{0}\n{0}\na", "{0}\na\n{0}"),
}


class Alphabet:
    """``table`` has an ``entry`` for each code point, or 0 so far. Threads may share it, as they all learn the same."""

    def __init__(self, rule: Callable[[str], str], unspaced: bool) -> None:
        self._rule, self._unspaced = rule, unspaced
        self.table = np.zeros(BEYOND + 1, np.uint64)
        self.table[[ord("\n"), BEYOND]] = entry(WRAP), entry(HARD)
        self.learn(np.array([code for code in range(128) if chr(code) not in "\r\n"]))

    def learn(self, codes: NDArray[np.integer]) -> None:
        tried = []
        for character in map(chr, codes.tolist()):
            if _COMBINES.match(character):
                self.table[ord(character)] = entry(HARD)
            elif self._unspaced and words.HAS_UNSPACED.match(character):
                easy = words.is_in_a_dictionary(character) and icu.library()
                self.table[ord(character)] = entry(UNSPACED, character, character) if easy else entry(HARD)
            else:
                tried.append(character)
        results = self._rule("".join(f"{trial.format(one)}\r" for one in tried for trial in _TRIALS)).split("\r")
        outcomes = ("\n".join(filter(None, result.split("\n"))) for result in results)
        for character in tried:
            self.table[ord(character)] = _judged(character, tuple(next(outcomes) for _ in _TRIALS))


def _judged(character: str, outcomes: tuple[str, ...]) -> int:
    spelling = outcomes[0][1:-1].strip("\n")
    for role, expected in _OUTCOMES.items():
        if len(spelling) == (role != GAP) and outcomes == tuple(one.format(spelling) for one in expected):
            return entry(role, character, spelling)
    return entry(JOINS | HARD, character, character) if outcomes[0] == f"a{character}a" else entry(HARD)
