"""Coefficients picked by name, combined in a function, or compared across fits."""

from __future__ import annotations

import textwrap

import numpy as np

from rlite.errors import RError
from rlite.formula.terms import names_in
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Dots, Strings
from rlite.library.stats.inference.samples import Level
from rlite.library.stats.nonlinear.derivatives import derivative
from rlite.numerics.arrays import Floats
from rlite.numerics.distributions import normal
from rlite.stats.inference.result import normal_p_value
from rlite.syntax.deparse import deparse_line
from rlite.values import Character, Double, Function, List, Value
from rlite.values.coercion import as_character, doubles
from rlite.values.conversion import matrix
from rlite.values.frames import make_frame
from rlite.values.indexing import member


@builtin("matchCoefs")
def matching_coefficients(ctx: Context, model: Value, pattern: str) -> Value:
    """The names of the coefficients that match a pattern, as `linearHypothesis` takes them.

    > car::matchCoefs(lm(mpg ~ wt + factor(cyl), mtcars), "cyl")
    """
    return ctx.apply("grep", pattern, ctx.apply("coef", model).name_list(), value=True)


def _covariance(ctx: Context, model: Value, given: Value | None, count: int) -> Floats:
    found = (
        ctx.apply(given or "vcov", model) if given is None or isinstance(given, Function) else given
    )
    if len(found) != count**2:
        raise RError("the covariance matrix does not match the coefficients")
    return doubles(found).reshape(count, count)


@builtin("deltaMethod")
def delta_method(
    ctx: Context,
    object_: Value,
    g__: str,
    vcov__: Value | None = None,
    parameterNames: Strings | None = None,
    func: str | None = None,
    level: Level = 0.95,
    rhs: float | None = None,
) -> Value:
    """A function of the coefficients, with the standard error of its linear approximation.

    `rhs` adds a test that it has that value.

    > car::deltaMethod(lm(dist ~ speed, cars), "-Intercept / speed")
    """
    coefficients = object_ if isinstance(object_, Double) else ctx.apply("coef", object_)
    given = parameterNames or coefficients.name_list()
    names = [name.replace("(Intercept)", "Intercept") for name in given]
    if len(names) != len(coefficients) or not names:
        raise RError("'parameterNames' must have a name for each coefficient")
    code = ctx.apply("str2lang", g__.replace("(Intercept)", "Intercept"))
    scope = ctx.env.child(dict(zip(names, map(Double.of, doubles(coefficients)), strict=True)))
    used = [at for at, name in enumerate(names) if name in names_in(code)]
    results = [
        doubles(ctx.evaluate(x, scope))
        for x in (code, *(derivative(code, names[at]) for at in used))
    ]
    if any(len(result) != 1 for result in results):
        raise RError("'g.' must give one number")
    estimate, gradient = results[0][0], np.concatenate(results)[1:]
    covariance = _covariance(ctx, object_, vcov__, len(names))[np.ix_(used, used)]
    error, tails = np.sqrt(gradient @ covariance @ gradient), np.array([1 - level, 1 + level]) / 2
    percents = as_character(ctx.apply("format", 100 * tails, trim=True, digits=3)).strings()
    bounds = estimate + normal.quantile(tails) * error
    columns = {"Estimate": estimate, "SE": error}
    columns |= {f"{percent} %": bound for percent, bound in zip(percents, bounds, strict=True)}
    if rhs is not None:
        z = (estimate - rhs) / error
        columns |= {"Hypothesis": rhs, "z value": z, "Pr(>|z|)": normal_p_value(z, "two.sided")}
    frame = make_frame(
        [(name, Double.of(x)) for name, x in columns.items()],
        Character.of(func or deparse_line(code)),
    )
    return frame.with_class("deltaMethod", "data.frame")


@builtin("print", method="deltaMethod", visible=False)
def print_delta_method(ctx: Context, x: List, digits: int | None = None) -> Value:
    """Show the estimate, its standard error and its interval."""
    ctx.apply("printCoefmat", x.with_class("data.frame"), digits=digits)
    return x


@builtin("Confint")
def estimates_with_intervals(ctx: Context, object_: Value, level: Level = 0.95) -> Value:
    """The coefficients beside their confidence intervals.

    > car::Confint(lm(dist ~ speed, cars))
    """
    intervals = ctx.apply("confint", object_, level=level)
    return ctx.apply("cbind", Estimate=ctx.apply("coef", object_), **{"": intervals})


def _call_text(fit: Value) -> str:
    return "\n".join(
        textwrap.wrap(
            deparse_line(member(fit, "call")), 76, subsequent_indent="   ", break_long_words=False
        )
    )


@builtin("compareCoefs", visible=False)
def compare_coefficients(ctx: Context, fits: Dots, se: bool = True, digits: int = 3) -> Value:
    """Show the coefficients of several fits side by side, with their standard errors.

    > car::compareCoefs(lm(mpg ~ wt, mtcars), lm(mpg ~ wt + hp, mtcars))
    """
    estimates = [ctx.apply("coef", fit) for fit in fits.values]
    names = list(dict.fromkeys(name for each in estimates for name in each.name_list()))
    if not names or any(each.names is None for each in estimates):
        raise RError("compareCoefs() needs fitted models")
    table = np.full((len(names), 2, len(estimates)), np.nan)
    ctx.write("Calls:\n")
    for at, (fit, own) in enumerate(zip(fits.values, estimates, strict=True)):
        errors = np.sqrt(_covariance(ctx, fit, None, len(own)).diagonal())
        table[list(map(names.index, own.name_list())), :, at] = np.column_stack(
            [doubles(own), errors]
        )
        ctx.write(f"{f'{at + 1}: ' * (len(estimates) > 1)}{_call_text(fit)}\n")
    table, rows = table[:, : 1 + se], [[name, *["SE", ""] * se] for name in names]
    cells = []
    for numbers in table:
        texts = as_character(ctx.apply("format", numbers, digits=digits, trim=True)).data
        cells += [
            *np.where(np.isnan(numbers), "", texts.reshape(numbers.shape, order="F")).tolist(),
            *[[""] * len(estimates)] * se,
        ]
    headers = [f"Model {at + 1}" for at in range(len(estimates))]
    shown = matrix(np.array(cells, dtype=object), [row for each in rows for row in each], headers)
    ctx.write("\n")
    ctx.apply("print", shown, quote=False, right=True)
    return matrix(table[:, 0], names, headers)
