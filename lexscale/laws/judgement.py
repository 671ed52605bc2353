"""In plain words, how generated text differs from its reference."""

import math

from lexscale.laws.results import Matched, Overlap

_ERRORS = 2.26  # Student's t for a jackknife of ten blocks, at 95%
_MORE_REPEATS = 0.01  # beyond twice the reference's
_MORE_KNOWN_PAIRS = 1.2  # Prose has far more than this many times those of its own shuffle.
_FEWER_VALID = 0.05
_MOSTLY = 0.5


def judge(overlap: Overlap, own: Overlap, laws: Matched | None, reference: Matched | None) -> tuple[bool | None, str]:
    """Whether the text is like the reference, or None if it is too short to tell; and why."""
    signs = []
    if overlap.valid_words < own.valid_words - _FEWER_VALID:
        signs.append(f"only {overlap.valid_words:.1%} of its words are the reference's")
    if overlap.known_pairs_shuffled and (overlap.known_pairs or 0) < _MORE_KNOWN_PAIRS * overlap.known_pairs_shuffled:
        signs.append("its word order is little better than chance")
    if (overlap.copied or 0) > _MOSTLY:
        signs.append(f"{overlap.copied:.0%} of it is copied")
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
