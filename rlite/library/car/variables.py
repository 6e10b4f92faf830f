"""Sampling and recoding variables."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError, note, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Function, Strings
from rlite.values import (
    MISSING,
    Atomic,
    Call,
    Character,
    Double,
    Logical,
    Value,
)
from rlite.values.coercion import as_character, as_logical, doubles, text_to_number
from rlite.values.factors import is_factor
from rlite.values.frames import height
from rlite.values.vectors import restore_na


@builtin("some")
def some(ctx: Context, x: Value, n: int = 10) -> Value:
    """A random sample of rows or elements, in their order.

    > car::some(mtcars, 3)
    """
    rows = ctx.apply("sort", ctx.apply("sample.int", height(x), min(n, height(x))))
    if len(ctx.apply("dim", x)) == 2:
        return ctx.apply("[", x, rows, MISSING, drop=False)
    return ctx.apply("[", x, rows)


@builtin("whichNames")
def which_names(ctx: Context, names: Character, object: Value) -> Value:
    """The positions of some row names, or names.

    > car::whichNames(c("Valiant", "Fiat 128"), mtcars)
    """
    own = ctx.apply("rownames" if object.inherits("data.frame") else "names", object)
    return ctx.apply("setNames", ctx.apply("match", names, own), names)


@builtin("Tapply")
def by_formula(
    ctx: Context, formula: Value, fun: Function, data: Value | None = None, dots: Dots = NO_DOTS
) -> Value:
    """As `tapply`, for the response and the groups in a formula.

    > car::Tapply(mpg ~ cyl + am, mean, data = mtcars)
    """
    frame = ctx.apply("model.frame", formula, data, na_action="na.pass")
    groups = ctx.apply("[", frame, MISSING, -1)
    return ctx.forward("tapply", ctx.apply("[[", frame, 1), groups, fun, dots=dots)


@builtin("logit")
def logit(p: Double, percents: bool | None = None, adjust: float | None = None) -> Value:
    """The log odds of shares or percentages. If any is at an end, all move `adjust` from it.

    > car::logit(c(0.1, 0.5, 0.9))
    """
    if percents is None and (percents := bool((p.data > 1).any())):
        note("largest value of p > 1 so values of p interpreted as percents")
    shares = p.data / 100 if percents else p.data
    if ((shares < 0) | (shares > 1)).any():
        raise RError(f"p must be in the range 0 to {100 if percents else 1}")
    if adjust is None:
        adjust = 0.025 * bool(np.isin(shares, (0, 1)).any())
        if adjust:
            warn(f"proportions remapped to ({adjust}, {1 - adjust})")
    shrunk = 0.5 + (1 - 2 * adjust) * (shares - 0.5)
    return Double(restore_na(np.log(shrunk / (1 - shrunk)), shares), p.attrs)


def _matches(ctx: Context, values: Value, text: str) -> Value:
    if text.strip() == "else":
        return Logical.from_mask(np.ones(len(values), dtype=bool))
    code = ctx.apply("str2lang", text)
    if not isinstance(code, Call) or code.head != ":":
        return ctx.apply("%in%", values, ctx.evaluate(code))
    ends = ctx.env.child({"lo": Double.of(-np.inf), "hi": Double.of(np.inf)})
    low, high = (ctx.evaluate(end, ends) for end in code.args)
    inside = ctx.apply("&", ctx.apply(">=", values, low), ctx.apply("<=", values, high))
    return Logical.from_mask(as_logical(inside).is_true())


@builtin("recode")
@builtin("Recode")
def recode(
    ctx: Context,
    var: Atomic,
    recodes: str,
    as_factor: bool | None = None,
    as_numeric: bool = True,
    levels: Strings | None = None,
) -> Value:
    """Replace values by rules such as `"1:3 = 'low'; c(4, 5) = 'high'; else = NA"`.

    The first rule that fits wins, and a range may run from `lo` or to `hi`. As in R, this masks
    the `recode` of dplyr if car is attached later.

    > car::recode(1:5, "lo:2 = 'low'; else = 'high'")
    """
    values: Value = as_character(var).bare() if is_factor(var) else var
    result = values
    for rule in reversed([rule for rule in recodes.split(";") if rule.strip()]):
        if rule.count("=") != 1:
            raise RError(f"in recode term: {rule.strip()}", "A rule looks like 1:3 = 'low'.")
        old, new = rule.split("=")
        replacement = ctx.evaluate(ctx.apply("str2lang", new))
        result = ctx.apply("[<-", result, _matches(ctx, values, old), value=replacement)
    if is_factor(var) if as_factor is None else as_factor:
        return ctx.apply("factor", result, **({"levels": levels} if levels else {}))
    if as_numeric and result.typeof == "character":
        texts = set(as_character(result).tolist()) - {None}
        if all(text_to_number(text) is not None for text in texts):
            return Double(doubles(result))
    return result
