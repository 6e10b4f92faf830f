"""`plot`, `lines`, `points` and `text` of a formula."""

from __future__ import annotations

from rlite.errors import RError
from rlite.graphics.primitives import draw_xy
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_LAZY_DOTS, Context, LazyDots, Promise
from rlite.library.base.frames.factors import factor_of
from rlite.library.graphics.annotations import draw_labels
from rlite.library.graphics.coordinates import Coordinates, coordinates
from rlite.library.graphics.formula_data import FormulaData, formula_data
from rlite.library.graphics.plot import draw_columns, draw_pair, draw_scatter, plot_type
from rlite.values import Call, Character, Value


@builtin("plot", method="formula", visible=False)
def plot_formula(
    ctx: Context,
    formula: Call,
    data: Value | None = None,
    dots: LazyDots = NO_LAZY_DOTS,
    subset: Promise | None = None,
    ask: bool = False,
) -> None:
    """Plot the left side of a formula against each variable on its right.

    Other arguments may name the columns of `data`. A text column is taken as a factor.

    > plot(mpg ~ wt, data = mtcars, col = factor(cyl), pch = 19)
    """
    found = formula_data(ctx, formula, data, dots, subset)
    before, after = found.deferred.get("panel.first"), found.deferred.get("panel.last")
    if found.response is None:
        draw_columns(found.arguments, found.predictors, before, after)
        return
    ylab, y = found.response
    y = factor_of(ctx, y) if isinstance(y, Character) else y
    if not found.predictors:
        draw_scatter(found.arguments, coordinates(ctx, y, None, ylab), "p", before, after)
    for xlab, x in found.predictors:
        x = factor_of(ctx, x) if isinstance(x, Character) else x
        draw_pair(found.arguments.copy(), x, y, (xlab, ylab), before, after)


def _points(ctx: Context, found: FormulaData) -> Coordinates:
    columns = [column for _, column in found.columns]
    if found.response is None or len(columns) > 2:
        raise RError("cannot handle more than one 'x' coordinate", "Write the formula as y ~ x.")
    return coordinates(ctx, columns[-1], columns[0] if found.predictors else None)


@builtin("lines", method="formula", visible=False)
@builtin("points", method="formula", visible=False)
def add_formula(
    ctx: Context,
    formula: Call,
    data: Value | None = None,
    dots: LazyDots = NO_LAZY_DOTS,
    subset: Promise | None = None,
) -> None:
    """Add the points of `y ~ x` to a plot, or the line through them.

    > plot(dist ~ speed, cars)
    > points(dist ~ speed, cars, subset = dist > 80, pch = 19)
    """
    found = formula_data(ctx, formula, data, dots, subset)
    x, y, _ = _points(ctx, found)
    kind = plot_type(found.arguments, "l" if ctx.generic == "lines" else "p")
    draw_xy(found.arguments.canvas, found.arguments.style(), x, y, kind)


@builtin("text", method="formula", visible=False)
def text_formula(
    ctx: Context,
    formula: Call,
    data: Value | None = None,
    dots: LazyDots = NO_LAZY_DOTS,
    subset: Promise | None = None,
) -> None:
    """Write labels at the points of `y ~ x`.

    > plot(mpg ~ wt, mtcars)
    > text(mpg ~ wt, mtcars, labels = cyl, pos = 3)
    """
    found = formula_data(ctx, formula, data, dots, subset)
    x, y, _ = _points(ctx, found)
    draw_labels(found.arguments, x, y)
