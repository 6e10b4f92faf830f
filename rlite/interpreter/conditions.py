"""Conditions: signalling them, handling them, and telling the user of those that nothing handles.

An error is a Python exception, and its handlers run as it passes them. Warnings, messages and
other conditions walk the handler stack, since the code that signalled them may carry on.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from rlite.errors import Notice, ParseError, Position, RError
from rlite.interpreter.calls import Jump, out_of_memory, too_deep
from rlite.interpreter.machine import Interpreter
from rlite.values import NULL, Call, Character, List, Value
from rlite.values.coercion import as_character, doubles

# The classes of rlite's own warnings and notes. Only `muffled` ever names them.
CAUTION, NOTE = "rlite_caution", "rlite_note"
_EXCERPT_WIDTH = 100


_INTERRUPT = List([]).with_class("interrupt", "condition")


class Handler(NamedTuple):
    condition_class: str
    function: Callable[[Value], Value]
    # Handlers that one call establishes share this, and none of them sees what another signals.
    owner: object
    exits: bool


class Restart(Jump):
    """Raised by `invokeRestart`; "muffleWarning" and "muffleMessage" are always there."""

    def __init__(self, name: str) -> None:
        self.name = name


class _Caught(Jump):
    def __init__(self, handler: Handler, condition: Value) -> None:
        self.handler = handler
        self.condition = condition


class Warnings:
    """The warnings of the current top-level statement, so that a loop shows each only once."""

    def __init__(self) -> None:
        self.shown: dict[str, Value] = {}
        self.occasions: set[tuple[str, Position | None]] = set()
        # Those of the last statement that had any, for `warnings()`.
        self.previous: list[Value] = []
        # A front end may take each warning's message and hint in place of the console.
        self.receiver: Callable[[str, str], object] | None = None

    def begin_statement(self) -> None:
        if self.shown:
            self.previous, self.shown = list(self.shown.values()), {}
            self.occasions.clear()


def make_condition(message: str, call: Value | None, *classes: str) -> List:
    fields = {"message": Character.of(message), "call": call or NULL}
    return List.named(fields).with_class(*classes)


def message_of(condition: Value) -> str:
    message = condition.get("message") if isinstance(condition, List) else None
    return "".join(as_character(message or NULL).strings())


def call_of(condition: Value) -> Value:
    return (condition.get("call") if isinstance(condition, List) else None) or NULL


def condition_of(error: RError) -> Value:
    """The R object that stands for an error."""
    if isinstance(error.condition, Value):
        return error.condition
    call = error.call if isinstance(error.call, Value) else None
    return make_condition(error.message, call, "simpleError", "error", "condition")


def error_from(condition: Value) -> RError:
    """The exception that `stop(condition)` raises."""
    error = RError(message_of(condition))
    error.condition, error.call = condition, call_of(condition)
    return error


@contextmanager
def exhaustion_as_errors() -> Iterator[None]:
    """Turn Python's running out of stack or memory into errors that R code can catch."""
    try:
        yield
    except RecursionError:
        raise too_deep() from None
    except MemoryError:
        raise out_of_memory() from None


def with_handlers(
    machine: Interpreter,
    body: Callable[[], Value],
    handlers: Sequence[tuple[str, Callable[[Value], Value]]],
    exits: bool,
) -> Value:
    """Run `body` as `tryCatch` does if `exits`, and else as `withCallingHandlers` does."""
    owner, outer = object(), machine.handlers
    own = [Handler(name, function, owner, exits) for name, function in handlers]
    machine.handlers = [*own, *outer]
    try:
        with exhaustion_as_errors():
            return body()
    except _Caught as caught:
        if caught.handler.owner is not owner:
            raise
        handler, condition = caught.handler, caught.condition
    except (RError, KeyboardInterrupt) as error:
        condition = condition_of(error) if isinstance(error, RError) else _INTERRUPT
        # Only a handler that names it may keep Ctrl-C from stopping the code.
        classes = ["interrupt"] if condition is _INTERRUPT else condition.classes
        machine.handlers, matching = outer, [one for one in own if one.condition_class in classes]
        if not (exits and matching):
            for handler in matching:
                handler.function(condition)
            raise
        handler = matching[0]
    finally:
        machine.handlers = outer
    return handler.function(condition)


def muffled(machine: Interpreter, body: Callable[[], Value], *classes: str) -> Value:
    """Run `body` in silence. "warning" covers rlite's cautions, and "message" its notes."""

    def muffle(_: Value) -> Value:
        raise Restart("muffle")

    implied = [own for kind, own in (("warning", CAUTION), ("message", NOTE)) if kind in classes]
    return with_handlers(machine, body, [(name, muffle) for name in (*classes, *implied)], False)


def signal(machine: Interpreter, condition: Value) -> bool:
    """Offer a condition to the handlers, innermost first. True if one of them muffled it."""
    handlers, classes = machine.handlers, condition.classes
    try:
        for at, handler in enumerate(handlers):
            if handler.condition_class in classes:
                if handler.exits:
                    raise _Caught(handler, condition)
                machine.handlers = [one for one in handlers[at:] if one.owner is not handler.owner]
                handler.function(condition)
    except Restart as restart:
        if not restart.name.startswith("muffle"):
            raise
        return True
    finally:
        machine.handlers = handlers
    return False


def signal_message(machine: Interpreter, condition: Value) -> None:
    if not signal(machine, condition):
        machine.console.message(message_of(condition))


def signal_warning(machine: Interpreter, condition: Value, hint: str = "") -> None:
    position = machine.call.position if machine.call else None
    if signal(machine, condition):
        return
    level = doubles(machine.options.get("warn", NULL)).sum()
    if level >= 2 and condition.inherits("warning"):
        raise RError(f"(converted from warning) {message_of(condition)}", hint)
    text = _report("Warning", call_of(condition), message_of(condition), hint, position)
    warnings = machine.state(Warnings)
    occasion = (message_of(condition), position)
    if level < 0 or occasion in warnings.occasions:
        return
    warnings.occasions.add(occasion)
    warnings.shown[text] = condition
    if warnings.receiver is None:
        machine.console.message(text)
    else:
        warnings.receiver(message_of(condition), hint)


def handle_notice(machine: Interpreter, notice: Notice) -> None:
    """Take a warning or note from a layer that knows nothing of the session."""
    if notice.label == "Note":
        signal_message(machine, make_condition(f"Note: {notice.message}\n", None, NOTE))
        return
    classes = ("simpleWarning", "warning", "condition") if notice.is_condition else (CAUTION,)
    signal_warning(machine, make_condition(notice.message, machine.call, *classes), notice.hint)


def report_error(error: RError) -> str:
    """What the user sees of an error that nothing caught."""
    label = "Syntax error" if isinstance(error, ParseError) else "Error"
    call = NULL if isinstance(error, ParseError) else error.call
    return _report(label, call, error.message, error.hint, error.position)


def _report(label: str, call: object, message: str, hint: str, position: Position | None) -> str:
    if isinstance(call, Call) and call.head[:1].isalpha() and call.head not in _KEYWORDS:
        label += f" in {call.head}()"
    lines = [f"{label}: {message}"]
    if position is not None:
        # Code typed at a prompt has no name.
        place = position.source.name and f"{position.source.name}:{position.line}: "
        lines = [place + lines[0], *_excerpt(position)]
    return "".join(f"{line}\n" for line in (*lines, *(f"  {line}" for line in hint.splitlines())))


_KEYWORDS = frozenset({"if", "for", "while", "repeat", "FUN"})


def _excerpt(position: Position) -> list[str]:
    """The source line, cut down to the part that matters, with a caret under the place."""
    source_lines = position.source.text.split("\n")
    if position.line > len(source_lines):
        return []
    line, column = source_lines[position.line - 1].replace("\t", " "), position.column - 1
    start = max(0, min(column - _EXCERPT_WIDTH // 2, len(line) - _EXCERPT_WIDTH))
    shown = line[start : start + _EXCERPT_WIDTH].rstrip()
    return [f"    {shown}", f"    {' ' * (column - start)}^"]
