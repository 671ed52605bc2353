"""One spelling for a column's value, whichever format and type it was stored in."""

import unicodedata
from collections.abc import Callable
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

TOO_LONG = "\0"  # stands for a value of over LONGEST_VALUE bytes
LONGEST_VALUE = 2_000

_TIME = r"\d{4}-\d\d-\d\d[T ]\d\d(:\d\d(:\d\d(\.\d{1,9})?)?)?"
_OFFSET = r"[+-]\d\d(:?\d\d)?"
_RESPELT = rf"^(-?\d+\.0+|True|TRUE|False|FALSE|{_TIME}(Z| UTC|{_OFFSET})?)$"
_TRAILING_ZEROS = (r"\.0+$|(\.\d*[1-9])0+$", r"\1")
_UTC_SPELLING = (
    (r"Z$| UTC$", ""),
    (" ", "T"),
    (r"(T\d\d)$", r"\1:00"),
    (r"(T\d\d:\d\d)$", r"\1:00"),
    (r"\.0+$|(\.\d*[1-9])0+$", r"\1"),
    ("T00:00:00$", ""),  # A table may store a day as its midnight.
)


def is_string(kind: pa.DataType) -> bool:
    return str(kind) in ("string", "large_string", "string_view")


def is_scalar(kind: pa.DataType) -> bool:
    tests = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal, pa.types.is_boolean, pa.types.is_null)
    return is_string(kind) or any(test(kind) for test in tests) or str(kind).startswith(("date", "time"))


def spell(values: pa.Array) -> pa.Array:
    """Scalars as strings, or null where they are empty."""
    kind = values.type
    if is_string(kind):
        encoded = values.cast(pa.large_string()).dictionary_encode()
        return _tidy(encoded.dictionary).take(encoded.indices)
    if pa.types.is_floating(kind):
        return _floats(values.cast(pa.float32()) if pa.types.is_float16(kind) else values)
    if pa.types.is_timestamp(kind):
        return _utc(values.cast(pa.timestamp(kind.unit)).cast(pa.string()))
    if pa.types.is_decimal(kind) or pa.types.is_time(kind):
        return pc.replace_substring_regex(values.cast(pa.string()), r"^0E-\d+$|\.0+$|(\.\d*[1-9])0+$", r"\1")
    return values.cast(pa.string())


def _floats(values: pa.Array) -> pa.Array:
    whole = pc.and_(pc.equal(pc.floor(values), values), pc.less(pc.abs(values), 2.0**63))
    integers = values.cast(pa.int64(), safe=False).cast(pa.string())  # Arrow would write 1e+10.
    return pc.if_else(pc.is_nan(values), None, pc.if_else(whole, integers, values.cast(pa.string())))


def _tidy(values: pa.Array) -> pa.Array:
    values = pc.utf8_trim_whitespace(values)
    lengths = pc.binary_length(values)
    values = pc.if_else(pc.equal(lengths, 0), None, pc.if_else(pc.greater(lengths, LONGEST_VALUE), TOO_LONG, values))
    values = values.cast(pa.string())
    values = _rewrite(values, pc.invert(pc.string_is_ascii(values)), _composed)
    return _rewrite(values, pc.match_substring_regex(values, _RESPELT), _as_if_typed)


def _rewrite(values: pa.Array, chosen: pa.Array, rule: Callable[[pa.Array], pa.Array]) -> pa.Array:
    if not pc.any(chosen).as_py():  # true_count crashes pyarrow 15.
        return values
    chosen = chosen.fill_null(False)
    return pc.replace_with_mask(values, chosen, rule(values.filter(chosen)))


def _composed(values: pa.Array) -> pa.Array:
    # Arrow's utf8_normalize does not compose in all the versions that we support.
    return pa.array(map(partial(unicodedata.normalize, "NFC"), values.to_pylist()), pa.string(), size=len(values))


def _as_if_typed(values: pa.Array) -> pa.Array:
    """Whole numbers, truth values and times that were written as text."""
    times = pc.match_substring_regex(values, r"^\d{4}-")
    values = _rewrite(values, pc.invert(times), lambda rest: pc.ascii_lower(_replace(rest, r"\.0+$", "")))
    values = _rewrite(values, pc.match_substring_regex(values, f"^{_TIME}{_OFFSET}$"), _shifted)
    return _rewrite(values, times, _utc)


def _shifted(times: pa.Array) -> pa.Array:
    """Times with offsets, in UTC. One that no calendar holds is left as it is."""
    try:
        return times.cast(pa.timestamp("ns", "UTC")).cast(pa.timestamp("ns")).cast(pa.string())
    except pa.ArrowInvalid:
        half = len(times) // 2
        return pa.concat_arrays([_shifted(times[:half]), _shifted(times[half:])]) if half else times


def _utc(times: pa.Array) -> pa.Array:
    # With no "Z" at the end, a whole second sorts before its fractions.
    for pattern, replacement in _UTC_SPELLING:
        times = _replace(times, pattern, replacement)
    return times


def _replace(values: pa.Array, pattern: str, replacement: str) -> pa.Array:
    matched = pc.match_substring_regex(values, pattern)  # Matching costs far less than replacing.
    return _rewrite(values, matched, lambda some: pc.replace_substring_regex(some, pattern, replacement))
