"""Heaps' law, Ebeling's law and long-range correlation."""

from functools import partial
from statistics import median

from lexscale.reporting.parts import Block, Finding, Listing, Panel, Plot, Section
from lexscale.reporting.plots.curves import PowerLaw, power_law
from lexscale.reporting.reader import Row
from lexscale.reporting.subject import Subject
from lexscale.reporting.texts import Text
from lexscale.reporting.wording import number

# For each law: its axes, the sign of its stored exponent, and its caption.
_LAWS = {
    "heaps": ("tokens read", "distinct words", 1, "Heaps’ law: the vocabulary as the text goes on."),
    "ebeling": (
        "characters in a window",
        "summed variance of their counts",
        1,
        "Ebeling’s law: how the counts of characters vary between windows. Shuffled text has an exponent of 1.",
    ),
    "correlation": (
        "lag, in rare words",
        "autocorrelation of the gaps",
        -1,
        "Long-range correlation of the gaps between rare words. A logarithmic axis leaves out values below 0.",
    ),
}
_FITS = "select law_fits.* from law_fits semi join members using (corpus, text)"
_CURVE = "select x, y from curves where corpus = $corpus and text = $text and law = $law order by x"


def laws_section(subject: Subject) -> Section:
    title, fits = "Other laws", {(row["corpus"], row["text"]): row for row in subject.tables.rows(_FITS)}
    adds = "adds an interval for α, Heaps’ and Ebeling’s laws, and long-range correlation."
    if not fits:
        return Section("laws", title, hint=f"{subject.command('laws')} {adds}")
    panels = [
        _panel(subject, text, fits[text.corpus, text.text])
        if (text.corpus, text.text) in fits
        else Panel(text, "These were not measured.", hint=f"{subject.command('laws', corpora=[text.corpus])} {adds}")
        for text in subject.detailed
    ]
    intro = (
        "Heaps’ law describes the growth of the vocabulary. Ebeling’s law and long-range correlation measure, like "
        "Taylor’s, how far a text remembers what came before."
    )
    return Section("laws", title, intro, _findings(list(fits.values())), panels=panels)


def _panel(subject: Subject, text: Text, fit: Row) -> Panel:
    blocks: list[Block] = []
    for law, (xlabel, ylabel, sign, caption) in _LAWS.items():
        curve, exponent = subject.tables.columns(_CURVE, law=law, **text.key), fit[f"{law}_exponent"]
        if not len(curve["x"]):
            continue
        line = baseline = None
        if exponent is not None:
            line = PowerLaw(f"exponent {number(sign * exponent)}", fit[f"{law}_factor"], sign * exponent)
        if line and law == "ebeling":
            baseline = PowerLaw("exponent 1", curve["y"][0] / curve["x"][0], 1)
        draw = partial(power_law, text.name, xlabel, ylabel, curve["x"], curve["y"], line, baseline)
        blocks.append(Plot(subject.figure_name(law, text), caption, draw))
    rows = [
        ("Taylor’s α", number(fit["alpha"])),
        ("its 95% interval", "–" if fit["alpha_low"] is None else f"{fit['alpha_low']:.3f} to {fit['alpha_high']:.3f}"),
        ("Heaps’ exponent", number(fit["heaps_exponent"])),
        ("Ebeling’s exponent", number(fit["ebeling_exponent"])),
        ("z of the correlation", number(fit["correlation_z"], ",.1f")),
        ("exponent of its decay", number(fit["correlation_exponent"])),
        ("repeated runs of four tokens", number(fit["repetition"], ".1%")),
    ]
    caption = "A z above 3 counts as correlated. A dash marks what the text is too short or too uniform for."
    blocks.append(Listing("The exponents", ("measure", "value"), rows, caption=caption))
    return Panel(text, f"Measured on {fit['tokens']:,} tokens, with segments of {fit['segment_length']:,}.", blocks)


def _findings(fits: list[Row]) -> list[Finding]:
    def middle(column: str) -> str:
        values = [fit[column] for fit in fits if fit[column] is not None]
        return number(median(values), ".2f") if values else "unknown"

    tested = [fit["correlation_z"] > 3 for fit in fits if fit["correlation_z"] is not None]
    if not tested:
        return []
    extent = "cluster over long ranges" + " in some texts" * (not all(tested))
    count = f"The gaps between them are correlated in {sum(tested):,} of {len(tested):,} texts"
    lead = count if len(fits) > 1 else f"The correlation of the gaps between them has z = {middle('correlation_z')}"
    return [
        Finding(
            f"Rare words {extent if any(tested) else 'show no long-range correlation'}.",
            f"{lead}. {'In the median, ' * (len(fits) > 1)}Ebeling’s exponent is {middle('ebeling_exponent')}, "
            f"against 1 for shuffled text, and Heaps’ is {middle('heaps_exponent')}.",
        )
    ]
