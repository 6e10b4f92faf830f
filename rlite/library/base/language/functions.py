"""The parts of a function, and the matching of functions and choices by name."""

from __future__ import annotations

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.machine import named_function
from rlite.interpreter.parameters import Context, Function, Promise, WrongKindError, choose
from rlite.library.base.language.call_stack import own_frame
from rlite.values import (
    MISSING,
    NULL,
    Character,
    Closure,
    Environment,
    Expression,
    List,
    Symbol,
    Value,
)
from rlite.values.coercion import as_character


@builtin("formals")
def formals(ctx: Context, fun: Function | None = None) -> Value:
    """The arguments of a function with their defaults; by default of the current one.

    > formals(function(x, digits = 2) x)
    """
    defaults = (fun or own_frame(ctx).function).formals()
    return List.named(defaults) if defaults else NULL


@builtin("formalArgs")
def formal_args(def_: Function) -> list[str] | None:
    """The names of a function's arguments.

    > formalArgs(function(x, digits = 2) x)
    """
    return list(def_.formals()) or None


@builtin("args")
def args(ctx: Context, name: Function) -> Closure:
    """A function with the same arguments and no body, to print.

    > args(round)
    """
    return Closure(name.formals(), NULL, ctx.interpreter.global_env)


@builtin("body")
def body(ctx: Context, fun: Function | None = None) -> Value:
    """The code of a function written in R; `NULL` for a built-in.

    > body(function(x) x^2)
    """
    function = fun or own_frame(ctx).function
    return function.body if isinstance(function, Closure) else NULL


def _defaults(arguments: List) -> dict[str, Value]:
    if not all(arguments.name_list()):
        raise RError("invalid formal argument list", "Every argument needs a name.")
    return dict(arguments.pairs())


@builtin("formals<-")
def set_formals(fun: Closure, envir: Environment | None = None, *, value: List) -> Closure:
    """A function with other arguments or defaults.

    > f <- function(x, p = 2) x^p
    > formals(f)$p <- 3
    """
    return Closure(_defaults(value), fun.body, envir or fun.env)


@builtin("body<-")
def set_body(fun: Closure, envir: Environment | None = None, *, value: Value) -> Closure:
    """A function with other code.

    > f <- function(x) NULL
    > body(f) <- quote(x + 1)
    """
    code = value.at(0) if isinstance(value, Expression) and len(value) else value
    return Closure(fun.defaults, code, envir or fun.env)


@builtin("as.function")
def as_function(ctx: Context, x: Function | List, envir: Environment | None = None) -> Function:
    """A function from a list of its arguments and then its code.

    > as.function(alist(x = , x + 1))(2)
    """
    if isinstance(x, Function):
        return x
    if not len(x):
        raise RError("argument must have length at least 1")
    arguments = List.of(x.items[:-1], x.name_list()[:-1])
    return Closure(_defaults(arguments), x.items[-1], envir or ctx.env)


@builtin("is.primitive")
def is_primitive(x: Value) -> bool:
    """Whether a value is a built-in function. In rlite, every function of the library is one.

    > is.primitive(sum)
    """
    return isinstance(x, Function) and not isinstance(x, Closure)


@builtin("match.fun")
def match_fun(ctx: Context, FUN: Value) -> Function:
    """A function, or the function that a string names.

    > match.fun("max")(1:3)
    """
    if isinstance(FUN, Function):
        return FUN
    if not isinstance(FUN, Character | Symbol) or len(FUN) != 1:
        raise RError(f"'{ctx.label('FUN')[:60]}' is not a function, character or symbol")
    name = as_character(FUN).strings()[0]
    frame = ctx.interpreter.frame_of(ctx.env)
    # The name comes from whoever called the function that asks.
    return named_function(ctx.env if frame is None else frame.caller, name)


@builtin("match.arg")
def match_arg(
    ctx: Context, arg: Promise, choices: Character | None = None, several_ok: bool = False
) -> list[str]:
    """The choice that a string begins. The choices are by default those in the argument's default.

    > (function(type = c("mean", "median")) match.arg(type))("med")
    """
    options = (choices or _declared_choices(ctx, arg.expression)).strings()
    given = arg.force()
    if given is NULL:
        return options[:1]
    if not isinstance(given, Character):
        raise RError("'arg' must be NULL or a character vector")
    if not several_ok and given.strings() == options:
        return options[:1]
    if not len(given) or (len(given) > 1 and not several_ok):
        raise RError(f"'arg' must be of length {'>= 1' if several_ok else '1'}")
    chosen = [choice for one in given.elements() for choice in _matches(options, one)]
    if not chosen:
        listed = ", ".join(f"“{option}”" for option in options)
        raise RError(
            f"'arg' should be {'one of ' if len(options) > 1 else ''}{listed}",
            f"'{ctx.label('arg')[:60]}' was given \"{given.strings()[0]}\".",
        )
    return chosen


def _matches(options: list[str], prefix: Value) -> list[str]:
    try:
        return [choose(options, prefix)]
    except WrongKindError:
        return []


def _declared_choices(ctx: Context, formal: Value) -> Character:
    defaults = own_frame(ctx).function.defaults
    default = defaults.get(formal.name, MISSING) if isinstance(formal, Symbol) else MISSING
    if default is MISSING:
        raise RError("'arg' must be an argument that has a default", "Or else give 'choices'.")
    return as_character(ctx.evaluate(default))
