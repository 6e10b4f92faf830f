"""Interpolation between points, and empirical distribution functions."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal, TypeAlias

import numpy as np

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Doubles, Function
from rlite.library.base.output.printing import print_settings
from rlite.library.stats.inference.samples import sample
from rlite.library.stats.smoothing.smoothers import coordinates
from rlite.numerics.arrays import Floats
from rlite.render.elements import format_number
from rlite.render.settings import PrintSettings
from rlite.stats.interpolation import Interpolant, empirical_cdf
from rlite.stats.quantile_plots import plotting_positions
from rlite.syntax.deparse import deparse_line
from rlite.values import NULL, Character, Double, Value
from rlite.values.coercion import doubles
from rlite.values.conversion import to_r
from rlite.values.environments import Environment
from rlite.values.language import MISSING, Call, Closure, Symbol
from rlite.values.vectors import NA_REAL, check_length

Ties: TypeAlias = Literal["ordered"] | Function
Joining: TypeAlias = Literal["linear", "constant"]

_NA_OUTSIDE = np.array([1.0])


@builtin("approx")
def approx(
    ctx: Context,
    x: Value,
    y: Value | None = None,
    xout: Value | None = None,
    method: Joining = "linear",
    n: int = 50,
    yleft: float | None = None,
    yright: float | None = None,
    rule: Doubles = _NA_OUTSIDE,
    f: float = 0.0,
    ties: Ties | None = None,
    na_rm: bool = True,
) -> dict[str, object]:
    """Interpolate between points, by lines or steps, at `xout` or at `n` even places.

    Outside the points the value is `NA`, or with `rule = 2` that of the nearest point. The
    function `ties`, by default the mean, merges the values at a repeated `x`.

    > approx(c(1, 2, 4), c(10, 20, 60), xout = c(1.5, 3, 5))
    """
    curve = _interpolant(*ordered_points(ctx, x, y, ties, na_rm), method, yleft, yright, rule, f)
    if xout is None:
        if n < 1:
            raise RError("'approx' requires n >= 1")
        xout = Double(np.linspace(curve.x[0], curve.x[-1], check_length(n)))
    return {"x": xout, "y": curve(doubles(xout))}


@builtin("approxfun")
def approxfun(
    ctx: Context,
    x: Value,
    y: Value | None = None,
    method: Joining = "linear",
    yleft: float | None = None,
    yright: float | None = None,
    rule: Doubles = _NA_OUTSIDE,
    f: float = 0.0,
    ties: Ties | None = None,
    na_rm: bool = True,
) -> Value:
    """A function that interpolates between points as `approx` does.

    > approxfun(c(1, 2, 4), c(10, 20, 60), rule = 2)(0:5)
    """
    curve = _interpolant(*ordered_points(ctx, x, y, ties, na_rm), method, yleft, yright, rule, f)
    return as_function(ctx, curve, {})


@builtin("ecdf")
def ecdf(ctx: Context, x: Value) -> Value:
    """A function that gives the share of `x` at or below each of its arguments.

    > ecdf(cars$speed)(c(10, 20))
    """
    values = sample(x, "x")
    if not len(values):
        raise RError("'x' must have 1 or more non-missing values")
    function = as_function(ctx, empirical_cdf(values), {"nobs": len(values)})
    return function.with_class("ecdf", "stepfun", "function").with_attr("call", ctx.call)


@builtin("knots", method="stepfun")
def knots(Fn: Closure) -> Value:
    """The places where a step function jumps.

    > knots(ecdf(c(3, 1, 3)))
    """
    return Fn.env.get("x") or NULL


@builtin("quantile", method="ecdf")
def quantile_ecdf(ctx: Context, x: Closure, dots: Dots = NO_DOTS) -> Value:
    """The quantiles of the sample behind an empirical distribution function.

    > quantile(ecdf(cars$speed), 0.9)
    """
    places, shares, size = (doubles(x.env.get(name) or NULL) for name in ("x", "y", "nobs"))
    values = places.repeat(np.diff(shares * size, prepend=0).round().astype(np.intp))
    return ctx.forward("quantile", Double(values), dots=dots)


@builtin("summary", method="ecdf")
def summarize_ecdf(ctx: Context, object: Closure, dots: Dots = NO_DOTS) -> Value:
    """The quartiles and the mean of the places where an empirical distribution function jumps.

    > summary(ecdf(cars$speed))
    """
    places = knots(object)
    header = f"Empirical CDF:\t  {len(places)} unique values with summary\n"
    summary = ctx.forward("summary", places, dots=dots).with_class("summary.ecdf")
    return summary.with_attr("header", to_r(header))


@builtin("print", method="summary.ecdf", visible=False)
def print_ecdf_summary(ctx: Context, x: Value, dots: Dots = NO_DOTS) -> Value:
    """Show the summary of an empirical distribution function."""
    ctx.apply("cat", x.attrs.get("header", NULL))
    ctx.forward("print", x.without_attrs("header").with_class("summaryDefault", "table"), dots=dots)
    return x


@builtin("print", method="ecdf", visible=False)
def print_ecdf(ctx: Context, x: Closure, digits: int | None = None) -> Value:
    """Print the first and last places where an empirical distribution function jumps.

    > print(ecdf(cars$speed))
    """
    settings = print_settings(ctx).for_summary(digits, fewer=2)
    places, call = doubles(knots(x)), deparse_line(x.attrs.get("call", NULL))
    ctx.write(f"Empirical CDF \nCall: {call}\n x[1:{len(places)}] = {abridged(places, settings)}\n")
    return x


def abridged(numbers: Floats, settings: PrintSettings, most: int = 5) -> str:
    """All of a few numbers, or else the first three and the last two."""
    ends = numbers if len(numbers) <= most else numbers[[0, 1, 2, -2, -1]]
    texts = [format_number(one, settings).rjust(settings.digits + 1) for one in ends.tolist()]
    texts[3:3] = [" ..."] * (len(numbers) > most)
    return ", ".join(texts)


@builtin("ppoints")
def ppoints(n: Value, a: float | None = None) -> Floats:
    """Evenly spread probabilities for `n` sorted values, or for a vector that long.

    > qnorm(ppoints(5))
    """
    count = max(float(doubles(n)[0]), 0) if len(n) == 1 else len(n)
    check_length(count)
    return plotting_positions(count, a)


def ordered_points(
    ctx: Context, x: Value, y: Value | None, ties: Ties | None, na_rm: bool
) -> tuple[Floats, Floats]:
    """The usable points in order, with one for each distinct `x` unless `ties` is "ordered"."""
    xs, ys = coordinates(ctx, x, y)
    missing = np.isnan(xs) | (np.isnan(ys) & na_rm)
    if missing.any() and not na_rm:
        raise RError("approx(x,y, .., na.rm=FALSE): NA values in x are not allowed")
    xs, ys = xs[~missing], ys[~missing]
    if ties == "ordered":
        return xs, ys
    order = xs.argsort(kind="stable")
    distinct, starts, sizes = np.unique(xs[order], return_index=True, return_counts=True)
    if len(distinct) == len(xs):
        return distinct, ys[order]
    if ties is None:
        warn("collapsing to unique 'x' values", "Their y values are averaged; see 'ties'.")
        return distinct, np.add.reduceat(ys[order], starts) / sizes
    merged = [doubles(ctx.apply(ties, run)) for run in np.split(ys[order], starts[1:])]
    if any(len(value) != 1 for value in merged):
        raise RError("'ties' must give one value for each group of ties")
    return distinct, np.concatenate(merged)


def _interpolant(
    x: Floats,
    y: Floats,
    method: Joining,
    left: float | None,
    right: float | None,
    rule: Floats,
    f: float,
) -> Interpolant:
    if len(x) < 2 and method == "linear":
        raise RError("need at least two non-NA values to interpolate")
    if not len(x):
        raise RError("zero non-NA points")
    if len(rule) not in (1, 2) or not 0 <= f <= 1:
        raise RError("invalid 'rule' or 'f'", "'rule' is 1 or 2 for each end; 'f' is from 0 to 1.")
    if left is None:
        left = NA_REAL if rule[0] == 1 else y[0]
    if right is None:
        right = NA_REAL if rule[-1] == 1 else y[-1]
    return Interpolant(x, y, left, right, f if method == "constant" else None)


def as_function(ctx: Context, curve: Interpolant, extra: Mapping[str, object]) -> Closure:
    """An R function that keeps the points in its environment, where R's scripts look for them."""
    settings = {
        "x": curve.x,
        "y": curve.y,
        "method": "linear" if curve.step is None else "constant",
        "yleft": float(curve.left),
        "yright": float(curve.right),
        "f": float(curve.step or 0),
        "na.rm": False,
    }
    arguments = {"xout": Symbol("v"), "ties": Character.of("ordered")}
    arguments |= {name: Symbol(name) for name in settings}
    interpolate = Call("::", [Symbol("stats"), Symbol("approx")])
    body = Call("$", [Call(interpolate, list(arguments.values()), list(arguments)), Symbol("y")])
    variables = {name: to_r(value) for name, value in {**settings, **extra}.items()}
    return Closure({"v": MISSING}, body, Environment(ctx.env, variables))
