"""The tables. Each is a dataclass of one row; both engines and the docs derive from these."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from lexscale.laws.results import ControlTest, GroupTest, Matched, Overlap, Profile, column
from lexscale.laws.taylor import TaylorFit
from lexscale.laws.zipf import ZipfFit
from lexscale.warehouse.tables import Table


@dataclass(frozen=True)
class OfText:
    text: str = column("The name of the text: the corpus, or a file, folder or column value that it is grouped by")


@dataclass(frozen=True)
class FileRow:
    path: str = column("The absolute path or URI of the file")
    bytes: int = column("Its size as stored")
    documents: int = column("The documents read from it")
    tokens: int = column("The tokens read from it")
    skipped: str | None = column("Why the file was left out; null if it was read")
    metadata: Mapping[str, str] = column("What --metadata and folders named column=value say of it")


@dataclass(frozen=True)
class TextRow(OfText):
    documents: int = column("The documents joined to make the text")
    tokens: int = column("The length of the text")
    types: int = column("The number of distinct words")
    note: str | None = column("Why a fit is missing")
    metadata: Mapping[str, str] = column("What is known of the text, by lower-case key")
    duplicates: int = column("The documents that repeat an earlier one of the text, whether kept or removed")
    zipf_verdict: str = column("Which model of the frequency spectrum is best, and whether it fits")


@dataclass(frozen=True)
class WordRow(OfText):
    word: str = column("The word")
    count: int = column("Its occurrences in the whole text")
    mean: float | None = column("Its mean count in the whole segments; null if there is none")
    std: float | None = column("The deviation, with n - 1, of its count in the whole segments; null below two")
    segment_length: int = column("The tokens in a segment")
    residual: float | None = column("log10 of std over the Taylor line: high for a bursty word, low for a steady one")


@dataclass(frozen=True)
class Growth:
    """The start of a text, measured as if it were the whole."""

    tokens: int = column("The length of this start of the text")
    types: int = column("The distinct words in it")
    segment_length: int = column("The tokens in a segment")
    alpha: float | None = column("Its Taylor exponent")
    epsilon: float | None = column("The error of its Taylor fit")


@dataclass(frozen=True)
class SpectrumRow(OfText):
    frequency: int = column("A number of occurrences")
    types: int = column("The number of words that occur so often")


@dataclass(frozen=True)
class CurvePoint(OfText):
    law: str = column("heaps, ebeling or correlation")
    x: int = column("Tokens read; characters in a window; or the lag")
    y: float = column("Distinct words; the summed variance of the counts of characters; or the autocorrelation")


@dataclass(frozen=True)
class OfControl(OfText):
    kind: str = column("How the control was made: shuffle, bigram, documents or within-documents")


@dataclass(frozen=True)
class OfSample(OfControl):
    sample: int = column("The number of the sample, from 0")
    seed: int = column("The seed of all the samples")
    tokens: int = column("The length of the sample")
    types: int = column("The distinct words in it")


@dataclass(frozen=True)
class ControlPoint(OfControl):
    """The Taylor plot of a control's first sample, with words that would overlap in a figure merged."""

    mean: float = column("The mean count of a word in the segments of sample 0")
    std: float = column("Its deviation")
    words: int = column("The words that lie within about 2% of this point")


@dataclass(frozen=True)
class OfComparison:
    comparison: str = column("The name of the comparison: its corpora and its grouping")


@dataclass(frozen=True)
class Compared(OfText):
    group_name: str = column("The group of the text")


@dataclass(frozen=True)
class Judged(OfText):
    source: str = column("The model, or the files of generated text")
    role: str = column("generated, reference, or shuffled for the reference with its words in random order")
    temperature: float | None = column("What the model was sampled at")
    bits_per_character: float | None = column("Of the model: on held-out text, or on the start of the reference")
    like_reference: bool | None = column("Whether nothing told the text from the reference; null if it is too short")
    verdict: str | None = column("The same in words")


@dataclass(frozen=True)
class TrainingStep:
    step: int = column("The steps that the model had been trained for")
    tokens: int = column("The tokens that it had been trained on")
    seconds: float = column("The time that this took")
    bits: float = column("Its bits for each held-out token")
    words: int = column("The words in a sample of it at temperature 0.5")
    valid_words: float | None = column("The share of those that occur more than once in the reference")
    valid_words_error: float | None = column("Its binomial error")


@dataclass(frozen=True)
class HistoryRow(OfText):
    finished_at: datetime = column("When the run finished")
    tokens: int = column("The length of the text")
    types: int = column("The number of distinct words")
    segment_length: int = column("The tokens in a segment")
    alpha: float | None = column("The Taylor exponent")
    epsilon: float | None = column("The error of the Taylor fit")
    beta_f1: float | None = column("The Zipf exponent under f1")
    beta_f2: float | None = column("The Zipf exponent under f2")
    beta_f3: float | None = column("The Zipf exponent under f3")


@dataclass(frozen=True)
class DriftRow(OfText):
    part: str = column("whole, for windows spread over the text, or end, for its last")
    tokenizer: str = column("The tokenizer")
    segment_length: int = column("The tokens in a segment")
    window_tokens: int = column("The tokens in a window")
    windows: int = column("The windows that were measured")
    alpha: float | None = column("Their mean Taylor exponent; null if none has one")
    beta: float | None = column("Their mean Zipf exponent under f1")
    baseline_alpha: float | None = column("The same in the last run that was within the limits, or was accepted")
    baseline_beta: float | None = column("The same for beta")
    exceeded: bool = column("Whether it failed the job")


@dataclass(frozen=True)
class RunRow:
    started_at: datetime = column("When the run began")
    finished_at: datetime | None = column("When it finished")
    status: str = column("running, finished, or interrupted if a later run found it unfinished")
    settings: str = column("All its settings, as JSON")
    engine: str = column("local or spark")
    lexscale_version: str = column("The version of lexscale")
    format_version: int = column("The version of the warehouse format")
    files_read: int = column("The input files that were tokenised")
    files_reused: int = column("The input files whose stored tokens were used")
    files_skipped: int = column("The input files that were left out")


@dataclass(frozen=True)
class Span:
    """Consecutive tokens of one file, in one shard. Only what a span refers to is part of the corpus."""

    source: str = column("The path of the input; empty for sorted rows, which each name their own")
    sequence: int = column("The place of the span in the order of the corpus, from 0")
    fingerprint: str = column("The size and the times of the source when it was read")
    recipe: str = column("The tokenizer, encoding and clean-up, with their versions, as JSON")
    shard: str = column("The shard, relative to the warehouse")
    start: int = column("The first token, as a row of the tokens of the shard")
    tokens: int = column("The number of tokens")
    first_row: int = column("The first document, as a row of the documents of the shard")
    rows: int = column("The number of rows")
    continued: bool = column("Whether the first row is more of the last document of the span before")
    head_tokens: int = column("The tokens of the first row")
    head_hash: int = column("The hash of the first row")
    tail_tokens: int = column("The tokens of the last row")


FILES = Table("files", (FileRow,))
TEXTS = Table("texts", (TextRow,))
WORD_STATS = Table("word_stats", (WordRow,))
SPECTRA = Table("spectra", (SpectrumRow,))
TAYLOR_FITS = Table("taylor_fits", (OfText, TaylorFit))
ZIPF_FITS = Table("zipf_fits", (OfText, ZipfFit))
HISTORY = Table("history", (HistoryRow,))
DRIFT = Table("drift", (DriftRow,))
GROWTH = Table("growth", (OfText, Growth))
LAW_FITS = Table("law_fits", (OfText, Profile))
CURVES = Table("curves", (CurvePoint,))
CONTROLS = Table("controls", (OfSample, TaylorFit))
CONTROL_TESTS = Table("control_tests", (OfControl, ControlTest))
CONTROL_POINTS = Table("control_points", (ControlPoint,))
SCORECARDS = Table("scorecards", (Judged, Overlap, Matched))
TRAINING_STEPS = Table("training_steps", (TrainingStep,))
# These two are partitioned by the comparison, which may span corpora.
COMPARISONS = Table("comparisons", (OfComparison, Compared, Matched))
COMPARISON_TESTS = Table("comparison_tests", (OfComparison, GroupTest))
RUNS = Table("runs", (RunRow,))
SPANS = Table("spans", (Span,))

# These exist only once a run has rows for them. An analysis that has none empties its corpus's.
OPTIONAL = (
    GROWTH,
    LAW_FITS,
    CURVES,
    CONTROLS,
    CONTROL_TESTS,
    CONTROL_POINTS,
    COMPARISONS,
    COMPARISON_TESTS,
    SCORECARDS,
    TRAINING_STEPS,
)
TABLES = (FILES, TEXTS, WORD_STATS, SPECTRA, TAYLOR_FITS, ZIPF_FITS, *OPTIONAL, HISTORY, DRIFT, RUNS, SPANS)
