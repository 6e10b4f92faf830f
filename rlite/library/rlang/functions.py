"""Functions written as formulas, and naming a vector to map over."""

from __future__ import annotations

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots
from rlite.values import (
    MISSING,
    NULL,
    Call,
    Character,
    Closure,
    Environment,
    Function,
    Symbol,
    Value,
)
from rlite.values.attributes import describe, set_attribute
from rlite.values.coercion import as_character
from rlite.values.combining import concatenate

_FORMALS: dict[str, Value] = {
    "...": MISSING,
    ".x": Symbol("..1"),
    ".y": Symbol("..2"),
    ".": Symbol("..1"),
}


@builtin("as_function")
def as_function(ctx: Context, x: Value) -> Function:
    """A function, from its name or from a formula in which `.x` and `.y` are the arguments.

    > as_function(~ .x * 2)(4)
    """
    if isinstance(x, Call) and x.head == "~" and len(x.args) == 1:
        env = x.attrs.get(".Environment")
        return Closure(_FORMALS, x.args[0], env if isinstance(env, Environment) else ctx.env)
    if isinstance(x, Character) and len(x) == 1:
        x = ctx.apply("get", x, mode="function", envir=ctx.env)
    if not isinstance(x, Function):
        raise RError(f"Can't convert {describe(x)} to a function.")
    return x


@builtin("set_names")
def set_names(ctx: Context, x: Value, nm: Value | None = None, dots: Dots = NO_DOTS) -> Value:
    """A vector with names: those given, those that a function makes of the old, or its values.

    > set_names(c("mpg", "wt"))
    """
    if isinstance(nm, Function | Call):
        old = x.names or as_character(x)
        nm = ctx.invoke(as_function(ctx, nm), [old, *dots.values], ["", *dots.names])
    elif nm is not None and dots.values:
        nm = concatenate([nm, *dots.values])
    if nm is not None and len(nm) != len(x):
        raise RError(
            f"The size of `nm` ({len(nm)}) must be compatible with the size of `x` ({len(x)})."
        )
    return set_attribute(x, "names", (nm or NULL) if ctx.supplied("nm") else x)


@builtin("is_empty")
def is_empty(x: Value) -> bool:
    """Whether a value has no elements.

    > is_empty(list())
    """
    return not len(x)
