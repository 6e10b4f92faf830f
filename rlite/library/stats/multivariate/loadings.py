"""Components from a covariance matrix, canonical correlations, and plots of components."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Integers, Unsupported
from rlite.library.base.arrays.linear_algebra import finite_matrix
from rlite.library.base.arrays.matrices import numbers_of, numeric_matrix
from rlite.library.stats.modelling.fields import field_text
from rlite.numerics.arrays import Floats
from rlite.stats.multivariate import canonical_correlations, principal_axes
from rlite.syntax.deparse import deparse_line
from rlite.values import MISSING, NULL, Atomic, Call, Character, Double, List, Value
from rlite.values.coercion import as_character, doubles
from rlite.values.conversion import matrix, to_r
from rlite.values.indexing import member


@builtin("princomp")
def princomp(
    ctx: Context,
    x: Value,
    cor: bool = False,
    scores: bool = True,
    covmat: Unsupported = None,
    data: Value | None = None,
) -> Value:
    """Principal components of a table or a one-sided formula, with variances that divide by n.

    > summary(princomp(USArrests, cor = TRUE))
    """
    if isinstance(x, Call):
        x = ctx.apply("as.matrix", ctx.apply("model.frame", x, data=data), rownames_force=True)
    table = numeric_matrix(ctx, x)
    numbers, (rows, variables) = finite_matrix(table), table.dimnames
    if not 0 < numbers.shape[1] <= len(numbers):
        raise RError("'princomp' can only be used with more units than variables")
    centre, spread = numbers.mean(axis=0), numbers.std(axis=0) if cor else np.ones(len(numbers.T))
    if not spread.all():
        raise RError("cannot use 'cor = TRUE' with a constant variable")
    standard = (numbers - centre) / spread
    deviations, axes = principal_axes(standard)
    names = [f"Comp.{at + 1}" for at in range(len(deviations))]
    fields = {
        "sdev": Double.of(deviations, names),
        "loadings": matrix(axes, variables, names).with_class("loadings"),
        "center": Double.of(centre, variables),
        "scale": Double.of(spread, variables),
        "n.obs": len(numbers),
        "scores": matrix(standard @ axes, rows, names) if scores else None,
        "call": ctx.matched_call(),
    }
    return to_r(fields).with_class("princomp")


@builtin("print", method="princomp", visible=False)
def print_princomp(ctx: Context, x: List, digits: int | None = None) -> Value:
    """Show the standard deviation of each component."""
    ctx.write(f"Call:\n{deparse_line(member(x, 'call'))}\n\nStandard deviations:\n")
    ctx.apply("print", member(x, "sdev"), digits=digits)
    count = field_text(x, "n.obs")
    ctx.write(f"\n {len(member(x, 'scale'))}  variables and  {count} observations.\n")
    return x


@builtin("summary", method="princomp")
def summarize_princomp(object_: List, loadings: bool = False, cutoff: float = 0.1) -> Value:
    """The share of the variance in each component, and if asked the loadings above `cutoff`."""
    fields = {**dict(object_.pairs()), "cutoff": cutoff, "print.loadings": loadings}
    return to_r(fields).with_class("summary.princomp")


@builtin("print", method="summary.princomp", visible=False)
def print_princomp_summary(ctx: Context, x: List, digits: int = 3) -> Value:
    """Show the importance of the components. `digits` applies to the loadings."""
    deviations = doubles(member(x, "sdev"))
    shares = deviations**2 / (deviations**2).sum()
    rows = ["Standard deviation", "Proportion of Variance", "Cumulative Proportion"]
    ctx.write("Importance of components:\n")
    table = np.array([deviations, shares, shares.cumsum()])
    ctx.apply("print", matrix(table, rows, member(x, "sdev").names))
    if doubles(member(x, "print.loadings")).any():
        _show_loadings(
            ctx, member(x, "loadings"), digits, float(doubles(member(x, "cutoff")).sum())
        )
    return x


def _show_loadings(ctx: Context, loadings: Value, digits: int, cutoff: float) -> Floats:
    table = numeric_matrix(ctx, loadings.without_attrs("class"))
    texts = as_character(ctx.apply("format", ctx.apply("round", table, digits))).strings()
    blank = " " * len(texts[0]) if texts else ""
    shown = np.where(np.abs(doubles(table)) < cutoff, blank, np.array(texts, dtype=object))
    ctx.write("\nLoadings:\n")
    ctx.apply("print", Character(shown, table.attrs), quote=False)
    return numbers_of(table)


@builtin("loadings")
def loadings(x: Value) -> Value:
    """The weight of each variable in each component.

    > loadings(princomp(USArrests, cor = TRUE))
    """
    return member(x, "loadings")


@builtin("print", method="loadings", visible=False)
def print_loadings(ctx: Context, x: Value, digits: int = 3, cutoff: float = 0.1) -> Value:
    """Show the loadings that reach `cutoff`, and their sums of squares."""
    numbers = _show_loadings(ctx, x, digits, cutoff)
    squares = (numbers**2).sum(axis=0)
    table = np.array([squares, squares / len(numbers), squares.cumsum() / len(numbers)])
    rows = ["SS loadings", "Proportion Var", "Cumulative Var"]
    ctx.write("\n")
    ctx.apply("print", ctx.apply("round", matrix(table, rows, (x.dimnames or [None])[-1]), digits))
    return x


@builtin("predict", method="princomp")
def predict_princomp(ctx: Context, object_: List, newdata: Value | None = None) -> Value:
    """The scores on the components, of new rows or of the original ones."""
    fields = {"rotation": "loadings", "x": "scores", "center": "center", "scale": "scale"}
    same = {name: member(object_, own).without_attrs("class") for name, own in fields.items()}
    return ctx.apply("predict", List.named(same).with_class("prcomp"), newdata)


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


@builtin("cancor")
def cancor(
    ctx: Context, x: Value, y: Value, xcenter: bool = True, ycenter: bool = True
) -> dict[str, object]:
    """The combinations of two sets of columns that are most correlated, and their correlations.

    > cancor(LifeCycleSavings[2:3], LifeCycleSavings[-(2:3)])$cor
    """
    tables = numeric_matrix(ctx, x), numeric_matrix(ctx, y)
    first, second = map(finite_matrix, tables)
    if len(first) != len(second) or not first.size or not second.size:
        raise RError("unequal number of rows in 'cancor'")
    centres = first.mean(axis=0) * xcenter, second.mean(axis=0) * ycenter
    correlations, *weights = canonical_correlations(first - centres[0], second - centres[1])
    names = [table.dimnames[1] for table in tables]
    return {
        "cor": correlations,
        "xcoef": matrix(weights[0], names[0]),
        "ycoef": matrix(weights[1], names[1]),
        "xcenter": Double.of(centres[0], names[0]),
        "ycenter": Double.of(centres[1], names[1]),
    }
