"""Cutting numbers into bins of equal count or of equal width."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Doubles
from rlite.numerics.arrays import Floats
from rlite.values import Double, Logical, Value, check_length
from rlite.values.coercion import doubles


def _cut(ctx: Context, x: Floats, breaks: Floats, dots: Dots, right: bool = True) -> Value:
    options = {"include.lowest": Logical.of(True), "right": Logical.of(right), **dict(dots.items())}
    return ctx.invoke("cut", [Double(x), Double(breaks), *options.values()], ["", "", *options])


def _extremes(x: Floats) -> tuple[float, float]:
    known = x[np.isfinite(x)]
    if not len(known):
        raise RError("`x` has no finite values to cut.")
    return float(known.min()), float(known.max())


def _bins(n: int) -> int:
    if n < 1:
        raise RError("`n` must be at least 1.")
    return check_length(n)


def _steps(start: float, width: float, end: float) -> Floats:
    """From `start`, by `width`, to the first step at or past `end`."""
    count = max(math.ceil((end - start) / width - 1e-8), 1)
    return start + width * np.arange(check_length(count + 1))


def _check_width(width: float) -> None:
    if not 1e-300 < width < math.inf:
        raise RError("The width of a bin must be a positive number.")


@builtin("cut_number")
def cut_number(ctx: Context, x: Doubles, n: int, dots: Dots = NO_DOTS) -> Value:
    """A factor of `n` bins that hold about as many values each. Other arguments go to `cut`.

    > table(cut_number(cars$dist, 2))
    """
    breaks = doubles(ctx.apply("quantile", x, np.linspace(0, 1, _bins(n) + 1), na_rm=True))
    if len(np.unique(breaks)) < len(breaks):
        raise RError(f"Insufficient data values to produce {n} bins.")
    return _cut(ctx, x, breaks, dots)


@builtin("cut_interval")
def cut_interval(
    ctx: Context,
    x: Doubles,
    n: int | None = None,
    length: float | None = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """A factor of `n` bins of equal width, or of bins of a `length`.

    > table(cut_interval(cars$dist, 2))
    """
    low, high = _extremes(x)
    if n is not None and length is None:
        return _cut(ctx, x, np.linspace(low, high, _bins(n) + 1), dots)
    if n is not None or length is None:
        raise RError("Specify exactly one of `n` and `length`.")
    _check_width(length)
    return _cut(ctx, x, _steps(math.floor(low / length) * length, length, high), dots)


@builtin("cut_width")
def cut_width(
    ctx: Context,
    x: Doubles,
    width: float,
    center: float | None = None,
    boundary: float | None = None,
    closed: Literal["right", "left"] = "right",
    dots: Dots = NO_DOTS,
) -> Value:
    """A factor of bins of a width, placed by the `center` or the `boundary` of any one of them.

    > table(cut_width(cars$dist, 50, boundary = 0))
    """
    _check_width(width)
    if center is not None and boundary is not None:
        raise RError("Only one of `boundary` and `center` may be specified.")
    edge = (center or 0) - width / 2 if boundary is None else boundary
    if not math.isfinite(edge):
        raise RError("`boundary` and `center` must be finite.")
    low, high = _extremes(x)
    start = edge + math.floor((low - edge) / width) * width
    return _cut(ctx, x, _steps(start, width, high), dots, closed == "right")
