"""Log-likelihoods and the information criteria built on them."""

from __future__ import annotations

import math
from typing import Any, TypeGuard

import numpy as np

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots
from rlite.library.base.output.printing import print_settings
from rlite.library.stats.linear.lm import Estimated
from rlite.library.stats.modelling.models import Model, caution_about_rows
from rlite.render.elements import format_number
from rlite.syntax.deparse import deparse_line
from rlite.values import NULL, Double, Integer, Value
from rlite.values.coercion import doubles
from rlite.values.frames import make_frame
from rlite.values.names import make_unique
from rlite.values.records import Record


@builtin("logLik", method="lm")
def log_likelihood(object: Estimated, REML: bool = False) -> Value:
    """The log-likelihood at its maximum. The error variance counts as a parameter.

    > logLik(lm(dist ~ speed, cars))
    """
    fit = object.fit
    attrs = {
        "nall": Integer.of(fit.observations),
        "nobs": Integer.of(fit.residual_df if REML else fit.observations),
        "df": Double.of(fit.rank + 1),
    }
    return Double.of(fit.log_likelihood(REML)).with_attrs(attrs).with_class("logLik")


@builtin("logLik", method="logLik")
def same_log_likelihood(object: Value) -> Value:
    """A log-likelihood as it is."""
    return object


@builtin("print", method="logLik", visible=False)
def print_log_likelihood(ctx: Context, x: Double, digits: int | None = None) -> Value:
    """Show a log-likelihood with its number of parameters."""
    settings = print_settings(ctx, digits)
    numbers = ", ".join(format_number(number, settings) for number in x.tolist())
    ctx.write(f"'log Lik.' {numbers} (df={format_number(_attribute(x, 'df'), settings)})\n")
    return x


@builtin("str", method="logLik", visible=False)
def outline_log_likelihood(ctx: Context, object: Double) -> None:
    """Show a log-likelihood and its number of parameters on one line."""
    settings = print_settings(ctx)
    numbers = ", ".join(format_number(x, settings.for_summary(None)) for x in object.tolist())
    ctx.write(
        f"Class 'logLik' : {numbers} (df={format_number(_attribute(object, 'df'), settings)})\n"
    )


@builtin("AIC", method="default")
def aic(ctx: Context, object: Value, dots: Dots = NO_DOTS, k: float = 2) -> Value:
    """Akaike's criterion: minus twice the log-likelihood, plus `k` for each parameter.

    > AIC(lm(mpg ~ wt, mtcars), lm(mpg ~ wt + hp, mtcars))
    """
    return _criteria(ctx, object, dots, k)


@builtin("BIC", method="default")
def bic(ctx: Context, object: Value, dots: Dots = NO_DOTS) -> Value:
    """Schwarz's criterion: the AIC with a penalty of log(n) for each parameter.

    > BIC(lm(mpg ~ wt, mtcars))
    """
    return _criteria(ctx, object, dots, None)


def _criteria(ctx: Context, first: Value, others: Dots, penalty: float | None) -> Value:
    for name, fit in others.items():
        if not fit.classes:
            raise RError(f"unused argument ({name})" if name else "only fits can be compared")
    likelihoods = [ctx.apply("logLik", fit) for fit in (first, *others)]
    df, counts = (
        np.array([_attribute(one, name) for one in likelihoods]) for name in ("df", "nobs")
    )
    if penalty is None and np.isnan(counts).any():
        raise RError('no "nobs" attribute is available', "The BIC needs the number of rows.")
    values = np.concatenate([doubles(one) for one in likelihoods])
    criteria = Double(df * (np.log(counts) if penalty is None else penalty) - 2 * values)
    if not others.values:
        return criteria
    if len(set(counts)) > 1:
        warn("models are not all fitted to the same number of observations")
    else:
        caution_about_rows([one.source for one in (first, *others) if _is_fit(one)])
    labels = [ctx.label("object"), *map(deparse_line, others.expressions)]
    return make_frame(
        {"df": Double(df), "AIC" if penalty is not None else "BIC": criteria}, make_unique(labels)
    )


def _is_fit(x: Value) -> TypeGuard[Record[Model[Any]]]:
    return isinstance(x, Record) and isinstance(x.source, Model)


def _attribute(likelihood: Value, name: str) -> float:
    numbers = doubles(likelihood.attrs.get(name, NULL))
    return float(numbers[0]) if len(numbers) else math.nan
