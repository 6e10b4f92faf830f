"""Sums, means and variances that are right to the last digit, using only doubles.

R adds in extended precision, and it shows: the mean of `mtcars$mpg` is 20.090625 on paper, and
whether it prints as 20.09062 or 20.09063 hangs on the last bit. Many machines have no long double,
so a sum is carried here as two doubles, a rounded value and what the rounding left over.

Short arrays go to `math.fsum`. Long ones are cut at a power of two, by adding and subtracting it
(Rump, Ogita and Oishi, 2008). The leading parts then add with no error in any order, and the rest
is too small for its errors to matter.
"""

import math

import numpy as np

from rlite.numerics.arrays import Floats, Real
from rlite.numerics.error_free import halves, two_sum

_SHORT = 400
# Small enough that a block and its scratch space stay in the processor's cache.
_BLOCK = 1 << 15
_HUGE = 2.0**960


def total(x: Floats) -> float:
    """The sum of a flat array."""
    return _sum_and_remainder(x)[0]


def mean(x: Floats) -> float:
    """The mean of a flat array; NaN if it is empty."""
    if not len(x):
        return math.nan
    rounded, remainder = _sum_and_remainder(x)
    if abs(rounded) < _HUGE:
        return _quotient(rounded, remainder, float(len(x)))
    if np.isfinite(x).all():  # The sum may overflow, but the mean cannot.
        return mean(x * 2.0**-128) * 2.0**128
    return rounded


def variance(x: Floats) -> float:
    """The sample variance of two or more values, from their deviations about the mean."""
    centre = mean(x)
    if len(x) <= _SHORT and abs(centre) < _HUGE:
        # The variance of a few short decimals can lie just halfway between two printed values.
        with np.errstate(all="ignore"):
            deviations, lost = two_sum(x, np.array(-centre))
            high, low = halves(deviations)
            rest = low @ (high + deviations) + 2 * (lost @ deviations)
            rounded, remainder = _sum_and_remainder(high * high)
        if rounded < _HUGE:
            return _quotient(rounded, remainder + float(rest), len(x) - 1.0)
    blocks = (x[start : start + _BLOCK] - centre for start in range(0, len(x), _BLOCK))
    return total(np.array([np.square(block, out=block).sum() for block in blocks])) / (len(x) - 1)


def column_totals(x: Floats) -> Floats:
    """The sum of each column of a matrix."""
    return _column_sums_and_remainders(x)[0]


def column_means(x: Floats, counts: Floats | None = None) -> Floats:
    """The sum of each column over its count, which by default is the number of rows."""
    counts = np.full(x.shape[1], float(len(x))) if counts is None else counts
    rounded, remainder = _column_sums_and_remainders(x)
    with np.errstate(all="ignore"):
        means = _quotient(rounded, remainder, counts)
        return np.where(np.isfinite(means), means, rounded / counts)


def running_totals(x: Floats) -> Floats:
    """Cumulative sums along the last axis, each corrected for the roundings before it."""
    totals = np.empty(x.shape)
    carried = drift = np.zeros((*x.shape[:-1], 1))
    for start in range(0, x.shape[-1], _BLOCK):
        block = x[..., start : start + _BLOCK]
        with np.errstate(all="ignore"):
            sums = np.concatenate((carried, block), axis=-1).cumsum(axis=-1)
            _, errors = two_sum(sums[..., :-1], block)
        if start:
            errors[..., :1] += drift
        carried, drift = sums[..., -1:], errors[..., -1:]
        if np.count_nonzero(np.isfinite(carried)) < carried.size:
            errors[~np.isfinite(errors)] = 0
        errors.cumsum(axis=-1, out=errors)
        np.add(sums[..., 1:], errors, out=totals[..., start : start + _BLOCK])
    return totals


def _sum_and_remainder(x: Floats) -> tuple[float, float]:
    terms = x.tolist() if len(x) <= _SHORT else _partial_sums(x)
    try:
        rounded = math.fsum(terms)
        terms.append(-rounded)
        return rounded, math.fsum(terms) if math.isfinite(rounded) else 0.0
    except (OverflowError, ValueError):
        with np.errstate(all="ignore"):
            return float((x * 2.0**-64).sum()) * 2.0**64, 0.0


def _partial_sums(x: Floats) -> list[float]:
    """A few doubles with the same sum as `x`."""
    terms: list[float] = []
    scratch = np.empty(min(len(x), _BLOCK))
    with np.errstate(all="ignore"):
        for start in range(0, len(x), _BLOCK):
            block = x[start : start + _BLOCK]
            bound = len(block) * float(max(block.max(), -block.min()))
            if not bound < _HUGE:
                terms.append(float(block.sum()))
                continue
            cut = math.ldexp(2.0, math.frexp(bound)[1])
            part = np.add(block, cut, out=scratch[: len(block)])
            part -= cut
            terms.append(float(part.sum()))
            terms.append(float(np.subtract(block, part, out=part).sum()))
    return terms


def _column_sums_and_remainders(x: Floats) -> tuple[Floats, Floats]:
    rounded, remainder = np.zeros((2, x.shape[1]))
    if len(x) > _BLOCK // 4:
        for at, column in enumerate(x.T):
            rounded[at], remainder[at] = _sum_and_remainder(column)
    elif len(x):
        width = _BLOCK // len(x)
        for start in range(0, x.shape[1], width):
            span = slice(start, start + width)
            rounded[span], remainder[span] = _sum_block_of_columns(x[:, span])
    return rounded, remainder


def _sum_block_of_columns(x: Floats) -> tuple[Floats, Floats]:
    # numpy reduces quickly only along long runs of memory.
    x = np.ascontiguousarray(x) if len(x) < x.shape[1] else x
    with np.errstate(all="ignore"):
        bounds = np.abs(x).sum(axis=0)
        cuts = np.ldexp(2.0, np.frexp(bounds)[1])
        part = x + cuts
        part -= cuts
        leading = part.sum(axis=0)
        rest = np.subtract(x, part, out=part).sum(axis=0)
        rounded, remainder = two_sum(leading, rest)
        if (unusual := ~(bounds < _HUGE)).any():
            rounded[unusual], remainder[unusual] = x[:, unusual].sum(axis=0), 0
    return rounded, remainder


def _quotient(rounded: Real, remainder: Real, count: Real) -> Real:
    """A two-part sum over a count, rounded once (Dekker, 1971)."""
    guess = rounded / count
    guess_high, guess_low = halves(guess)
    count_high, count_low = halves(count)
    left = rounded - guess_high * count_high - guess_low * count_high - guess * count_low
    return guess + (left + remainder) / count
