"""Both papers' published values beside lexscale's, as the table of docs/reproduction.md.

    python benchmarks/papers.py DATA

DATA is the folder that docs/data.md describes.
"""

import argparse
import logging
import sysconfig
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from statistics import fmean

import lexscale
from lexscale.laws.groups import between_groups
from lexscale.pipeline.zipf import zipf_paper

Row = tuple[str, str, str, str]  # what, the paper's value, ours, and a remark

# The Taylor paper's Table 1: the language, its texts and their mean α.
LANGUAGES = {
    "en": ("English", 910, 0.58),
    "fr": ("French", 66, 0.57),
    "fi": ("Finnish", 33, 0.55),
    "zh": ("Chinese", 32, 0.61),
    "nl": ("Dutch", 27, 0.57),
    "de": ("German", 20, 0.59),
    "it": ("Italian", 14, 0.57),
    "es": ("Spanish", 12, 0.58),
    "el": ("Greek", 10, 0.58),
    "la": ("Latin", 2, 0.57),
    "pt": ("Portuguese", 1, 0.56),
    "hu": ("Hungarian", 1, 0.57),
    "tl": ("Tagalog", 1, 0.59),
    "ja": ("Japanese", 13, 0.59),
}
AGAINST_ENGLISH = {"zh": "1.24e-16", "fi": "< 0.01", "fr": "< 0.01", "de": "> 0.01", "ja": "> 0.01"}
SHORT = 100  # a segment length that the short samples allow


def alphas(paths: object, corpus: str, **settings: object) -> list[float]:
    texts = lexscale.analyze(paths, corpus=corpus, simulations=0, **settings).texts
    return [text.taylor[0].alpha for text in texts if text.taylor]


def alpha_row(name: str, paper: float, ours: list[float], remark: str = "") -> Row:
    miss = f"**off by {fmean(ours) - paper:+.3f}**" * (abs(fmean(ours) - paper) > 0.01)
    return f"α, {name}", f"{paper:.2f}", f"{fmean(ours):.3f}", "; ".join(filter(None, [miss, remark]))


def taylor(data: Path) -> Iterator[Row]:
    paper, other, listed = data / "paper", data / "other", {"metadata": data / "sources.csv"}
    tokens = alphas(paper / "en-moby-dick.tokens.gz", "tokens", tokenizer="lines")
    yield alpha_row("Moby Dick, the authors' tokens", 0.58, tokens)
    yield alpha_row("Moby Dick", 0.58, alphas(paper / "en-moby-dick-2701.txt.gz", "moby"))
    for kind in ("shuffle", "bigram"):
        samples = lexscale.control("moby", kind=kind, samples=10).samples
        yield alpha_row(f"Moby Dick, {kind}", 0.50, [sample.taylor[0].alpha for sample in samples], "ten samples")
    yield alpha_row("Hong Lou Meng", 0.59, alphas(paper / "zh-hong-lou-meng-*", "hong"))
    yield alpha_row("Les Misérables", 0.57, alphas(paper / "fr-les-miserables-*", "hugo", **listed))
    yield alpha_row("Shakespeare", 0.59, alphas(paper / "shakespeare", "shakespeare"))

    books = defaultdict(list)
    for text in lexscale.analyze(data / "books", group_by="file", simulations=0, **listed).texts:
        books[text.metadata["language"]] += [fit.alpha for fit in text.taylor]
    for code, (language, texts, alpha) in LANGUAGES.items():
        yield alpha_row(language, alpha, books[code], f"other books: {len(books[code])} against its {texts}")
    for code, published in AGAINST_ENGLISH.items():
        (test,) = between_groups({code: books[code], "en": books["en"]}, 0)
        miss = "**not reproduced**: two books are too few" * ((test.p_value < 0.01) == published.startswith(">"))
        yield f"Brunner-Munzel p, {LANGUAGES[code][0]} against English", published, f"{test.p_value:.2g}", miss

    wiki, library = other / "enwiki-sample.xml.bz2", f"{sysconfig.get_path('stdlib')}/**/*.py"
    tagged = alphas(wiki, "tagged", format="text", tokenizer="whitespace")
    yield alpha_row("Wikipedia with its tags", 0.63, tagged, "a sample of a twentieth of its length")
    yield alpha_row("Wikipedia's articles alone", 0.63, alphas(wiki, "articles"), "the paper keeps the tags")
    code = alphas(library, "code", tokenizer="code", exclude=["site-packages", "test", "tests", "idle_test"])
    yield alpha_row("program code", 0.79, code, "Python's library alone; see below")
    short = {"segment_length": SHORT, "group_by": "file", **listed}
    for name, published, pattern, settings in (
        ("English books", "", "books/en-*", {}),
        ("children", "0.68", "other/*.cha", {"speakers": "CHI"}),
        ("children and adults", "", "other/*.cha", {}),
        ("Bach", "0.79", "other/bach-*", {"tokenizer": "midi"}),
        ("Beethoven", "0.79", "other/beethoven-*", {"tokenizer": "midi"}),
    ):
        ours = alphas(data / pattern, name, **short, **settings)
        remark = f"{len(ours)} texts, {min(ours):.3f} to {max(ours):.3f}" + "; the paper's Δt is 5620" * bool(published)
        yield f"α at Δt = {SHORT}, {name}", published, f"{fmean(ours):.3f}", remark
    yield "α, four newspapers", "0.56 to 0.58", "", "**not measured**: the corpora are not public"
    yield "α, a machine translation", "0.57", "", "**not measured**: we do not have its text"


def danish(data: Path) -> Iterator[Row]:
    bible = sorted(data.glob("paper/da-bible-*"), reverse=True)
    fits = zipf_paper(bible, layout="text", encoding="latin-1").paper
    for fit, limit in zip(fits, (10.98, -5.28, -363.18), strict=True):
        distance = f"{(limit - fit.null_mean) / fit.null_deviation:.1f} SD above the mean of its own set-up"
        miss = f"**not reproduced**: the paper's is {distance}" * (abs(fit.lr_limit - limit) > 3)
        yield f"3σ limit of LR, {fit.model}", f"{limit:.2f}", f"{fit.lr_limit:.2f}", miss
    for fit, lr in zip(fits, (6862.33, 7588.24, 5238.35), strict=True):
        yield f"Bible, LR of {fit.model}", f"{lr:.2f}", f"{fit.lr:.2f}", f"**off by {fit.lr / lr - 1:+.1%}**"
    for fit, beta, error, p in ((fits[0], 1.598, 0.006, 1.15e-2), (fits[2], 1.467, 0.003, 4.26e-12)):
        ours, (low, high) = f"{fit.beta:.3f} ± {fit.beta_error:.3f}", fit.p_value_range
        yield f"Bible, β of {fit.model}", f"{beta} ± {error}", ours, f"**off by {fit.beta - beta:+.3f}**"
        miss = "**not reproduced**: " * (not low <= p <= high)
        yield (
            f"Bible, KS p of {fit.model}",
            f"{p:.3g}",
            f"{fit.p_value:.2g}",
            f"{miss}95% of draws: {low:.2g} to {high:.2g}",
        )
    yield "its other Danish corpora", "", "", "**not measured**: we do not have the full lists"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data.resolve()
    logging.disable(logging.WARNING)
    print("| paper | quantity | published | lexscale | |\n| --- | --- | ---: | ---: | --- |")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for paper, rows in (("Taylor", taylor), ("Danish", danish)):
            for row in rows(data):
                print("|", " | ".join((paper, *row)), "|")


if __name__ == "__main__":
    main()
