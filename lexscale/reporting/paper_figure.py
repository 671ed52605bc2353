"""Figure 2 of the Danish paper, for ``lexscale zipf --paper``."""

from collections.abc import Sequence

from lexscale.laws.zipf.paper import EXPERIMENT_SIZE, PaperFit
from lexscale.laws.zipf.spectrum import Floats
from lexscale.reporting import files
from lexscale.reporting.plots.ratios import null_ratio_histograms
from lexscale.reporting.plots.saving import file_bytes


def draw_null_ratios(ratios: Floats, fits: Sequence[PaperFit], path: str) -> None:
    """Save a histogram of each model's likelihood ratios under the null hypothesis, with its 3σ limit."""
    title = f"{ratios.shape[1]:,} experiments of {EXPERIMENT_SIZE:,} types"
    figure = null_ratio_histograms(title, ratios, [fit.lr_limit for fit in fits]).figure
    files.write(files.destination(path, "--figure"), file_bytes(figure, path.rpartition(".")[2].lower()), "--figure")
