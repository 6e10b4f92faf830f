"""Principal components from the eigenvectors of a covariance matrix, and their loadings."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Unsupported
from rlite.library.base.arrays.linear_algebra import finite_matrix
from rlite.library.base.arrays.matrices import numbers_of, numeric_matrix
from rlite.library.stats.modelling.fields import field_text
from rlite.library.stats.multivariate.prcomp import IMPORTANCE
from rlite.numerics.arrays import Floats
from rlite.stats.multivariate import principal_axes
from rlite.syntax.deparse import deparse_line
from rlite.values import Character, Double, List, Value
from rlite.values.coercion import as_character, doubles
from rlite.values.conversion import matrix, to_r
from rlite.values.indexing import member


@builtin("princomp", method="default")
def princomp(
    ctx: Context,
    x: Value,
    cor: bool = False,
    scores: bool = True,
    covmat: Unsupported = None,
) -> Value:
    """Principal components of the columns of a table, with variances that divide by n.

    > summary(princomp(USArrests, cor = TRUE))
    """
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
    ctx.write("Importance of components:\n")
    table = np.array([deviations, shares, shares.cumsum()])
    ctx.apply("print", matrix(table, IMPORTANCE, member(x, "sdev").names))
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
