"""The Shapiro-Wilk test, by the approximations of Royston (1995), algorithm AS R94."""

import math

import numpy as np

from rlite.errors import RError
from rlite.numerics.arrays import Floats
from rlite.numerics.distributions import normal
from rlite.stats.correlation import correlation
from rlite.stats.inference.result import HypothesisTest

LARGEST_SAMPLE = 5000

# Polynomials, lowest power first: in 1 / sqrt(n) for the two outermost weights, in n for small
# samples, and in log(n) for the others.
_OUTER_WEIGHTS = (
    (0, 0.221157, -0.147981, -2.07119, 4.434685, -2.706056),
    (0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633),
)
_SMALL_BOUND = (-2.273, 0.459)
_SMALL_MEAN = (0.544, -0.39978, 0.025054, -6.714e-4)
_SMALL_LOG_SD = (1.3822, -0.77857, 0.062767, -0.0020322)
_LARGE_MEAN = (-1.5861, -0.31082, -0.083751, 0.0038915)
_LARGE_LOG_SD = (-0.4803, -0.082676, 0.0030302)


def shapiro_wilk_test(x: Floats) -> HypothesisTest:
    """The test that from 3 to 5,000 values, none of them NaN, come from a normal distribution."""
    if not 3 <= len(x) <= LARGEST_SAMPLE:
        raise RError(
            f"sample size must be between 3 and {LARGEST_SAMPLE}",
            f"There are {len(x)} values that are not missing.",
        )
    if x.min() == x.max():
        raise RError("all 'x' values are identical")
    w = shapiro_wilk_statistic(x)
    return HypothesisTest("Shapiro-Wilk normality test", _p_value(w, len(x)), {"W": w})


def shapiro_wilk_statistic(x: Floats) -> float:
    """W, the squared correlation of three or more sorted values with their normal weights."""
    return correlation(np.sort(x), _weights(len(x))) ** 2


def _weights(n: int) -> Floats:
    scores = -normal.quantile((np.arange(1, n // 2 + 1) - 0.375) / (n + 0.25))
    scores /= math.sqrt(2 * scores @ scores)
    if n > 3:
        count = 2 if n > 5 else 1
        outer = scores[:count] + [_polynomial(c, n**-0.5) for c in _OUTER_WEIGHTS[:count]]
        inner = scores[count:]
        inner *= math.sqrt((0.5 - outer @ outer) / (inner @ inner))
        scores[:count] = outer
    return np.concatenate((-scores, np.zeros(n % 2), scores[::-1]))


def _p_value(w: float, n: int) -> float:
    if not w < 1:
        return w
    if n == 3:
        return max(6 / math.pi * (math.asin(math.sqrt(w)) - math.pi / 3), 0.0)
    y = math.log1p(-w)
    if n > 11:
        mean, log_sd = (_polynomial(c, math.log(n)) for c in (_LARGE_MEAN, _LARGE_LOG_SD))
    else:
        bound, mean, log_sd = (
            _polynomial(c, n) for c in (_SMALL_BOUND, _SMALL_MEAN, _SMALL_LOG_SD)
        )
        y = -math.log(bound - y) if y < bound else math.inf
    return float(normal.cdf((mean - y) / math.exp(log_sd)))


def _polynomial(coefficients: tuple[float, ...], x: float) -> float:
    return sum(coefficient * x**power for power, coefficient in enumerate(coefficients))
