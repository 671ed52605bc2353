"""Figure 2 of the Danish paper."""

from collections.abc import Sequence

from matplotlib.figure import Figure

from lexscale.errors import LexscaleError
from lexscale.laws.zipf.paper import EXPERIMENT_SIZE, PaperFit
from lexscale.laws.zipf.spectrum import Floats


def draw_null_ratios(ratios: Floats, fits: Sequence[PaperFit], path: str) -> None:
    """Save a histogram of each model's likelihood ratios under the null hypothesis, with its 3σ limit."""
    figure = Figure(figsize=(11, 3.6), layout="constrained")
    figure.suptitle(f"{ratios.shape[1]:,} pseudo-experiments of {EXPERIMENT_SIZE:,} types from f1 with β = 2")
    for position, (values, fit) in enumerate(zip(ratios, fits, strict=True), start=1):
        axes = figure.add_subplot(1, len(fits), position, xlabel=f"likelihood ratio of {fit.model}")
        axes.hist(values, bins=60, log=True, color="tab:blue")
        axes.axvline(fit.lr_limit, color="tab:red", label=f"3σ limit: {fit.lr_limit:.2f}")
        axes.set_ylim(top=4 * axes.get_ylim()[1])
        axes.legend(loc="upper left")
    figure.axes[0].set_ylabel("pseudo-experiments")
    try:
        figure.savefig(path, dpi=150)
    except OSError as error:
        raise LexscaleError(f"{path}: {error.strerror}; check the path given to --figure") from None
