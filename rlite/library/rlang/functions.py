"""Functions written as formulas, and naming a vector to map over."""

from __future__ import annotations

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots
from rlite.library.base.time.time_conversion import spelled_if_time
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
        nm = ctx.forward(as_function(ctx, nm), old, dots=dots)
    elif nm is not None and dots.values:
        nm = concatenate([nm, *dots.values])
    if nm is not None and len(nm) == 1:
        nm = ctx.apply("rep", nm, len(x))
    if nm is not None and len(nm) != len(x):
        raise RError(
            f"The size of `nm` ({len(nm)}) must be compatible with the size of `x` ({len(x)})."
        )
    return set_attribute(
        x, "names", spelled_if_time(ctx, (nm or NULL) if ctx.supplied("nm") else x)
    )


@builtin("is_empty")
def is_empty(x: Value) -> bool:
    """Whether a value has no elements.

    > is_empty(list())
    """
    return not len(x)


@builtin("is_null")
@builtin("is_list")
@builtin("is_character")
@builtin("is_double")
@builtin("is_integer")
@builtin("is_logical")
@builtin("is_function")
def is_type(ctx: Context, x: Value) -> bool:
    """Whether a value is of one type, whatever its class.

    > is_double(1)
    """
    kind = ctx.generic.removeprefix("is_")
    return isinstance(x, Function) if kind == "function" else x.typeof.lower() == kind


@builtin("new_formula")
def new_formula(ctx: Context, lhs: Value, rhs: Value, env: Environment | None = None) -> Value:
    """A formula from the code of its two sides.

    > new_formula(sym("mpg"), quote(wt + hp))
    """
    return ctx.evaluate(Call("~", [rhs] if lhs is NULL else [lhs, rhs]), env or ctx.env)


@builtin("f_lhs")
@builtin("f_rhs")
def formula_side(ctx: Context, f: Call) -> Value:
    """The code on one side of a formula.

    > f_rhs(mpg ~ wt + hp)
    """
    if f.head != "~" or not f.args:
        raise RError(f"`f` must be a formula, not {describe(f)}.")
    return f.args[-1] if ctx.generic == "f_rhs" else f.args[0] if len(f.args) == 2 else NULL
