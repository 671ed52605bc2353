"""An analysis, to be read at a glance."""

import os
import shlex
from collections import Counter
from statistics import fmean, stdev

from lexscale.cli.output import print_table, print_text, printable
from lexscale.options import WarehouseSettings
from lexscale.pipeline.results import Analysis, Text
from lexscale.progress import counted

_MOST_TEXTS = 60
_ALPHA = "α is near 0.5 for shuffled words, about 0.58 for novels, and higher the more words come in bursts"


def print_summary(analysis: Analysis) -> None:
    texts = analysis.texts
    tokens, documents = sum(text.tokens for text in texts), sum(text.documents for text in texts)
    parts = [counted(analysis.files, "file")] + [counted(documents, "document")] * (documents > analysis.files)
    if len(texts) == 1:
        print_text(
            f"{analysis.corpus}: {counted(tokens, 'token')} of {counted(texts[0].types, 'type')}, from {', '.join(parts)}"
        )
        _print_one(texts[0])
    else:
        print_text(
            f"{analysis.corpus}: {counted(len(texts), 'text')}, {counted(tokens, 'token')}, from {', '.join(parts)}"
        )
        _print_many(texts)
    print()
    if len(texts) == 1 and analysis.files > 1:
        print_text(
            f"The {analysis.files:,} files were joined into one text, which raises α if they are unrelated. "
            "For one result a file, add --group-by file."
        )
    if duplicates := sum(text.duplicates for text in texts):
        print_text(f"{duplicates:,} of {documents:,} documents ({duplicates / documents:.1%}) repeat an earlier one.")
    _print_next_step(analysis)


def _print_one(text: Text) -> None:
    for fit in text.taylor:
        print()
        print_text(
            f"Taylor's law: α = {fit.alpha:.3f}  (ε = {fit.epsilon:.3f}; {fit.segments:,} segments of {fit.segment_length:,} tokens)"
        )
        print_text(f"{_ALPHA}.")
    if text.zipf:
        print()
        print_text(f"Zipf's law: {text.zipf_verdict}")
        print()
        rows = [
            [
                fit.model + " (best)" * fit.best,
                f"{fit.beta:.3f}" + (f" ± {fit.beta_error:.2g}" if fit.beta_error else " (edge)"),
                f"{fit.lr:,.1f}",
                f"{fit.ks:.4f}",
                "" if fit.p_value is None else f"{fit.p_value:.2g}",
            ]
            for fit in text.zipf
        ]
        print_table(["model", "β", "LR against β = 2", "KS distance", "KS p"], rows, range(2, 5))
    if text.note:
        print()
        print_text(f"Note: {text.note}.")


def _print_many(texts: tuple[Text, ...]) -> None:
    rows = []
    for text in texts[:_MOST_TEXTS]:
        best = next((fit for fit in text.zipf if fit.best), None)
        taylor = [f"{number:.3f}" for fit in text.taylor for number in (fit.alpha, fit.epsilon)] or ["-", "-"]
        p_value = "" if not best or best.p_value is None else f"{best.p_value:.2g}"
        zipf = [best.model, f"{best.beta:.3f}", p_value] if best else ["-", "-", ""]
        rows.append([text.text, f"{text.tokens:,}", f"{text.types:,}", *taylor, *zipf])
    print()
    print_table(["text", "tokens", "types", "Taylor α", "ε", "best Zipf", "β", "KS p"], rows, range(1, 8))
    if len(texts) > _MOST_TEXTS:
        print_text(f"... and {len(texts) - _MOST_TEXTS:,} more in the tables")
    print()
    if fits := [fit for text in texts for fit in text.taylor]:
        alphas = [fit.alpha for fit in fits]
        spread = f"Mean α = {fmean(alphas):.3f} ± {stdev(alphas):.3f} (SD)" if len(fits) > 1 else "One fit"
        print_text(f"{spread}, with segments of {fits[0].segment_length:,} tokens.")
        print_text(f"{_ALPHA}.")
    print_text("A KS p below 0.05 rejects even the best Zipf model. α and β both drift with the length of a text.")
    for note, number in Counter(text.note for text in texts if text.note).most_common():
        print_text(f"Note on {counted(number, 'text')}: {note}.")


def _print_next_step(analysis: Analysis) -> None:
    inside = analysis.warehouse.startswith(os.getcwd() + os.sep)
    warehouse = os.path.relpath(analysis.warehouse) if inside else analysis.warehouse
    flag = "" if warehouse == WarehouseSettings.warehouse else f" --warehouse {shlex.quote(warehouse)}"
    corpus = analysis.corpus.replace("'", "''")
    query = (
        f"select text, word, count, mean, std from word_stats where corpus = '{corpus}' order by count desc limit 20"
    )
    quoted = shlex.quote(query) if set(query) & set('"$`\\!') else f'"{query}"'
    print_text(f"The tables are in {warehouse}. Try:")
    print(printable(f"  lexscale sql{flag} {quoted}"))
