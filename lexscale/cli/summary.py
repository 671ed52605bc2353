"""An analysis, to be read at a glance."""

import os
import shlex
from collections import Counter
from statistics import fmean, stdev

from lexscale.cli.output import print_table, print_text, printable
from lexscale.cli.zipf_summary import print_fits
from lexscale.options import WarehouseSettings
from lexscale.pipeline.results import Analysis, Text
from lexscale.progress import counted
from lexscale.reporting import conditions

_ALPHA = "α is near 0.5 for shuffled words, about 0.58 for novels, and higher the more words come in bursts."


def print_summary(analysis: Analysis) -> None:
    texts, length = analysis.texts, analysis.settings.segment_length
    files = sum(not file.skipped for file in analysis.files)
    documents = sum(file.documents for file in analysis.files)
    tokens = counted(sum(text.tokens for text in texts), "token")
    size = f"{tokens} of {counted(texts[0].types, 'type')}" if len(texts) == 1 else f"{len(texts):,} texts, {tokens}"
    origin = f"{counted(documents, 'document')} in " * (documents > files) + counted(files, "file")
    reuse = f" ({analysis.files_read:,} read, {analysis.files_reused:,} unchanged)" * bool(analysis.files_reused)
    print_text(f"{analysis.corpus}: {size}, from {origin}{reuse}")
    if len(texts) == 1:
        _print_one(texts[0], length)
    else:
        _print_many(texts, length)
    print()
    for caution in _cautions(analysis, files, documents):
        print_text(caution)
    _print_next_step(analysis)


def _print_one(text: Text, length: int) -> None:
    if fit := text.taylor_at(length):
        print()
        segments = f"{fit.segments:,} segments of {length:,} tokens"
        print_text(f"Taylor's law: α = {fit.alpha:.3f}  (ε = {fit.epsilon:.3f}; {segments})")
        print_text(_ALPHA)
    if any(fit.segment_length != length for fit in text.taylor):
        print()
        sweep = sorted(text.taylor, key=lambda fit: fit.segment_length)
        rows = [[f"{fit.segment_length:,}", f"{fit.segments:,}", f"{fit.alpha:.3f}"] for fit in sweep]
        print_table(["segment length", "segments", "α"], rows, range(3))
    if text.zipf:
        print()
        print_text(f"Zipf's law: {text.zipf_verdict}")
        print()
        print_fits(text.zipf)
    if text.note:
        print()
        print_text(f"Note: {text.note}.")


def _print_many(texts: tuple[Text, ...], length: int) -> None:
    rows = []
    for text in texts:
        line, best = text.taylor_at(length), next((fit for fit in text.zipf if fit.best), None)
        taylor = [f"{line.alpha:.3f}", f"{line.epsilon:.3f}"] if line else ["-", "-"]
        p_value = "" if not best or best.p_value is None else f"{best.p_value:.2g}"
        zipf = [best.model, f"{best.beta:.3f}", p_value] if best else ["-", "-", ""]
        rows.append([text.text, f"{text.tokens:,}", f"{text.types:,}", *taylor, *zipf])
    print()
    print_table(["text", "tokens", "types", "Taylor α", "ε", "best Zipf", "β", "KS p"], rows, range(1, 8), True)
    print()
    if alphas := [line.alpha for text in texts if (line := text.taylor_at(length))]:
        mean = f"Mean α = {fmean(alphas):.3f} (SD {stdev(alphas):.3f}). " if len(alphas) > 1 else ""
        print_text(f"{mean}Segments have {length:,} tokens.")
        print_text(_ALPHA)
    if any(text.zipf for text in texts):
        print_text("A KS p below 0.05 rejects even the best of the three Zipf models.")
    for note, number in Counter(text.note for text in texts if text.note).most_common():
        first = next(text.text for text in texts if text.note == note)
        print_text(f"Note on {first}{f' and {number - 1:,} more' * (number > 1)}: {note}.")


def _cautions(analysis: Analysis, files: int, documents: int) -> list[str]:
    """What could make the figures mislead."""
    settings, texts, cautions = analysis.settings, analysis.texts, []
    if conditions.joins_files(settings.group_by, files):
        cautions.append(
            f"The {files:,} files were joined into one text, which raises α if they are unrelated. "
            "For one result a file, add --group-by file."
        )
    fitted = [text for text in texts if text.taylor]
    length, inside = settings.segment_length, settings.within_documents
    if any(conditions.segments_span_documents(text.tokens, text.documents, length, inside) for text in fitted):
        cautions.append(
            "Documents are shorter than a segment, so α describes the collection and not the writing in it. "
            "To measure that, add --within-documents and a shorter --segment-length."
        )
    if conditions.lengths_differ([text.tokens for text in texts if text.zipf or text.taylor]):
        cautions.append(
            "α and β drift with a text's length, and these lengths differ; lexscale compare makes them equal."
        )
    if any(conditions.joins_elisions(text.metadata, settings.tokenizer) for text in texts):
        cautions.append(
            "French and Italian elisions, as in l’homme, count as one word; --tokenizer elisions splits them."
        )
    if duplicates := sum(text.duplicates for text in texts):
        fate = "they were removed" if settings.deduplicate else "--deduplicate removes them"
        cautions.append(
            f"Duplicates: {duplicates:,} of {documents:,} documents ({duplicates / documents:.1%}); {fate}."
        )
    if skipped := len(analysis.files) - files:
        cautions.append(f"Left out: {counted(skipped, 'file')}; the column files.skipped says why.")
    return cautions


def _print_next_step(analysis: Analysis) -> None:
    warehouse = analysis.settings.warehouse.removeprefix(os.getcwd() + "/")
    flag = "" if warehouse == WarehouseSettings.warehouse else f" --warehouse {shlex.quote(warehouse)}"
    corpus = analysis.corpus.replace("'", "''")
    print_text(
        f"The tables are in {analysis.settings.catalog or warehouse}, for lexscale report, laws, control and compare."
    )
    if len(analysis.texts) > 1:
        fits = f"taylor_fits where corpus = '{corpus}' and segment_length = {analysis.settings.segment_length}"
        print_text("The exponents, for a spreadsheet:")
        _print_query(f"{flag} --format csv", f"select text, alpha from {fits} order by text")
    print_text("The burstiest words:")
    _print_query(
        flag, f"select text, word, count from word_stats where corpus = '{corpus}' order by residual desc limit 20"
    )


def _print_query(flags: str, query: str) -> None:
    quoted = shlex.quote(query) if set(query) & set('"$`\\!') else f'"{query}"'
    print(printable(f"  lexscale sql{flags} {quoted}"))
