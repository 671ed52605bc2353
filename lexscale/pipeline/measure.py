"""The laws of one text in memory, with no warehouse."""

import io
import os
from collections.abc import Hashable, Iterable, Mapping, Set
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa

from lexscale.errors import LexscaleError
from lexscale.laws.moments import Tallier
from lexscale.laws.taylor import shorter_length
from lexscale.options import MeasureSettings
from lexscale.pipeline.fit import Counts, fit_texts
from lexscale.pipeline.results import Measurement
from lexscale.pipeline.views import views_of
from lexscale.pipeline.word_stats import as_batch, summarise, with_residuals
from lexscale.progress import log
from lexscale.settings import load
from lexscale.text.encoder import Encoder
from lexscale.text.lexicon import Lexicon
from lexscale.text.plain import read_plain
from lexscale.text.strings import Ids, Strings
from lexscale.text.tokenizers import get_tokenizer

_BATCH = 1 << 16
_WORDS_IN_A_TOKEN = 5  # on average; beyond this they are no n-grams, but sentences or documents


def measure(text_or_tokens: str | Iterable[object], **settings: Any) -> Measurement:
    """Measure Taylor's and Zipf's laws of a string, or of ready-made tokens such as words or a model's ids.

    A string is cleaned and tokenised as a file would be. The settings are ``tokenizer``, ``segment_length``,
    ``max_tokens``, ``sweep``, ``simulations`` and ``seed``, as for ``analyze``.
    """
    options = load(MeasureSettings, None, settings)
    _refuse_other_kinds(text_or_tokens)
    try:
        if isinstance(text_or_tokens, str):
            ids, words = tokenize(text_or_tokens, options.tokenizer)
        else:
            ids, words = _numbered(text_or_tokens)
    except UnicodeEncodeError:
        raise LexscaleError("the text holds a lone surrogate; decode it again with its own encoding") from None
    return measure_ids(ids[: options.max_tokens], words, options)


def measure_ids(ids: Ids, words: Strings, options: MeasureSettings) -> Measurement:
    """The laws of the text whose tokens are these positions in ``words``."""
    length, tallier, vocabularies, counts = options.segment_length, Tallier(), [], {}
    for view in views_of("", len(ids), length, options.sweep, None):
        tally = tallier.tally(ids[: view.tokens], len(words), view.lengths, 0, np.array([0, view.tokens]))
        vocabulary, summary = summarise(view, words, tally)
        vocabularies.append(vocabulary)
        counts[view] = [summary]
    (laws,) = fit_texts(options, 1, shorter_length([len(ids)], length), [Counts(counts)])
    table = pa.table(with_residuals(as_batch(vocabularies[:1]), [laws.taylor_at(length)])).drop_columns(["text"])
    return Measurement(**vars(laws), word_stats=table.sort_by([("count", "descending"), ("word", "ascending")]))


def tokenize(text: str, tokenizer: str) -> tuple[Ids, Strings]:
    """The token ids of a text, and the word of each id."""
    encoder = Encoder(get_tokenizer(tokenizer), len(text))
    for documents in read_plain(io.BytesIO(text.encode()), "the text", "utf-8", get_tokenizer(tokenizer)):
        encoder.add(documents.texts)
    tokens = encoder.finish()
    return tokens.ids, tokens.words


def _refuse_other_kinds(given: object) -> None:
    """Much that can be iterated over is not a text, and would be measured in silence."""
    if isinstance(given, bytes | bytearray | os.PathLike | io.IOBase) or not isinstance(given, Iterable):
        raise LexscaleError("measure takes a string or a sequence of tokens; for files, use lexscale.analyze")
    if isinstance(given, Mapping | Set):
        raise LexscaleError("measure needs every token in the order of the text; for counts, use lexscale.zipf")
    if len(getattr(given, "shape", [0])) != 1:
        raise LexscaleError("measure takes tokens in one dimension; flatten the array, or pass one column of the table")


def _spelt(tokens: list[object]) -> list[bytes]:
    for kind in set(map(type, tokens)):
        if not issubclass(kind, Hashable):
            raise LexscaleError(f"a token is a whole {kind.__name__}; join the sentences or batches into one sequence")
        is_nan = issubclass(kind, float | np.floating) and any(type(one) is kind and one != one for one in tokens)
        if is_nan or kind.__name__ in ("NoneType", "NAType"):
            raise LexscaleError("a token is missing (None or NaN); drop the missing values first")
    return [str(token).encode() for token in tokens]


def _numbered(tokens: Iterable[object]) -> tuple[Ids, Strings]:
    lexicon, ids, remaining = Lexicon(), [np.zeros(0, np.int32)], iter(tokens)
    while batch := _spelt(list(islice(remaining, _BATCH))):
        if len(ids) == 1 and sum(len(token.split()) for token in batch) > _WORDS_IN_A_TOKEN * len(batch):
            log.warning("Each item counts as one token, and these look like whole texts; join them into one string")
        ids.append(lexicon.add(Strings.join(batch)))
    return np.concatenate(ids), lexicon.strings
