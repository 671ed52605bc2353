"""What could make the figures mislead. In these, as in hints, `backticks` mark what to type."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from lexscale.progress import counted
from lexscale.reporting.conditions import joins_elisions, joins_files, lengths_differ, segments_span_documents
from lexscale.reporting.parts import Finding
from lexscale.reporting.sections.taylor import MOST_LENGTHS
from lexscale.reporting.subject import Subject
from lexscale.reporting.texts import Text
from lexscale.reporting.wording import listed, quoted, shown

_FILES = """
select corpus, count(*) filter (skipped is null) as read, count(skipped) as skipped
from files where list_contains($corpora, corpus) group by corpus order by corpus
"""


def cautions(subject: Subject) -> list[Finding]:
    checks = (_unfinished, _unlike_settings, _unequal_texts, _files, _short_documents, _duplicates, _no_fit, _elision)
    return [caution for check in checks for caution in check(subject)]


def _names(names: Iterable[str]) -> str:
    return listed([quoted(name) for name in dict.fromkeys(names)], 3)


def _setting(subject: Subject, corpus: str, name: str) -> Any:
    return subject.settings.get(corpus, {}).get(name)


def _unfinished(subject: Subject) -> Iterator[Finding]:
    if corpora := [run["corpus"] for run in subject.runs if run["status"] == "running"]:
        yield Finding(
            "A run has not finished.",
            f"The figures of {_names(corpora)} may come from different runs. If that run has died, analyse it again.",
        )


def _unlike_settings(subject: Subject) -> Iterator[Finding]:
    if len(lengths := list(subject.by_length)) > 1:
        cut = f" Only the {MOST_LENGTHS} commonest have figures." * (len(lengths) > MOST_LENGTHS)
        yield Finding(
            "Never compare α across segment lengths.",
            f"These corpora have segments of {listed([f'{length:,}' for length in sorted(lengths)])} tokens, and α "
            f"grows with that length, so each is shown apart.{cut} One `--segment-length` makes them comparable.",
        )
    if len(tokenizers := {str(settings.get("tokenizer")) for settings in subject.settings.values()}) > 1:
        yield Finding(
            "The corpora were tokenised differently.",
            f"Their tokenizers are {_names(sorted(tokenizers))}, and every exponent depends on what counts as a token.",
        )
    if len({settings.get("within_documents") for settings in subject.settings.values()}) > 1:
        yield Finding(
            "Only some corpora keep segments inside documents.",
            "An α measured with `--within-documents` leaves out the changes of topic between documents.",
        )


def _unequal_texts(subject: Subject) -> Iterator[Finding]:
    sizes = [text.tokens for text in subject.texts if text.model or text.alpha is not None]
    if lengths_differ(sizes):
        yield Finding(
            "The texts differ in length.",
            f"They have {min(sizes):,} to {max(sizes):,} tokens. α and β drift with length, enough to swap the rank "
            "of two texts. `lexscale compare`, or `--max-tokens` in the analysis, makes the lengths equal.",
        )


def _files(subject: Subject) -> Iterator[Finding]:
    rows = subject.tables.rows(_FILES, corpora=subject.corpora)
    if joined := [row for row in rows if joins_files(_setting(subject, row["corpus"], "group_by"), row["read"])]:
        yield Finding(
            "Files were joined.",
            f"The {sum(row['read'] for row in joined):,} files of {_names(row['corpus'] for row in joined)} make one "
            "text for each corpus, which raises α if they are unrelated. For one result a file, analyse with "
            "`--group-by file`.",
        )
    if skipped := sum(row["skipped"] for row in rows):
        yield Finding(
            "Some input was left out.", f"For {counted(skipped, 'file')}, the column `files.skipped` says why."
        )


def _short_documents(subject: Subject) -> Iterator[Finding]:
    def short(text: Text) -> bool:
        inside = _setting(subject, text.corpus, "within_documents")
        return segments_span_documents(text.tokens, text.documents, text.segment_length, inside)

    if corpora := [text.corpus for text in subject.texts if text.alpha is not None and short(text)]:
        yield Finding(
            "Documents are shorter than a segment.",
            f"In {_names(corpora)}, α describes the collection and not the writing in it. To measure that, analyse "
            "with `--within-documents` and a shorter `--segment-length`.",
        )


def _duplicates(subject: Subject) -> Iterator[Finding]:
    kept = [text for text in subject.texts if not _setting(subject, text.corpus, "deduplicate")]
    if corpora := dict.fromkeys(text.corpus for text in kept if text.duplicates):
        duplicates = sum(text.duplicates for text in kept)
        documents = sum(text.documents for text in kept if text.corpus in corpora)
        yield Finding(
            "Some documents are duplicates.",
            f"In {_names(corpora)}, {duplicates:,} of {documents:,} ({duplicates / documents:.1%}) repeat an earlier "
            "one, which lowers β. `--deduplicate` removes them.",
        )


def _no_fit(subject: Subject) -> Iterator[Finding]:
    if notes := Counter(text.note for text in subject.texts if text.note):
        note, number = notes.most_common(1)[0]
        names = _names(text.name for text in subject.texts if text.note == note)
        rest = " The column `texts.note` has the other reasons." * (number < notes.total())
        yield Finding(f"A fit is missing for {counted(notes.total(), 'text')}.", f"{names}: {shown(note, 400)}.{rest}")


def _elision(subject: Subject) -> Iterator[Finding]:
    if any(joins_elisions(text.metadata, _setting(subject, text.corpus, "tokenizer")) for text in subject.texts):
        yield Finding(
            "French and Italian elisions count as one word.",
            "Splitting words such as l’homme lowers β by about 0.05; `--tokenizer elisions` does so.",
        )
