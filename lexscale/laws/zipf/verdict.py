"""The fits in plain words."""

from collections.abc import Sequence

from lexscale.laws.zipf.results import Alternative, ZipfFit

LEVEL = 0.05
RIVALS = {"lognormal": "lognormal", "exponential": "exponential", "cutoff": "cut-off power law"}


def verdict(fits: Sequence[ZipfFit], untested: str) -> str:
    """Which model is best, and whether it fits at all. ``untested`` says why, if there were no simulations."""
    best = next(fit for fit in fits if fit.best)
    others = [fit for fit in fits if not fit.best]
    edge = ", at the edge of its range" if best.at_edge else ""
    ranking = f"{best.model} is the best of the three models (β = {best.beta:.3f}{edge})"
    if close := [fit.model for fit in others if standing(fit.vuong, fit.vuong_p_value) != "worse"]:
        ranking += f", though not clearly better than {' or '.join(close)}"
    return f"{ranking}. {_adequacy(best, others, untested)}."


def rivals_verdict(fits: Sequence[ZipfFit], alternatives: Sequence[Alternative]) -> str:
    """Whether a distribution that is no power law does better than the best Zipf model."""
    best = next(fit for fit in fits if fit.best)
    ranked = sorted(alternatives, key=lambda rival: -rival.log_likelihood)
    better = [RIVALS[rival.model] for rival in ranked if standing(*rival.against(best)) == "better"]
    if not better:
        return "No rival distribution is clearly better."
    return f"The {' and the '.join(better)} {'is' if len(better) == 1 else 'are'} clearly better than {best.model}."


def standing(statistic: float | None, p: float | None) -> str:
    """The outcome of a comparison whose statistic is positive when the first model is the better one."""
    if statistic is None or p is None or p > LEVEL:
        return "undecided"
    return "better" if statistic > 0 else "worse"


def format_p(p: float, simulations: int) -> str:
    """A simulated p-value, marked as a bound where no simulation was as extreme as the data."""
    return f"≤ {p:.2g}" if round(p * (1 + simulations)) == 1 else f"{p:.2g}"


def _adequacy(best: ZipfFit, others: Sequence[ZipfFit], untested: str) -> str:
    if best.p_value is None:
        return f"Whether it fits at all is untested: {untested}"
    if 1 / (1 + best.simulations) > LEVEL:
        return f"Whether it fits at all is untested: that takes at least {round(1 / LEVEL) - 1} simulations"
    shown = format_p(best.p_value, best.simulations)
    evidence = f"KS p {shown}" if shown.startswith("≤") else f"KS p = {shown}"
    if best.p_value > LEVEL:
        weak = f", but {best.fitted_types} types are too few for a strict test" if best.fitted_types < 100 else ""
        return f"It fits the data ({evidence}){weak}"
    if passing := [fit.model for fit in others if fit.p_value is not None and fit.p_value > LEVEL]:
        return f"It does not fit the data ({evidence}), but the same test does not reject {' or '.join(passing)}"
    return f"Even so it does not fit the data ({evidence}), and nor do the others"
