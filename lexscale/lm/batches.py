"""Training batches from the shards, a few shards at a time. Each batch depends on the seed and its step alone."""

from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np

from lexscale.text.strings import Ids
from lexscale.warehouse.model_folder import Manifest, ModelFolder, TrainingShard

_SHARDS_AT_ONCE = 8
_PASSAGE = 400  # about how many tokens a row of the batch reads on before it moves elsewhere


def held_out_blocks(folder: ModelFolder, manifest: Manifest) -> Ids:
    """(block, blocks): a column for each."""
    places = np.arange(manifest.block)[:, None]
    return np.hstack([folder.read_ids(one)[places + one.held_out] for one in manifest.shards if one.held_out])


def training_tokens(manifest: Manifest, shards: Sequence[TrainingShard]) -> int:
    return sum(shard.tokens - manifest.block * len(shard.held_out) for shard in shards)


def batches(folder: ModelFolder, manifest: Manifest, rows: int, context: int, seed: int, first: int) -> Iterator[Ids]:
    """(context + 1, rows) for each step from ``first`` on. Each epoch takes the passages in a new order."""
    steps, step = max(_PASSAGE // context, 1), 0
    span = steps * context
    for epoch in count():
        rng = np.random.default_rng([seed, epoch, 1])
        order = rng.permutation(len(manifest.shards))
        for group in np.array_split(order, -(-len(order) // _SHARDS_AT_ONCE)):
            shards = [manifest.shards[index] for index in group]
            tokens = training_tokens(manifest, shards)
            rounds = max(tokens // (span * rows), 1)
            starts = rng.integers(tokens) + span * rng.permutation(rounds * rows).reshape(rounds, rows)
            if step + rounds * steps > first:
                ids = np.concatenate([without_held_out(folder, manifest, shard) for shard in shards])
                for at in range(max(first - step, 0), rounds * steps):
                    yield ids.take(
                        starts[at // steps] + (at % steps * context + np.arange(context + 1))[:, None], mode="wrap"
                    )
            step += rounds * steps


def without_held_out(folder: ModelFolder, manifest: Manifest, shard: TrainingShard) -> Ids:
    return np.delete(folder.read_ids(shard), np.add.outer(np.array(shard.held_out, int), np.arange(manifest.block)))
