"""Syntax as ordinary functions, for when it is passed by name. In place, it is compiled."""

from __future__ import annotations

from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, LazyDots
from rlite.values import Call, Environment, Symbol, Value


@builtin("(", visible=None)
@builtin("{", visible=None)
@builtin("if", visible=None)
@builtin("&&", visible=None)
@builtin("||", visible=None)
def syntax_function(ctx: Context, dots: LazyDots) -> Value:
    """Brackets, `if` and the short-circuit operators, as functions to pass to others.

    > Reduce(`&&`, list(TRUE, TRUE, FALSE))
    """
    arguments = {f"argument{at}": promise for at, promise in enumerate(dots.promises, start=1)}
    code = Call(ctx.generic, [Symbol(name) for name in arguments])
    return ctx.evaluate(code, Environment(ctx.env, dict(arguments)))
