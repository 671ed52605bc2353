"""The statistics of many spectra at once. The data go through the same code, as a batch of one."""

from dataclasses import dataclass

import numpy as np

from lexscale.jit import kernel
from lexscale.laws.zipf.distance import accumulate, choose_cutoff, ks_distance
from lexscale.laws.zipf.likelihood import TERMS, condense, log_likelihood, maximise
from lexscale.laws.zipf.models import F1, NULL_BETA
from lexscale.laws.zipf.sampling import Samples
from lexscale.laws.zipf.spectrum import Floats, Integers


@dataclass(frozen=True)
class Refits:
    """Arrays with a row for each model asked for and a column for each sample."""

    beta: Floats
    lr: Floats
    ks: Floats


def refit(samples: Samples, starts: dict[int, float], xmin: int | None, *, ks: bool = True) -> Refits:
    """Fit each model in ``starts``, from its starting β, to each sample; with no ``xmin``, at the sample's own."""
    first = samples.offsets[:-1] if xmin else choose_cutoffs(samples)
    cutoffs = np.full(len(first), float(xmin)) if xmin else samples.frequency[first]
    out = np.full((3, len(starts), len(first)), np.nan)
    _refit(
        (F1, ks),
        np.array(list(starts)),
        np.array(list(starts.values())),
        (samples.frequency, samples.types, first, samples.offsets, cutoffs),
        (np.empty(TERMS), np.empty(TERMS), np.empty(np.diff(samples.offsets).max() + 1)),
        out,
    )
    return Refits(*out)


def choose_cutoffs(samples: Samples) -> Integers:
    """The row at which each sample's cut-off, chosen by KS, lies."""
    first = samples.offsets[:-1].copy()
    at_least, scratch = np.empty((2, np.diff(samples.offsets).max() + 1))
    for i, (n, types) in enumerate(samples):
        accumulate(types, at_least)
        first[i] += choose_cutoff(F1, n, at_least, scratch)
    return first


@kernel
def _refit(
    options: tuple[int, bool],
    models: Integers,
    starts: Floats,
    samples: tuple[Floats, Floats, Integers, Integers, Floats],
    scratch: tuple[Floats, Floats, Floats],
    out: Floats,
) -> None:
    null_model, with_ks = options
    frequency, types, first, offsets, cutoffs = samples
    all_nodes, all_weights, at_least = scratch
    for i in range(len(first)):
        n, counted, xmin = frequency[first[i] : offsets[i + 1]], types[first[i] : offsets[i + 1]], cutoffs[i]
        size, excess = condense(n, counted, all_nodes, all_weights)
        nodes, weights = all_nodes[:size], all_weights[:size]
        null = log_likelihood(null_model, NULL_BETA, xmin, nodes, weights, excess)
        accumulate(counted, at_least)
        for m in range(len(models)):
            beta = maximise(models[m], starts[m], xmin, nodes, weights, excess)
            out[0, m, i] = beta
            out[1, m, i] = 2 * (log_likelihood(models[m], beta, xmin, nodes, weights, excess) - null)  # Equation 10
            if with_ks:
                out[2, m, i] = ks_distance(models[m], beta, xmin, n, at_least, 2.0)
