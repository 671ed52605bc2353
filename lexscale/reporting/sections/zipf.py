"""Zipf's law, text by text: the three models, and the test of the classical exponent."""

from collections import Counter
from dataclasses import fields
from functools import partial
from statistics import median

from lexscale.laws.zipf import Spectrum, ZipfFit
from lexscale.laws.zipf.models import F1, NULL_BETA
from lexscale.laws.zipf.montecarlo import FEWEST_FOR_LIMIT, null_ratios
from lexscale.laws.zipf.sampling import Population
from lexscale.laws.zipf.verdict import LEVEL
from lexscale.progress import counted
from lexscale.reporting.parts import Block, Finding, Listing, Panel, Plot, Section
from lexscale.reporting.plots.canvas import Drawing
from lexscale.reporting.plots.ratios import null_ratio_histograms
from lexscale.reporting.plots.zipf import SIGMAS, frequency_spectrum, rank_frequency
from lexscale.reporting.subject import Subject
from lexscale.reporting.texts import Text
from lexscale.reporting.wording import number, quoted, shown, simulated_p

_MOST_SIMULATED_ROWS = 10**7  # about a second, and all that a run simulates by default
_FITS = f"""
select {", ".join(field.name for field in fields(ZipfFit))} from zipf_fits
where corpus = $corpus and text = $text order by model
"""
_SPECTRUM = "select frequency, types from spectra where corpus = $corpus and text = $text"
_COMMONEST = """
select count, min(word) as word
from (select word, count from word_stats where corpus = $corpus and text = $text order by count desc, word limit 1000)
group by count having count(*) = 1
"""


def zipf_section(subject: Subject) -> Section:
    intro = (
        "A few words are very common and most are rare. Three forms of the law put a power of the count n, with "
        "exponent β, in different places: f1 in the share of types that occur n times, f2 in the share that occur at "
        "least n times, and f3 in the ranks. Zipf’s own law is β = 2."
    )
    fitted = [text for text in subject.texts if text.model]
    panels = [_panel(subject, text) for text in subject.detailed]
    return Section("zipf", "Zipf’s law", intro, [_finding(fitted)] if fitted else [], panels=panels)


def _panel(subject: Subject, text: Text) -> Panel:
    tables = subject.tables
    spectrum = Spectrum(**tables.columns(_SPECTRUM, **text.key))
    fits = [ZipfFit(**row) for row in tables.rows(_FITS, **text.key)]
    if not spectrum.total_types:
        return Panel(text, text.zipf_verdict)
    words = {row["count"]: shown(row["word"], 32) for row in tables.rows(_COMMONEST, **text.key)}
    bands = f" Each model’s band spans ±{SIGMAS}σ of its β." * bool(fits)
    blocks: list[Block] = [
        Plot(
            subject.figure_name("ranks", text),
            f"Words from the commonest to the rarest.{bands}",
            partial(rank_frequency, text.name, spectrum, fits, words),
        ),
        Plot(
            subject.figure_name("spectrum", text),
            f"The frequency spectrum, averaged over bins that widen with n.{bands}",
            partial(frequency_spectrum, text.name, spectrum, fits),
        ),
    ]
    hint = ""
    if fits and fits[0].lr_simulations:
        blocks.append(_ratios(subject, text, fits))
    if fits and fits[0].lr_limit is None:
        missing = "3σ limits" if fits[0].lr_simulations else "tests and the likelihood ratios under the null"
        hint = f"`lexscale analyze --simulations {FEWEST_FOR_LIMIT}` or more adds the {missing}."
    return Panel(text, text.zipf_verdict, [*blocks, _fit_listing(fits)] if fits else blocks, hint)


def _ratios(subject: Subject, text: Text, fits: list[ZipfFit]) -> Plot:
    """The run kept only the limits, so its samples are drawn again from its seed."""
    null, seed = Population(F1, NULL_BETA, fits[0].xmin, fits[0].fitted_types), subject.settings[text.corpus]["seed"]
    stored = fits[0].lr_simulations
    samples = min(stored, max(int(_MOST_SIMULATED_ROWS / null.plan[1]), 20))

    def draw() -> Drawing:
        limits, observed = [fit.lr_limit for fit in fits], [fit.lr for fit in fits]
        return null_ratio_histograms(text.name, null_ratios(null, samples, seed), limits, observed)

    part = f" The limits rest on {stored:,}." * (samples < stored)
    return Plot(
        subject.figure_name("ratios", text),
        f"Likelihood ratios in {counted(samples, 'sample')} of {null.size:,} types drawn with β = 2.{part} "
        "An observed ratio above its limit rejects β = 2.",
        draw,
    )


def _fit_listing(fits: list[ZipfFit]) -> Listing:
    rows = [
        ("β", *(number(fit.beta, ".4f") for fit in fits)),
        ("its 1σ error", *("at the edge" if fit.at_edge else number(fit.beta_error, ".4f") for fit in fits)),
        ("KS distance", *(number(fit.ks, ".4f") for fit in fits)),
        ("p of the fit", *(simulated_p(fit.p_value, fit.simulations) for fit in fits)),
        ("Vuong’s z", *("best" if fit.best else number(fit.vuong, ",.1f") for fit in fits)),
        ("likelihood ratio", *(number(fit.lr, ",.1f") for fit in fits)),
        ("its 3σ limit", *(number(fit.lr_limit, ",.1f") for fit in fits)),
        ("p of the ratio", *(simulated_p(fit.lr_p_value, fit.lr_simulations) for fit in fits)),
    ]
    caption = f"A p of the fit at or below {LEVEL} rejects the model. A z below −2 is clearly worse than the best."
    return Listing("The three models", ("", *(fit.model for fit in fits)), rows, caption=caption)


def _finding(texts: list[Text]) -> Finding:
    tested = [text.p_value for text in texts if text.p_value is not None and (text.simulations or 0) + 1 >= 1 / LEVEL]
    passing = sum(p > LEVEL for p in tested)
    outcome = "passes a strict test" if 2 * passing >= len(tested) else "fails a strict test"
    extent = "" if passing in (0, len(tested)) else f" in {'half the' if 2 * passing == len(tested) else 'most'} texts"
    headline = f"Zipf’s law {outcome}{extent}." if tested else "Zipf’s law is fitted but untested."
    if len(texts) == 1:
        return Finding(headline, f"In {quoted(texts[0].name)}, {texts[0].zipf_verdict}")
    model, wins = Counter(text.model for text in texts).most_common(1)[0]
    beta = median(text.beta or 0 for text in texts if text.model == model)
    test = f" The best model passes the test of fit in {passing:,} of {len(tested):,}." * bool(tested)
    return Finding(
        headline,
        f"Of its three forms, {model} is the best in {wins:,} of {len(texts):,} texts, with a median β of "
        f"{beta:.3f}.{test}",
    )
