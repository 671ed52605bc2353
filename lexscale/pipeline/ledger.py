"""A worker's tallies of the views that it has seen a part of."""

from collections import defaultdict
from collections.abc import Sequence

from lexscale.laws.moments import Tallier, Tally
from lexscale.pipeline.views import View
from lexscale.pipeline.word_stats import Finisher
from lexscale.text.lexicon import Lexicon
from lexscale.warehouse.sums import Sums

_MOST_UNMERGED = 64


class Ledger:
    """The tallies share one lexicon."""

    def __init__(self) -> None:
        self.lexicon, self.tallier = Lexicon(), Tallier()
        self.tallies: dict[View, list[Tally]] = defaultdict(list)
        self.seen: dict[View, tuple[int, int]] = defaultdict(lambda: (0, 0))  # all tokens between these are in

    @property
    def nbytes(self) -> int:
        return self.lexicon.nbytes + sum(tally.nbytes for tallies in self.tallies.values() for tally in tallies)

    def add(self, view: View, tally: Tally) -> None:
        tallies = self.tallies[view]
        tallies.append(tally)
        if len(tallies) > _MOST_UNMERGED or 4 * sum(later.nbytes for later in tallies[1:]) > tallies[0].nbytes:
            self.tallies[view] = [self._take(view)]

    def finish(self, view: View, finisher: Finisher) -> None:
        self.seen[view] = (0, view.tokens)
        finisher.add(view, self.lexicon.strings, self._take(view))

    def unfinished(self, views: Sequence[View]) -> Sums:
        """Give up all the tallies, each under its view's place in ``views``."""
        return Sums(self.lexicon.strings, {i: self._take(view) for i, view in enumerate(views) if view in self.tallies})

    def _take(self, view: View) -> Tally:
        return self.tallier.merge(self.tallies.pop(view), len(self.lexicon), *self.seen[view])
