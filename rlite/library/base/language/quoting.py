"""Code as data: capturing it, building it and looking into it."""

from __future__ import annotations

from collections.abc import Callable

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Dots, LazyDots, Promise
from rlite.library.base.language.evaluation import evaluation_scope
from rlite.values import (
    MISSING,
    Atomic,
    Call,
    Environment,
    Expression,
    List,
    Symbol,
    Value,
)
from rlite.values.attributes import describe
from rlite.values.coercion import as_character, as_list
from rlite.values.environments import DotsBinding, MissingArgument, expression_of
from rlite.values.language import symbols_in
from rlite.values.scopes import variables_of

_Arguments = list[tuple[str, Value]]


@builtin("quote")
def quote(expr: Promise | None = None) -> Value:
    """Code, not evaluated.

    > quote(weight / height^2)
    """
    return MISSING if expr is None else expr.expression


@builtin("expression")
def expression(dots: LazyDots) -> Value:
    """A vector of pieces of code, not evaluated.

    > expression(beta[0], R^2)
    """
    code = Expression([promise.expression for promise in dots.promises])
    return code.with_names(dots.names) if any(dots.names) else code


@builtin("substitute")
def substitute(ctx: Context, expr: Promise, env: Environment | List | None = None) -> Value:
    """Code with its variables replaced: an argument by its code, any other by its value.

    Variables of the workspace are left alone.

    > substitute(a * b, list(a = quote(x + 1), b = 2))
    """
    scope = Environment(None, variables_of(env)) if isinstance(env, List) else env or ctx.env
    if scope is ctx.interpreter.global_env:
        return expr.expression
    return _substituted(expr.expression, scope)


def _substituted(code: Value, env: Environment) -> Value:
    def replace(name: str, argument: Value) -> _Arguments:
        held = env.frame.get(argument.name) if isinstance(argument, Symbol) else None
        if isinstance(held, DotsBinding):
            return list(zip(held.names, map(expression_of, held.arguments), strict=True))
        return [(name, _substituted(argument, env))]

    if isinstance(code, Call):
        return _rebuilt(code, _substituted(code.function, env), replace)
    if not isinstance(code, Symbol):
        return code
    held = env.frame.get(code.name)
    if held is None or isinstance(held, DotsBinding):
        return code
    if isinstance(held, Promise):
        return held.expression
    return MISSING if isinstance(held, MissingArgument) else env.get(code.name) or code


def _rebuilt(call: Call, function: Value, replace: Callable[[str, Value], _Arguments]) -> Call:
    """A call with each argument replaced by any number of others."""
    pairs = [pair for name, argument in call.arguments() for pair in replace(name, argument)]
    names = [name for name, _ in pairs]
    return Call(function, [value for _, value in pairs], names, call.position, call.attrs)


@builtin("bquote")
def bquote(ctx: Context, expr: Promise, where: Value | None = None, splice: bool = False) -> Value:
    """Code in which each `.(x)` is replaced by its value.

    With `splice = TRUE`, `..(x)` is replaced by the elements of a list.

    > r <- 0.81
    > bquote(R^2 == .(r))
    """
    env = ctx.env if where is None else evaluation_scope(ctx, where)

    def marked(code: Value, mark: str) -> Value | None:
        if isinstance(code, Call) and code.head == mark and code.args:
            return ctx.evaluate(code.args[0], env)
        return None

    def replace(name: str, argument: Value) -> _Arguments:
        if splice and (parts := marked(argument, "..")) is not None:
            return as_list(parts).pairs()
        return [(name, filled(argument))]

    def filled(code: Value) -> Value:
        if isinstance(code, List):
            return code.like([filled(item) for item in code.items], code.attrs)
        if not isinstance(code, Call):
            return code
        return marked(code, ".") or _rebuilt(code, filled(code.function), replace)

    return filled(expr.expression)


@builtin("call")
def call(dots: Dots) -> Call:
    """A call of the function that a string names, on the values that follow.

    > call("round", 10.5)
    """
    name = dots.values[0] if dots else MISSING
    if name.typeof != "character" or len(name) != 1:
        raise RError("first argument must be a character string")
    return Call(as_name(name), dots.values[1:], dots.names[1:])


@builtin("as.call")
def as_call(x: Value) -> Call:
    """A call from a list of a function and its arguments.

    > as.call(list(as.name("max"), 1, 2))
    """
    if isinstance(x, Call):
        return x
    if not isinstance(x, List) or not len(x):
        raise RError("invalid argument list", f"It is {describe(x)}.")
    return Call.from_list(x)


@builtin("as.name")
@builtin("as.symbol")
def as_name(x: Value) -> Symbol:
    """The name that a string spells.

    > as.name("mpg")
    """
    if isinstance(x, Symbol):
        return x
    if not isinstance(x, Atomic) or not len(x):
        raise RError(f"invalid type/length ({x.typeof}/{len(x)}) in vector allocation")
    name = as_character(x).strings()[0]
    if not name:
        raise RError("attempt to use zero-length variable name")
    return Symbol(name)


@builtin("as.expression")
def as_expression(x: Value) -> Value:
    """Code, or a list of pieces of code, as an expression vector.

    > as.expression(list(quote(a), 1))
    """
    if isinstance(x, List):
        return Expression(x.items).with_names(x.names)
    return Expression(list(x.elements()) if isinstance(x, Atomic) else [x])


@builtin("all.names")
def all_names(
    expr: Value, functions: bool = True, max_names: int = -1, unique: bool = False
) -> list[str]:
    """Every name in some code.

    > all.names(y ~ log(x) + x)
    """
    names = symbols_in(expr, functions)
    return list(dict.fromkeys(names) if unique else names)[: max_names if max_names >= 0 else None]


@builtin("all.vars")
def all_vars(
    expr: Value, functions: bool = False, max_names: int = -1, unique: bool = True
) -> list[str]:
    """The variables in some code.

    > all.vars(y ~ log(x) + x)
    """
    return all_names(expr, functions, max_names, unique)
