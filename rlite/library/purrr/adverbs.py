"""Functions that change how another function behaves."""

from __future__ import annotations

from rlite.interpreter.builtins import as_builtin, builtin
from rlite.interpreter.conditions import with_handlers
from rlite.interpreter.parameters import Context, LazyDots
from rlite.library.rlang.functions import as_function
from rlite.values import NULL, List, Value


@builtin("possibly")
@builtin("safely")
def possibly(ctx: Context, _f: Value, otherwise: Value = NULL) -> Value:
    """A function that gives `otherwise` in place of an error.

    That of `safely` gives a list of the `result` and the `error`.

    > possibly(log, NA)("ten")
    """
    function, keeps_error = as_function(ctx, _f), ctx.generic == "safely"

    def outcome(result: Value, error: Value) -> Value:
        return List.named({"result": result, "error": error}) if keeps_error else result

    def guarded(ctx: Context, dots: LazyDots) -> Value:
        return with_handlers(
            ctx.interpreter,
            lambda: outcome(ctx.invoke(function, dots.promises, dots.names), NULL),
            [("error", lambda error: outcome(otherwise, error))],
            exits=True,
        )

    return as_builtin(guarded)


@builtin("negate")
def negate(ctx: Context, _p: Value) -> Value:
    """A test that gives the opposite answer.

    > names(keep(iris, negate(is.numeric)))
    """
    return ctx.apply("Negate", as_function(ctx, _p))
