"""Labels that are more than digits: powers, mathematics, dates and wrapped text."""

from __future__ import annotations

import math

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import as_builtin, builtin
from rlite.interpreter.parameters import Context, Doubles, Promise
from rlite.values import Call, Character, Double, Expression, Function, List, Symbol, Value
from rlite.values.coercion import as_character, as_list


def wrapped(ctx: Context, texts: Value, width: int) -> Value:
    lines = (ctx.apply("strwrap", text, width) for text in as_character(texts).strings())
    return Character.of(["\n".join(as_character(own).strings()) for own in lines])


@builtin("label_wrap")
@builtin("wrap_format")
def label_wrap(width: int) -> Value:
    """A function for `labels` that breaks text into lines.

    > label_wrap(10)("miles per gallon")
    """

    def labels(ctx: Context, x: Value) -> Value:
        return wrapped(ctx, x, width)

    return as_builtin(labels)


@builtin("label_date")
@builtin("date_format")
def label_date(format: str = "%Y-%m-%d") -> Value:
    """A function for `labels` that writes dates in a format.

    > label_date("%b %Y")(as.Date("2020-03-01"))
    """

    def labels(ctx: Context, x: Value) -> Value:
        return ctx.apply("format", x, format)

    return as_builtin(labels)


@builtin("scientific")
def scientific(ctx: Context, x: Doubles, digits: int = 3) -> Value:
    """Numbers as text in scientific notation.

    > scientific(c(1500, 25000))
    """
    texts = ctx.apply("format", ctx.apply("signif", x, digits), trim=True, scientific=True)
    return Character(np.where(np.isnan(x), np.array(None), as_character(texts).data))


@builtin("label_scientific")
@builtin("scientific_format")
def label_scientific(digits: int = 3) -> Function:
    """A function for `labels` that writes numbers in scientific notation.

    > label_scientific(2)(c(1500, 25000))
    """

    def labels(ctx: Context, x: Doubles) -> Value:
        return scientific(ctx, x, digits)

    return as_builtin(labels)


@builtin("label_log")
def label_log(base: float = 10, digits: int = 3) -> Value:
    """A function for `labels` that writes numbers as powers of `base`.

    > label_log()(c(10, 1000))
    """
    if not 1 < base < math.inf:
        raise RError("`base` must be a number above 1.")

    def labels(ctx: Context, x: Doubles) -> Value:
        powers = as_list(ctx.apply("signif", ctx.apply("log", x, base), digits)).items
        return Expression([Call("^", [Double.of(base), power]) for power in powers])

    return as_builtin(labels)


@builtin("label_math")
@builtin("math_format")
def label_math(expr: Promise | None = None) -> Value:
    """A function for `labels` that puts each number in place of `.x` in a formula: `10^.x`.

    > label_math(2^.x)(1:2)
    """
    code = Call("^", [Double.of(10), Symbol(".x")]) if expr is None else expr.expression

    def labels(ctx: Context, x: Value) -> Value:
        places = (List.named({".x": value}) for value in as_list(x).items)
        return Expression([ctx.evaluate(Call("substitute", [code, own])) for own in places])

    return as_builtin(labels)


@builtin("trans_format")
def trans_format(trans: Function, format: Function | None = None) -> Value:
    """A function for `labels` that writes numbers as they are after `trans`.

    > trans_format("log10", math_format(10^.x))(c(10, 1000))
    """

    def labels(ctx: Context, x: Value) -> Value:
        return ctx.apply(format or label_scientific(), ctx.apply(trans, x))

    return as_builtin(labels)
