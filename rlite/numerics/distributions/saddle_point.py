"""Poisson and binomial terms without the cancellation of large log-factorials (Loader, 2000).

The counts need not be whole, so the gamma, beta and F densities are built from these too.
"""

from __future__ import annotations

import numpy as np
from scipy import special

from rlite.numerics.arrays import Floats
from rlite.numerics.cases import (
    Reals,
    anywhere,
    choose,
    everywhere,
    floats,
    on_arrays,
    patch,
)

LOG_TWO_PI = 1.8378770664093456

_STIRLING_SERIES = (1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188, -691 / 360360)
_SERIES_START = 16
_MANY = 64


def _stirling_series(n: Reals) -> Floats:
    inverse_square = 1 / np.square(n)
    total = _STIRLING_SERIES[-1] * inverse_square
    for coefficient in _STIRLING_SERIES[-2:0:-1]:
        total += coefficient
        total *= inverse_square
    return floats((total + _STIRLING_SERIES[0]) / n)


@on_arrays
def _stirling_recurrence(n: Floats) -> Floats:
    """Step up to where the series holds, in extended precision because each step cancels."""
    steps = n.astype(np.longdouble)[:, np.newaxis] + np.arange(_SERIES_START)
    gained = ((steps + 0.5) * np.log1p(1 / steps) - 1).sum(axis=1)
    return floats(gained + _stirling_series(n + _SERIES_START))


_SMALL_HALVES = np.r_[np.inf, _stirling_recurrence(np.arange(1, 2 * _SERIES_START) / 2)]


def _small_stirling_error(n: Floats) -> Floats:
    distinct, places = np.unique(n, return_inverse=True) if n.size > _MANY else (n, None)
    errors = _stirling_recurrence(distinct)
    return errors if places is None else errors[places]


def stirling_error(n: Reals) -> Floats:
    """log(n!) less Stirling's approximation to it."""
    small = (n >= 0) & (n < _SERIES_START)
    if not anywhere(small):
        return _stirling_series(n)
    halves = choose(small, 2 * n, 0.0)
    places = halves.astype(np.intp) if halves.ndim else int(halves)
    errors = _SMALL_HALVES[places]
    if not everywhere(small):
        errors = np.where(small, errors, _stirling_series(n))
    return patch(errors, halves != places, _small_stirling_error, n)


def _deviance_series(x: Floats, mean: Floats) -> Floats:
    ratio = (x - mean) / (x + mean)
    total, term, square = (x - mean) * ratio, 2 * x * ratio, ratio * ratio
    for odd in range(3, 19, 2):
        term = term * square
        total = total + term / odd
    return total


def _log_quotient(x: Floats, mean: Floats) -> Floats:
    return np.log(x) - np.log(mean)


def deviance(x: Reals, mean: Reals) -> Floats:
    """x log(x / mean) + mean - x, which nearly cancels when x is close to the mean."""
    log_ratio = np.log(floats(x) / mean)
    log_ratio = patch(log_ratio, abs(log_ratio) == np.inf, _log_quotient, x, mean)
    close = np.abs(x - mean) < 0.1 * (x + mean)
    direct = choose(x > mean, x * (log_ratio - 1) + mean, x * log_ratio + mean - x)
    return patch(direct, close, _deviance_series, x, mean)


def log_poisson_term(count: Reals, mean: Reals) -> Floats:
    """log(mean^count exp(-mean) / count!)."""
    term = -stirling_error(count) - deviance(count, mean) - 0.5 * (LOG_TWO_PI + np.log(count))
    term = choose((count < 0) | (abs(count + mean) == np.inf), -np.inf, term)
    return choose(count == 0, -mean, term)


def log_binomial_term(successes: Reals, failures: Reals, p: Reals, q: Reals) -> Floats:
    """The log of the binomial probability. Both p and q = 1 - p are given, to keep their digits."""
    n = successes + failures
    exponent = stirling_error(n) - stirling_error(successes) - stirling_error(failures)
    exponent = exponent - deviance(successes, n * p) - deviance(failures, n * q)
    share = floats(successes) / n
    log_rest = choose(share < 0.99, np.log1p(-share), np.log(floats(failures) / n))
    term = exponent - 0.5 * (LOG_TWO_PI + np.log(successes) + log_rest)
    term = patch(term, successes == 0, _log_power, n, q, p)
    term = patch(term, failures == 0, _log_power, n, p, q)
    return choose((successes < 0) | (failures < 0), -np.inf, term)


def _log_power(n: Floats, p: Floats, q: Floats) -> Floats:
    return choose(p > q, floats(special.xlog1py(n, -q)), floats(special.xlogy(n, p)))
