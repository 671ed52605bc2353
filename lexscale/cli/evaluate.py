"""Judge a language model, or a file of its text, against human text by the scaling laws."""

import argparse
from typing import TYPE_CHECKING

from lexscale.cli.flags import add_settings, given_settings
from lexscale.cli.laws import LEGEND
from lexscale.cli.output import figure, print_json, print_table, print_text
from lexscale.lm_options import EvaluateSettings

if TYPE_CHECKING:
    from lexscale.pipeline.scorecard import Score

_LAWS = {
    "α": ("alpha", ".3f"),
    "±": ("alpha_error", ".3f"),
    "Zipf β2": ("beta_f2", ".2f"),
    "Heaps": ("heaps_exponent", ".2f"),
    "Ebeling": ("ebeling_exponent", ".2f"),
    "correlation": ("correlation_exponent", ".2f"),
    "repeats": ("repetition", ".1%"),
}


def declare(parser: argparse.ArgumentParser) -> None:
    add_settings(parser, EvaluateSettings, "sources")


def run(args: argparse.Namespace) -> None:
    from lexscale import evaluate

    result = evaluate(**given_settings(args, EvaluateSettings))
    if args.json:
        print_json(result.to_dict())
        return
    print_table(["text", "words", "valid", "copied", *_LAWS], map(_row, result.scores), range(1, 11), stored=True)
    print()
    for score in result.scores[:20]:
        if score.verdict:
            print_text(f"{score.text}: {score.verdict}")
    print()
    if bits := result.scores[0].bits_per_character:
        print_text(
            f"{'Held-out text' if result.steps else 'The start of the reference'} takes {bits:.3f} bits a character."
        )
    if laws := next((score.laws for score in result.scores if score.laws), None):
        pieces = f", as documents of {laws.document_length:,}" if laws.document_length else ""
        print_text(
            f"The laws are of {laws.tokens:,} words of each text{pieces}, in segments of {laws.segment_length:,}. "
            "α grows with the segment length, so compare it only within this table; ± is its standard error."
        )
    print_text(
        "A valid word occurs more than once in the reference. A copied one lies in a run of eight that the reference "
        f"has too. {LEGEND}"
    )
    print_text(f"lexscale report draws it all, and the table scorecards has it as the corpus {result.corpus!r}.")


def _row(score: "Score") -> list[str]:
    laws = [figure(getattr(score.laws, name, None), form) for name, form in _LAWS.values()]
    valid = f"{100 * score.valid_words:.2f} ± {score.valid_words_error:.2%}"
    return [score.text, f"{score.words:,}", valid, figure(score.copied, ".1%"), *laws]
