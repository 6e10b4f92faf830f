"""Poisson mixtures, of which the noncentral chi-squared, beta and F distributions are made."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from rlite.errors import RError
from rlite.numerics.arrays import Floats, Mask
from rlite.numerics.cases import (
    Reals,
    choose,
    floats,
    on_arrays,
    patch,
)
from rlite.numerics.distributions.saddle_point import log_poisson_term
from rlite.numerics.distributions.search import first_count
from rlite.numerics.distributions.tails import from_log, log_complement

# Enough strides on each side of the largest term for the rest to fall below rounding.
_STRIDES = np.arange(-70.0, 71.0)
_BLOCK = 1024
_LARGEST_NCP = 1e10


def log_mixture(log_term: Callable[..., Floats], mean: Reals, *parameters: Reals) -> Floats:
    """The log of the average of `exp(log_term(j, *parameters))` over Poisson counts j.

    The weighted terms rise to one peak, about as wide as the square root of its position. A wide
    peak is so smooth that every h-th term, counted h times, gives the sum to rounding error.
    """

    def weighted(j: Floats, mean: Floats, *parameters: Floats) -> Floats:
        return log_poisson_term(j, mean) + log_term(j, *parameters)

    def is_falling(j: Floats, *columns: Floats) -> Mask:
        return ~(weighted(j + _stride(j), *columns) > weighted(j, *columns))

    def log_sum(peak: Floats, *columns: Floats) -> Floats:
        counts = peak + _stride(peak) * _STRIDES
        terms = choose(counts < 0, -np.inf, weighted(np.maximum(counts, 0), *columns))
        return floats(np.logaddexp.reduce(terms, axis=1) + np.log(_stride(peak[:, 0])))

    @on_arrays
    def in_blocks(*columns: Floats) -> Floats:
        table = np.array([first_count(is_falling, columns[0], *columns), *columns])
        blocks = np.split(table[..., np.newaxis], range(_BLOCK, table.shape[1], _BLOCK), axis=1)
        return np.concatenate([log_sum(*block) for block in blocks])

    if np.any((2 * mean > _LARGEST_NCP) & (mean < np.inf)):
        raise RError("'ncp' is too large", f"The limit is {_LARGEST_NCP:g}.")
    unknown = np.full(np.broadcast(mean, *parameters).shape, np.nan)
    return patch(unknown, (mean >= 0) & (mean < np.inf), in_blocks, mean, *parameters)


def _stride(count: Floats) -> Floats:
    return np.maximum(np.floor(np.sqrt(count) / 3), 1.0)


def mixture_tail(
    log_tail: Callable[..., Floats], mean: Reals, *parameters: Reals, lower_tail: bool, log: bool
) -> Floats:
    """A tail of the mixture, from `log_tail(lower_tail, j, *parameters)` of its components."""

    def tail(lower: bool, *columns: Reals) -> Floats:
        return log_mixture(lambda *arguments: log_tail(lower, *arguments), *columns)

    log_p = tail(lower_tail, mean, *parameters)
    # Close to 1, the other tail has the digits.
    log_p = patch(
        log_p,
        log_p > -0.01,
        lambda *columns: log_complement(tail(not lower_tail, *columns)),
        *(mean, *parameters),
    )
    return from_log(log_p, log)
