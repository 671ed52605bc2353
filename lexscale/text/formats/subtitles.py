"""SubRip and WebVTT subtitles: what is said, and nothing else."""

import html
import re
from itertools import groupby

from lexscale.errors import LexscaleError

_TIME = r"-?\d++: ?-?\d++(?:[:,.] ?-?\d++){0,2}"  # Shifting the times can leave one negative.
TIMING = rf"[ \t]*{_TIME}[ \t]*--?>[ \t]*{_TIME}"
_SUBRIP_CUE = re.compile(rf"^(?:[ \t]*\d+[ \t]*\n{{1,2}})?{TIMING}.*", re.MULTILINE)
_WEBVTT_CUE = re.compile(rf"(?:(?<=\n\n)(?!{TIMING}).+\n|^){TIMING}.*", re.MULTILINE)
_WEBVTT_ASIDE = re.compile(rf"(?:\A\s*WEBVTT|(?<=\n\n)(?:WEBVTT|NOTE|STYLE|REGION))(?!\S).*(?:\n(?!{TIMING}).+)*")
_MARKUP = re.compile(rf"<rt>[^<]*|</?[A-Za-z][^<>\n]*>|<{_TIME}>|\{{(?:\\|[A-Za-z]:)[^{{}}\n]*\}}")
_ENTITY = re.compile(r"&#?\w{1,32};")  # With no semicolon, "R&not" is not one.
_WORD_TIME = re.compile(rf"<{_TIME}><c>")


def spoken_text(text: str, name: str) -> str:
    if text.lstrip().startswith("WEBVTT"):
        spoken = _WEBVTT_CUE.sub("", _WEBVTT_ASIDE.sub("", text))
    else:
        spoken, cues = _SUBRIP_CUE.subn("", text)
        if not cues and text.strip():
            raise LexscaleError(f"{name}: no subtitle times were found; if it is plain text, pass --format text")
    spoken = _ENTITY.sub(lambda entity: html.unescape(entity[0]), _MARKUP.sub("", spoken))
    lines = list(filter(None, map(str.strip, spoken.split("\n"))))
    if _WORD_TIME.search(text):  # Automatic captions show each line again as they scroll.
        lines = [line for line, _ in groupby(lines)]
    return "\n".join(lines)
