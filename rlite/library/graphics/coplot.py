"""Conditioning plots."""

from __future__ import annotations

import math

import numpy as np

from rlite.errors import RError
from rlite.graphics.charts import conditioning as charts
from rlite.graphics.frame import data_limits
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import (
    NO_DOTS,
    Context,
    Dots,
    Doubles,
)
from rlite.library.base.frames.factors import factor_of
from rlite.library.graphics.arguments import Arguments
from rlite.library.graphics.coordinates import coordinates, positions
from rlite.library.graphics.labels import labels_of
from rlite.numerics.arrays import Floats, Mask
from rlite.syntax.deparse import deparse_line
from rlite.values import NULL, Call, Character, Double, Function, List, Value
from rlite.values.conversion import to_r
from rlite.values.factors import is_factor, levels_of
from rlite.values.frame_indexing import rows_of

_MOST_ROWS = 50


def _variables(ctx: Context, formula: Call, data: Value | None) -> list[tuple[str, Value]]:
    """The named values of y, x and the one or two givens in `y ~ x | a * b`."""
    right = formula.args[-1] if formula.args else NULL
    if len(formula.args) != 2 or not (isinstance(right, Call) and right.head == "|"):
        raise RError("invalid conditioning formula", "Write it as y ~ x | a.")
    codes = [formula.args[0], *right.args]
    if isinstance(givens := codes[-1], Call) and givens.head in ("*", "+"):
        codes[2:] = givens.args
    scope = ctx.env.child(dict(data.pairs())) if isinstance(data, List) else ctx.env
    variables = [(deparse_line(code), ctx.evaluate(code, scope)) for code in codes]
    if len({len(values) for _, values in variables}) > 1:
        raise RError("incompatible variable lengths")
    return variables


def _shape(givens: list[charts.Given], rows: int | None, columns: int | None) -> tuple[int, int]:
    count = len(givens[0].intervals)
    if len(givens) == 2:
        rows, columns = len(givens[1].intervals), count
    rows = rows or math.ceil(count / columns if columns else round(math.sqrt(count)))
    columns = columns or math.ceil(count / max(rows, 1))
    if count > rows * columns or not all(0 < side <= _MOST_ROWS for side in (rows, columns)):
        raise RError("rows * columns too small", f"There are {count} panels.")
    return rows, columns


@builtin("co.intervals")
def co_intervals(x: Doubles, number: int = 6, overlap: float = 0.5) -> Floats:
    """Overlapping intervals with about equal counts, one a row: the slices of `coplot`.

    > co.intervals(mtcars$hp, 3)
    """
    if not (1 <= number <= _MOST_ROWS and -1 <= overlap < 1):
        raise RError("invalid 'number' or 'overlap'")
    data_limits(x, "x")
    return charts.overlapping_intervals(x, number, overlap)


def _given(
    ctx: Context, name: str, values: Value, slices: Value | None, number: int, overlap: float
) -> charts.Given:
    title = f"Given : {name}"
    if isinstance(values, Character) or is_factor(values):
        factor = factor_of(ctx, values)
        codes = np.arange(1.0, len(levels_of(factor)) + 1)
        intervals = np.column_stack([codes - 0.5, codes + 0.5])
        return charts.Given(title, positions(factor), intervals, labels_of(ctx, levels_of(factor)))
    x = positions(values)
    if slices is None:
        return charts.Given(title, x, co_intervals(x, number, overlap))
    if (
        (slices.dim or (0,))[1:] != (2,)
        or not len(slices)
        or not np.isfinite(positions(slices)).all()
    ):
        raise RError("invalid 'given.values'", "It is a matrix with a row for each interval.")
    return charts.Given(title, x, positions(slices).reshape(2, -1).T)


@builtin("coplot", visible=False)
def coplot(
    ctx: Context,
    formula: Call,
    data: Value | None = None,
    given_values: Value | None = None,
    panel: Function | None = None,
    rows: int | None = None,
    columns: int | None = None,
    show_given: bool = True,
    dots: Dots = NO_DOTS,
    subscripts: bool = False,
    number: int = 6,
    overlap: float = 0.5,
) -> Value:
    """Draw `y ~ x | a`, or `y ~ x | a * b`: a scatterplot for each level or slice of the givens.

    The numbers of any incomplete rows are printed and returned.

    > coplot(mpg ~ wt | factor(cyl), data = mtcars, panel = panel.smooth, rows = 1)
    """
    (ylab, y), (xlab, x), *conditions = _variables(ctx, formula, data)
    across, up, titles = coordinates(ctx, x, y, xlab, ylab)
    slices = given_values.items if isinstance(given_values, List) else [given_values]
    givens = [
        _given(ctx, *condition, own, number, overlap)
        for condition, own in zip(conditions, [*slices, None, None], strict=False)
    ]
    arguments = Arguments(ctx, dots.items())
    frame = arguments.frame(titles)
    passed_on = {"col": to_r("black"), "pch": to_r(1)} | arguments.values

    def paint(chosen: Mask) -> None:
        at = np.flatnonzero(chosen)
        if subscripts:
            passed_on["subscripts"] = to_r(np.arange(1, len(x) + 1))
        own = [rows_of(each, at) if len(each) == len(x) else each for each in passed_on.values()]
        if len(at):
            given = [Double(across[at]), Double(up[at]), *own]
            ctx.invoke(panel or "points", given, ["", "", *passed_on])

    canvas, style, shape = arguments.canvas, arguments.known_style(), _shape(givens, rows, columns)
    charts.draw_conditioned(canvas, style, frame, (across, up), givens, shape, paint, show_given)
    is_missing = np.isnan([across, up, *(given.values for given in givens)]).any(axis=0)
    if not is_missing.any():
        return NULL
    missing = np.flatnonzero(is_missing) + 1
    ctx.write(f"\n Missing rows: {', '.join(map(str, missing))} \n")
    return to_r(missing)
