"""In plain words, how generated text differs from its reference."""

import math

from lexscale.laws.results import Matched, Overlap

_ERRORS = 2.26  # Student's t for a jackknife of ten blocks, at 95%
_MORE_REPEATS = 0.01  # beyond twice the reference's
_MORE_KNOWN_PAIRS = 1.2  # Against its own shuffle, prose has far more known pairs or far fewer unknown ones.
_FEWER_VALID = _MORE_DUPLICATES = 0.05
_MOSTLY = 0.5


def judge(
    overlap: Overlap,
    own: Overlap,
    laws: Matched | None,
    reference: Matched | None,
    duplicates: float,
    own_duplicates: float,
) -> tuple[bool | None, str]:
    """Whether the text is like the reference, or None if it is too short to tell; and why."""
    signs = []
    if overlap.valid_words < own.valid_words - _FEWER_VALID:
        signs.append(f"only {overlap.valid_words:.1%} of its words are the reference's")
    known, chance = overlap.known_pairs or 0, overlap.known_pairs_shuffled or 0
    if known < _MORE_KNOWN_PAIRS * chance and 1 - chance < _MORE_KNOWN_PAIRS * (1 - known):
        signs.append("its word order is little better than chance")
    if (overlap.copied or 0) > _MOSTLY:
        signs.append(f"{overlap.copied:.0%} of it is copied")
    if duplicates > own_duplicates + _MORE_DUPLICATES:
        signs.append(f"{duplicates:.0%} of its samples repeat another")
    if laws and reference and (laws.repetition or 0) > 2 * (reference.repetition or 0) + _MORE_REPEATS:
        signs.append(f"it repeats itself ({laws.repetition:.1%} against {reference.repetition or 0:.1%})")
    gap = _alpha_gap(laws, reference) if laws and reference else None
    if gap and laws and reference:
        direction = "more" if gap > 0 else "less"
        signs.append(f"it is {direction} bursty (α = {laws.alpha:.3f} against {reference.alpha:.3f})")
    if signs:
        return False, f"Unlike the reference: {'; '.join(signs)}."
    if gap is None:
        return None, "Too short, or too uniform, for α to judge it."
    return True, "Not told apart from the reference by its words, their order, repetition or α."


def _alpha_gap(text: Matched, reference: Matched) -> float | None:
    """The difference in α, or 0 if it is within its error."""
    if text.alpha is None or reference.alpha is None or text.alpha_error is None or reference.alpha_error is None:
        return None
    gap = text.alpha - reference.alpha
    return gap if abs(gap) > _ERRORS * math.hypot(text.alpha_error, reference.alpha_error) else 0.0
