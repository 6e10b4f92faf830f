"""Condition objects: making them and reading them."""

from __future__ import annotations

from rlite.interpreter.builtins import builtin
from rlite.interpreter.conditions import call_of, make_condition, message_of
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Strings
from rlite.syntax.deparse import deparse
from rlite.values import MISSING, NULL, Character, List, Value


@builtin("simpleCondition")
@builtin("simpleError")
@builtin("simpleWarning")
@builtin("simpleMessage")
def simple_condition(ctx: Context, message: Character, call: Value = NULL) -> Value:
    """A condition with a message and a call, for `stop`, `warning` or `message` to signal.

    > simpleError("too few rows")
    """
    kind = ctx.generic.removeprefix("simple").lower()
    classes = dict.fromkeys([ctx.generic, kind, "condition"])
    return List.named({"message": message, "call": call}).with_class(*classes)


@builtin("errorCondition")
@builtin("warningCondition")
def custom_condition(
    ctx: Context,
    message: str,
    dots: Dots = NO_DOTS,
    class_: Strings | None = None,
    call: Value = NULL,
) -> Value:
    """A condition with a class and fields of its own.

    > tryCatch(stop(errorCondition("no", class = "refusal")), refusal = conditionMessage)
    """
    plain = make_condition(message, call)
    fields = List.of([*plain.items, *dots.values], [*plain.name_list(), *dots.names])
    return fields.with_class(*(class_ or ()), ctx.generic.removesuffix("Condition"), "condition")


@builtin("conditionMessage", method="condition")
def condition_message(c: List) -> Value:
    """The message of a condition.

    > tryCatch(log(-1), warning = conditionMessage)
    """
    return c.get("message") or NULL


@builtin("conditionCall", method="condition")
def condition_call(c: List) -> Value:
    """The call that a condition is about.

    > tryCatch(log(-1), warning = conditionCall)
    """
    call = call_of(c)
    return NULL if call is MISSING else call


def call_text(call: Value) -> str:
    """The first line of a condition's call, or "" if it has none."""
    return "" if call is NULL else deparse(call, max_lines=1)[0]


def _described(condition: Value, label: str) -> str:
    call = call_text(call_of(condition))
    return f"{label}{call and ' in ' + call}: {message_of(condition)}"


def _first_class(condition: Value) -> str:
    return next(iter(condition.classes), "condition")


@builtin("print", method="condition", visible=False)
def print_condition(ctx: Context, x: List) -> Value:
    """Print a condition's class, call and message.

    > print(simpleWarning("odd"))
    """
    ctx.write(f"<{_described(x, _first_class(x))}>\n")
    return x


@builtin("as.character", method="condition")
def condition_as_text(x: List) -> str:
    """A condition's class, call and message as one string.

    > as.character(simpleError("odd"))
    """
    return _described(x, "Error" if x.inherits("error") else _first_class(x)) + "\n"
