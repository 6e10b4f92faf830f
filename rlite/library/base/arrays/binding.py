"""Binding vectors and matrices into a matrix."""

from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, LazyDots
from rlite.syntax.deparse import deparse_line
from rlite.values import Symbol, Value
from rlite.values.binding import COLUMNS, ROWS, bind


@builtin("cbind")
def cbind(ctx: Context, parts: LazyDots, deparse_level: int = 1) -> Value:
    """Vectors, matrices or data frames side by side.

    A vector is named by its tag or its variable. `deparse.level = 0` uses only tags, and 2 uses
    any code.

    > cbind(1, x = 1:3)
    """
    return _dispatch_or_bind(ctx, "cbind", parts, deparse_level, COLUMNS)


@builtin("rbind")
def rbind(ctx: Context, parts: LazyDots, deparse_level: int = 1) -> Value:
    """Vectors, matrices or data frames one below another, named as in `cbind`.

    > rbind(low = 1:2, high = 3:4)
    """
    return _dispatch_or_bind(ctx, "rbind", parts, deparse_level, ROWS)


def _dispatch_or_bind(ctx: Context, generic: str, parts: LazyDots, level: int, along: int) -> Value:
    values = [promise.force() for promise in parts.promises]
    for value in values:
        if "class" in value.attrs and (method := ctx.find_method(generic, value)):
            return ctx.invoke(method, parts.promises, parts.names)
    labels = [name or label_of_code(promise.expression, level) for name, promise in parts.items()]
    return bind(values, labels, along)


def label_of_code(code: Value, deparse_level: int) -> str:
    """What names an untagged argument: at level 1 a variable, and at level 2 any code."""
    if isinstance(code, Symbol) and deparse_level > 0:
        return code.name
    return deparse_line(code) if deparse_level == 2 else ""
