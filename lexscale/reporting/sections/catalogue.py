"""The table of all texts."""

from lexscale.reporting.parts import Listing, Section
from lexscale.reporting.subject import Subject
from lexscale.reporting.wording import number, shown, simulated_p

_MOST_ROWS = 1000


def catalogue_section(subject: Subject) -> Section:
    if len(subject.texts) == 1 and subject.detailed:
        return Section("texts", "All texts")
    grouped = subject.group_by != "text" and len({text.group for text in subject.texts}) > 1
    grouped = grouped and any(text.group != text.text for text in subject.texts)
    longest = set(sorted(subject.texts, key=lambda text: -text.tokens)[:_MOST_ROWS])
    rows = [
        (
            shown(text.text if subject.group_by == "corpus" or len(subject.corpora) == 1 else text.full_name, 48),
            *[shown(text.group, 24)] * grouped,
            *(f"{value:,}" for value in (text.tokens, text.types, text.segment_length)),
            *map(number, (text.alpha, text.epsilon)),
            text.model or "–",
            number(text.beta),
            simulated_p(text.p_value, text.simulations),
        )
        for text in subject.texts
        if text in longest
    ]
    group = [shown(subject.group_by, 24)] * grouped
    header = ("text", *group, "tokens", "types", "segment", "α", "ε", "best Zipf", "β", "p of the fit")
    cut = f"The {len(rows):,} longest of {len(subject.texts):,}; lexscale sql has them all."
    listing = Listing("", header, rows, 1 + grouped, cut * (len(rows) < len(subject.texts)), wide=True)
    others = len(subject.texts) > len(subject.detailed)
    hint = "`lexscale report --text NAME` shows any of these in detail." * others
    return Section("texts", "All texts", blocks=[listing], hint=hint)
