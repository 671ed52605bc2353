"""The procedure of "Investigating Danish Texts using Zipf's law and Neural Networks" (2017), kept for reproduction.

It departs from ``fit_zipf`` twice. The limits of the likelihood ratio come from samples of a fixed size, although
those of f2 and f3 move with the size. And the KS test compares the data with one small simulated sample, so its
p-value is largely the luck of that draw.
"""

import math
from dataclasses import dataclass

import numpy as np

from lexscale.laws.zipf import montecarlo
from lexscale.laws.zipf.estimate import estimate
from lexscale.laws.zipf.models import F1, NAMES, NULL_BETA
from lexscale.laws.zipf.sampling import Population
from lexscale.laws.zipf.spectrum import Floats, Spectrum

EXPERIMENTS = 10_000
EXPERIMENT_SIZE = 10_000
KS_SAMPLE_SIZE = 1_000
KS_REPEATS = 1_000


@dataclass(frozen=True)
class PaperFit:
    """One model's entries in Figure 2 and Tables I to III.

    ``p_value`` comes from one simulated sample, as in the paper. ``p_value_range`` holds the middle 95% of the values
    that other samples give.
    """

    model: str
    null_mean: float
    null_deviation: float
    lr_limit: float
    lr: float
    rejects_null: bool
    beta: float
    beta_error: float | None
    p_value: float
    p_value_range: tuple[float, float]


def null_experiments(experiments: int, seed: int) -> Floats:
    """Figure 2: the likelihood ratios of f1, f2 and f3 (the rows) in pseudo-experiments on the null hypothesis."""
    return montecarlo.null_ratios(Population(F1, NULL_BETA, 1, EXPERIMENT_SIZE), experiments, seed)


def paper_fits(spectrum: Spectrum, ratios: Floats, seed: int) -> tuple[PaperFit, ...]:
    """One column of Tables I to III, given enough ``null_experiments`` to resolve a 3σ limit."""
    n, types = spectrum.tail(1)
    fits = []
    for found, null in zip(estimate(n, types, 1), ratios, strict=True):
        limit = montecarlo.upper_limit(null)
        if limit is None:
            raise ValueError(f"a 3σ limit takes at least {montecarlo.FEWEST_FOR_LIMIT} experiments")
        population = Population(found.model, found.beta, 1, KS_SAMPLE_SIZE)
        batches = montecarlo.batches(population, KS_REPEATS, seed, found.model)
        p_values = [two_sample_p_value((n, types), sample) for batch in batches for sample in batch]
        low, high = np.quantile(p_values, [0.025, 0.975]).tolist()
        fits.append(
            PaperFit(
                model=NAMES[found.model],
                null_mean=float(null.mean()),
                null_deviation=float(null.std(ddof=1)),
                lr_limit=limit,
                lr=found.lr,
                rejects_null=found.lr > limit,
                beta=found.beta,
                beta_error=found.beta_error,
                p_value=p_values[0],
                p_value_range=(low, high),
            )
        )
    return tuple(fits)


def two_sample_p_value(first: tuple[Floats, Floats], second: tuple[Floats, Floats]) -> float:
    """The asymptotic two-sample KS test between two spectra, each given as its frequencies and their types."""
    from scipy import special

    grid = np.concatenate([first[0], second[0]])
    shares = [
        np.append(0, types.cumsum() / types.sum())[np.searchsorted(n, grid, "right")] for n, types in (first, second)
    ]
    size = 1 / (1 / first[1].sum() + 1 / second[1].sum())
    return float(special.kolmogorov(math.sqrt(size) * np.abs(shares[0] - shares[1]).max()))
