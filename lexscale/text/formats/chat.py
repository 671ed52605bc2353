"""CHILDES transcripts in the CHAT format: the words of each utterance, and who spoke them."""

import re
from collections.abc import Iterator, Sequence

from lexscale.errors import LexscaleError

COLUMNS = ("speaker", "role")

_TIER = re.compile(r"^\S.*(?:\n[ \t].*)*", re.MULTILINE)
_UTTERANCE = re.compile(r"\*([^\s:]+):(.*)", re.DOTALL)
_CLEANING = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\x15[^\x15]*\x15", " "),  # time marks
        (r"(?:<[^<>]*>|(?<![^\s<])[^\s<>\[\]]++) ?\[::? ([^\[\]]*)\]", r"\1"),  # what was said [: what was meant]
        (r"\[[^\[\]]*\]|[<>‹›‡„⌈⌉⌊⌋]|\([\d:]*\.+\d*\)", " "),  # codes, their scopes, and pauses
        (r"(?<!\S)\+[^\s.?!]*(?:\.*([.?!]))?", r"\1"),  # special terminators keep their last mark
        (r"(?<!\S)(?:[&0#]\S*|(?:xxx?|yyy?|www)(?![\w']))", ""),  # noises, fragments, unsaid and unclear words
        (r"[@$][\w:$&+-]*|↫[^↫\s]*↫|[():^ˈˌ↑↓≠]", ""),  # marks within a word
        (r"[_+]", " "),  # compounds
    )
]


def speaker_codes(speakers: Sequence[str]) -> set[str]:
    return {speaker.strip().lstrip("*").upper() for speaker in speakers}


def utterances(text: str, name: str, speakers: Sequence[str]) -> Iterator[tuple[str, str, str | None]]:
    """The text, speaker and role of each utterance by one of ``speakers``, or by anyone if there are none."""
    wanted = speaker_codes(speakers)
    roles: dict[str, str] = {}
    for tier in _TIER.finditer(text):
        line = " ".join(tier[0].split())
        if utterance := _UTTERANCE.match(line):
            speaker, words = utterance[1].upper(), utterance[2]
            if not wanted or speaker in wanted:
                for pattern, replacement in _CLEANING:
                    words = pattern.sub(replacement, words)
                yield " ".join(words.split()), speaker, roles.get(speaker)
        elif line.startswith("@Participants:"):
            people = map(str.split, line.partition(":")[2].split(","))
            roles = {person[0].upper(): person[-1] for person in people if len(person) > 1}
        elif not line.startswith(("@", "%", "\x1a")):
            number = text.count("\n", 0, tier.start()) + 1
            raise LexscaleError(
                f"{name}: line {number:,}: not a CHAT header, utterance or tier; "
                "indent it if it continues the line before, or pass --format text"
            )
