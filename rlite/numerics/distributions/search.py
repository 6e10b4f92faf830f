"""Quantiles by search, for distributions and tails that have no direct inverse."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from rlite.numerics.arrays import Floats, Mask
from rlite.numerics.cases import (
    Reals,
    anywhere,
    choose,
    floats,
    only_if,
    patch,
)
from rlite.numerics.distributions.tails import LOG_HALF, log_complement, log_upper_tail, with_ends

Cdf = Callable[..., Floats]

_INFINITY_RANK = int(np.float64(np.inf).view(np.int64))
# A probability that `cdf` returned must map back to its own step, despite rounding.
_STEP_TOLERANCE = 8 * np.finfo(np.float64).eps


def _flatten(*arguments: Reals) -> tuple[tuple[int, ...], list[Floats]]:
    spread = np.broadcast_arrays(*arguments)
    return spread[0].shape, [array.astype(np.float64).ravel() for array in spread]


def continuous_quantile(
    cdf: Cdf, p: Reals, *parameters: Reals, lower_tail: bool, log: bool
) -> Floats:
    """The point where `cdf(x, *parameters)` reaches `p`, sought in the smaller tail."""
    shape, (target, *columns) = _flatten(log_upper_tail(p, False, log), *parameters)
    flipped = target > LOG_HALF
    target = np.where(flipped, log_complement(target), target)
    x = np.full(target.shape, np.nan)
    for lower in (True, False):
        chosen = ((flipped != lower_tail) == lower) & np.isfinite(target)
        if chosen.any():
            x[chosen] = _bisect(cdf, target[chosen], [column[chosen] for column in columns], lower)
    return x.reshape(shape)


def _bisect(cdf: Cdf, log_p: Floats, parameters: list[Floats], lower_tail: bool) -> Floats:
    """Doubles sort as their bit patterns do, so 64 halvings settle any root to the last bit."""
    low = np.full(log_p.shape, -_INFINITY_RANK)
    high = -low
    for _ in range(64):
        middle = (low >> 1) + (high >> 1) + (low & high & 1)
        x = np.copysign(np.abs(middle).view(np.float64), middle)
        tail = cdf(x, *parameters, lower_tail=lower_tail, log=True)
        reached = tail >= log_p if lower_tail else tail <= log_p
        low, high = np.where(reached, low, middle), np.where(reached, middle, high)
    outer = np.where(low == -_INFINITY_RANK, low, high)
    return only_if(~np.isnan(tail), np.copysign(np.abs(outer).view(np.float64), outer))


def first_count(holds: Callable[..., Mask], guess: Reals, *parameters: Reals) -> Floats:
    """The least count k for which `holds(k, *parameters)`, given that it holds from there on.

    Strides double away from the guess until the answer is bracketed, and then the bracket is
    halved. A guess that is not finite is returned as it is.
    """
    probe = floats(np.maximum(np.rint(guess), 0) + np.zeros(np.broadcast(guess, *parameters).shape))
    low, high, stride = floats(-1), choose(probe == probe, np.inf, np.nan), 1.0
    active = probe < np.inf
    while anywhere(active):
        verdict = patch(np.nan, active, holds, probe, *parameters)
        found = verdict == 1
        low, high = choose(verdict == 0, probe, low), choose(found, probe, high)
        middle, gap = np.floor(low / 2 + high / 2), np.spacing(probe)
        step = choose(gap > stride, gap, stride)
        probe = choose(found, high - step, low + step)
        probe = choose(choose(found, middle - probe, probe - middle) > 0, middle, probe)
        active, stride = active & (low < probe) & (probe < high), 2 * stride
    return high


def discrete_quantile(
    cdf: Cdf,
    p: Reals,
    *parameters: Reals,
    guess: Reals,
    support: tuple[Reals, Reals],
    lower_tail: bool,
    log: bool,
) -> Floats:
    """The least count at which `cdf` reaches `p`. A NaN guess marks invalid parameters."""

    def reached(count: Floats, p: Floats, *parameters: Floats) -> Mask:
        tail = cdf(count, *parameters, lower_tail=lower_tail, log=log)
        slack = _STEP_TOLERANCE * np.abs(p)
        return ~(tail < p - slack if lower_tail else tail > p + slack)

    interior = (p > -np.inf) & (p < 0) if log else (p > 0) & (p < 1)
    counts = first_count(
        reached,
        only_if(interior, np.minimum(np.maximum(guess, support[0]), support[1])),
        p,
        *parameters,
    )
    return only_if(guess == guess, with_ends(counts, p, *support, lower_tail, log))
