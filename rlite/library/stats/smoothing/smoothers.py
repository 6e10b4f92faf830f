"""Smooth curves through a scatter of points."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlite.errors import RError, caution
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles
from rlite.numerics.arrays import Floats
from rlite.stats import smoothing
from rlite.values import NULL, Character, List, Value
from rlite.values.attributes import describe
from rlite.values.coercion import doubles
from rlite.values.vectors import check_length, with_na


def coordinates(ctx: Context, x: Value, y: Value | None) -> tuple[Floats, Floats]:
    """Points given as two vectors, or as anything else that `plot` takes."""
    if y is None:
        both = ctx.apply("xy.coords", x)
        assert isinstance(both, List)
        x, y = both.get("x") or NULL, both.get("y") or NULL
    for name, value in (("x", x), ("y", y)):
        if isinstance(value, Character | List):
            raise RError(f"'{name}' must be a numeric vector", f"It is {describe(value)}.")
    if len(x) != len(y):
        raise RError("'x' and 'y' lengths differ", f"'x' has {len(x)} values and 'y' {len(y)}.")
    return doubles(x), doubles(y)


def finite_coordinates(ctx: Context, x: Value, y: Value | None) -> tuple[Floats, Floats]:
    """`coordinates`, of which there must be some, and none missing or infinite."""
    xs, ys = coordinates(ctx, x, y)
    if not len(xs):
        raise RError("invalid input", "There are no points.")
    if count := np.count_nonzero(~np.isfinite(xs + ys)):
        raise RError(
            "missing or infinite values in inputs are not allowed",
            f"They affect {count} of the {len(xs)} points. Drop those with complete.cases(x, y).",
        )
    return xs, ys


@builtin("lowess")
def lowess(
    ctx: Context,
    x: Value,
    y: Value | None = None,
    f: float = 2 / 3,
    iter: int = 3,
    delta: float | None = None,
) -> dict[str, Floats]:
    """A robust smooth curve, from lines fitted to the nearest fraction `f` of the points.

    Points with a missing value are left out with a warning.

    > lowess(women$height, women$weight, f = 0.5)
    """
    if not 0 < f < np.inf:
        raise RError("'f' must be finite and > 0")
    if iter < 0:
        raise RError("'iter' must be finite and >= 0")
    if delta is not None and not 0 <= delta < np.inf:
        raise RError("'delta' must be finite and > 0")
    return smoothing.lowess(*usable_points(ctx, x, y), f, iter, delta)._asdict()


@builtin("ksmooth")
def ksmooth(
    ctx: Context,
    x: Value,
    y: Value,
    kernel: Literal["box", "normal"] = "box",
    bandwidth: float = 0.5,
    range_x: Doubles | None = None,
    n_points: int | None = None,
    x_points: Doubles | None = None,
) -> dict[str, Floats]:
    """Weighted means of `y` near each of `x.points`, or of `n.points` across `range.x`.

    The kernel's quartiles lie a quarter of `bandwidth` to either side.

    > ksmooth(cars$speed, cars$dist, "normal", bandwidth = 4, n.points = 5)
    """
    xs, ys = usable_points(ctx, x, y)
    if not 0 < bandwidth < np.inf:
        raise RError("'bandwidth' must be a positive number")
    if x_points is None:
        ends = np.array([xs.min(), xs.max()]) if range_x is None else range_x
        if len(ends) != 2 or not np.isfinite(ends).all():
            raise RError("'range.x' must be two finite numbers")
        count = max(100, len(xs)) if n_points is None else check_length(n_points)
        x_points = np.linspace(ends[0], ends[1], count)
    at = np.sort(x_points[~np.isnan(x_points)])
    means = smoothing.kernel_regression(xs, ys, at, kernel, bandwidth)
    return {"x": at, "y": with_na(means)}


def usable_points(ctx: Context, x: Value, y: Value | None) -> tuple[Floats, Floats]:
    """`coordinates`, without those that are missing or infinite."""
    xs, ys = coordinates(ctx, x, y)
    finite = np.isfinite(xs + ys)
    if not finite.any():
        raise RError("invalid input", "There are no points with finite coordinates.")
    if not finite.all():
        caution(f"{len(xs) - finite.sum()} points with missing or infinite values were left out")
    return xs[finite], ys[finite]
