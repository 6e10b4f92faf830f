"""The summary, printing and plot of the best subsets of predictors."""

from __future__ import annotations

from collections import Counter
from typing import Literal

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Doubles, Strings, Unsupported
from rlite.library.base.output.printing import print_settings
from rlite.library.graphics.par import temporary_par
from rlite.library.leaps.subsets import (
    Request,
    Selected,
    Selection,
    matrix_design,
    select,
    selection_record,
)
from rlite.numerics.arrays import Floats, Mask
from rlite.numerics.rounding import signif
from rlite.render.arrays import matrix_view
from rlite.render.fits import call_lines
from rlite.render.views import TemplateView
from rlite.stats.subsets import criteria
from rlite.values import List, Value
from rlite.values.conversion import matrix, to_r
from rlite.values.indexing import member

_FIELD_OF_SCALE = {"bic": "bic", "Cp": "cp", "adjr2": "adjr2", "r2": "rsq"}
_SHORT_LABELS = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"


def _membership(selection: Selection) -> Mask:
    order = selection.order
    return np.array([[at in one.columns for at in order] for one in selection.subsets], dtype=bool)


def _sizes(selection: Selection) -> list[str]:
    return [str(len(one.columns) - selection.has_intercept) for one in selection.subsets]


def _criteria(selection: Selection) -> dict[str, Floats]:
    return criteria(selection.subsets, selection.total_sum_of_squares, selection.fit())


@builtin("summary", method="regsubsets")
def summary(
    object: Selected,
    all_best: bool = True,
    matrix_: Unsupported = None,
    matrix_logical: bool = False,
    df: Unsupported = None,
) -> Value:
    """Which predictors each subset has, and its `rsq`, `rss`, `adjr2`, `cp` and `bic`."""
    if not all_best:
        best = {len(one.columns): one for one in reversed(object.subsets)}
        object = object._replace(subsets=[best[size] for size in sorted(best)])
    sizes, seen, labels = _sizes(object), Counter[str](), []
    for size in sizes:
        seen[size] += 1
        labels.append(f"{size}  ( {seen[size]} )")
    which, first = _membership(object), int(object.has_intercept)
    marks = which if matrix_logical else np.where(which, "*", " ")
    fields = {
        "which": matrix(which, sizes, object.shown_names),
        **_criteria(object),
        "outmat": matrix(marks[:, first:], labels, object.shown_names[first:]),
        "obj": selection_record(object),
    }
    return to_r(fields).with_class("summary.regsubsets")


@builtin("print", method="regsubsets", visible=False)
def print_selection(ctx: Context, x: Selected) -> None:
    """Show what was searched, and how."""
    first = int(x.has_intercept)
    forced = np.column_stack([np.isin(x.order, x.forced_in), np.isin(x.order, x.forced_out)])
    table = matrix(forced[first:], x.shown_names[first:], ("Forced in", "Forced out"))
    view = TemplateView(
        "regsubsets",
        call=x.call and call_lines(x.call),
        variables=len(x.names) - first,
        has_intercept=x.has_intercept,
        forced=matrix_view(table, print_settings(ctx)),
        count=x.request.per_size,
        largest=x.largest,
        method=x.request.method,
    )
    ctx.show(view)


@builtin("print", method="summary.regsubsets", visible=False)
def print_summary(ctx: Context, x: List) -> Value:
    """Show the search, and a star for each predictor in each subset."""
    ctx.apply("print", member(x, "obj"))
    return ctx.apply("print", member(x, "outmat"))


@builtin("plot", method="regsubsets", visible=False)
def plot(
    ctx: Context,
    x: Selected,
    labels: Strings | None = None,
    main: Value | None = None,
    scale: Literal["bic", "Cp", "adjr2", "r2"] = "bic",
    col: Value | None = None,
    dots: Dots = NO_DOTS,
) -> None:
    """Draw a row for each subset, the best at the top, with its predictors shaded.

    > plot(leaps::regsubsets(mpg ~ ., mtcars), scale = "adjr2")
    """
    scores = _criteria(x)[_FIELD_OF_SCALE[scale]]
    merit = -scores if scale in ("bic", "Cp") else scores
    order = merit.argsort(kind="stable")
    shades = np.where(_membership(x), -merit[:, None], np.nan)[order].T
    across, up = (np.arange(1.0, extent + 1) for extent in shades.shape)
    colours = col or ctx.apply("gray", np.linspace(0, 0.9, 10))
    settings = {"xlab": "", "ylab": scale, "main": main, "col": colours, "axes": False}
    with temporary_par(ctx, mar=np.array([7.1, 5.1, 6.1, 3.1])):
        ctx.apply("image", across, up, shades, **settings | dict(dots.items()))
        ctx.apply("axis", 1, at=across, labels=labels or x.shown_names, las=2)
        ctx.apply("axis", 2, at=up, labels=signif(scores[order], 2), las=2)
        ctx.apply("box")


@builtin("leaps")
def leaps(
    ctx: Context,
    x: Value,
    y: Doubles,
    wt: Doubles | None = None,
    int_: bool = True,
    method: Literal["Cp", "adjr2", "r2"] = "Cp",
    nbest: int = 10,
    names: Strings | None = None,
    df: Unsupported = None,
    strictly_compatible: Unsupported = None,
) -> dict[str, object]:
    """The best subsets of the columns of `x`, with one criterion for each.

    > leaps::leaps(mtcars[2:4], mtcars$mpg, nbest = 1)
    """
    design, own_names = matrix_design(ctx, x, y, wt, int_)
    request = Request(nbest, None, None, None, "exhaustive", False)
    selection = select(design, own_names, y, wt, request)
    width = len(own_names) - int_
    if names and len(names) != width:
        raise RError(f"'names' must have a name for each of the {width} columns")
    labels = names or (list(_SHORT_LABELS[:width]) if width <= 35 else own_names[int_:])
    which = _membership(selection)[:, np.argsort(selection.order)][:, int_:]
    return {
        "which": matrix(which, _sizes(selection), labels),
        "label": ["(Intercept)"] * int_ + labels,
        "size": [float(len(one.columns)) for one in selection.subsets],
        method: _criteria(selection)[_FIELD_OF_SCALE[method]],
    }
