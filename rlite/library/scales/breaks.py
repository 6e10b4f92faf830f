"""Functions that choose the breaks of a scale."""

from __future__ import annotations

import math

import numpy as np

from rlite.errors import RError
from rlite.graphics.date_ticks import DAY
from rlite.graphics.grammar.breaks import calendar_breaks, extended_breaks, log_breaks, multiples
from rlite.interpreter.builtins import as_builtin, builtin
from rlite.interpreter.parameters import Context
from rlite.numerics.arrays import Floats
from rlite.values import Character, Double, Function, Value
from rlite.values.coercion import doubles


@builtin("breaks_pretty")
@builtin("pretty_breaks")
def breaks_pretty(n: int = 5) -> Value:
    """A function for the `breaks` of a scale, which gives about `n` round ones.

    > breaks_pretty(3)(c(0, 95))
    """

    def breaks(ctx: Context, x: Value) -> Value:
        return ctx.apply("pretty", x, n=n)

    return as_builtin(breaks)


def _range(x: Value) -> tuple[float, float]:
    known = doubles(x)[np.isfinite(doubles(x))]
    if not len(known):
        raise RError("Breaks need a finite range.")
    return float(known.min()), float(known.max())


@builtin("breaks_width")
@builtin("date_breaks")
def breaks_width(width: Value, offset: float = 0) -> Value:
    """A function that gives breaks `width` apart: a number, or for dates text such as "2 years".

    > breaks_width(25)(c(10, 90))
    """
    if len(width) != 1:
        raise RError("`width` must be one number, or one length of time.")

    def breaks(x: Value) -> Value:
        if isinstance(width, Character):
            found = calendar_breaks(width.strings()[0], DAY if x.inherits("Date") else 1)(
                *_range(x)
            )
        else:
            found = multiples(doubles(width)[0], *_range(x))
        return Double(found + offset).with_class(*x.classes)

    return as_builtin(breaks)


@builtin("breaks_extended")
@builtin("extended_breaks")
def breaks_extended(n: int = 5) -> Value:
    """A function that gives about `n` breaks, as a scale of numbers does by itself.

    > breaks_extended(8)(c(10, 90))
    """

    def breaks(x: Value) -> Floats:
        return extended_breaks(*_range(x), min(max(n, 2), 100))

    return as_builtin(breaks)


@builtin("breaks_log")
@builtin("log_breaks")
def breaks_log(n: int = 5, base: float = 10) -> Value:
    """A function that gives about `n` breaks at powers of `base` and their round multiples.

    > breaks_log()(c(1, 1e6))
    """

    def breaks(x: Value) -> Floats:
        low, high = _range(x)
        if not (low > 0 and 1 < base < math.inf):
            raise RError("Logarithmic breaks need a positive range, and a `base` above 1.")
        return log_breaks(low, high, min(max(n, 2), 100), base)

    return as_builtin(breaks)


@builtin("trans_breaks")
def trans_breaks(trans: Function, inv: Function, n: int = 5) -> Value:
    """A function that gives breaks which are round after `trans`.

    > trans_breaks("log10", function(x) 10^x)(c(1, 1e6))
    """

    def breaks(ctx: Context, x: Value) -> Value:
        return ctx.apply(inv, ctx.apply("pretty", ctx.apply(trans, x), n=n))

    return as_builtin(breaks)
