"""Raising errors, warnings and messages."""

from __future__ import annotations

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.conditions import (
    Warnings,
    call_of,
    error_from,
    make_condition,
    message_of,
    signal,
    signal_message,
    signal_warning,
)
from rlite.interpreter.parameters import NO_LAZY_DOTS, Context, Dots, LazyDots, Promise
from rlite.library.base.language.conditions import call_text
from rlite.library.base.language.handlers import blamed_call
from rlite.library.base.text.pasting import texts_of
from rlite.syntax.deparse import deparse
from rlite.values import NULL, Call, Character, List, Logical, Value


def _condition_in(dots: Dots) -> Value | None:
    return dots.values[0] if len(dots) == 1 and dots.values[0].inherits("condition") else None


def _joined(ctx: Context, dots: Dots) -> str:
    return "".join(text for value in dots for text in texts_of(ctx, value))


def _own_call(ctx: Context) -> Value:
    frame = ctx.interpreter.frame_of(ctx.env)
    return NULL if frame is None else frame.call


def _simple_error(message: str, call: Value) -> RError:
    return error_from(make_condition(message, call, "simpleError", "error", "condition"))


@builtin("stop")
def stop(ctx: Context, dots: Dots, call__: bool = True, domain: Value = NULL) -> None:
    """Raise an error, from pieces of text or from a condition. No `domain` is translated.

    > try(stop("need ", 3, " rows"))
    """
    if condition := _condition_in(dots):
        raise error_from(condition)
    error = _simple_error(_joined(ctx, dots), blamed_call(ctx) if call__ else NULL)
    # The report names the user's own function, even where the condition follows R.
    error.call = _own_call(ctx) if call__ else NULL
    raise error


@builtin("warning", visible=False)
def warning(
    ctx: Context,
    dots: Dots,
    call__: bool = True,
    immediate__: bool = False,
    noBreaks__: bool = False,
    domain: Value = NULL,
) -> str:
    """Give a warning, from pieces of text or from a condition. It always shows at once.

    > warning("only ", 3, " rows")
    """
    condition = _condition_in(dots) or make_condition(
        _joined(ctx, dots),
        blamed_call(ctx) if call__ else NULL,
        *("simpleWarning", "warning", "condition"),
    )
    ctx.interpreter.call = ctx.call
    signal_warning(ctx.interpreter, condition)
    return message_of(condition)


@builtin("message", visible=False)
@builtin("packageStartupMessage", visible=False)
def message(ctx: Context, dots: Dots, domain: Value = NULL, appendLF: bool = True) -> None:
    """Write a line to standard error, unless a handler takes it.

    > message("fitted ", 3, " models")
    """
    own = () if ctx.generic == "message" else (ctx.generic,)
    condition = _condition_in(dots) or make_condition(
        _joined(ctx, dots) + "\n" * appendLF,
        ctx.call,
        *own,
        "simpleMessage",
        "message",
        "condition",
    )
    signal_message(ctx.interpreter, condition)


@builtin("signalCondition")
def signal_condition(ctx: Context, cond: List) -> None:
    """Offer a condition to the handlers, and carry on if none leaves.

    > tryCatch(signalCondition(simpleCondition("hi")), condition = conditionMessage)
    """
    signal(ctx.interpreter, cond)


@builtin("stopifnot", visible=False)
def stop_if_not(ctx: Context, dots: LazyDots = NO_LAZY_DOTS, exprs: Promise | None = None) -> None:
    """Raise an error at the first argument that is not all `TRUE`. Its name is the message.

    > stopifnot(nrow(cars) > 2, "speeds must be positive" = cars$speed > 0)
    """
    claims = dots.items()
    if exprs is not None:
        block = exprs.expression
        statements = block.args if isinstance(block, Call) and block.head == "{" else (block,)
        claims += [("", ctx.promise(statement, exprs.env)) for statement in statements]
    for name, claim in claims:
        outcome = claim.force()
        if not (isinstance(outcome, Logical) and outcome.is_true().all()):
            raise _simple_error(name or _failure(claim.expression, outcome), _own_call(ctx))


def _abridged(code: Value) -> str:
    first, *more = deparse(code, max_lines=2)
    return f"{first} ...." if more else first


def _failure(code: Value, outcome: Value) -> str:
    is_comparison = isinstance(code, Call) and code.head == "all.equal" and len(code.args) > 1
    if isinstance(code, Call) and is_comparison and isinstance(outcome, Character):
        target, current = map(_abridged, code.args[:2])
        return "\n  ".join([f"{target} and {current} are not equal:", *outcome.strings()])
    is_several = isinstance(outcome, Logical) and len(outcome) > 1
    return f"{_abridged(code)} {'are not all TRUE' if is_several else 'is not TRUE'}"


@builtin("warnings", visible=False)
def warnings(ctx: Context) -> None:
    """Show again the warnings of the last statement that had any.

    > warnings()
    """
    for condition in ctx.state(Warnings).previous:
        call = call_text(call_of(condition))
        ctx.interpreter.console.message(f"{call and f'In {call} : '}{message_of(condition)}\n")


@builtin("ngettext")
def ngettext(n: int, msg1: str, msg2: str, domain: Value = NULL) -> str:
    """The singular or the plural form of a message.

    > ngettext(3, "row", "rows")
    """
    return msg1 if n == 1 else msg2
