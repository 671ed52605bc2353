"""Zipf's law from a spectrum: the fits, their tests and the verdict."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from operator import call
from typing import Any, Literal

from lexscale.laws.zipf import montecarlo
from lexscale.laws.zipf.estimate import choose_xmin, estimate
from lexscale.laws.zipf.models import F1, NAMES, NULL_BETA
from lexscale.laws.zipf.results import ZipfFit, ZipfResult
from lexscale.laws.zipf.sampling import Population
from lexscale.laws.zipf.spectrum import Floats, Spectrum
from lexscale.laws.zipf.verdict import verdict
from lexscale.laws.zipf.vuong import vuong

Map = Callable[[Callable[[Any], Floats], Sequence[Any]], Iterable[Floats]]


def fit_zipf(
    spectrum: Spectrum,
    *,
    xmin: int | Literal["auto"] = 1,
    simulations: int | None,
    seed: int,
    texts: int = 1,
    spread: Map = map,
) -> ZipfResult:
    """Fit f1, f2 and f3 to the types that occur at least ``xmin`` times, taken as independent observations.

    With ``xmin="auto"`` the three share the cut-off that brings f1 closest to the data, and every simulated sample
    chooses its own in the same way. The default ``simulations``, None, suit a run of so many ``texts``. The four
    tests have their own random streams, and ``spread`` may run them at once. The result depends on the other
    arguments alone.
    """
    if note := _obstacle(spectrum, 1 if xmin == "auto" else xmin):
        return ZipfResult((), note, f"{note}.")
    cutoff = choose_xmin(spectrum) if xmin == "auto" else xmin
    n, types = spectrum.tail(cutoff)
    estimates = estimate(n, types, cutoff)
    best = max(estimates, key=lambda found: found.log_likelihood)

    size, body = int(types.sum()), None
    if xmin == "auto":
        size, body = spectrum.total_types, Spectrum(spectrum.frequency[: -len(n)], spectrum.types[: -len(n)])
    null = Population(F1, NULL_BETA, cutoff, size, body)
    fitted = [Population(found.model, found.beta, cutoff, size, body) for found in estimates]
    untested = "that takes simulations"
    null_rows, *rows = (population.plan[1] if simulations != 0 else 0 for population in (null, *fitted))
    if max(null_rows, *rows) > montecarlo.LARGEST_SAMPLE:
        simulations, untested = 0, f"a simulated sample would have over {montecarlo.LARGEST_SAMPLE:,} frequencies"
    lr_simulations, simulations = (
        montecarlo.default_simulations(texts, cost) if simulations is None else simulations
        for cost in (null_rows, max(null_rows, *rows))
    )
    tests = [partial(montecarlo.distances, population, simulations, seed) for population in fitted]
    tests.append(partial(montecarlo.null_ratios, null, lr_simulations, seed))
    simulated = list(spread(call, tests)) if simulations else []

    fits = []
    for found in estimates:
        lr_limit = lr_p_value = p_value = None
        if simulated:
            ratios = simulated[-1][found.model]
            lr_limit, lr_p_value = montecarlo.upper_limit(ratios), montecarlo.p_value(found.lr, ratios)
            p_value = montecarlo.p_value(found.ks, simulated[found.model])
        z, z_p_value = vuong(found.pointwise, best.pointwise, types)
        fits.append(
            ZipfFit(
                model=NAMES[found.model],
                xmin=cutoff,
                beta=found.beta,
                beta_error=found.beta_error,
                log_likelihood=found.log_likelihood,
                lr=found.lr,
                lr_limit=lr_limit,
                lr_p_value=lr_p_value,
                ks=found.ks,
                p_value=p_value,
                simulations=simulations,
                lr_simulations=lr_simulations,
                fitted_types=int(types.sum()),
                at_edge=found.at_edge,
                best=found is best,
                vuong=z,
                vuong_p_value=z_p_value,
            )
        )
    return ZipfResult(tuple(fits), None, verdict(fits, untested))


def _obstacle(spectrum: Spectrum, xmin: int) -> str | None:
    """Why there can be no fit, if so."""
    n, _ = spectrum.tail(xmin)
    if len(n) > 1:
        return None
    if not len(spectrum.frequency):
        return "Zipf's law has no fit: there are no words"
    if not len(n):
        return f"Zipf's law has no fit: no word occurs {xmin:,} times or more; lower --xmin"
    words = "every word" if len(spectrum.frequency) == 1 else "every word from the cut-off up"
    return f"Zipf's law has no finite estimate: {words} occurs " + ("once" if n[0] == 1 else f"{n[0]:,.0f} times")
