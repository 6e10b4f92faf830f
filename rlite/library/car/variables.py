"""Sampling and recoding variables."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Strings
from rlite.values import (
    MISSING,
    Atomic,
    Call,
    Double,
    Logical,
    Value,
)
from rlite.values.coercion import as_character, as_logical, doubles, text_to_number
from rlite.values.factors import is_factor
from rlite.values.frames import height


@builtin("some")
def some(ctx: Context, x: Value, n: int = 10) -> Value:
    """A random sample of rows or elements, in their order.

    > car::some(mtcars, 3)
    """
    rows = ctx.apply("sort", ctx.apply("sample.int", height(x), min(n, height(x))))
    if len(ctx.apply("dim", x)) == 2:
        return ctx.apply("[", x, rows, MISSING, drop=False)
    return ctx.apply("[", x, rows)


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
