"""Coefficients picked by name, combined in a function, or compared across fits."""

from __future__ import annotations

import math
import re

import numpy as np
from numpy.typing import NDArray

from rlite.errors import RError
from rlite.formula.terms import names_in
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Dots, Strings
from rlite.library.base.output.printing import print_settings
from rlite.library.car.hypotheses import refuse_aliased
from rlite.library.stats.inference.samples import Level
from rlite.library.stats.modelling.models import model_in
from rlite.library.stats.modelling.wald import coefficients_of
from rlite.library.stats.nonlinear.derivatives import derivative
from rlite.numerics.arrays import Floats
from rlite.numerics.distributions import normal
from rlite.numerics.rounding import round_to
from rlite.stats.inference.result import normal_p_value
from rlite.syntax.deparse import deparse_line
from rlite.values import NA_REAL, Character, Double, List, Value
from rlite.values.coercion import as_character, doubles
from rlite.values.conversion import matrix
from rlite.values.frames import make_frame
from rlite.values.indexing import member
from rlite.values.vectors import with_na


@builtin("matchCoefs")
def matching_coefficients(ctx: Context, model: Value, pattern: str) -> Value:
    """The names of the coefficients that match a pattern, as `linearHypothesis` takes them.

    > car::matchCoefs(lm(mpg ~ wt + factor(cyl), mtcars), "cyl")
    """
    return ctx.apply("grep", pattern, ctx.apply("coef", model).name_list(), value=True)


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
    constants: List | None = None,
    singular_ok: bool = False,
) -> Value:
    """A function of the coefficients, with the standard error of its linear approximation.

    `rhs` adds a test that it has that value.

    > car::deltaMethod(lm(dist ~ speed, cars), "-Intercept / speed")
    """
    if isinstance(object_, Double):
        if vcov__ is None or len(vcov__) != len(object_) ** 2:
            raise RError("the covariance matrix does not match the coefficients")
        own, numbers = object_.name_list(), doubles(object_)
        covariance = doubles(vcov__).reshape(len(numbers), -1)
    else:
        if not singular_ok and object_.inherits("lm"):
            refuse_aliased(model_in(object_))
        own, numbers, covariance = coefficients_of(ctx, object_, vcov__).without_aliased()
    given = parameterNames or own
    names = [name.replace("(Intercept)", "Intercept") for name in given]
    if len(names) != len(numbers) or not names:
        raise RError("'parameterNames' must have a name for each coefficient")
    code = ctx.apply("str2lang", g__.replace("(Intercept)", "Intercept"))
    values = dict(zip(names, map(Double.of, numbers), strict=True))
    scope = ctx.env.child({**dict(constants.pairs() if constants else ()), **values})
    used = [at for at, name in enumerate(names) if name in names_in(code)]
    results = [
        doubles(ctx.evaluate(x, scope))
        for x in (code, *(derivative(code, names[at]) for at in used))
    ]
    if any(len(result) != 1 for result in results):
        raise RError("'g.' must give one number")
    estimate, gradient = results[0][0], np.concatenate(results)[1:]
    covariance = covariance[np.ix_(used, used)]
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


def _call_text(fit: Value, width: int) -> str:
    """The call in lines that end in a space, a comma or `=`. The first has room for a number."""
    text, room = "   " + deparse_line(member(fit, "call")), max(width - 4, 8)
    lines = re.findall(rf".{{1,{room}}}$|.{{0,{room - 1}}}[ ,=]|[^ ,=]+[ ,=]?", text)
    return "\n  ".join(lines).lstrip()


def _compared(ctx: Context, fits: Dots, vcov: Value | None) -> tuple[list[str], dict[str, Floats]]:
    """The names of all the coefficients, and each statistic by coefficient and fit."""
    choices = vcov.items if isinstance(vcov, List) else [vcov] * len(fits.values)
    if not fits.values or len(choices) != len(fits.values):
        raise RError("compareCoefs() needs fitted models, and one 'vcov.' or one for each")
    each = [coefficients_of(ctx, *pair) for pair in zip(fits.values, choices, strict=True)]
    names = list(dict.fromkeys(name for one in each for name in one.names))
    estimates, errors = np.full((2, len(names), len(each)), NA_REAL)
    for at, one in enumerate(each):
        rows = list(map(names.index, one.names))
        estimates[rows, at], errors[rows, at] = one.estimates, np.sqrt(one.covariance.diagonal())
    z = estimates / errors
    return names, {"": estimates, "SE": errors, "z": z, "Pr(>|z|)": 2 * normal.cdf(-np.abs(z))}


@builtin("compareCoefs", visible=False)
def compare_coefficients(
    ctx: Context,
    fits: Dots,
    se: bool = True,
    zvals: bool = False,
    pvals: bool = False,
    vcov__: Value | None = None,
    print_: bool = True,
    digits: int = 3,
) -> Value:
    """Show the coefficients of several fits side by side, with their standard errors.

    > car::compareCoefs(lm(mpg ~ wt, mtcars), lm(mpg ~ wt + hp, mtcars))
    """
    names, statistics = _compared(ctx, fits, vcov__)
    kinds = [
        kind for kind, wanted in zip(statistics, (True, se, zvals, pvals), strict=True) if wanted
    ]
    parts = [statistics[kind] for kind in kinds]
    is_spaced = len(kinds) > 1
    parts += [np.full_like(parts[0], NA_REAL)] * is_spaced
    table = np.stack(parts, axis=1)
    labels = [label for name in names for label in (name, *kinds[1:], *[""] * is_spaced)]
    count = len(fits.values)
    headers = [f"Model {at + 1}" for at in range(count)]
    if print_:
        if vcov__ is not None:
            ctx.write(f"Standard errors computed by {ctx.label('vcov__')}")
        ctx.write("Calls:\n")
        for at, fit in enumerate(fits.values):
            ctx.write(
                f"{f'{at + 1}: ' * (count > 1)}{_call_text(fit, print_settings(ctx).width)}\n"
            )
        cells = _cells(ctx, table, kinds, digits).reshape(len(labels), count)
        ctx.write("\n")
        ctx.apply("print", matrix(cells, labels, headers), quote=False, right=True)
    return matrix(with_na(table.reshape(len(labels), count)), labels, headers)


def _rounded(numbers: Floats, digits: int) -> Floats:
    """To as many places as give the smallest number its digits."""
    sizes = np.abs(numbers[np.isfinite(numbers) & (numbers != 0)])
    whole_digits = 1 + math.floor(math.log10(sizes.min())) if len(sizes) else 0
    return round_to(numbers, max(1, digits - whole_digits))


def _cells(ctx: Context, table: Floats, kinds: list[str], digits: int) -> NDArray[np.object_]:
    """Each estimate is formatted with its errors, and the other statistics all together."""

    def texts(function: str, numbers: Floats, **options: object) -> NDArray[np.object_]:
        given = as_character(ctx.apply(function, numbers.ravel(), **options)).data
        return given.reshape(numbers.shape)

    cells, joint = np.full(table.shape, "", dtype=object), 1 + ("SE" in kinds)
    for at, numbers in enumerate(table):
        cells[at, :joint] = texts("format", _rounded(numbers[:joint], digits), digits=digits)
    if "z" in kinds:
        cells[:, joint] = texts(
            "format", table[:, joint].round(digits - 1), digits=digits, trim=True
        )
    if "Pr(>|z|)" in kinds:
        cells[:, len(kinds) - 1] = texts("format.pval", table[:, len(kinds) - 1], digits=digits - 1)
    return np.where(np.isnan(table), "", cells)
