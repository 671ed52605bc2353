"""The sections as one HTML file that needs nothing else."""

import base64
import hashlib
import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from importlib import resources
from statistics import median

import jinja2
from markupsafe import Markup

from lexscale import __version__
from lexscale.reporting.parts import Finding, Listing, Plot, Section
from lexscale.reporting.plots.canvas import Drawing
from lexscale.reporting.plots.saving import hover_points, inline_svg
from lexscale.reporting.subject import Subject
from lexscale.reporting.wording import listed, shown

# A command, unless it lies in quoted text, which is the user's.
_MARKED = re.compile(r"“[^”]*”|`([^`]+)`")


def render(
    subject: Subject, sections: Sequence[Section], cautions: Sequence[Finding], drawings: Mapping[str, Drawing]
) -> str:
    """The template escapes every value but the figures, the style sheet and the script."""
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.filters.update(shown=shown, with_code=_with_code)
    environment.tests.update(plot=lambda block: type(block) is Plot, listing=lambda block: type(block) is Listing)
    script = _asset("page.js")
    return environment.from_string(_asset("page.html")).render(
        title=listed([shown(corpus, 40) for corpus in subject.corpora], 3),
        totals=_totals(subject),
        detailed=subject.detailed,
        sections=sections,
        cautions=cautions,
        svg={name: Markup(inline_svg(drawing.figure, name)) for name, drawing in drawings.items()},
        tips={name: hover_points(drawing) for name, drawing in drawings.items()},
        style=Markup(_asset("page.css")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        version=__version__,
        now=datetime.now(UTC),
    )


def without_marks(text: str) -> str:
    """A caution as plain text."""
    return _MARKED.sub(lambda match: match[1] or match[0], text)


def _with_code(text: str) -> Markup:
    parts, done = [], 0
    for match in _MARKED.finditer(text):
        form = Markup("<code>{}</code>" if match[1] else "<bdi>{}</bdi>")
        parts += [text[done : match.start()], form.format(match[1] or match[0])]
        done = match.end()
    return Markup("").join([*parts, text[done:]])


def _asset(name: str) -> str:
    return resources.files(__package__).joinpath("assets", name).read_text(encoding="utf-8")


def _totals(subject: Subject) -> list[tuple[str, str]]:
    texts, first = subject.texts, subject.texts[0]
    totals = [(f"{len(subject.corpora):,}", "corpora")] * (len(subject.corpora) > 1)
    totals.append((f"{len(texts):,}", "texts") if len(texts) > 1 else (f"{first.types:,}", "types"))
    totals.append((f"{sum(text.tokens for text in texts):,}", "tokens"))
    if (documents := sum(text.documents for text in texts)) > len(texts):
        totals.append((f"{documents:,}", "documents"))
    if len(subject.by_length) == 1:
        ((length, fitted),) = subject.by_length.items()
        name = f"{'median' if len(fitted) > 1 else 'Taylor’s'} α, segments of {length:,}"
        totals.append((f"{median(text.alpha or 0 for text in fitted):.3f}", name))
    if len(texts) == 1 and first.model:
        totals.append((f"{first.beta:.3f}", f"Zipf’s β, by {first.model}"))
    return totals
