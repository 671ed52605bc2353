"""Recognising a list of only the most frequent words."""

import math

import numpy as np

from lexscale.laws.zipf.spectrum import Spectrum

_CHANCE = 1e-6


def complete_from(spectrum: Spectrum) -> int:
    """The lowest frequency from which the spectrum can be trusted to hold every word: 1, unless rare words are missing.

    They are taken to be missing when a power law from 1 would hardly ever give so many types and none below their
    least count. That count is left out too, since a list of a fixed length ends partway through it.
    """
    n, types = spectrum.tail(1)
    if len(n) < 2 or n[0] == 1:
        return 1
    exponent = 1 / np.average(np.log(n + 0.5), weights=types)  # Roughly β − 1, so S(n) is about n^−exponent.
    log_chance = -types.sum() * exponent * math.log(n[0])
    return int(n[0]) + 1 if log_chance < math.log(_CHANCE) else 1
