"""Functions that change how another function behaves."""

from __future__ import annotations

from functools import partial as bind

from rlite.errors import RError
from rlite.interpreter.builtins import as_builtin, builtin
from rlite.interpreter.conditions import with_handlers
from rlite.interpreter.parameters import Context, Dots, LazyDots
from rlite.library.purrr.mapping import Direction
from rlite.library.rlang.functions import as_function
from rlite.values import NULL, Character, Environment, List, Promise, Value
from rlite.values.coercion import as_character


@builtin("possibly")
@builtin("safely")
def possibly(ctx: Context, _f: Value, otherwise: Value = NULL, quiet: bool = True) -> Value:
    """A function that gives `otherwise` in place of an error.

    That of `safely` gives a list of the `result` and the `error`.

    > possibly(log, NA)("ten")
    """
    function, keeps_error = as_function(ctx, _f), ctx.generic == "safely"

    def outcome(result: Value, error: Value) -> Value:
        if error is not NULL and not quiet:
            ctx.apply("message", "Error: ", ctx.apply("conditionMessage", error))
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


@builtin("partial")
def partial(ctx: Context, _f: Value, dots: LazyDots) -> Value:
    """A function with some arguments filled in. They are evaluated at each call.

    > partial(mean, na.rm = TRUE)(c(1, NA))
    """
    function, fixed = as_function(ctx, _f), dots

    def completed(ctx: Context, dots: LazyDots) -> Value:
        fresh = [ctx.evaluate(promise.expression, promise.env) for promise in fixed.promises]
        return ctx.invoke(function, [*fresh, *dots.promises], [*fixed.names, *dots.names])

    return as_builtin(completed)


@builtin("compose")
def compose(ctx: Context, dots: Dots, _dir: Direction = "backward") -> Value:
    """A function that applies several in turn, by default from the last to the first.

    > compose(sqrt, abs)(-4)
    """
    if not dots.values:
        raise RError("compose() needs at least one function.")
    first, *rest = [as_function(ctx, f) for f in dots.values][:: 1 if _dir == "forward" else -1]

    def composed(ctx: Context, dots: LazyDots) -> Value:
        value = ctx.invoke(first, dots.promises, dots.names)
        for function in rest:
            value = ctx.apply(function, value)
        return value

    return as_builtin(composed)


@builtin("quietly")
def quietly(ctx: Context, _f: Value) -> Value:
    """A function that gives a list of its `result` and of the `output`, `warnings` and `messages`.

    > quietly(as.numeric)("ten")$warnings
    """
    function = as_function(ctx, _f)

    def silenced(ctx: Context, dots: LazyDots) -> Value:
        heard: dict[str, list[str]] = {"warning": [], "message": []}
        results = []

        def note_down(kind: str, condition: Value) -> Value:
            heard[kind] += as_character(ctx.apply("conditionMessage", condition)).strings()
            return ctx.apply("invokeRestart", f"muffle{kind.capitalize()}")

        def run(_: Environment) -> Value:
            handlers = [(kind, bind(note_down, kind)) for kind in heard]
            call = bind(ctx.invoke, function, dots.promises, dots.names)
            results.append(with_handlers(ctx.interpreter, call, handlers, exits=False))
            return ctx.apply("invisible")

        lines = ctx.invoke("capture.output", [Promise(NULL, ctx.env, run)], [""])
        return List.named(
            {
                "result": results[0],
                "output": Character.of("\n".join(as_character(lines).strings())),
                **{f"{kind}s": Character.of(texts) for kind, texts in heard.items()},
            }
        )

    return as_builtin(silenced)
