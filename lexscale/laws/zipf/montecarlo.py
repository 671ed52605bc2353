"""The distributions of the test statistics, by simulation at the data's own size."""

import math
from collections.abc import Iterator

import numpy as np

from lexscale.laws.streams import random_stream
from lexscale.laws.zipf.models import F1, F2, F3
from lexscale.laws.zipf.refit import refit
from lexscale.laws.zipf.sampling import Population, Sampler, Samples
from lexscale.laws.zipf.spectrum import Floats
from lexscale.stopping import stop_if_asked

THREE_SIGMA = math.erfc(3 / math.sqrt(2)) / 2  # The chance, 0.00135, above the upper limit.
FEWEST_FOR_LIMIT = math.ceil(1 / THREE_SIGMA) - 1
LARGEST_SAMPLE = 2 * 10**7  # Rows. A billion types with a natural spectrum take about a million.

_FEWEST_BY_DEFAULT = 100
_ROWS_BY_DEFAULT = 10**7  # about half a second
_BATCH = 2**16  # Rows drawn at once: few enough to stay in the processor's cache.
_NULL_STREAM = 3  # The models' numbers name their own streams.


def default_simulations(texts: int, rows: float) -> int:
    """The simulations for a test whose samples each take ``rows``, in a run that fits this many texts.

    A thousand resolve the 3σ limit. Larger runs, and larger samples, share the same total work, down to a hundred,
    which still settle a test at 5%.
    """
    return max(_FEWEST_BY_DEFAULT, min(1000, 10**6 // max(texts, 1), int(_ROWS_BY_DEFAULT / rows) // 100 * 100))


def null_ratios(null: Population, simulations: int, seed: int) -> Floats:
    """The likelihood ratios of f1, f2 and f3 (the rows) on samples of the null hypothesis."""
    # Near where each model's fit to the null falls; a poor start costs only time.
    starts = {F1: 2.0, F2: 2.3, F3: 1.65} if null.xmin == 1 else {F1: 2.0, F2: 2.0, F3: 1.95}
    drawn = batches(null, simulations, seed, _NULL_STREAM)
    return np.hstack([refit(batch, starts, _cutoff(null), ks=False).lr for batch in drawn])


def distances(fitted: Population, simulations: int, seed: int) -> Floats:
    """The KS distances of samples of a fitted model, each from the model fitted to it anew."""
    drawn = batches(fitted, simulations, seed, fitted.model)
    return np.hstack([refit(batch, {fitted.model: fitted.beta}, _cutoff(fitted)).ks[0] for batch in drawn])


def p_value(observed: float, simulated: Floats) -> float:
    """(1 + count) / (1 + simulations), counting the simulated values at least as large as the one observed."""
    # A small sample often repeats the data exactly, and rounding must not decide whether that counts.
    count = int(np.count_nonzero(simulated >= observed - 1e-6 * abs(observed) - 1e-10))
    return (1 + count) / (1 + len(simulated))


def upper_limit(simulated: Floats) -> float | None:
    """The value above which the p-value is at most 3σ, or None where the simulations are too few to have one."""
    rank = int(THREE_SIGMA * (1 + len(simulated)))
    return float(np.sort(simulated)[-rank]) if rank else None


def _cutoff(population: Population) -> int | None:
    """A population has a body when the data's cut-off was chosen by KS, and each sample must then choose its own."""
    return None if population.body else population.xmin


def batches(population: Population, simulations: int, seed: int, stream: int) -> Iterator[Samples]:
    """Samples in batches whose size, like the random stream, owes nothing to the machine."""
    sampler = Sampler(population, random_stream(seed, stream))
    step = max(1, int(_BATCH / population.plan[1]))
    for done in range(0, simulations, step):
        stop_if_asked()
        yield sampler.draw(min(step, simulations - done))
