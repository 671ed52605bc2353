"""The settings of ``lexscale report``."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from lexscale import settings
from lexscale.errors import LexscaleError
from lexscale.options import AnalyzeSettings, WarehouseSettings
from lexscale.settings import StrPath, one_of, setting, several, whole_number

FIGURE_FORMATS = ("pdf", "svg", "png")
TEXTS_BY_DEFAULT, TEXTS_BY_NAME = 4, 6


@dataclass(frozen=True)
class ReportSettings:
    corpora: tuple[str, ...] = setting((), several(settings.name), "CORPUS", "the corpora to show (default: all)")
    warehouse: str = setting(WarehouseSettings.warehouse, settings.path, "PATH", "the folder that holds the tables")
    group_by: str | None = setting(
        None,
        settings.column,
        "corpus|text|COLUMN",
        "the groups of the box plots, histograms and sweeps (default: corpus if there are several, else language)",
    )
    text: tuple[str, ...] = setting(
        (),
        several(settings.text),
        "NAME",
        "a text to show in detail; may be repeated, and may hold * (default: the longest of each group)",
    )
    max_texts: int | None = setting(
        None,
        whole_number(0, 10**4),
        "N",
        f"the most texts to show in detail (default: {TEXTS_BY_DEFAULT}, or {TEXTS_BY_NAME} with --text)",
    )
    out: str = setting("lexscale-report.html", settings.path, "FILE", "the page to write")
    figures: str | None = setting(None, settings.path, "FOLDER", "also write each figure to a file in this folder")
    figure_format: tuple[str, ...] = setting(
        (), several(one_of(*FIGURE_FORMATS), ","), "pdf|svg|png", "with --figures: one or several (default: pdf)"
    )


def load_report_settings(config: StrPath | None, given: Mapping[str, Any]) -> ReportSettings:
    """``config`` holds a report's settings, or an analysis's, whose ``group-by`` means something else."""
    analysis = None
    with suppress(LexscaleError):
        analysis = settings.load(AnalyzeSettings, config, {})
    if analysis and (analysis.paths or analysis.table):
        config, given = None, {**given, "warehouse": given.get("warehouse") or analysis.warehouse}
    options = settings.load(ReportSettings, config, given)
    if options.figure_format and not options.figures:
        raise LexscaleError("--figure-format is the format of exported figures; add --figures FOLDER")
    return options
