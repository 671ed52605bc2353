"""The three models, each written once for data and simulations alike.

Equation numbers are those of "Investigating Danish Texts using Zipf's law and Neural Networks" (2017). Above a
lower cut-off a, a model's mass function is f(n) = mass(n) / tail(a) and its survival function is
S(n) = tail(n) / tail(a). Both are kept as logarithms, so steep data with a large cut-off cannot underflow.
"""

import math

import numpy as np

from lexscale.jit import kernel
from lexscale.laws.zipf.spectrum import Floats

NAMES = ("f1", "f2", "f3")
F1, F2, F3 = range(3)

NULL_BETA = 2.0  # Equation 4: the null hypothesis is f1 with this exponent.
LOWEST_BETA = 1 + 1e-6
HIGHEST_BETA = (50.0, 50.0, 2 - 1e-6)

# B(2j) / (2j)!, for the Euler-Maclaurin formula.
_BERNOULLI = tuple(
    number / math.factorial(2 * j)
    for j, number in enumerate((1 / 6, -1 / 30, 1 / 42, -1 / 30, 5 / 66, -691 / 2730, 7 / 6), start=1)
)


@kernel
def log_zeta(beta: float, n: float) -> float:
    """ln ζ(β, n), the Hurwitz zeta function. It is summed in units of its first term, which may itself underflow."""
    total, term, k = 0.0, 1.0, n
    while k < beta + 12:
        total += term
        k += 1
        term = (n / k) ** beta
    rest, factor, power, inverse = 1 / (beta - 1) + 0.5 / k, beta / k / k, beta, 1 / k
    for coefficient in _BERNOULLI:
        rest += coefficient * factor
        factor *= (power + 1) * (power + 2) * inverse * inverse
        power += 2
    return math.log(total / n + term * (k / n) * rest) + (1 - beta) * math.log(n)


@kernel
def log_gamma_ratio(n: float, shift: float) -> float:
    """ln Γ(n + shift) − ln Γ(n), for a shift in (−1, 0). Stirling's series avoids the cancellation at large n."""
    if n < 30:
        return math.lgamma(n + shift) - math.lgamma(n)
    x, y = 1 / (n + shift), 1 / n
    series = (x - y) / 12 - (x * x * x - y * y * y) / 360 + (x * x * x * x * x - y * y * y * y * y) / 1260
    return shift * (math.log(n) - 1) + (n + shift - 0.5) * math.log1p(shift * y) + series


@kernel
def log_tail(model: int, n: float, beta: float) -> float:
    """ln of the sum of mass(k) over k ≥ n: ζ(β, n) for f1, n^(1−β) for f2, and Γ(n+1−β) / Γ(n) for f3."""
    if model == F1:
        return log_zeta(beta, n)
    if model == F2:
        return (1 - beta) * math.log(n)
    return log_gamma_ratio(n, 1 - beta)


@kernel
def log_mass(model: int, n: float, beta: float) -> float:
    """ln of equations 5, 7 and 8 less their constants: n^−β, n^(1−β) − (n+1)^(1−β), and (β−1) Γ(n+1−β) / Γ(n+1)."""
    if model == F1:
        return -beta * math.log(n)
    if model == F2:
        return (1 - beta) * math.log(n) + math.log(-math.expm1((1 - beta) * math.log1p(1 / n)))
    return math.log((beta - 1) / n) + log_gamma_ratio(n, 1 - beta)


@kernel
def _fill_log_pmf(model: int, n: Floats, beta: float, xmin: float, out: Floats) -> None:
    norm = log_tail(model, xmin, beta)
    for i in range(len(n)):
        out[i] = log_mass(model, n[i], beta) - norm


def log_pmf(model: int, n: Floats, beta: float, xmin: float) -> Floats:
    """ln f(n) for each of the frequencies ``n``, none of which is below ``xmin``."""
    out = np.empty(len(n))
    _fill_log_pmf(model, n, float(beta), float(xmin), out)
    return out


def survival(model: int, n: float, beta: float, xmin: float) -> float:
    """S(n), the chance of a frequency of at least n."""
    return math.exp(log_tail(model, float(n), float(beta)) - log_tail(model, float(xmin), float(beta)))
