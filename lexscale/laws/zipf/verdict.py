"""The fits in plain words."""

from collections.abc import Sequence

from lexscale.laws.zipf.results import ZipfFit

LEVEL = 0.05


def verdict(fits: Sequence[ZipfFit], untested: str) -> str:
    """Which model is best, and whether it fits at all. ``untested`` says why, if there were no simulations."""
    best = next(fit for fit in fits if fit.best)
    others = [fit for fit in fits if not fit.best]
    edge = ", at the edge of its range" if best.at_edge else ""
    ranking = f"{best.model} is the best of the three models (β = {best.beta:.3f}{edge})"
    if close := [fit.model for fit in others if fit.vuong_p_value is None or fit.vuong_p_value > LEVEL]:
        ranking += f", though not clearly better than {' or '.join(close)}"
    return f"{ranking}. {_adequacy(best, others, untested)}."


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
