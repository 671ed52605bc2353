"""Train an LSTM on text, on CUDA if there is one. Run it again to go on from its checkpoint."""

import argparse
import shlex
from dataclasses import asdict

from lexscale.cli.flags import add_settings, given_settings
from lexscale.cli.output import print_json, print_text
from lexscale.lm_options import TrainSettings

_OVERFITTED = 1.02


def declare(parser: argparse.ArgumentParser) -> None:
    add_settings(parser, TrainSettings)


def run(args: argparse.Namespace) -> None:
    from lexscale import train

    result = train(**given_settings(args, TrainSettings))
    if args.json:
        print_json(asdict(result))
        return
    last, best = result.history[-1], min(result.history, key=lambda one: one.bits)
    unit, folder = "character" if result.tokenizer == "characters" else "token", shlex.quote(result.out)
    print_text(f"Held-out text takes {last.bits:.3f} bits a {unit}.")
    print_text(
        f"{result.parameters:,} parameters, {last.step:,} steps, {result.epochs:.2f} epochs in {last.seconds:.0f} s: "
        f"{last.tokens / last.seconds:,.0f} {unit}s a second, on {result.device} in {result.precision}."
    )
    if last.bits > _OVERFITTED * best.bits:
        print_text(
            f"It took {best.bits:.3f} at step {best.step:,}, so the model overfits; use --dropout or fewer --steps."
        )
    print_text(f"Next: lexscale generate {folder}, or lexscale evaluate {folder}")
