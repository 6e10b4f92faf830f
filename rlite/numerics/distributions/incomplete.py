"""The incomplete gamma and beta ratios, from which most distribution functions follow.

scipy gives the ratios. Where one underflows, its logarithm is the log of the leading term plus
the log of a continued fraction, which converges in a few steps that far out in a tail.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from scipy import special

from rlite.numerics.arrays import Floats
from rlite.numerics.cases import (
    Reals,
    floats,
    patch,
)
from rlite.numerics.distributions.saddle_point import log_binomial_term, log_poisson_term
from rlite.numerics.distributions.tails import LOG_HALF, LOG_TINY, NEARLY_ONE, complement

_FRACTION_DEPTH = 40


def _continued_fraction(first: Reals, level: Callable[[int], tuple[Reals, Reals]]) -> Floats:
    """first + a1 / (b1 + a2 / (b2 + ...)), where `level(k)` is (ak, bk)."""
    rest = floats(0.0)
    for k in range(_FRACTION_DEPTH, 0, -1):
        numerator, denominator = level(k)
        rest = numerator / (denominator + rest)
    return first + rest


def _far_lower_gamma(x: Floats, shape: Floats) -> Floats:
    def level(k: int) -> tuple[Reals, Reals]:
        return (-(shape + k // 2) if k % 2 else k // 2) * x, shape + k

    return log_poisson_term(shape, x) + np.log(shape / _continued_fraction(shape, level))


def _far_upper_gamma(x: Floats, shape: Floats) -> Floats:
    fraction = _continued_fraction(
        x + 1 - shape, lambda k: (k * (shape - k), x + 2 * k + 1 - shape)
    )
    return log_poisson_term(shape, x) + np.log(shape / fraction)


def gamma_ratio(x: Reals, shape: Reals, lower_tail: bool, log: bool) -> Floats:
    """P(shape, x), or its complement, for x >= 0."""
    ratio = floats(special.gammainc(shape, x) if lower_tail else special.gammaincc(shape, x))
    if not log:
        return ratio
    log_ratio = patch(
        np.log(ratio),
        ratio > 0.5,
        lambda x, shape: np.log1p(-gamma_ratio(x, shape, not lower_tail, False)),
        x,
        shape,
    )
    far = (log_ratio < LOG_TINY) & (x > 0) & np.isfinite(x + shape)
    return patch(log_ratio, far, _far_lower_gamma if lower_tail else _far_upper_gamma, x, shape)


def _far_lower_beta(x: Floats, y: Floats, a: Floats, b: Floats) -> Floats:
    def level(k: int) -> tuple[Reals, Reals]:
        m = k // 2
        product = -(a + m) * (a + b + m) if k % 2 else m * (b - m)
        return product * x / ((a + k - 1) * (a + k)), 1.0

    return log_binomial_term(a, b, x, y) + np.log(b / (a + b) / _continued_fraction(1.0, level))


def _beta_ratio(x: Reals, y: Reals, a: Reals, b: Reals) -> Floats:
    return patch(
        floats(special.betainc(a, b, x)), (y < 0.01) & (1 - x != y), special.betaincc, b, a, y
    )


def beta_ratio(x: Reals, y: Reals, a: Reals, b: Reals, lower_tail: bool, log: bool) -> Floats:
    """I_x(a, b), or its complement. Both x and y = 1 - x are given, to keep their digits."""
    if not lower_tail:
        x, y, a, b = y, x, b, a
    ratio = _beta_ratio(x, y, a, b)
    if not log:
        return patch(
            ratio, ratio > NEARLY_ONE, lambda *other: complement(_beta_ratio(*other)), y, x, b, a
        )
    log_ratio = np.log(ratio)
    log_ratio = patch(
        log_ratio,
        log_ratio > LOG_HALF,
        lambda x, y, a, b: np.log1p(-beta_ratio(x, y, a, b, False, False)),
        *(x, y, a, b),
    )
    far = (log_ratio < LOG_TINY) & (x > 0) & (b > 0) & np.isfinite(a + b)
    return patch(log_ratio, far, _far_lower_beta, x, y, a, b)


def inverse_gamma_ratio(lower: Floats, upper: Floats, shape: Reals) -> Floats:
    """The x at which the gamma ratio has these two tails."""
    x = patch(np.nan * (lower + shape), lower <= upper, special.gammaincinv, shape, lower)
    return patch(x, lower > upper, special.gammainccinv, shape, upper)


def inverse_beta_ratio(lower: Floats, upper: Floats, a: Reals, b: Reals) -> Floats:
    """The x at which the beta ratio has these two tails."""
    x = patch(np.nan * (lower + a + b), lower <= upper, special.betaincinv, a, b, lower)
    return patch(x, lower > upper, special.betainccinv, a, b, upper)
