"""When figures could mislead. The command's summary and the report each say so in their own words."""

from collections.abc import Collection, Mapping

LANGUAGE_COLUMNS = ("language", "lang")

_UNEQUAL = 1.5  # the ratio of the longest text to the shortest
_ELIDING = {"fr", "fra", "french", "it", "ita", "italian"}


def joins_files(group_by: str, files: int) -> bool:
    return group_by == "corpus" and files > 1


def lengths_differ(tokens: Collection[int]) -> bool:
    return bool(tokens) and max(tokens) > _UNEQUAL * min(tokens)


def segments_span_documents(tokens: int, documents: int, segment_length: int, within_documents: bool) -> bool:
    return not within_documents and tokens < documents * segment_length


def joins_elisions(metadata: Mapping[str, str], tokenizer: str) -> bool:
    return tokenizer == "words" and any(metadata.get(column, "").lower() in _ELIDING for column in LANGUAGE_COLUMNS)
