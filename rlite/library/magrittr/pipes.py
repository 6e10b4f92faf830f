"""The pipes, which call the function on their right with the value on their left as `.`."""

from __future__ import annotations

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.values import MISSING, Call, Closure, Environment, Promise, Symbol, Value
from rlite.values.scopes import scope_of

_DOT = Symbol(".")
_PIPES = frozenset({"%>%", "%T>%", "%$%", "%<>%"})


def _is_dot(code: Value) -> bool:
    return isinstance(code, Symbol) and code.name == "."


def _step(code: Value) -> Value:
    """The right side as a call of `.`, which comes first unless it is an argument already."""
    if not isinstance(code, Call) or code.head in ("(", "::", ":::"):
        return Call(code, [_DOT], position=code.position if isinstance(code, Symbol) else None)
    if code.head == "function":
        raise RError("Anonymous functions must be parenthesized.")
    if code.head == "{" or any(map(_is_dot, code.args)):
        return code
    return code.with_args([_DOT, *code.args], ["", *code.arg_names])


def _links(chain: Value) -> list[Call]:
    """The pipes of a chain, from first to last."""
    links: list[Call] = []
    while isinstance(chain, Call) and chain.head in _PIPES and len(chain.args) == 2:
        links.insert(0, chain)
        chain = chain.args[0]
    return links


def _piped(ctx: Context, lhs: Promise, rhs: Promise) -> Value:
    return ctx.evaluate(_step(rhs.expression), Environment(rhs.env, {".": lhs}))


@builtin("%>%", visible=None)
def pipe(ctx: Context, lhs: Promise, rhs: Promise) -> Value:
    """Call the right side with the left as its first argument, or wherever `.` is.

    A chain that starts with `.` gives a function.

    > mtcars %>% lm(mpg ~ wt, data = .) %>% coef()
    """
    links = _links(Call("%>%", [lhs.expression, rhs.expression]))
    start, first_step = links[0].args
    if _is_dot(start):
        body = _restarted(links, Call("(", [_DOT]), first_step)
        return Closure({".": MISSING}, body, lhs.env)
    if links[0].head == "%<>%":
        chain = _restarted(links, start, first_step)
        return ctx.evaluate(Call("<-", [start, chain]), lhs.env)
    return _piped(ctx, lhs, rhs)


def _restarted(links: list[Call], start: Value, step: Value) -> Call:
    chain = Call(Call("::", [Symbol("magrittr"), Symbol("%>%")]), [start, step])
    for link in links[1:]:
        chain = link.with_args([chain, link.args[1]])
    return chain


@builtin("%<>%", visible=False)
def assignment_pipe(ctx: Context, lhs: Promise, rhs: Promise) -> Value:
    """Pipe a variable through a chain, and assign the result back to it.

    > x <- c(4, 9); x %<>% sqrt()
    """
    result = Call("quote", [_piped(ctx, lhs, rhs)])
    return ctx.evaluate(Call("<-", [lhs.expression, result]), lhs.env)


@builtin("%T>%")
def tee_pipe(ctx: Context, lhs: Promise, rhs: Promise) -> Value:
    """Call the right side for its effect, and pass on the left.

    > 1:3 %T>% print() %>% sum()
    """
    _piped(ctx, lhs, rhs)
    return lhs.force()


@builtin("%$%", visible=None)
def exposition_pipe(ctx: Context, lhs: Promise, rhs: Promise) -> Value:
    """Evaluate the right side with the columns of the left as variables.

    > cars %$% cor(speed, dist)
    """
    return ctx.evaluate(rhs.expression, scope_of(lhs.force(), Environment(rhs.env, {".": lhs})))
