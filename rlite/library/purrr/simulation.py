"""purrr's older helpers for simulation, which courses still teach."""

from __future__ import annotations

from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles
from rlite.values import List, Promise, Value, check_length


@builtin("rerun")
def rerun(ctx: Context, _n: int, expr: Promise) -> List:
    """A list of the values of some code that is run several times.

    > set.seed(1); rerun(2, sample(3))
    """
    return List([ctx.evaluate(expr.expression, expr.env) for _ in range(check_length(_n))])


@builtin("rbernoulli")
def rbernoulli(ctx: Context, n: int, p: Doubles | None = None) -> Value:
    """Random flags that are TRUE with probability `p`, by default a half.

    > set.seed(1); rbernoulli(3)
    """
    return ctx.apply(">", ctx.apply("runif", n), 0.5 if p is None else 1 - p)


@builtin("rdunif")
def rdunif(ctx: Context, n: int, b: int, a: int = 1) -> Value:
    """Random whole numbers from `a` to `b`.

    > set.seed(1); rdunif(3, 6)
    """
    drawn = ctx.apply("sample.int", abs(b - a) + 1, n, replace=True)
    return ctx.apply("+", drawn, min(a, b) - 1.0)
