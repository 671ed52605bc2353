"""Every law of one text that depends on the order of its tokens."""

from collections.abc import Sequence

from lexscale.laws.arrays import Ids
from lexscale.laws.correlation import long_range_correlation
from lexscale.laws.ebeling import ebeling_curve
from lexscale.laws.heaps import heaps_curve
from lexscale.laws.jackknife import alpha_with_interval
from lexscale.laws.repetition import repetition
from lexscale.laws.results import Profile
from lexscale.laws.scales import power_law
from lexscale.laws.series import Series

Curves = dict[str, dict[int, float]]  # by law, y for each x


def profile_of(
    series: Series, spellings: Sequence[str], length: int, scratch: Ids, loop: int | None = None
) -> tuple[Profile, Curves]:
    """The ids must be numbered in order of first appearance. ``scratch`` is as long as the text.

    Repetition is measured in pieces of ``loop`` tokens, or else in segments.
    """
    fit, interval = alpha_with_interval(series, length)
    heaps, ebeling = heaps_curve(series.ids), ebeling_curve(series, spellings)
    correlation = long_range_correlation(series, scratch)
    alpha, epsilon = (fit.alpha, fit.epsilon) if fit else (None, None)
    error, low, high = interval or (None, None, None)
    heaps_exponent, heaps_factor = power_law(list(heaps), list(heaps.values()))
    ebeling_exponent, ebeling_factor = power_law(list(ebeling), list(ebeling.values()))
    profile = Profile(
        len(series.ids),
        len(series.counts),
        length,
        alpha,
        epsilon,
        error,
        low,
        high,
        heaps_exponent,
        heaps_factor,
        ebeling_exponent,
        ebeling_factor,
        correlation.z,
        correlation.exponent,
        correlation.factor,
        repetition(series, loop or length),
    )
    return profile, {"heaps": heaps, "ebeling": ebeling, "correlation": correlation.curve}
