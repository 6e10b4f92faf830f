"""B-spline and natural spline bases, which remember their knots for prediction."""

from __future__ import annotations

import math

import numpy as np

from rlite.errors import RError, warn
from rlite.formula.memory import function_name
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles, Numeric
from rlite.numerics.arrays import Floats
from rlite.stats.splines import SplineSpace, b_spline_basis, natural_spline_basis, quantile_knots
from rlite.values import NULL, Value
from rlite.values.coercion import doubles
from rlite.values.conversion import matrix, to_r
from rlite.values.language import Call, Symbol
from rlite.values.vectors import NA_REAL, check_length

# The attributes that define each kind of basis, which are also arguments of its function.
_DEFINING = {
    "ns": ("knots", "Boundary.knots", "intercept"),
    "bs": ("degree", "knots", "Boundary.knots", "intercept"),
}
_MOST_COLUMNS = 5000


@builtin("ns")
def ns(
    x: Numeric,
    df: float | None = None,
    knots: Doubles | None = None,
    intercept: bool = False,
    Boundary_knots: Doubles | None = None,
) -> Value:
    """A basis of natural cubic splines: `df` columns with knots at quantiles, or at `knots`.

    > coef(lm(dist ~ splines::ns(speed, df = 3), cars))
    """
    values = _present(x)
    space = _space(values, df, knots, Boundary_knots, 3, intercept, unknotted=1 + intercept)
    return _as_basis(natural_spline_basis(values, space), x, space, "ns")


@builtin("bs")
def bs(
    x: Numeric,
    df: float | None = None,
    knots: Doubles | None = None,
    degree: int = 3,
    intercept: bool = False,
    Boundary_knots: Doubles | None = None,
    warn_outside: bool = True,
) -> Value:
    """A basis of B-splines of a degree: `df` columns with knots at quantiles, or at `knots`.

    > coef(lm(dist ~ splines::bs(speed, knots = c(12, 18)), cars))
    """
    if degree < 1:
        raise RError("'degree' must be integer >= 1")
    values = _present(x)
    space = _space(values, df, knots, Boundary_knots, degree, intercept, degree + intercept)
    if warn_outside and (values != values.clip(*space.boundary)).any():
        warn("some 'x' values beyond boundary knots may cause ill-conditioned bases")
    return _as_basis(b_spline_basis(values, space), x, space, "bs")


@builtin("predict", method="ns")
@builtin("predict", method="bs")
def predict_basis(ctx: Context, object: Value, newx: Value | None = None) -> Value:
    """The same spline basis at new values.

    > predict(splines::ns(women$height, df = 2), c(60, 70))
    """
    if newx is None:
        return object
    kind = "ns" if object.inherits("ns") else "bs"
    return ctx.evaluate(_with_knots(Call(_qualified(kind), [newx]), object, kind), ctx.env)


@builtin("makepredictcall", method="ns")
@builtin("makepredictcall", method="bs")
def makepredictcall_basis(var: Value, call: Value) -> Value:
    """The call of `ns` or `bs` with the knots that it chose written in.

    > makepredictcall(splines::ns(women$height, df = 2), quote(ns(height, df = 2)))
    """
    kind = "ns" if var.inherits("ns") else "bs"
    if not isinstance(call, Call) or function_name(call) != kind:
        return call
    return _with_knots(call, var, kind)


def _with_knots(call: Call, basis: Value, kind: str) -> Call:
    names = call.arg_names
    first = names.index("x" if "x" in names else "")
    settings = [basis.attrs.get(name, NULL) for name in _DEFINING[kind]]
    return call.with_args([call.args[first], *settings], [names[first], *_DEFINING[kind]])


def _qualified(name: str) -> Call:
    return Call("::", [Symbol("splines"), Symbol(name)])


def _present(x: Numeric) -> Floats:
    values = doubles(x)[~x.is_na()]
    if np.isinf(values).any():
        raise RError("'x' contains infinite values")
    return values


def _space(
    x: Floats,
    df: float | None,
    knots: Floats | None,
    boundary: Floats | None,
    degree: int,
    intercept: bool,
    unknotted: int,
) -> SplineSpace:
    """Settle the knots. A basis without any has `unknotted` columns."""
    if boundary is None:
        if not len(x):
            raise RError("'x' has no values that are not missing")
        boundary = x * np.array([7, 9]) / 8 if len(x) == 1 else np.array([x.min(), x.max()])
    if len(boundary) != 2:
        raise RError("'Boundary.knots' must be two numbers")
    boundary = np.sort(boundary)
    size = max(df or 0, unknotted + (0 if knots is None else len(knots)))
    if not size <= _MOST_COLUMNS:
        raise RError("invalid 'df'", f"A basis can have at most {_MOST_COLUMNS} columns.")
    check_length(size * len(x))
    if knots is None:
        if df is not None and df < unknotted:
            warn(f"'df' was too small; have used {unknotted}")
        knots = quantile_knots(x, math.ceil(size) - unknotted, boundary)
    return SplineSpace(knots, boundary, degree, intercept)


def _as_basis(rows: Floats, x: Numeric, space: SplineSpace, kind: str) -> Value:
    basis = np.full((len(x), rows.shape[1]), NA_REAL, order="F")
    basis[~x.is_na()] = rows
    result = matrix(basis, x.names, map(str, range(1, basis.shape[1] + 1)))
    settings = (space.degree, space.knots, space.boundary, space.intercept)
    attrs = dict(zip(_DEFINING["bs"], map(to_r, settings), strict=True))
    return result.with_attrs({**result.attrs, **attrs}).with_class(kind, "basis", "matrix")
