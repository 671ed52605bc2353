"""What a section is made of. Every string is plain text; in a hint, `backticks` mark a command."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from lexscale.reporting.plots.canvas import Drawing
from lexscale.reporting.texts import Text


@dataclass(frozen=True)
class Plot:
    name: str  # of its files, and its key in ``lexscale.figures``
    caption: str
    draw: Callable[[], Drawing]


@dataclass(frozen=True)
class Listing:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: int = 1  # the leading columns that hold names; the rest hold numbers
    caption: str = ""
    wide: bool = False


Block = Plot | Listing | tuple[Listing, Listing]  # a pair stands side by side


@dataclass(frozen=True)
class Panel:
    """What a section shows of one text."""

    text: Text
    summary: str
    blocks: Sequence[Block] = ()
    hint: str = ""


@dataclass(frozen=True)
class Finding:
    headline: str
    detail: str

    def __str__(self) -> str:
        return f"{self.headline} {self.detail}"


@dataclass(frozen=True)
class Section:
    key: str
    title: str
    intro: str = ""
    findings: Sequence[Finding] = ()
    blocks: Sequence[Block] = ()
    panels: Sequence[Panel] = ()
    hint: str = ""  # what is missing, and how to add it

    @property
    def empty(self) -> bool:
        return not self.blocks and not self.panels

    @property
    def plots(self) -> list[Plot]:
        blocks = [*self.blocks, *(block for panel in self.panels for block in panel.blocks)]
        return [block for block in blocks if isinstance(block, Plot)]
