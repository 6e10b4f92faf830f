"""Tests and intervals for coefficients, with any covariance matrix."""

from __future__ import annotations

import math
from contextlib import suppress

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Unsupported
from rlite.library.stats.modelling.coefficient_tables import four_columns
from rlite.library.stats.modelling.intervals import (
    chosen_coefficients,
    interval_matrix,
    tail_probabilities,
)
from rlite.library.stats.modelling.wald import coefficients_of
from rlite.numerics.distributions import student
from rlite.render.coefficients import wald_headers
from rlite.stats.hypotheses import wald_table
from rlite.values import NULL, Atomic, Character, Double, Value
from rlite.values.coercion import as_character, doubles
from rlite.values.conversion import matrix, to_r
from rlite.values.vectors import restore_na, with_na


@builtin("coeftest", method="default")
def coeftest(
    ctx: Context,
    x: Value,
    vcov__: Value | None = None,
    df: float | None = None,
    dots: Dots = NO_DOTS,
    save: Unsupported = None,
) -> Value:
    """Test each coefficient, with the covariance that a matrix or a function gives.

    The tests are t tests, or z tests for a `glm` or if `df` is infinite.

    > coeftest(lm(dist ~ speed, cars), vcov. = sandwich::vcovHC, type = "HC1")
    """
    names, estimates, covariance = coefficients_of(ctx, x, vcov__, dots)
    given_df = to_r(math.inf) if x.inherits("glm") else ctx.apply("df.residual", x)
    given_df = given_df if df is None else to_r(df)
    freedom = _usable(given_df)
    table = wald_table(estimates, np.sqrt(covariance.diagonal()), freedom)
    result = matrix(restore_na(table, estimates[:, None]), names, wald_headers(freedom))
    letter = "z" if freedom == math.inf else "t"
    result = result.with_class("coeftest").with_attr(
        "method", to_r(f"{letter} test of coefficients")
    )
    result = result.with_attr("df", given_df)
    # A model of a user's own class need not know its number of rows.
    with suppress(RError):
        result = result.with_attr("nobs", ctx.apply("nobs", x))
    has_likelihood = ctx.find_method("logLik", x) is not None and not x.inherits("mlm")
    return result.with_attr("logLik", ctx.apply("logLik", x) if has_likelihood else None)


def _usable(df: Value) -> float:
    """Degrees of freedom, of which none or zero stands for the normal distribution."""
    numbers = doubles(df)
    return float(numbers[0]) if len(numbers) and numbers[0] > 0 else math.inf


@builtin("print", method="coeftest", visible=False)
def print_coeftest(ctx: Context, x: Double, dots: Dots = NO_DOTS) -> Value:
    """Show the tests. Other arguments go to `printCoefmat`."""
    ctx.write(f"\n{''.join(as_character(x.attrs.get('method', NULL)).strings())}:\n\n")
    ctx.forward("printCoefmat", x, dots=dots)
    ctx.write("\n")
    return x


@builtin("coef", method="coeftest")
def tested_estimates(ctx: Context, object: Double) -> Value:
    """The estimates that were tested."""
    return Double(four_columns(object)[0]).with_names(object.dimnames[0])


@builtin("confint", method="coeftest")
def tested_intervals(object: Double, parm: Atomic | None = None, level: float = 0.95) -> Value:
    """Confidence intervals from the standard errors that the tests used."""
    estimates, errors = four_columns(object)[:2]
    df, names = _usable(object.attrs.get("df", NULL)), object.dimnames[0] or Character.of(())
    bounds = estimates[:, None] + np.outer(errors, student.quantile(tail_probabilities(level), df))
    chosen = chosen_coefficients(names, parm)
    return interval_matrix(with_na(bounds[chosen]), names.take(chosen), level)


@builtin("coefci", method="default")
def coefci(
    ctx: Context,
    x: Value,
    parm: Atomic | None = None,
    level: float = 0.95,
    vcov__: Value | None = None,
    df: float | None = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """Wald intervals for the coefficients, with the covariance that a matrix or a function gives.

    > coefci(lm(dist ~ speed, cars), vcov. = sandwich::vcovHC)
    """
    tests = coeftest(ctx, x, vcov__, df, dots)
    assert isinstance(tests, Double)
    return tested_intervals(tests, parm, level)
