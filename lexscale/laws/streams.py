"""Random numbers that depend on the seed alone."""

import numpy as np


def random_stream(seed: int, number: int = 0) -> np.random.Generator:
    """One of the seed's independent streams.

    None is that of ``default_rng(seed)``: a text made from the very numbers that shuffle it is not shuffled.
    """
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=[number]))
