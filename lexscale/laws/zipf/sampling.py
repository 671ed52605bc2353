"""Exact samples, drawn as whole spectra, so that their cost follows the distinct frequencies and not the types.

The small frequencies are one multinomial draw. The few types beyond them are drawn one by one, as floats with no
upper bound: from f2 by inverting its survival function, and from f1 and f3 by rejection from f2.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from lexscale.jit import kernel
from lexscale.laws.zipf.models import F2, log_mass, log_pmf, survival
from lexscale.laws.zipf.spectrum import Floats, Integers, Spectrum

Flags = NDArray[np.bool_]

_CELL_COST = 3  # A cell of the multinomial takes about as long as this many single draws.


@dataclass(frozen=True)
class Samples:
    """Spectra laid end to end: sample i has the rows from ``offsets[i]`` to ``offsets[i + 1]``."""

    frequency: Floats
    types: Floats
    offsets: Integers

    def __iter__(self) -> Iterator[tuple[Floats, Floats]]:
        for start, stop in pairwise(self.offsets.tolist()):
            yield self.frequency[start:stop], self.types[start:stop]


@dataclass(frozen=True)
class Population:
    """A model from ``xmin`` up, from which samples of ``size`` types are drawn.

    With a ``body``, each type falls below the cut-off as often as the body's types make up ``size``, and then takes
    one of their frequencies: the semi-parametric bootstrap of Clauset, Shalizi and Newman (2009).
    """

    model: int
    beta: float
    xmin: int
    size: int
    body: Spectrum | None = None

    @cached_property
    def plan(self) -> tuple[int, float]:
        """The number of the model's frequencies to give to the multinomial, and the rows that a sample then takes."""
        widths = [2**power for power in range(3, 27)]
        singles = {w: self.size * survival(self.model, self.xmin + w, self.beta, self.xmin) for w in widths}
        width = min(widths, key=lambda w: _CELL_COST * w + singles[w])
        return width, width + singles[width] + (len(self.body.types) if self.body else 0)


class Sampler:
    """Draws samples from a population."""

    def __init__(self, population: Population, rng: np.random.Generator) -> None:
        self._population, self._rng = population, rng
        model, beta, xmin, size = population.model, population.beta, population.xmin, population.size
        self._start = float(xmin + population.plan[0])
        head = np.arange(xmin, self._start, dtype=float)
        chances = np.append(np.exp(log_pmf(model, head, beta, xmin)), survival(model, self._start, beta, xmin))
        body, body_types = population.body.tail(1) if population.body else (np.empty(0), np.empty(0))
        self._head = np.append(body, head)
        chances = np.append(body_types, chances * (size - body_types.sum()))
        self._chances = chances / chances.sum()

    def draw(self, samples: int) -> Samples:
        cells = self._rng.multinomial(self._population.size, self._chances, samples)
        singles = cells[:, -1]
        tails = np.full((samples, singles.max()), math.inf)
        tails[np.arange(tails.shape[1]) < singles[:, None]] = self._draw_singles(singles.sum())
        tails.sort()
        room = cells.size + tails.size
        drawn = Samples(np.empty(room), np.empty(room), np.zeros(samples + 1, np.int64))
        _pack(self._head, cells, tails, drawn.frequency, drawn.types, drawn.offsets)
        return drawn

    def _draw_singles(self, count: int) -> Floats:
        model, beta = self._population.model, self._population.beta
        with np.errstate(over="ignore"):  # A draw past 1e308 is rejected.
            n = np.floor(self._start * np.exp(self._rng.standard_exponential(count) / (beta - 1)))
        rejected = np.empty(count, np.bool_)
        _reject(model, F2, beta, self._start, n, self._rng.random(count), rejected)
        if again := int(np.count_nonzero(rejected)):
            n[rejected] = self._draw_singles(again)
        return n


@kernel
def _reject(model: int, f2: int, beta: float, start: float, n: Floats, uniform: Floats, rejected: Flags) -> None:
    """Mark the draws of f2 that the model refuses.

    Its mass over f2's falls from ``start`` to a limit just below, so nearly all draws pass without being looked at.
    """
    highest = log_mass(model, start, beta) - log_mass(f2, start, beta)
    sure = math.exp(log_mass(model, 1e30, beta) - log_mass(f2, 1e30, beta) - highest)
    for i in range(len(n)):
        rejected[i] = n[i] == math.inf
        if uniform[i] > sure and not rejected[i]:
            rejected[i] = math.log(uniform[i]) > log_mass(model, n[i], beta) - log_mass(f2, n[i], beta) - highest


@kernel
def _pack(head: Floats, cells: Integers, tails: Floats, frequency: Floats, types: Floats, offsets: Integers) -> None:
    """Join each sample's occupied cells and its sorted single draws into one spectrum."""
    end = 0
    for sample in range(len(cells)):
        for i in range(len(head)):
            frequency[end], types[end] = head[i], cells[sample, i]
            end += cells[sample, i] > 0
        last = 0.0
        for i in range(cells[sample, len(head)]):
            if tails[sample, i] == last:
                types[end - 1] += 1
            else:
                last = tails[sample, i]
                frequency[end], types[end] = last, 1.0
                end += 1
        offsets[sample + 1] = end
