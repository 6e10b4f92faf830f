"""Plots of principal components."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Integers
from rlite.library.base.arrays.matrices import numbers_of, numeric_matrix
from rlite.values import MISSING, NULL, Atomic, Character, Double, List, Value
from rlite.values.coercion import as_character, doubles
from rlite.values.conversion import to_r
from rlite.values.indexing import member


@builtin("screeplot", visible=False)
@builtin("plot", method="prcomp", visible=False)
@builtin("plot", method="princomp", visible=False)
def screeplot(
    ctx: Context,
    x: List,
    npcs: int = 10,
    type: Literal["barplot", "lines"] = "barplot",
    dots: Dots = NO_DOTS,
) -> None:
    """Draw the variances of the first components.

    > screeplot(prcomp(USArrests, scale. = TRUE), type = "lines")
    """
    variances = ctx.apply("head", ctx.apply("^", member(x, "sdev"), 2), npcs)
    titles = {"main": ctx.label("x"), "ylab": "Variances"} | dict(dots.items())
    if type == "barplot":
        ctx.apply("barplot", variances, **titles)
        return
    places = np.arange(1, len(variances) + 1)
    ctx.apply("plot", places, variances, **{"type": "b", "xaxt": "n", "xlab": "", **titles})
    ctx.apply("axis", 1, places, variances.names or places)


@builtin("biplot", visible=False)
def biplot(
    ctx: Context,
    x: List,
    choices: Integers | None = None,
    scale: float = 1.0,
    col: Atomic | None = None,
    cex: Atomic | None = None,
    xlabs: Value | None = None,
    dots: Dots = NO_DOTS,
) -> None:
    """Draw the rows as labels and the variables as arrows, on two components.

    > biplot(prcomp(USArrests, scale. = TRUE))
    """
    chosen = np.array([1, 2]) if choices is None else choices
    tables = x.get("x") or x.get("scores") or NULL, x.get("rotation") or member(x, "loadings")
    if len(chosen) != 2 or not all(len(table.dim or ()) == 2 for table in tables):
        raise RError("biplot() needs two 'choices' from a result of prcomp() or princomp()")
    rows, variables = (
        numeric_matrix(ctx, ctx.apply("[", each, MISSING, chosen, drop=False)) for each in tables
    )
    deviations = doubles(ctx.apply("[", member(x, "sdev"), chosen))
    stretch = (deviations * np.sqrt(len(numbers_of(rows)))) ** scale
    points, tips = numbers_of(rows) / stretch, numbers_of(variables) * stretch
    ratio = np.abs(tips).max() / np.abs(points).max()
    limits = [min(points.min(), tips.min() / ratio), max(points.max(), tips.max() / ratio)]
    colours, sizes = (col or Double.of([1, 2])).recycled(2), (cex or Double.of(1)).recycled(2)
    titles = dict(zip(("xlab", "ylab"), _labels(variables, 1).strings(), strict=True))
    settings = {"xlim": limits, "ylim": limits, **titles, **dict(dots.items())}
    ctx.apply("plot", *points.T, type="n", **settings)
    ctx.apply("text", *points.T, xlabs or _labels(rows, 0), col=colours.at(0), cex=sizes.at(0))
    ticks = doubles(ctx.apply("pretty", ratio * np.array(limits)))
    for side in (3, 4):
        ctx.apply("axis", side, ticks / ratio, ticks, col=colours.at(1))
    ctx.apply("arrows", 0, 0, *(0.8 * tips.T / ratio), length=0.1, col=colours.at(1))
    style = {"col": colours.at(1), "cex": sizes.at(1), "xpd": True}
    ctx.apply("text", *(tips.T / ratio), _labels(variables, 0), **style)


def _labels(table: Atomic, axis: int) -> Character:
    numbered = np.arange(1, numbers_of(table).shape[axis] + 1)
    return table.dimnames[axis] or as_character(to_r(numbered))
