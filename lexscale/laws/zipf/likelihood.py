"""The maximum of the likelihood, found in microseconds, as a refit of every simulated sample needs.

In every model, ln mass(n) + β ln n is a smooth function of 1/n. A polynomial through a few nodes matches it for all
large n, so the many large frequencies of a spectrum can be replaced, once, by weights on those nodes. Each value of
the likelihood then costs some twenty terms, however long the spectrum is.
"""

import math

import numpy as np
from numpy.polynomial import polynomial

from lexscale.jit import kernel
from lexscale.laws.zipf.models import F3, HIGHEST_BETA, LOWEST_BETA, log_mass, log_tail
from lexscale.laws.zipf.spectrum import Floats

_LARGE = 16  # Frequencies below this keep their own terms.
_ORDER = 8
TERMS = _LARGE + _ORDER

# Chebyshev nodes for _LARGE / n in (0, 1), and the coefficients of each node's Lagrange polynomial.
_NODES = (1 + np.cos(np.pi * (np.arange(_ORDER) + 0.5) / _ORDER)) / 2
_LAGRANGE = np.array([polynomial.polyfromroots(np.delete(_NODES, j)) for j in range(_ORDER)])
_LAGRANGE /= polynomial.polyval(_NODES, _LAGRANGE.T).diagonal()[:, None]


@kernel
def condense(n: Floats, types: Floats, nodes: Floats, weights: Floats) -> tuple[int, float]:
    """Write a spectrum's short form to ``nodes`` and ``weights``, which have room for ``TERMS``.

    Returns the number of terms, and the ``excess``: the part of the sum of ln n that the terms leave out.
    """
    size = 0
    while size < len(n) and n[size] < _LARGE:
        nodes[size], weights[size] = n[size], types[size]
        size += 1
    for j in range(_ORDER):
        nodes[size + j] = 0.0  # Until the weights are made, these cells hold the moments of _LARGE / n.
    excess = 0.0
    for i in range(size, len(n)):
        term, x = types[i], _LARGE / n[i]
        excess += term * math.log(n[i])
        for j in range(_ORDER):
            nodes[size + j] += term
            term *= x
    for j in range(_ORDER):
        weights[size + j] = 0.0
        for k in range(_ORDER):
            weights[size + j] += _LAGRANGE[j, k] * nodes[size + k]
    for j in range(_ORDER):
        nodes[size + j] = _LARGE / _NODES[j]
        excess -= weights[size + j] * math.log(nodes[size + j])
    return size + _ORDER, excess


@kernel
def log_likelihood(model: int, beta: float, xmin: float, nodes: Floats, weights: Floats, excess: float) -> float:
    """The sum of ln f(n) over all types, from a short form, or from a spectrum itself with an excess of 0."""
    total, norm = -beta * excess, log_tail(model, xmin, beta)
    for i in range(len(nodes)):
        total += weights[i] * (log_mass(model, nodes[i], beta) - norm)
    return total


@kernel
def maximise(model: int, start: float, xmin: float, nodes: Floats, weights: Floats, excess: float) -> float:
    """The most likely β within the model's range, by Newton's method inside a shrinking bracket.

    All three log-likelihoods are concave in β, so there is one maximum and the slope says on which side it lies.
    """
    low, high = LOWEST_BETA, HIGHEST_BETA[model]
    beta = start if low < start < high else 1.5
    for _ in range(100):
        room = 2 - beta if model == F3 and xmin == 1 and beta > 1.5 else beta - 1  # The distance to a pole.
        h = 1e-4 * room
        below = log_likelihood(model, beta - h, xmin, nodes, weights, excess)
        here = log_likelihood(model, beta, xmin, nodes, weights, excess)
        above = log_likelihood(model, beta + h, xmin, nodes, weights, excess)
        if above > below:
            low = beta
        else:
            high = beta
        step = h * (above - below) / (2 * (2 * here - above - below))
        if low <= beta + step <= high:
            beta += step
            if abs(step) < 1e-5 * room:
                break
        elif high - low < 1e-12:
            break
        elif above > below and high == HIGHEST_BETA[model]:
            beta = high  # Where the maximum is at the edge, this finds it at once.
        else:
            beta = (low + high) / 2
    return beta
