"""Catching conditions, silencing them, and restarts."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.calls import Jump
from rlite.interpreter.conditions import (
    Restart,
    call_of,
    condition_of,
    message_of,
    muffled,
    signal,
    with_handlers,
)
from rlite.interpreter.parameters import (
    NO_DOTS,
    NO_LAZY_DOTS,
    Context,
    Dots,
    LazyDots,
    Promise,
    Strings,
)
from rlite.library.base.language.conditions import call_text
from rlite.values import NULL, Call, Character, Function, Symbol, Value
from rlite.values.attributes import describe

# The call that R blames for a condition signalled directly inside `tryCatch`.
_INSIDE_TRY_CATCH = Call(
    "doTryCatch", [Call("return", [Symbol("expr")]), *map(Symbol, ("name", "parentenv", "handler"))]
)
# Past this many characters of call and message, `try` puts the message on a line of its own.
_TRY_WIDTH = 61


class _Handling:
    def __init__(self) -> None:
        # Built-ins have no frames, so those that R would blame note their call and depth here.
        self.stand_ins: list[tuple[int, Call]] = []
        self.restarts: list[dict[str, Function]] = []
        self.last_error = ""


class _Transfer(Jump):
    def __init__(self, owner: dict[str, Function], name: str, arguments: Dots) -> None:
        self.owner, self.name, self.arguments = owner, name, arguments


def blamed_call(ctx: Context) -> Value:
    """The call that R would record in a condition signalled from here."""
    frames, stand_ins = ctx.interpreter.frames, ctx.state(_Handling).stand_ins
    if stand_ins and stand_ins[-1][0] == len(frames):
        return stand_ins[-1][1]
    return frames[-1].call if frames else NULL


@contextmanager
def _blaming(ctx: Context, call: Call) -> Iterator[None]:
    stand_ins = ctx.state(_Handling).stand_ins
    stand_ins.append((len(ctx.interpreter.frames), call))
    try:
        yield
    finally:
        stand_ins.pop()


def _forcing(ctx: Context, expr: Promise | None, call: Call) -> Callable[[], Value]:
    def body() -> Value:
        with _blaming(ctx, call):
            ctx.set_visible(True)
            return NULL if expr is None else expr.force()

    return body


def _named_functions(dots: LazyDots, purpose: str) -> list[tuple[str, Function]]:
    functions = []
    for name, promise in dots.items():
        function = promise.force()
        if not name or not isinstance(function, Function):
            raise RError(
                f"{purpose}s must be functions, each with a name",
                f"{name or 'One without a name'} is {describe(function)}.",
            )
        functions.append((name, function))
    return functions


def _handlers(ctx: Context, dots: LazyDots) -> list[tuple[str, Callable[[Value], Value]]]:
    functions = _named_functions(dots, "condition handler")
    return [(name, partial(ctx.apply, function)) for name, function in functions]


@builtin("tryCatch", visible=None)
def try_catch(
    ctx: Context,
    expr: Promise | None = None,
    dots: LazyDots = NO_LAZY_DOTS,
    finally_: Promise | None = None,
) -> Value:
    """Run code; at a condition, leave it and call the handler named after the condition's class.

    > tryCatch(stop("too few rows"), error = conditionMessage, finally = cat("checked\\n"))
    """
    try:
        body = _forcing(ctx, expr, _INSIDE_TRY_CATCH)
        return with_handlers(ctx.interpreter, body, _handlers(ctx, dots), exits=True)
    finally:
        if finally_ is not None:
            visible = ctx.interpreter.visible
            finally_.force()
            ctx.set_visible(visible)


@builtin("withCallingHandlers", visible=None)
def with_calling_handlers(ctx: Context, expr: Promise, dots: LazyDots = NO_LAZY_DOTS) -> Value:
    """Run code; at a condition, call its handler without leaving the code.

    > withCallingHandlers(log(-1), warning = function(w) invokeRestart("muffleWarning"))
    """
    body = _forcing(ctx, expr, ctx.call)
    return with_handlers(ctx.interpreter, body, _handlers(ctx, dots), exits=False)


@builtin("try", visible=None)
def try_(ctx: Context, expr: Promise, silent: bool = False, outFile: Value | None = None) -> Value:
    """Run code; at an error, report it and give a string of class `try-error`.

    > inherits(try(log("a"), silent = TRUE), "try-error")
    """

    def recover(condition: Value) -> Value:
        text = ctx.state(_Handling).last_error = _error_text(condition, ctx.call)
        if not silent and outFile is None:
            ctx.interpreter.console.message(text)
        elif not silent:
            ctx.apply("cat", text, file=outFile)
        ctx.set_visible(False)
        return Character.of(text).with_class("try-error").with_attr("condition", condition)

    body = _forcing(ctx, expr, _INSIDE_TRY_CATCH)
    return with_handlers(ctx.interpreter, body, [("error", recover)], exits=True)


def _error_text(condition: Value, try_call: Call) -> str:
    blamed, message = call_of(condition), message_of(condition)
    call = call_text(try_call if blamed is _INSIDE_TRY_CATCH else blamed)
    if not call:
        return f"Error : {message}\n"
    is_long = len(call) + len(message.partition("\n")[0]) > _TRY_WIDTH
    gap = "\n  " if is_long else ""
    return f"Error in {call} : {gap}{message}\n"


@builtin("geterrmessage")
def get_error_message(ctx: Context) -> str:
    """The text of the last error that `try` caught.

    > try(stop("odd"), silent = TRUE)
    > geterrmessage()
    """
    return ctx.state(_Handling).last_error


@builtin("suppressWarnings", visible=None)
@builtin("suppressMessages", visible=None)
def suppress(ctx: Context, expr: Promise, classes: Strings | None = None) -> Value:
    """Run code without its warnings, or without its messages and notes.

    > suppressWarnings(as.numeric("n/a"))
    """
    usual = "warning" if ctx.generic == "suppressWarnings" else "message"
    return muffled(ctx.interpreter, expr.force, *(classes or [usual]))


@builtin("suppressPackageStartupMessages", visible=None)
def suppress_startup_messages(ctx: Context, expr: Promise) -> Value:
    """Run code without the messages of packages as they load.

    > suppressPackageStartupMessages(library(stats))
    """
    return muffled(ctx.interpreter, expr.force, "packageStartupMessage")


@builtin("withRestarts", visible=None)
def with_restarts(ctx: Context, expr: Promise, dots: LazyDots = NO_LAZY_DOTS) -> Value:
    """Run code that `invokeRestart` can leave, for the value of one of the named functions.

    > withRestarts(invokeRestart("use", 0), use = function(value) value)
    """
    own, restarts = dict(_named_functions(dots, "restart")), ctx.state(_Handling).restarts
    restarts.append(own)
    try:
        try:
            return expr.force()
        except RError as error:
            # An error meets its handlers as it unwinds. They must see it while the restarts exist.
            signal(ctx.interpreter, condition_of(error))
            raise
    except _Transfer as transfer:
        if transfer.owner is not own:
            raise
        restart, arguments = own[transfer.name], transfer.arguments
    finally:
        restarts.pop()
    return ctx.invoke(restart, arguments.values, arguments.names)


@builtin("invokeRestart", visible=False)
@builtin("tryInvokeRestart", visible=False)
def invoke_restart(ctx: Context, r: str, dots: Dots = NO_DOTS) -> None:
    """Jump to a restart: `"muffleWarning"`, `"muffleMessage"`, or one from `withRestarts`.

    > withCallingHandlers(message("hi"), message = function(m) invokeRestart("muffleMessage"))
    """
    for owner in reversed(ctx.state(_Handling).restarts):
        if r in owner:
            raise _Transfer(owner, r, dots)
    if r in ("muffleWarning", "muffleMessage"):
        raise Restart(r)
    if ctx.generic == "invokeRestart":
        raise RError(f"no 'restart' '{r}' found")
