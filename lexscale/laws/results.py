"""What the measurements beyond the main job return. Each is also part of a table's schema."""

from dataclasses import dataclass, field
from typing import Any


def column(comment: str) -> Any:
    """A field that is a table's column."""
    return field(metadata={"comment": comment})


@dataclass(frozen=True)
class Profile:
    """The exponents of one text. Each is None where the text is too short or too uniform for it."""

    tokens: int = column("The length of the text as measured")
    types: int = column("The distinct words in it")
    segment_length: int = column("The tokens in a segment")
    alpha: float | None = column("The Taylor exponent")
    epsilon: float | None = column("The error of the Taylor fit")
    alpha_error: float | None = column("The standard error of alpha, by a jackknife over blocks of segments")
    alpha_low: float | None = column("The lower end of the 95% interval for alpha at this text and segment length")
    alpha_high: float | None = column("Its upper end")
    heaps_exponent: float | None = column("The exponent in types = factor * tokens^exponent")
    heaps_factor: float | None = column("The factor in that law")
    ebeling_exponent: float | None = column("The exponent in variance = factor * window^exponent; 1 for shuffled text")
    ebeling_factor: float | None = column("The factor in that law")
    correlation_z: float | None = column("The z of the autocorrelation at lags 1 to 10; above 3 counts as correlated")
    correlation_exponent: float | None = column("The exponent in factor * lag^-exponent; null if not correlated")
    correlation_factor: float | None = column("The factor in that law")
    repetition: float | None = column("The share of runs of four tokens seen earlier in their segment, or cut document")


@dataclass(frozen=True)
class Matched(Profile):
    """The laws of a text that was cut to the lengths of others."""

    document_length: int | None = column("The length that all documents were cut to; null if they were not")
    shuffled_alpha: float | None = column("The Taylor exponent once the tokens of each document are shuffled")
    beta_f1: float | None = column("The Zipf exponent under f1")
    beta_f2: float | None = column("The Zipf exponent under f2")
    beta_f3: float | None = column("The Zipf exponent under f3")


@dataclass(frozen=True)
class Overlap:
    """How much of a text is found in a reference."""

    words: int = column("The tokens that the next five columns are about")
    valid_words: float = column("The share whose word occurs more than once in the reference, not counting itself")
    valid_words_error: float = column("Its binomial error")
    copied: float | None = column("The share that lie in a run of eight that the reference has too")
    known_pairs: float | None = column("The share of neighbouring pairs that the reference has too")
    known_pairs_shuffled: float | None = column("The same once the text is shuffled")


@dataclass(frozen=True)
class ControlTest:
    """A text's α against that of its controls."""

    segment_length: int = column("The tokens in a segment")
    samples: int = column("The samples of the control that have a fit")
    alpha: float = column("The Taylor exponent of the text itself")
    control_mean: float = column("The mean Taylor exponent of the samples")
    control_std: float | None = column("Its deviation between samples; null with one sample")
    z: float | None = column("How many such deviations alpha lies above the mean")
    p_value: float = column("(1 + the samples with at least the alpha of the text) / (1 + samples)")


@dataclass(frozen=True)
class GroupTest:
    """The Brunner-Munzel test of α between two groups of texts."""

    group_a: str = column("One group")
    group_b: str = column("The other")
    texts_a: int = column("The texts of the first group")
    texts_b: int = column("The texts of the second")
    superiority: float = column("The chance that a text of the first has a higher alpha than one of the second")
    statistic: float | None = column("The Brunner-Munzel statistic; null where the groups do not overlap")
    p_value: float = column("Two-sided")
    adjusted_p_value: float = column("The same with the Holm correction for all the tests of the comparison")
    method: str = column("t for the usual approximation, or permutation for small or separated groups")
