"""The scorecards of language models."""

from functools import partial

from lexscale.reporting.parts import Block, Finding, Listing, Plot, Section
from lexscale.reporting.plots.models import alpha_by_temperature, valid_words
from lexscale.reporting.reader import Row
from lexscale.reporting.subject import Subject
from lexscale.reporting.texts import split
from lexscale.reporting.wording import number, quoted, shown, slugs

_MOST_MODELS, _MOST_ROWS = 4, 24
_MEASURES = {
    "words": ("words", ","),
    "valid_words": ("valid", ".2%"),
    "copied": ("copied", ".1%"),
    "alpha": ("α", ".3f"),
    "beta_f2": ("β of f2", ".2f"),
    "heaps_exponent": ("Heaps", ".2f"),
    "ebeling_exponent": ("Ebeling", ".2f"),
    "correlation_exponent": ("correlation", ".2f"),
    "repetition": ("repeats", ".1%"),
}
_SCORES = f"""
select * from scorecards where list_contains($corpora, corpus)
qualify row_number() over (partition by corpus, role order by text) <= {_MOST_ROWS}
order by corpus, role, temperature, text
"""
_STEPS = "select * from training_steps where corpus = $corpus and valid_words is not null order by step"


def models_section(subject: Subject) -> Section:
    cards = split(subject.tables.rows(_SCORES, corpora=subject.corpora), lambda row: row["corpus"])
    blocks: list[Block] = []
    corpora = list(cards)[:_MOST_MODELS]
    for corpus, slug in zip(corpora, slugs(corpora), strict=True):
        blocks.append(_listing(corpus, cards[corpus]))
        if steps := subject.tables.rows(_STEPS, corpus=corpus):
            caption = "Words that occur more than once in the reference, at temperature 0.5, with bars of 2σ."
            blocks.append(Plot(f"valid-words-{slug}", caption, partial(valid_words, corpus, steps)))
        fitted = [row for row in cards[corpus] if row["alpha_error"] is not None]
        if heated := [row for row in fitted if row["temperature"] is not None]:
            draw = partial(alpha_by_temperature, corpus, heated, [row for row in fitted if row["role"] != "generated"])
            blocks.append(Plot(f"temperature-{slug}", "α at equal lengths, with 95% intervals.", draw))
    cut = f" These are the first {len(corpora)} of {len(cards):,}." * (len(cards) > len(corpora))
    intro = f"Generated text beside a human reference, and beside that reference shuffled.{cut}" * bool(cards)
    return Section("models", "Language models", intro, [_finding(name, cards[name]) for name in corpora], blocks)


def _listing(corpus: str, scores: list[Row]) -> Listing:
    rows = [
        (shown(score["text"], 30), *(number(score[column], form) for column, (_, form) in _MEASURES.items()))
        for score in scores
    ]
    caption = "A valid word occurs more than once in the reference; a copied one lies in a run of eight that it has."
    if fitted := next((score for score in scores if score["tokens"]), None):
        caption += f" The laws are of {fitted['tokens']:,} words of each, in segments of {fitted['segment_length']:,}."
    if bits := scores[0]["bits_per_character"]:
        caption += f" The model takes {bits:.3f} bits a character."
    return Listing(shown(corpus), ("text", *(name for name, _ in _MEASURES.values())), rows, caption=caption, wide=True)


def _finding(corpus: str, scores: list[Row]) -> Finding:
    generated = [score for score in scores if score["role"] == "generated"]
    outcomes = {score["like_reference"] for score in generated}
    if True in outcomes:
        headline = "is in part like its reference" if False in outcomes else "is like its reference"
    else:
        headline = "is unlike its reference" if False in outcomes else "is too short to judge"
    details = (f"{quoted(score['text'])}: {score['verdict']}" for score in generated[:3])
    return Finding(f"{quoted(corpus)} {headline}.", " ".join(details))
