"""Drift: how far α and β have moved since the last run that passed.

Both grow with the length of a text, so they are compared on windows of one length. The whole of a text is sampled
by windows spread over it. What is appended to a long one would hardly move their mean, so its end is a part too.
"""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from statistics import fmean
from typing import NamedTuple

import numpy as np

from lexscale.errors import DriftError
from lexscale.laws.taylor import MIN_SEGMENTS
from lexscale.options import AnalyzeSettings, MeasureSettings
from lexscale.pipeline.attempt import Attempt
from lexscale.pipeline.count import Counting, count
from lexscale.pipeline.fit import fit
from lexscale.pipeline.results import Analysis
from lexscale.pipeline.stored import stored_corpus
from lexscale.pipeline.survey import Survey
from lexscale.pipeline.views import window_of
from lexscale.progress import counted, log
from lexscale.warehouse import schemas
from lexscale.warehouse.schemas import DriftRow
from lexscale.warehouse.shards import DamagedShardError

_MOST_WINDOWS, _LONGEST_BY_DEFAULT = 32, 1_000_000
_Part = tuple[str, str]  # a text, and "whole" or "end"
_Baseline = tuple[float | None, float | None]  # α and β


class _Exponents(NamedTuple):
    window_tokens: int
    windows: int
    alpha: float | None
    beta: float | None


def measure_drift(attempt: Attempt, survey_of: Callable[[], Survey]) -> list[DriftRow]:
    """The run's rows of ``drift``; none unless the settings ask for them."""
    options = attempt.options
    limits = (options.max_alpha_drift, options.max_beta_drift)
    if limits == (None, None) and not options.drift_window:
        return []
    before = _baselines(attempt) or _of_the_stored_corpus(attempt)
    survey = survey_of()
    windows = {text: one.window_tokens for (text, _), one in before.items() if text in survey.texts}
    if options.accept_drift:
        windows = {text: window for text, window in windows.items() if window <= survey.texts[text].tokens}
    now = _measure(attempt, survey, windows)
    for (text, part), one in before.items():  # A text that has shrunk below its window must not pass for that.
        if text in survey.texts and (options.drift_window or one.window_tokens) == one.window_tokens:
            now.setdefault((text, part), _Exponents(one.window_tokens, 0, None, None))
    rows, unchecked = [], set(survey.texts)
    for (text, part), found in now.items():
        baseline: _Baseline = (None, None)
        if (old := before.get((text, part))) and old.window_tokens == found.window_tokens:
            baseline = (old.alpha, old.beta)
            unchecked.discard(text)
        exceeded = any(map(_is_beyond, found[2:], baseline, limits)) and not options.accept_drift
        rows.append(_row(options, (text, part), found, baseline, exceeded))
    if short := survey.texts.keys() - {row.text for row in rows if row.windows}:
        log.warning("Drift is not measured for %s shorter than a window", counted(len(short), "text"))
    if unchecked - short:
        log.info("Drift: this run is the baseline of %s", counted(len(unchecked - short), "text"))
    return rows


def unless_drifted(analysis: Analysis) -> Analysis:
    exceeded, options = [row for row in analysis.drift if row.exceeded], analysis.settings
    if not exceeded:
        return analysis
    error = DriftError(
        f"{analysis.corpus!r} has drifted beyond its limit; the results are stored, and runs fail until the input is "
        "mended or one is given --accept-drift"
    )
    error.analysis = analysis
    for row in exceeded:
        if not row.windows:
            if row.part == "whole":
                error.add_note(f"{row.text}: it no longer fills a window of {row.window_tokens:,} tokens")
            continue
        moves = {"α": (row.alpha, row.baseline_alpha, options.max_alpha_drift)}
        moves["β"] = (row.beta, row.baseline_beta, options.max_beta_drift)
        for name, (now, before, limit) in moves.items():
            if _is_beyond(now, before, limit):
                to = "no fit" if now is None else f"{now:.4f}"
                where = "in its last window" if row.part == "end" else f"over {counted(row.windows, 'window')}"
                error.add_note(
                    f"{row.text}: {name} went from {before:.4f} to {to} {where} of {row.window_tokens:,} tokens; "
                    f"the limit is {limit:g}"
                )
    raise error


def _row(
    options: AnalyzeSettings, part: _Part, found: _Exponents, baseline: _Baseline = (None, None), exceeded: bool = False
) -> DriftRow:
    window_tokens, windows, alpha, beta = found
    return DriftRow(
        *part, options.tokenizer, options.segment_length, window_tokens, windows, alpha, beta, *baseline, exceeded
    )


def _is_beyond(now: float | None, before: float | None, limit: float | None) -> bool:
    """Text that can no longer be fitted, such as a loop, is beyond any limit."""
    return limit is not None and before is not None and (now is None or abs(now - before) > limit)


def _baselines(attempt: Attempt) -> dict[_Part, _Exponents]:
    """A run that failed hands on the baselines that it had, so that a retry fails as well and mended input passes."""
    options, found, rows = attempt.options, {}, attempt.store.past(schemas.DRIFT)
    failed = {row["run_id"] for row in rows if row["exceeded"]}
    for row in rows:
        if (row["tokenizer"], row["segment_length"]) == (options.tokenizer, options.segment_length):
            baseline = (row["baseline_alpha"], row["baseline_beta"])
            own = row["run_id"] not in failed or baseline == (None, None)
            exponents = (row["alpha"], row["beta"]) if own else baseline
            found[row["text"], row["part"]] = _Exponents(row["window_tokens"], row["windows"], *exponents)
    return {part: one for part, one in found.items() if one.windows or one[2:] != (None, None)}


def _of_the_stored_corpus(attempt: Attempt) -> dict[_Part, _Exponents]:
    """The first run with a limit is held to the tokens of the run before it.

    Their figures are stored at once, as that run's: if this one breaks off, a retry may find the tokens gone.
    """
    if not attempt.store.runs or attempt.store.past(schemas.DRIFT):
        return {}
    with suppress(DamagedShardError):
        if stored := stored_corpus(attempt.engine, attempt.warehouse, attempt.store, attempt.staging.folder):
            if stored.settings.tokenizer != attempt.options.tokenizer:
                return {}
            found = _measure(attempt, stored.survey, {})
            rows = [_row(attempt.options, part, one) for part, one in found.items()]
            attempt.warehouse.mark()
            attempt.store.append(schemas.DRIFT, rows, stored.run_id)
            return found
    log.warning("The last run's tokens are not whole, so there is nothing to measure this run's drift from")
    return {}


def _measure(attempt: Attempt, survey: Survey, earlier: Mapping[str, int]) -> dict[_Part, _Exponents]:
    engine, length, parts = attempt.engine, attempt.options.segment_length, {}
    for text, size in sorted(survey.texts.items()):
        window = attempt.options.drift_window or earlier.get(text) or _first_window(size.tokens, length)
        if number := size.tokens // window:
            spread = np.linspace(0, number - 1, min(number, _MOST_WINDOWS)).round().astype(int).tolist()
            parts[text, "whole"] = [window_of(text, place * window, window, length) for place in spread]
            parts[text, "end"] = [window_of(text, size.tokens - window, window, length)]
    if not parts:
        return {}
    views = {text: list(dict.fromkeys(parts[text, "whole"] + parts[text, "end"])) for text, _ in parts}
    summaries = count(engine, survey.stretches, views, Counting(attempt.staging.folder)).summaries
    windows = {repr(view): [view] for of_text in views.values() for view in of_text}
    laws = fit(engine, windows, summaries, MeasureSettings(simulations=0, segment_length=length))
    return {
        part: _Exponents(
            chosen[0].tokens,
            len(chosen),
            _mean(line.alpha for view in chosen for line in laws[repr(view)].taylor),
            _mean(one.beta for view in chosen for one in laws[repr(view)].zipf if one.model == "f1"),
        )
        for part, chosen in parts.items()
    }


def _first_window(tokens: int, length: int) -> int:
    """It leaves the text room to shrink by half."""
    return length * max(min(tokens // 2, _LONGEST_BY_DEFAULT) // length, MIN_SEGMENTS)


def _mean(values: Iterable[float]) -> float | None:
    return fmean(found) if (found := list(values)) else None
