"""Handing a value, or a part of it, on to another method with the arguments that came along."""

from __future__ import annotations

from collections.abc import Iterable

from rlite.interpreter.parameters import Context
from rlite.values import Function, Value
from rlite.values.conversion import to_r


def given(**arguments: object) -> list[tuple[str, Value]]:
    """The arguments that are not `None`, under their R names."""
    present = ((name, data) for name, data in arguments.items() if data is not None)
    return [(name.replace("_", "."), to_r(data)) for name, data in present]


def call_with(
    ctx: Context, function: Function | str, x: Value, arguments: Iterable[tuple[str, Value]]
) -> Value:
    names, values = zip(("", x), *arguments, strict=True)
    return ctx.invoke(function, list(values), list(names))


def call_on_part(
    ctx: Context, generic: str, part: Value, arguments: Iterable[tuple[str, Value]]
) -> Value:
    """Call a generic on a column or an element, with those arguments that its method knows.

    `format(frame, nsmall = 2)` means the numbers, and is no mistake if there are dates too.
    """
    method = ctx.find_method(generic, part) if "class" in part.attrs else None
    if method is not None and "..." not in (formals := method.formals()):
        arguments = [(name, value) for name, value in arguments if name in formals]
    return call_with(ctx, generic, part, arguments)


def without_class(x: Value, name: str) -> Value:
    return x.with_class(*(other for other in x.classes if other != name))
