"""The LSTM: the default recipe against a stock loop, and the speed of each model in conf/.

    python benchmarks/lstm.py MODEL [race] [speed]

MODEL is a folder that "lexscale prepare" wrote; it is not changed. This runs on CUDA if there is one, and needs only
torch, numpy and pyarrow.
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import torch
from torch import nn

sys.path.append(str(ROOT := Path(__file__).parents[1]))
from lexscale.lm.batches import held_out_blocks, without_held_out
from lexscale.lm.checkpoints import load_model
from lexscale.lm.model import Network, Shape, choose_device
from lexscale.lm.sampling import sample_ids
from lexscale.lm.training import Training, train_model
from lexscale.lm_options import RecipeSettings
from lexscale.settings import load
from lexscale.warehouse.model_folder import ModelFolder

DEVICE = choose_device(None)


def stock(source: ModelFolder, seconds: float) -> tuple[float, float]:
    """The least held-out bits of the default's network in float32, under torch-rnn's optimiser settings; and when."""
    manifest, default = source.manifest(), RecipeSettings()
    torch.manual_seed(0)
    network = Network(Shape(default.layers, default.hidden, default.embedding, 0), manifest.counts).to(DEVICE)
    network.output.reset_parameters()
    optimiser, state, spent, scores = torch.optim.Adam(network.parameters(), 2e-3), None, 0.0, []
    ids = np.concatenate([without_held_out(source, manifest, shard) for shard in manifest.shards[:8]])
    rows = torch.from_numpy(ids[: len(ids) // 50 * 50]).to(DEVICE, torch.int64).view(50, -1).T
    held_out = torch.from_numpy(held_out_blocks(source, manifest)).to(DEVICE, torch.int64)
    for start in cycle(range(0, len(rows) - 50, 50)):
        began = time.perf_counter()
        loss, state = network.loss(rows[start : start + 51], state)
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 5)
        optimiser.step()
        loss.item()
        spent += time.perf_counter() - began
        if spent >= seconds * (0.8 + 0.05 * len(scores)):  # Its loss is noisy, so it gets the best of five tries.
            scores.append((network.bits(held_out), spent))
            if len(scores) == 5:
                break
    return min(scores)


@contextmanager
def trained(source: ModelFolder, recipe: RecipeSettings, **changes: int) -> Iterator[tuple[ModelFolder, Training]]:
    with tempfile.TemporaryDirectory() as scratch, (folder := ModelFolder(Path(scratch))).locked():
        folder.data.symlink_to(source.data)
        yield folder, train_model(folder, replace(source.manifest(), **changes), recipe, DEVICE)


def race(source: ModelFolder, seconds: float) -> None:
    target, seconds = stock(source, seconds)
    print(f"stock loop, {seconds:.0f} s: {target:.3f} bits")
    for factor in (3, 4, 6, 8):
        began = time.perf_counter()
        with trained(source, RecipeSettings(minutes=seconds / factor / 60)) as (_, result):
            spent, bits = time.perf_counter() - began, result.history[-1].bits
        outcome = f"{seconds / spent:.1f}x sooner" if bits <= target else "not reached"
        print(f"default recipe, {spent:.0f} s with its validation and checkpoints: {bits:.3f} bits, {outcome}")
        if bits > target:
            return


def speed(source: ModelFolder) -> None:
    for name, path in {"default": None, **{path.stem: path for path in sorted(ROOT.glob("conf/lstm-*.yml"))}}.items():
        lines = (line.split(": ") for line in path.read_text().splitlines() if line[:1].isalpha()) if path else ()
        recipe = RecipeSettings(**asdict(load(RecipeSettings, None, dict(lines))) | {"steps": None, "minutes": 0.25})
        with trained(source, recipe, block=2) as (folder, result):  # So short a run would be half validation.
            network, last, rates = load_model(folder, DEVICE).network, result.history[-1], []
        for streams in (1, 64):
            blocks = sample_ids(network, [], [1.0] * streams, 0)
            next(blocks).cpu()
            began = time.perf_counter()
            tokens = sum(block.cpu().numel() for block in islice(blocks, 8))
            rates.append(f"{tokens / (time.perf_counter() - began):,.0f} in {streams}")
        print(
            f"{name}: {result.parameters:,} parameters, {result.precision}; tokens a second: "
            f"training {last.tokens / last.seconds:,.0f}, sampling {' and '.join(rates)} streams"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("parts", nargs="*", default=["race", "speed"])
    parser.add_argument("--seconds", type=float, default=240, help="of the stock loop")
    args = parser.parse_args()
    print(torch.cuda.get_device_name() if DEVICE.type == "cuda" else f"CPU, {torch.get_num_threads()} threads")
    if "race" in args.parts:
        race(ModelFolder.at(args.model), args.seconds)
    if "speed" in args.parts:
        speed(ModelFolder.at(args.model))


if __name__ == "__main__":
    main()
