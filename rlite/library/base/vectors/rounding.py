"""Rounding numbers."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.library.base.vectors.elementary import Numbers, map_numbers, map_pairs
from rlite.numerics import rounding
from rlite.numerics.arrays import Floats
from rlite.values import Atomic, Double
from rlite.values.coercion import doubles

# More digits than any double has on either side of the point.
_ALL_DIGITS = 400


@builtin("round", group="Math", scalar=lambda x: float(round(x)))
def round_(x: Numbers, digits: Numbers | None = None) -> Double:
    """Round to a number of decimal places, by default none. A half goes to the even digit.

    > round(c(0.5, 1.5, 2.567), 0)
    > round(1234.567, -2)
    """
    return map_numbers(np.rint, x) if digits is None else _to_digits(rounding.round_to, x, digits)


@builtin("signif", group="Math")
def signif(x: Numbers, digits: Numbers | None = None) -> Double:
    """Round to a number of significant digits, by default 6.

    > signif(123456, 2)
    """
    return _to_digits(rounding.signif, x, digits or Double.of(6))


@builtin("floor", group="Math", scalar=lambda x: float(math.floor(x)))
def floor(x: Numbers) -> Double:
    """Round down to a whole number.

    > floor(c(-1.5, 1.5))
    """
    return map_numbers(np.floor, x)


@builtin("ceiling", group="Math", scalar=lambda x: float(math.ceil(x)))
def ceiling(x: Numbers) -> Double:
    """Round up to a whole number.

    > ceiling(c(-1.5, 1.5))
    """
    return map_numbers(np.ceil, x)


@builtin("trunc", group="Math", scalar=lambda x: float(math.trunc(x)))
def trunc(x: Numbers) -> Double:
    """Round towards zero.

    > trunc(c(-1.5, 1.5))
    """
    return map_numbers(np.trunc, x)


@builtin("zapsmall")
def zapsmall(ctx: Context, x: Numbers, digits: float | None = None) -> Double:
    """Round so that numbers which are tiny beside the largest become 0.

    > zapsmall(c(1, 1e-20))
    """
    places = doubles(ctx.options["digits"]).item(0) if digits is None else digits
    if math.isnan(places):
        raise RError("invalid 'digits'", "Give a number, such as 7.")
    return map_numbers(partial(rounding.zap_small, digits=_whole_digits(places)), x)


def _to_digits(rounder: Callable[[Floats, int], Floats], x: Atomic, digits: Atomic) -> Double:
    if len(digits) == 1 and not digits.has_na():
        places = _whole_digits(digits.data.item(0))
        return map_numbers(lambda data: rounder(data, places), x)
    return map_pairs(partial(_each_to_its_digits, rounder), x, digits)


def _each_to_its_digits(
    rounder: Callable[[Floats, int], Floats], x: Floats, digits: Floats
) -> Floats:
    rounded = np.full(len(x), np.nan)
    for places in np.unique(digits[~np.isnan(digits)]).tolist():
        chosen = digits == places
        rounded[chosen] = rounder(x[chosen], _whole_digits(places))
    return rounded


def _whole_digits(digits: float) -> int:
    return math.floor(max(-_ALL_DIGITS, min(digits, _ALL_DIGITS)) + 0.5)
