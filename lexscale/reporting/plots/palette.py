"""Colours. The first six are Okabe and Ito's, which colour-blind readers can tell apart."""

from collections.abc import Sequence

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6a4c9c", "#8c6d31")
BLUE, RED, GREEN = COLOURS[:3]
INK, GREY, PALE = "#1f2933", "#7b8794", "#e9ecef"


class Palette:
    """One colour for each group in every figure. The groups beyond the colours share grey, and a name."""

    def __init__(self, groups: Sequence[str]) -> None:
        self._colours = dict(zip(groups, COLOURS, strict=False))
        rest = groups[len(COLOURS) :]
        self.named = list(self._colours)
        self.others = rest[0] if len(rest) == 1 else f"{len(rest):,} others"

    def colour(self, group: str) -> str:
        return self._colours.get(group, GREY)

    def merged(self, group: str) -> str:
        return group if group in self._colours else self.others
