"""The fenced blocks of a page of the manual, and the commands in a shell block."""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
MARK = "<!-- needs a cluster -->"
SHELLS = ("sh", "bash")

_BLOCK = re.compile(rf"^( *{MARK}\n)? *(`{{3,}}|~{{3,}})(.*)\n((?:.*\n)*?) *\2$", re.MULTILINE)
_WORD = re.compile(r"""\n|#.*|(?:[^\s'"]|'[^']*'|"[^"]*")+""")


@dataclass(frozen=True)
class Block:
    language: str
    code: str
    line: int
    needs_a_cluster: bool


def blocks(page):
    found = [
        Block(match[3].strip(), textwrap.dedent(match[4]), page.count("\n", 0, match.start(2)) + 1, bool(match[1]))
        for match in _BLOCK.finditer(page)
    ]
    assert not re.search(f"^ *(```|~~~|{MARK})", prose(page), re.MULTILINE), "a fence or a mark has no block"
    return found


def prose(page):
    return _BLOCK.sub("", page)


def commands(code):
    """Each command's words, with their quotes still on."""
    found = [[]]
    for word in _WORD.findall(code.replace("\\\n", " ")):
        if word in ("\n", "&&"):
            found.append([])
        elif not word.startswith("#"):
            found[-1].append(word)
    return [words for words in found if words]


def starts_spark(words):
    return words[0] == "spark-submit" or bool(re.search(r"--engine[ =]spark\b", " ".join(words)))


def spark_commands(page):
    shell = [block for block in blocks(page) if block.language in SHELLS and not block.needs_a_cluster]
    return [words for block in shell for words in commands(block.code) if starts_spark(words)]
