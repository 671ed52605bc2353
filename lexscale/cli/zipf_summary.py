"""What ``lexscale zipf`` prints."""

import math
from typing import TYPE_CHECKING

from lexscale.cli.output import print_table, print_text
from lexscale.laws.zipf import ZipfFit, paper
from lexscale.laws.zipf.montecarlo import FEWEST_FOR_LIMIT
from lexscale.laws.zipf.results import Alternative
from lexscale.laws.zipf.verdict import RIVALS, format_p, standing
from lexscale.progress import counted

if TYPE_CHECKING:  # An analysis prints its fits with this module too, and has no use for SciPy.
    from lexscale.pipeline.zipf import PaperReport, ZipfReport

_LAYOUTS = {
    "counts": "one count for each word",
    "words": "a list of words and counts",
    "leipzig": "a list of ranks, words and counts",
    "spectrum": "a frequency spectrum",
    "text": "running text",
}
_MODELS = {"f1": "f1 (pure power law)", "f2": "f2 (cumulative)", "f3": "f3 (Mandelbrot)"}
_SYMBOLS = {"mu": "μ", "sigma": "σ", "beta": "β", "lambda": "λ"}


def print_report(report: "ZipfReport") -> None:
    _print_heading(report)
    print_text(report.verdict)
    if not report.zipf:
        return
    best = next(fit for fit in report.zipf if fit.best)
    if best.xmin > 1:
        print_text(f"Fitted to the {counted(best.fitted_types, 'type')} with a count of {best.xmin:,} or more.")
    print_text()
    against = f"against {best.model}"
    print_fits(report.zipf)
    print_text()
    print_table(("rival", "parameters", against), (_rival_row(rival, best) for rival in report.alternatives))
    print_text()
    print_text("A p of fit at or below 0.05 rejects the model. An LR above its limit rejects the classical β = 2.")
    if best.simulations:
        short = "" if best.lr_limit is not None else f" A 3σ limit takes at least {FEWEST_FOR_LIMIT}."
        fewer = f", and the p of fit from {best.simulations:,}" * (best.simulations < best.lr_simulations)
        print_text(f"The tests come from {counted(best.lr_simulations, 'simulation')}{fewer}.{short}")


def print_fits(fits: tuple[ZipfFit, ...]) -> None:
    best = next(fit.model for fit in fits if fit.best)
    header = ("model", "β", "KS", "p of fit", f"against {best}", "LR", "3σ limit", "p of LR")
    print_table(header, map(_fit_row, fits), right=(2, 3, 5, 6, 7))


def print_paper(report: "PaperReport") -> None:
    _print_heading(report)
    print_text(f"Figure 2: LR in {report.null_ratios.shape[1]:,} pseudo-experiments of {paper.EXPERIMENT_SIZE:,} types")
    rows = [
        (fit.model, *(f"{value:.2f}" for value in (fit.null_mean, fit.null_deviation, fit.lr_limit)))
        for fit in report.paper
    ]
    print_table(("model", "mean", "SD", "3σ limit"), rows, right=(1, 2, 3))
    print_text()
    print_text("Tables I to III")
    rows = [
        (
            fit.model,
            f"{fit.lr:.2f}",
            "yes" if fit.rejects_null else "no",
            _exponent(fit.beta, fit.beta_error),
            f"{fit.p_value:.2g}",
            "{:.2g} to {:.2g}".format(*fit.p_value_range),
        )
        for fit in report.paper
    ]
    print_table(("model", "LR", "above limit", "β", "KS p", "95% of other draws"), rows, right=(1, 4))
    print_text()
    print_text(
        f"KS p compares the data with one sample of {paper.KS_SAMPLE_SIZE:,} types, as the paper does. "
        "For a valid test, drop --paper."
    )


def _print_heading(report: "ZipfReport | PaperReport") -> None:
    source = f", read as {_LAYOUTS[report.layout]}" if report.layout else ""
    print_text(f"{counted(report.types, 'type')} and {counted(report.tokens, 'token')}{source}.")
    for note in report.notes:
        print_text(note)
    print_text()


def _fit_row(fit: ZipfFit) -> tuple[str, ...]:
    def simulated(p: float | None, simulations: int) -> str:
        return "-" if p is None else format_p(p, simulations)

    return (
        _MODELS[fit.model],
        _exponent(fit.beta, fit.beta_error),
        f"{fit.ks:.2g}",
        simulated(fit.p_value, fit.simulations),
        "best" if fit.best else _comparison(fit.vuong, fit.vuong_p_value),
        f"{fit.lr:,.1f}",
        "-" if fit.lr_limit is None else f"{fit.lr_limit:,.1f}",
        simulated(fit.lr_p_value, fit.lr_simulations),
    )


def _rival_row(rival: Alternative, best: ZipfFit) -> tuple[str, ...]:
    parameters = ", ".join(f"{_SYMBOLS[name]} = {value:.4g}" for name, value in rival.parameters.items())
    edge = " (at the edge)" if rival.at_edge else ""
    return RIVALS[rival.model], parameters + edge, _comparison(*rival.against(best))


def _comparison(statistic: float | None, p: float | None) -> str:
    if p is None:
        return "the same"
    return f"{standing(statistic, p)} (p {'< 0.001' if p < 0.001 else f'= {p:.2g}'})"


def _exponent(beta: float, error: float | None) -> str:
    if error is None:
        return f"{beta:.3f} (at the edge)"
    digits = max(3, -math.floor(math.log10(error)))
    return f"{beta:.{digits}f} ± {error:.{digits}f}"
