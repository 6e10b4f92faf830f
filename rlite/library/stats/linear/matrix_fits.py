"""Least squares on a matrix that the user has built, with the solver that `lm` uses."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Literal

import numpy as np

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles, Numeric, Unsupported
from rlite.library.stats.modelling.qr_fields import Decomposition, decomposed
from rlite.numerics import compact_qr
from rlite.numerics.arrays import Floats
from rlite.numerics.design import Design
from rlite.stats.linear_model import LinearFit
from rlite.values import NA_REAL, Atomic, Character, Double, Integer, List, Value
from rlite.values.coercion import as_character, doubles
from rlite.values.conversion import matrix
from rlite.values.frames import height
from rlite.values.records import Record


class MatrixFit:
    """The fits of the columns of `y` on those of `x`, and the names that results take from them."""

    def __init__(
        self,
        x: Atomic,
        y: Atomic,
        weights: Floats | None = None,
        offset: Floats | None = None,
        tolerance: float | None = None,
    ) -> None:
        if len(x.dim or ()) != 2:
            raise RError("'x' must be a matrix", "For an intercept too, write cbind(1, x).")
        rows, width = x.dim or ()
        if not rows or not len(y):
            raise RError("0 (non-NA) cases")
        if height(y) != rows or any(z is not None and len(z) != rows for z in (weights, offset)):
            hint = f"x has {rows} rows, and the response, weights and offset need as many."
            raise RError("incompatible dimensions", hint)
        if weights is not None and not (weights >= 0).all():
            raise RError("missing or negative weights not allowed")
        if not np.isfinite(doubles(y)).all():
            raise RError("NA/NaN/Inf in 'y'")
        design = Design.from_matrix(doubles(x).reshape(width, rows).T)
        responses = doubles(y).reshape(-1, rows)
        self.fits = [LinearFit(design, one, weights, offset, tolerance) for one in responses]
        self.first, self.x, self.y = self.fits[0], x, y
        self.names = x.dimnames[1] or Character.of([f"x{at + 1}" for at in range(width)])

    def each(self, read: Callable[[LinearFit], Floats], names: Character | None) -> Value:
        """A vector for one response, or a matrix with a column for each."""
        if len(self.fits) == 1:
            return Double(read(self.first)).with_names(names)
        return matrix(np.column_stack(list(map(read, self.fits))), names, self.y.dimnames[1])

    def by_row(self, read: Callable[[LinearFit], Floats]) -> Value:
        return self.each(read, self.y.dimnames[0] if self.y.dim else self.y.names)

    @cached_property
    def decomposition(self) -> Decomposition:
        return decomposed(self.first.design, self.first.solution, self.first.weights)

    def effects(self, named: bool) -> Value:
        names = Character.of(self.decomposition.effect_names(self.names.strings()))
        return self.each(self.decomposition.rotated, names if named else None)

    def factors(self) -> Value:
        pivot, qr, used = self.decomposition
        rows, columns = self.x.dimnames
        return matrix(qr.factors, rows and rows.take(used), columns and columns.take(pivot))


_Fields = Mapping[str, Callable[[MatrixFit], object]]

_QR: _Fields = {
    "qr": MatrixFit.factors,
    "qraux": lambda m: m.decomposition.qr.leading,
    "pivot": lambda m: Integer.of(m.decomposition.pivot + 1),
    "tol": lambda _: compact_qr.TOLERANCE,
    "rank": lambda m: m.first.rank,
}
_FIELDS: _Fields = {
    "coefficients": lambda m: m.each(
        lambda fit: fit.solution.padded(fit.solution.coefficients, NA_REAL), m.names
    ),
    "residuals": lambda m: m.by_row(lambda fit: fit.residuals),
    "effects": lambda m: m.effects(named=True),
    "rank": _QR["rank"],
    "fitted.values": lambda m: m.by_row(lambda fit: fit.fitted),
    "weights": lambda m: m.first.weights,
    "assign": lambda m: m.x.attrs.get("assign"),
    "qr": lambda m: List(Record(m, _QR).items).with_names(_QR).with_class("qr"),
    "df.residual": lambda m: m.first.residual_df,
}
# `.lm.fit` names nothing, and leaves the coefficients in pivoted order.
_BARE: _Fields = {
    **_QR,
    "coefficients": lambda m: m.each(
        lambda fit: np.pad(fit.solution.coefficients, (0, fit.design.width - fit.rank)), None
    ),
    "residuals": _FIELDS["residuals"],
    "effects": lambda m: m.effects(named=False),
    "pivoted": lambda m: bool((m.first.solution.kept != np.arange(m.first.rank)).any()),
}


def _record(fit: MatrixFit, fields: _Fields, names: str, singular_ok: bool = True) -> Value:
    if not singular_ok and fit.first.rank < fit.first.design.width:
        raise RError("singular fit encountered")
    return Record(fit, {name: fields[name] for name in names.split()})


@builtin("lm.fit")
def lm_fit(
    x: Numeric,
    y: Numeric,
    offset: Doubles | None = None,
    method: Literal["qr"] = "qr",
    tol: float | None = None,
    singular_ok: bool = True,
) -> Value:
    """Fit `y` on the columns of a matrix, which must hold any intercept.

    > lm.fit(cbind(1, cars$speed), cars$dist)$coefficients
    """
    names = "coefficients residuals effects rank fitted.values assign qr df.residual"
    return _record(MatrixFit(x, y, None, offset, tol), _FIELDS, names, singular_ok)


@builtin("lm.wfit")
def lm_wfit(
    x: Numeric,
    y: Numeric,
    w: Doubles,
    offset: Doubles | None = None,
    method: Literal["qr"] = "qr",
    tol: float | None = None,
    singular_ok: bool = True,
) -> Value:
    """Fit `y` on the columns of a matrix, with a weight for each row.

    > lm.wfit(cbind(1, cars$speed), cars$dist, 1 / cars$speed)$coefficients
    """
    names = "coefficients residuals fitted.values effects weights rank assign qr df.residual"
    return _record(MatrixFit(x, y, w, offset, tol), _FIELDS, names, singular_ok)


@builtin(".lm.fit")
def bare_lm_fit(x: Numeric, y: Numeric, tol: float | None = None) -> Value:
    """As `lm.fit`, with no names.

    > .lm.fit(cbind(1, cars$speed), cars$dist)$coefficients
    """
    names = "qr coefficients residuals effects rank pivot qraux tol pivoted"
    return _record(MatrixFit(x, y, tolerance=tol), _BARE, names)


@builtin("lsfit")
def lsfit(
    ctx: Context,
    x: Value,
    y: Numeric,
    wt: Doubles | None = None,
    intercept: bool = True,
    tolerance: float | None = None,
    yname: Unsupported = None,
) -> Value:
    """Fit one response on a vector or matrix of predictors. Incomplete rows are left out.

    > lsfit(cars$speed, cars$dist)$coefficients
    """
    given = ctx.apply("as.matrix", x)
    if isinstance(given, Character) or not isinstance(given, Atomic) or not len(given):
        raise RError("'x' must be a numeric vector or matrix")
    columns = doubles(given).reshape(given.dim or (), order="F")
    if len(y) != len(columns) or (wt is not None and len(wt) != len(y)):
        raise RError(f"'X' matrix has {len(columns)} cases (rows), 'Y' has {len(y)} cases (rows)")
    numbered = [f"X{at + 1}" for at in range(columns.shape[1])] if columns.shape[1] > 1 else ["X"]
    names = (given.dimnames[1] or Character.of(numbered)).strings()
    if intercept:
        columns, names = np.column_stack([np.ones(len(y)), columns]), ["Intercept", *names]
    complete = ~np.isnan(columns.sum(axis=1) + doubles(y) + (0 if wt is None else wt))
    if not complete.all():
        warn(f"{(~complete).sum()} missing value{'s' * int((~complete).sum() > 1)} deleted")
    weights = None if wt is None else wt[complete]
    response = Double(doubles(y)[complete])
    fit = MatrixFit(matrix(columns[complete], None, names), response, weights, None, tolerance)
    solution, residuals = fit.first.solution, np.full(len(y), NA_REAL)
    if solution.rank < len(names):
        warn("'X' matrix was collinear")
    residuals[complete] = fit.first.residuals
    qr = {"qt": lambda m: m.effects(named=False), **_QR}
    fields: _Fields = {
        "coefficients": lambda _: Double.of(solution.padded(solution.coefficients), names),
        "residuals": lambda _: residuals,
        "wt": lambda _: None if wt is None else np.where(complete, wt, NA_REAL),
        "intercept": lambda _: intercept,
        "qr": lambda m: _record(m, qr, "qt qr qraux rank pivot tol").with_class("qr"),
    }
    return _record(fit, fields, f"coefficients residuals {'wt' * (wt is not None)} intercept qr")


@builtin("ls.print", visible=False)
def print_least_squares(ctx: Context, ls_out: Value, digits: int = 4) -> None:
    """Show the coefficients and the F test of a result of `lsfit`.

    > ls.print(lsfit(cars$speed, cars$dist))
    """
    if not isinstance(ls_out, Record) or not isinstance(ls_out.source, MatrixFit):
        raise RError("'ls.out' must be a result of lsfit()")
    fit, names = ls_out.source.first, ls_out.source.names
    test = fit.overall_test

    def rounded(number: float) -> str:
        return as_character(ctx.apply("format", ctx.apply("round", number, digits))).strings()[0]

    ctx.write(
        f"Residual Standard Error={rounded(fit.sigma)}\nR-Square={rounded(fit.r_squared)}\n"
        f"F-statistic (df={test[1]}, {test[2]})={rounded(test[0])}\n"
        f"p-value={rounded(test.p_value)}\n\n"
    )
    headers = ["Estimate", "Std.Err", "t-value", "Pr(>|t|)"]
    table = matrix(fit.coefficient_table(), names.take(fit.solution.kept), headers)
    ctx.apply("print", ctx.apply("round", table, digits))
    ctx.write("\n\n")
