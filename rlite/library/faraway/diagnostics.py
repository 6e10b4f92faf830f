"""Variance inflation by column, the half-normal plot, and the logit."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Doubles
from rlite.numerics.design import Design
from rlite.numerics.distributions import normal
from rlite.stats.linear_model import LinearFit
from rlite.values import Character, Double, Value
from rlite.values.coercion import doubles
from rlite.values.conversion import to_r


@builtin("vif")
def vif(ctx: Context, object: Value) -> Value:
    """1 / (1 - R-squared) for each column of a matrix, or of a fit's design, on the others.

    > vif(lm(mpg ~ wt + hp + disp, mtcars))
    """
    given = ctx.apply("model.matrix" if object.inherits("lm") else "as.matrix", object)
    if isinstance(given, Character) or not len(given):
        raise RError("'object' must be a linear model, or a matrix of numbers")
    columns, names = doubles(given).reshape(given.dim or (), order="F"), given.dimnames[1]
    if names is not None and names.strings()[0] == "(Intercept)":
        columns, names = columns[:, 1:], names.take(np.arange(1, len(names)))
    design = Design(len(columns), [()]).extended(*columns.T)
    fit = LinearFit(design, np.zeros(len(columns)))
    if fit.rank < design.width:
        raise RError("some columns are determined by the others", "alias() of the fit shows how.")
    return Double.of(fit.unscaled_errors[1:] ** 2 * columns.var(axis=0) * len(columns), names)


@builtin("halfnorm", visible=False)
def halfnorm(
    ctx: Context,
    x: Doubles,
    nlab: int = 2,
    labs: Character | None = None,
    ylab: Value | None = None,
    dots: Dots = NO_DOTS,
) -> None:
    """Plot the sizes of values against half-normal quantiles, and label the `nlab` largest.

    > halfnorm(cooks.distance(lm(dist ~ speed, cars)))
    """
    order = np.argsort(np.abs(x), kind="stable")[: np.count_nonzero(~np.isnan(x))]
    if not len(order) or (labs is not None and len(labs) != len(x)):
        raise RError("'x' must have values, and 'labs' one label for each")
    count, sizes = len(order), np.abs(x[order])
    scores = normal.quantile((count + np.arange(1, count + 1)) / (2 * count + 1), 0.0, 1.0)
    frame = {
        "xlab": "Half-normal quantiles",
        "ylab": ylab or "Sorted Data",
        "ylim": [0.0, sizes[-1]],
        "type": "n",
    }
    named = {name: to_r(value) for name, value in frame.items()} | dict(dots.items())
    ctx.invoke("plot", [Double(scores), Double(sizes), *named.values()], ["", "", *named])
    split = max(count - nlab, 0)
    ctx.apply("points", scores[:split], sizes[:split])
    if split < count:
        labels = order[split:] + 1 if labs is None else labs.take(order[split:])
        ctx.apply("text", scores[split:], sizes[split:], labels)


@builtin("ilogit")
@builtin("logit")
def logit(ctx: Context, x: Value) -> Value:
    """The log of the odds; and `ilogit`, its inverse.

    > ilogit(logit(0.25))
    """
    return ctx.apply("qlogis" if ctx.generic == "logit" else "plogis", x)
