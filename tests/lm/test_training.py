"""Training and sampling, on the CPU and on CUDA if there is one. This file needs only torch, numpy and pyarrow:

python -m pytest --noconftest tests/lm/test_training.py
"""

import math
import os
import shutil
import subprocess
import sys
import time
from collections import Counter
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
import torch

import lexscale
from lexscale.lm import batches as batching
from lexscale.lm import checkpoints, training
from lexscale.lm.model import Network, Shape
from lexscale.lm.sampling import sample_ids
from lexscale.warehouse import shards
from lexscale.warehouse.model_folder import Manifest, ModelFolder, TrainingShard

ROOT = Path(__file__).parents[2]
DEVICES = ["cpu", *["cuda"] * torch.cuda.is_available()]
SMALL = {"hidden": 24, "embedding": 8, "batch": 8, "context": 10, "learning_rate": 0.02}


@pytest.fixture(autouse=True)
def one_thread():
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


def prepared(root, parts, vocabulary, block=64):
    folder = ModelFolder(Path(root))
    with folder.locked():
        folder.data.mkdir()
        listed = [TrainingShard(str(number), len(ids), [block]) for number, ids in enumerate(parts)]
        for shard, ids in zip(listed, parts, strict=True):
            shards.write_tokens(str(folder.data / shard.name), np.asarray(ids, np.int32))
        counts = np.bincount(np.concatenate(parts), minlength=len(vocabulary)).tolist()
        folder.write_manifest(Manifest({}, "digest", "characters", vocabulary, counts, block, listed))
    return folder


@pytest.fixture
def folder(tmp_path):
    """The words "axb" and "cxd", by the toss of a coin: one bit in three letters, if the first is remembered."""
    words = np.array([[2, 6, 3], [4, 6, 5]])[np.random.default_rng(0).integers(0, 2, 6000)]
    return prepared(tmp_path / "model", np.split(words.ravel(), 2), ["", "\n", *"abcdx"], block=600)


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("mixed", [False, True])
def test_it_learns_the_entropy_of_its_source_and_samples_from_it(folder, device, mixed, monkeypatch):
    if mixed and not training.mixed_precision(torch.device(device)):  # Emulate it.
        monkeypatch.setattr(training, "mixed_precision", lambda _: torch.bfloat16)
        monkeypatch.setattr(torch.backends.mkldnn, "enabled", False)
    result = lexscale.train(out=folder.root, steps=150, layers=2, device=device, mixed_precision=mixed, **SMALL)
    assert ([one.step for one in result.history], "16" in result.precision) == ([10, 20, 50, 100, 150], mixed)
    assert (result.device, result.history[-1].bits) == (device, pytest.approx(1 / 3, abs=0.03))
    (text,) = lexscale.generate(folder.root, characters=1500, temperature=0.5, device=device)
    words = Counter(text[at : at + 3] for at in range(text.index("axb", 10), 1497, 3))
    assert words.keys() == {"axb", "cxd"}
    assert words["axb"] / words.total() == pytest.approx(0.5, abs=0.12)


@pytest.mark.parametrize("device", DEVICES)
def test_sampling_follows_the_network(device):
    torch.manual_seed(0)
    network = Network(Shape(3, 16, 4, 0.5), [1] * 6).to(device).eval()
    with torch.no_grad():
        for weights in network.parameters():
            weights.normal_(0, 0.8)

    def logits(ids):
        return network(torch.tensor([1, *ids], device=device)[:, None])[0][:, 0, 1:].detach().cpu()

    likeliest = next(sample_ids(network, [4, 2], [0.0], 0))[:30, 0].tolist()
    assert likeliest == (logits([4, 2, *likeliest])[2:-1].argmax(1) + 1).tolist()
    first = next(sample_ids(network, [4, 2], [0.5] * 5000 + [2.0] * 5000, 0))[0].cpu()
    for drawn, temperature in zip(first.split(5000), (0.5, 2.0), strict=True):
        expected = [0, *(logits([4, 2])[-1] / temperature).softmax(0).tolist()]
        assert (drawn.bincount(minlength=6) / 5000).tolist() == pytest.approx(expected, abs=0.025)


def test_batches_hold_no_held_out_token_and_few_shards(tmp_path, monkeypatch):
    monkeypatch.setattr(batching, "_SHARDS_AT_ONCE", 2)
    folder = prepared(tmp_path / "model", np.split(np.arange(6 * 1664), 6), [""] * 6 * 1664)
    manifest = folder.manifest()
    held_out = batching.held_out_blocks(folder, manifest)
    assert held_out[:, 1].tolist() == list(range(1664 + 64, 1664 + 128))
    epochs = list(islice(batching.batches(folder, manifest, 4, 100, 7, 0), 48))
    assert all(len(np.unique(batch // 1664)) <= 2 for batch in epochs)
    for epoch in (epochs[:24], epochs[24:]):
        targets = np.concatenate([batch[1:].ravel() for batch in epoch])
        assert sorted([*targets, *held_out.ravel()]) == list(range(6 * 1664))
    assert np.array_equal(list(islice(batching.batches(folder, manifest, 4, 100, 7, 29), 19)), epochs[29:])


def job(folder, *arguments):
    """jobs/train.py, in a Python that can import none of lexscale's other libraries."""
    missing = "numba scipy iminuit deltalake duckdb pyspark py4j pandas matplotlib rich regex icu4py yaml"
    code = f"import runpy, sys; sys.modules |= dict.fromkeys({missing.split()}); sys.argv.pop(0); "
    code += "runpy.run_path(sys.argv[0], run_name='__main__')"
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in SMALL.items()]
    command = [sys.executable, "-c", code, ROOT / "jobs/train.py", "--out", folder, *flags, *arguments]
    environment = os.environ | {"PYTHONPATH": str(ROOT), "OMP_NUM_THREADS": "1"}
    return subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)


def test_a_killed_job_goes_on_to_the_weights_of_an_unbroken_one(folder, tmp_path):
    unbroken = ModelFolder(Path(shutil.copytree(folder.root, tmp_path / "unbroken")))
    arguments = ["--steps=1500", "--layers=2", "--dropout=0.2", "--device=cpu"]
    assert job(unbroken.root, *arguments).wait() == 0
    with job(folder.root, *arguments) as process:
        while not folder.snapshot(200).exists() and process.poll() is None:
            time.sleep(0.002)
        process.kill()
    assert 100 <= checkpoints.load(folder.checkpoint)["last"]["step"] < 1500
    assert job(folder.root).wait() == 0
    ours, theirs = (checkpoints.load(one.checkpoint) for one in (folder, unbroken))
    assert all(torch.equal(ours["weights"][name], weights) for name, weights in theirs["weights"].items())
    assert [one["bits"] for one in ours["snapshots"]] == [one["bits"] for one in theirs["snapshots"]]


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("rate", [1e3, 1e38])
def test_divergence_stops_training_and_keeps_the_last_good_checkpoint(folder, device, rate):
    lexscale.train(out=folder.root, steps=49, device=device, **SMALL)
    good = folder.checkpoint.read_bytes()
    for steps in (50, 400):  # The first would save straight after its one bad step.
        with pytest.raises(lexscale.LexscaleError, match=r"diverged.*step 49 stays.*--learning-rate"):
            lexscale.train(out=folder.root, steps=steps, learning_rate=rate, decay=0, device=device)
        assert folder.checkpoint.read_bytes() == good
    assert lexscale.train(out=folder.root, steps=200, device=device).history[-1].bits < 0.4


def test_the_time_budget_ends_training_and_is_not_spent_twice(folder):
    first = lexscale.train(out=folder.root, minutes=0.005, steps=10**9, **SMALL)
    assert (first.history[-1].seconds >= 0.3, math.isfinite(first.history[-1].bits)) == (True, True)
    assert lexscale.train(out=folder.root) == first
    with pytest.raises(lexscale.LexscaleError, match="holds a model with --hidden 24"):
        lexscale.train(out=folder.root, hidden=32)


def test_settings_that_never_trained_bind_nothing_and_a_checkpoint_alone_generates(folder, tmp_path):
    with pytest.raises(lexscale.LexscaleError, match="step 0 stays"):
        lexscale.train(out=folder.root, hidden=8, learning_rate=1e38)
    lexscale.train(out=folder.root, steps=10, **SMALL)
    shutil.copy(folder.checkpoint, tmp_path)
    assert lexscale.generate(tmp_path, characters=50) == lexscale.generate(folder.root, characters=50)


class Trap:
    def __reduce__(self):
        return os.mkdir, ("sprung",)


def test_loading_a_checkpoint_runs_no_code(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    torch.save({"weights": Trap()}, folder.checkpoint)
    with pytest.raises(lexscale.LexscaleError, match=r"checkpoint\.pt: missing, damaged or not lexscale's"):
        lexscale.generate(folder.root)
    assert not Path("sprung").exists()
