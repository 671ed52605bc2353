"""``lexscale.report`` and ``lexscale.figures``."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from matplotlib.figure import Figure

from lexscale.progress import counted, log, stage
from lexscale.report_options import ReportSettings, load_report_settings
from lexscale.reporting import files
from lexscale.reporting.cautions import cautions
from lexscale.reporting.page import render, without_marks
from lexscale.reporting.parts import Section
from lexscale.reporting.plots.canvas import Drawing
from lexscale.reporting.plots.fonts import unshown
from lexscale.reporting.plots.saving import file_bytes
from lexscale.reporting.reader import open_reader
from lexscale.reporting.sections.catalogue import catalogue_section
from lexscale.reporting.sections.comparisons import comparisons_section
from lexscale.reporting.sections.controls import controls_section
from lexscale.reporting.sections.groups import groups_section
from lexscale.reporting.sections.history import history_section
from lexscale.reporting.sections.laws import laws_section
from lexscale.reporting.sections.models import models_section
from lexscale.reporting.sections.scales import scales_section
from lexscale.reporting.sections.taylor import taylor_section
from lexscale.reporting.sections.zipf import zipf_section
from lexscale.reporting.subject import Subject, read_subject
from lexscale.settings import StrPath

Corpora = str | Iterable[str] | None

_SECTIONS = (
    models_section,
    taylor_section,
    groups_section,
    scales_section,
    controls_section,
    zipf_section,
    laws_section,
    comparisons_section,
    history_section,
    catalogue_section,
)


@dataclass(frozen=True)
class Report:
    """What ``report`` wrote. ``texts`` are those shown in detail, and ``figures`` the files in ``folder``."""

    out: str
    bytes: int
    corpora: tuple[str, ...]
    group_by: str
    texts: tuple[dict[str, str], ...]
    findings: tuple[str, ...]
    cautions: tuple[str, ...]
    folder: str | None
    figures: tuple[str, ...]


def report(corpora: Corpora = None, *, config: StrPath | None = None, **settings: Any) -> Report:
    """Write one HTML page about these corpora, or all, and with ``figures=FOLDER`` a file of each figure.

    The settings are the flags of ``lexscale report``. ``config`` is a YAML file of them, or that of an analysis.
    """
    options = load_report_settings(config, {"corpora": corpora, **settings})
    out = files.destination(options.out, "--out")
    folder = files.destination(options.figures, "--figures", folder=True) if options.figures else None
    with _contents(options) as (subject, sections):
        warnings = cautions(subject)
    drawings = _draw(sections)
    page = render(subject, sections, warnings, drawings).encode()
    files.write(out, page, "--out")
    exports = {}
    if folder:
        forms = options.figure_format or ("pdf",)
        exports = {folder / f"{name}.{form}": (drawings[name].figure, form) for name in drawings for form in forms}
        with stage(f"Exporting {counted(len(exports), 'file')}", len(exports)) as advance:
            for path, (figure, form) in exports.items():
                files.write(path, file_bytes(figure, form), "--figures")
                advance()
        _warn_of_fonts(drawings)
    return Report(
        str(out),
        len(page),
        tuple(subject.corpora),
        subject.group_by,
        tuple(text.key for text in subject.detailed),
        tuple(str(finding) for section in sections for finding in section.findings),
        tuple(without_marks(str(caution)) for caution in warnings),
        str(folder) if folder else None,
        tuple(map(str, exports)),
    )


def figures(corpora: Corpora = None, *, config: StrPath | None = None, **settings: Any) -> dict[str, Figure]:
    """The report's figures by name, such as ``"sweep"`` or ``"taylor-moby-dick"``. No file is written.

    The arguments are as for ``report``. The figures do not belong to pyplot; save one with its ``savefig``.
    """
    with _contents(load_report_settings(config, {"corpora": corpora, **settings})) as (_, sections):
        drawings = _draw(sections)
    _warn_of_fonts(drawings)
    return {name: drawing.figure for name, drawing in drawings.items()}


@contextmanager
def _contents(options: ReportSettings) -> Iterator[tuple[Subject, list[Section]]]:
    with open_reader(options.warehouse) as tables:
        subject = read_subject(tables, options)
        yield subject, [section(subject) for section in _SECTIONS]


def _draw(sections: Sequence[Section]) -> dict[str, Drawing]:
    plots, drawings = [plot for section in sections for plot in section.plots], {}
    with stage(f"Drawing {counted(len(plots), 'figure')}", len(plots)) as advance:
        for plot in plots:
            drawings[plot.name] = plot.draw()
            advance()
    return drawings


def _warn_of_fonts(drawings: Mapping[str, Drawing]) -> None:
    if characters := sorted({character for drawing in drawings.values() for character in unshown(drawing.figure)}):
        log.warning(
            "No installed font has %s (U+%04X)%s, so exported figures show boxes there; install one that does, such "
            "as Noto (on Debian, fonts-noto-cjk or fonts-noto-core). The page uses the browser's fonts",
            characters[0],
            ord(characters[0]),
            f" and {len(characters) - 1:,} more" * (len(characters) > 1),
        )
