"""Splines and step functions through given points, and running medians."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlite.errors import RError, warn
from rlite.interpreter.builtins import as_builtin, builtin
from rlite.interpreter.parameters import Context, Doubles
from rlite.library.base.output.printing import print_settings
from rlite.library.stats.smoothing.interpolation import Ties, abridged, as_function, ordered_points
from rlite.numerics.arrays import Floats
from rlite.stats.cubic_splines import Ends, Spline, cubic_spline
from rlite.stats.interpolation import Interpolant
from rlite.stats.running_medians import running_medians, with_smooth_ends
from rlite.syntax.deparse import deparse_line
from rlite.values import NULL, Closure, Double, Integer, Value
from rlite.values.coercion import doubles
from rlite.values.vectors import check_length


def _spline(ctx: Context, x: Value, y: Value | None, method: Ends, ties: Ties | None) -> Spline:
    places, heights = ordered_points(ctx, x, y, ties, True)
    if not len(places):
        raise RError("zero non-NA points")
    if not (np.diff(places) > 0).all() or not np.isfinite(places).all():
        raise RError("'x' must be finite and strictly increasing")
    return cubic_spline(places, heights, method)


@builtin("spline")
def spline(
    ctx: Context,
    x: Value,
    y: Value | None = None,
    n: int | None = None,
    method: Ends = "fmm",
    xmin: float | None = None,
    xmax: float | None = None,
    xout: Doubles | None = None,
    ties: Ties | None = None,
) -> dict[str, Floats]:
    """The cubic spline through some points, at `xout` or at `n` even places.

    > spline(1:4, c(1, 4, 9, 16), n = 7)
    """
    curve = _spline(ctx, x, y, method, ties)
    if xout is None:
        if n is not None and n < 1:
            raise RError("'spline' requires n >= 1")
        ends = (curve.x[0] if xmin is None else xmin, curve.x[-1] if xmax is None else xmax)
        xout = np.linspace(*ends, check_length(n or 3 * len(curve.x)))
    return {"x": xout, "y": curve(xout)}


@builtin("splinefun")
def spline_function(
    ctx: Context, x: Value, y: Value | None = None, method: Ends = "fmm", ties: Ties | None = None
) -> Value:
    """The cubic spline through some points, as a function of `x` and `deriv`.

    > splinefun(1:4, c(1, 4, 9, 16))(2.5, deriv = 1)
    """
    curve = _spline(ctx, x, y, method, ties)

    def evaluate(x: Doubles, deriv: int = 0) -> Floats:
        if not 0 <= deriv <= 3:
            raise RError("'deriv' must be between 0 and 3")
        return curve(x, deriv)

    return as_builtin(evaluate)


@builtin("stepfun")
def step_function(
    ctx: Context, x: Doubles, y: Doubles, f: float | None = None, *, right: bool = False
) -> Value:
    """The function that jumps at each `x` to the next of the levels `y`.

    > stepfun(1:2, c(10, 20, 30))(c(0.5, 1, 2.5))
    """
    if not len(x):
        raise RError("'x' must have length >= 1")
    if not (np.diff(x) >= 0).all():
        raise RError("stepfun: 'x' must be ordered increasingly")
    if len(y) != len(x) + 1:
        raise RError("'y' must be one longer than 'x'")
    curve = Interpolant(x, y[:-1] if right else y[1:], y[0], y[-1], right if f is None else f)
    function = as_function(ctx, curve, {"levels": y})
    return function.with_class("stepfun", "function").with_attr("call", ctx.call)


@builtin("print", method="stepfun", visible=False)
def print_step_function(ctx: Context, x: Closure, digits: int | None = None) -> Value:
    """Show the first and last places where a step function jumps, and its levels."""
    settings = print_settings(ctx).for_summary(digits, fewer=2)
    places, levels = (doubles(x.env.get(name) or NULL) for name in ("x", "levels"))
    ctx.write(
        f"Step function\nCall: {deparse_line(x.attrs.get('call', NULL))}\n"
        f" x[1:{len(places)}] = {abridged(places, settings)}\n"
        f"{len(levels)} plateau levels = {abridged(levels, settings)}\n"
    )
    return x


@builtin("runmed")
def runmed(x: Doubles, k: int, endrule: Literal["median", "keep", "constant"] = "median") -> Value:
    """Running medians of `k` values, an odd number.

    > runmed(c(1, 5, 2, 8, 3, 9, 4), 3)
    """
    if k < 0:
        raise RError("'k' must be positive")
    if np.isnan(x).any():
        raise RError("runmed(x, ..): have NAs in x", "Drop or fill in the missing values first.")
    if k % 2 == 0:
        warn(f"'k' must be odd!  Changing 'k' to {(k := k + 1)}")
    if k > len(x) > 0:
        warn(f"'k' is bigger than 'n'!  Changing 'k' to {(k := len(x) - 1 + len(x) % 2)}")
    smooth, half = running_medians(x, k) if len(x) else x, k // 2
    if endrule == "median" and len(x):
        smooth = with_smooth_ends(smooth, k)
    elif endrule == "constant":
        smooth = smooth[np.arange(len(x)).clip(half, len(x) - 1 - half)]
    return Double(smooth, {"k": Integer.of(k)})
