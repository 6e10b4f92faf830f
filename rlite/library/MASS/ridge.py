"""Ridge regression, and choosing its penalty."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import (
    NO_DOTS,
    NO_LAZY_DOTS,
    Context,
    Dots,
    Doubles,
    LazyDots,
    Promise,
)
from rlite.library.base.output.printing import print_settings
from rlite.library.stats.modelling.contrasts import encoded
from rlite.library.stats.modelling.fields import field_numbers
from rlite.library.stats.modelling.model_frames import observe
from rlite.library.stats.modelling.responses import not_finite, response_less_offset
from rlite.render.elements import format_number
from rlite.render.views import TemplateView
from rlite.stats.ridge import ridge
from rlite.values import MISSING, NA_REAL, Double, List, Value
from rlite.values.coercion import as_character, doubles
from rlite.values.conversion import matrix, to_r
from rlite.values.indexing import member

_NO_PENALTY = np.zeros(1)


@builtin("lm.ridge")
def lm_ridge(
    ctx: Context,
    formula: Value,
    data: Value | None = None,
    subset: Promise | None = None,
    na_action: Value = MISSING,
    lambda_: Doubles = _NO_PENALTY,
    *,
    contrasts: List | None = None,
) -> Value:
    """Ridge regression on scaled predictors, for each penalty in `lambda`.

    > MASS::lm.ridge(mpg ~ wt + hp + disp, mtcars, lambda = c(0, 1, 10))
    """
    frame = observe(ctx, formula, data, subset, na_action).frame
    y = response_less_offset(frame)
    encoding, design = encoded(ctx, frame, contrasts)
    first = int(design.has_intercept)
    x, names = design.to_matrix()[:, first:], encoding.names[first:]
    if not (np.isfinite(x).all() and np.isfinite(y).all()):
        raise not_finite(frame)
    x_means, y_mean = x.mean(axis=0) * first, float(y.mean()) * first
    if not names or not (varies := (x != x_means).any(axis=0)).all():
        hint = f"{names[varies.argmin()]} is constant." if names else ""
        raise RError("ridge regression needs predictors that vary", hint)
    fit = ridge(x - x_means, y - y_mean, lambda_, design.has_intercept)
    labels = as_character(ctx.apply("format", lambda_))
    fields = {
        "coef": ctx.apply("drop", matrix(fit.coefficients, names, labels)),
        "scales": Double.of(fit.scales, names),
        "Inter": first,
        "lambda": lambda_,
        "ym": y_mean if first else NA_REAL,
        "xm": Double.of(x_means, names) if first else NA_REAL,
        "GCV": Double.of(fit.generalized_cross_validation, labels),
        "kHKB": fit.hoerl_kennard_baldwin,
        "kLW": fit.lawless_wang,
    }
    return to_r(fields).with_class("ridgelm")


@builtin("coef", method="ridgelm")
def coef(ctx: Context, object: List) -> Value:
    """The coefficients on the predictors' own scales, with a row for each penalty."""
    scales, names = field_numbers(object, "scales"), member(object, "scales").name_list()
    slopes = doubles(member(object, "coef")).reshape(-1, len(scales)) / scales
    if doubles(member(object, "Inter")).any():
        intercepts = doubles(member(object, "ym")) - slopes @ doubles(member(object, "xm"))
        slopes, names = np.column_stack([intercepts, slopes]), ["", *names]
    return ctx.apply("drop", matrix(slopes, member(object, "GCV").names, names))


@builtin("print", method="ridgelm", visible=False)
def print_ridge(ctx: Context, x: List, digits: int | None = None) -> Value:
    """Show the coefficients."""
    ctx.apply("print", coef(ctx, x), digits=digits)
    return x


@builtin("plot", method="ridgelm", visible=False)
def plot_ridge(ctx: Context, x: List, dots: Dots = NO_DOTS) -> None:
    """Draw each scaled coefficient against the penalty."""
    settings = {"type": "l", "xlab": "x$lambda", "ylab": "t(x$coef)"} | dict(dots.items())
    ctx.apply("matplot", member(x, "lambda"), ctx.apply("t", member(x, "coef")), **settings)


@builtin("select", visible=False)
def select(ctx: Context, obj: Value, dots: LazyDots = NO_LAZY_DOTS) -> None:
    """Show three estimates of the best penalty for a ridge regression.

    As in R, this masks the `select` of dplyr if MASS is attached later.

    > MASS::select(MASS::lm.ridge(mpg ~ ., mtcars, lambda = 0:20))
    """
    if dots.promises or not obj.inherits("ridgelm"):
        raise RError(
            "unused argument" if dots.promises else "'obj' must be a result of lm.ridge()",
            "This is the select() of MASS. For the columns of a table, write dplyr::select().",
        )
    best = doubles(member(obj, "lambda"))[doubles(member(obj, "GCV")).argmin()]
    estimates = (doubles(member(obj, "kHKB")).item(), doubles(member(obj, "kLW")).item(), best)
    hkb, lw, gcv = (format_number(number, print_settings(ctx)) for number in estimates)
    ctx.show(TemplateView("ridge_penalties", hkb=hkb, lw=lw, gcv=gcv))
