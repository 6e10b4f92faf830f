"""Running code in a chosen environment, or by a chosen branch."""

from __future__ import annotations

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.calls import Return
from rlite.interpreter.parameters import Context, LazyDots, Promise
from rlite.library.base.language.call_stack import parent_frame, sys_frame
from rlite.syntax.deparse import deparse_line
from rlite.values import (
    MISSING,
    NULL,
    Atomic,
    Call,
    Character,
    Closure,
    Double,
    Environment,
    Expression,
    Function,
    Integer,
    List,
    Symbol,
    Value,
)
from rlite.values.attributes import describe
from rlite.values.coercion import doubles
from rlite.values.environments import box
from rlite.values.scopes import scope_of


def evaluation_scope(
    ctx: Context, envir: Value, enclosure: Environment | None = None
) -> Environment:
    """Where to evaluate: an environment, a list in front of an enclosure, or a frame's number."""
    if isinstance(envir, Integer | Double) and len(envir) == 1 and abs(envir.data[0]) < 1e9:
        return sys_frame(ctx, int(envir.data[0]))
    return scope_of(envir, enclosure or ctx.env)


@builtin("eval", visible=None)
def eval_(
    ctx: Context, expr: Value, envir: Value | None = None, enclos: Environment | None = None
) -> Value:
    """The value of some code, in an environment or among the columns of a data frame.

    > eval(quote(weight / height), head(women, 2))
    """
    env = ctx.env if envir is None else evaluation_scope(ctx, envir, enclos)
    value: Value = NULL
    ctx.set_visible(True)
    try:
        for code in expr.items if isinstance(expr, Expression) else (expr,):
            value = ctx.evaluate(code, env)
    except Return as jump:
        if jump.env is not env:
            raise
        return box(jump.value)
    return value


@builtin("evalq", visible=None)
def evalq(
    ctx: Context, expr: Promise, envir: Value | None = None, enclos: Environment | None = None
) -> Value:
    """As `eval`, with the code written in place.

    > evalq(max(speed), cars)
    """
    return eval_(ctx, expr.expression, envir, enclos)


@builtin("eval.parent", visible=None)
def eval_parent(ctx: Context, expr: Value, n: int = 1) -> Value:
    """The value of some code where the current function was called.

    > (function() eval.parent(quote(pi)))()
    """
    return eval_(ctx, expr, parent_frame(ctx, n))


@builtin("local", visible=None)
def local(ctx: Context, expr: Promise, envir: Value | None = None) -> Value:
    """Run code in an environment of its own, so that its variables do not last.

    > local({ k <- 3; k * 2 })
    """
    if envir is not None:
        return eval_(ctx, expr.expression, envir)
    return ctx.invoke(Closure({}, expr.expression, ctx.env), (), call=ctx.call)


@builtin("do.call", visible=None)
def do_call(
    ctx: Context, what: Value, args: Value, quote: bool = False, envir: Environment | None = None
) -> Value:
    """Call a function, or the function that a string names, on the elements of a list.

    > do.call(rbind, list(1:2, 3:4))
    """
    if not isinstance(args, List):
        raise RError("second argument must be a list", f"It is {describe(args)}.")
    if isinstance(what, Character) and len(what) == 1 and what.data[0]:
        what = Symbol(what.data[0])
    elif not isinstance(what, Function):
        raise RError("'what' must be a function or character string", f"It is {describe(what)}.")
    values = [
        Call("quote", [item]) if quote and isinstance(item, Call | Symbol) else item
        for item in args.items
    ]
    return ctx.evaluate(Call(what, values, args.name_list()), envir)


@builtin("switch", visible=None)
def switch(ctx: Context, dots: LazyDots) -> Value:
    """Choose one of the later arguments by the first: by name for text, by place for a number.

    An empty choice falls through to the next, and one without a name is the default.

    > switch("b", a = , b = "early", "late")
    """
    if not dots:
        raise RError("'EXPR' is missing")
    selector, choices = dots.promises[0].force(), dots.items()[1:]
    if not isinstance(selector, Atomic) or len(selector) != 1:
        raise RError("EXPR must be a length 1 vector", f"It is {describe(selector)}.")
    if not choices:
        warn("'switch' with no alternatives")
    if isinstance(selector, Character):
        chosen = _choice_by_name(selector.strings()[0], choices)
    else:
        chosen = _choice_by_place(selector, choices)
    ctx.set_visible(chosen is not None)
    return NULL if chosen is None else chosen.force()


def _choice_by_name(wanted: str, choices: list[tuple[str, Promise]]) -> Promise | None:
    defaults = [choice for name, choice in choices if not name and choice.expression is not MISSING]
    if len(defaults) > 1:
        first, second = (deparse_line(choice.expression) for choice in defaults[:2])
        raise RError(f"duplicate 'switch' defaults: '{first}' and '{second}'")
    for at, (name, _) in enumerate(choices):
        if name and name == wanted:
            return next((one for _, one in choices[at:] if one.expression is not MISSING), None)
    return defaults[0] if defaults else None


def _choice_by_place(selector: Atomic, choices: list[tuple[str, Promise]]) -> Promise | None:
    if selector.inherits("factor"):
        warn(
            'EXPR is a "factor", treated as integer.\n'
            " Consider using 'switch(as.character( * ), ...)' instead."
        )
    place = doubles(selector)[0]
    if not 1 <= place < len(choices) + 1:
        return None
    _, chosen = choices[int(place) - 1]
    if chosen.expression is MISSING:
        raise RError("empty alternative in numeric switch")
    return chosen


@builtin("force", visible=None)
@builtin("identity", visible=None)
def identity(x: Promise) -> Value:
    """The argument, evaluated now.

    > identity(1:3)
    """
    return x.force()


@builtin("invisible", visible=False)
def invisible(x: Value = NULL) -> Value:
    """A value that the top level does not print.

    > invisible(1)
    """
    return x


@builtin("withVisible")
def with_visible(ctx: Context, x: Promise) -> dict[str, object]:
    """A value, and whether the top level would print it.

    > withVisible(invisible(1))$visible
    """
    return {"value": x.force(), "visible": ctx.interpreter.visible}


@builtin("%||%")
def or_else(x: Value, y: Promise) -> Value:
    """The left side, or the right if the left is `NULL`.

    > NULL %||% "untitled"
    """
    return y.force() if x is NULL else x
