"""Sample text from a trained LSTM, to standard output."""

import argparse
import json
import sys

from lexscale.cli.flags import add_settings, given_settings
from lexscale.cli.output import print_json, printable
from lexscale.lm_options import GenerateSettings
from lexscale.settings import load


def declare(parser: argparse.ArgumentParser) -> None:
    add_settings(parser, GenerateSettings, "model")


def run(args: argparse.Namespace) -> None:
    from lexscale.pipeline.generate import generate, passages_of

    given = given_settings(args, GenerateSettings)
    options = load(GenerateSettings, given.pop("config", None), given)
    if args.json:
        print_json({"prompt": options.prompt, "texts": generate(**vars(options))})
    elif options.streams > 1:  # Joined into one text, they would let a segment span two.
        for number, text in enumerate(generate(**vars(options))):
            print(json.dumps({"stream": number, "text": options.prompt + text}))
    else:
        for number, (text,) in enumerate(passages_of(options)):
            _write(text if number else options.prompt + text)
        _write("\n" * sys.stdout.isatty())


def _write(text: str) -> None:
    if sys.stdout.isatty():
        text = "\n".join(printable(line.replace("\t", "    ")) for line in text.split("\n"))
    print(text, end="", flush=True)
