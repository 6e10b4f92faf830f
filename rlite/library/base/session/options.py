"""The session's options."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeGuard

from rlite.errors import RError, caution
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Dots
from rlite.values import (
    NULL,
    Atomic,
    Character,
    Double,
    Function,
    Integer,
    List,
    Logical,
    Promise,
    Value,
)
from rlite.values.collation import collation_key

_Check = Callable[[str, Value], Value]


def _invalid(name: str, wanted: str) -> RError:
    return RError(f"invalid value for '{name}'", f"This option takes {wanted}.")


def _is_one_number(value: Value) -> TypeGuard[Atomic]:
    return isinstance(value, Logical | Integer | Double) and len(value) == 1 and not value.has_na()


def _whole_number(lowest: int, highest: int) -> _Check:
    def check(name: str, value: Value) -> Value:
        if not _is_one_number(value):
            raise _invalid(name, "one whole number")
        if not lowest <= value.data[0] < highest + 1:
            raise RError(f"invalid '{name}' parameter, allowed {lowest}...{highest}")
        return Integer.of(int(value.data[0]))

    return check


def _penalty(name: str, value: Value) -> Value:
    """Scripts ask for no scientific notation with any large number."""
    if not _is_one_number(value):
        raise RError(f"invalid '{name}'", "This option takes one whole number.")
    return Integer.of(int(min(max(float(value.data[0]), -9), 9999)))


def _flag(name: str, value: Value) -> Value:
    if not _is_one_number(value):
        raise _invalid(name, "TRUE or FALSE")
    return Logical.of(bool(value.data[0]))


def _strings(count: int, wanted: str) -> _Check:
    def check(name: str, value: Value) -> Value:
        if not isinstance(value, Character) or len(value) != count or value.has_na():
            raise _invalid(name, wanted)
        return value

    return check


def _function_or_name(name: str, value: Value) -> Value:
    if value is NULL or isinstance(value, Function):
        return value
    return _strings(1, "a function or its name")(name, value)


def _retired(name: str, value: Value) -> Value:
    if isinstance(value, Logical) and value.is_true().any():
        caution(
            f"options({name} = TRUE) has no effect in R 4",
            f"Pass {name} = TRUE to data.frame() or read.csv() instead.",
        )
    return value


_CHECKS: dict[str, _Check] = {
    "digits": _whole_number(1, 22),
    "width": _whole_number(10, 10_000),
    "expressions": _whole_number(25, 500_000),
    "max.print": _whole_number(1, 2**31 - 1),
    "warn": _whole_number(-(2**31) + 1, 2**31 - 1),
    "scipen": _penalty,
    "OutDec": _strings(1, "one string"),
    "prompt": _strings(1, "one string"),
    "continue": _strings(1, "one string"),
    "contrasts": _strings(2, 'two names, as in c("contr.sum", "contr.poly")'),
    "na.action": _function_or_name,
    "show.signif.stars": _flag,
    "keep.source": _flag,
    "stringsAsFactors": _retired,
}


@builtin("options", visible=None)
def options(ctx: Context, dots: Dots) -> List:
    """Set options, or read them by name. Setting gives the old values, to restore them with.

    rlite follows `digits`, `scipen`, `width`, `OutDec`, `max.print`, `warn`, `contrasts`,
    `na.action` and `show.signif.stars`. Any other name is kept for `getOption`.

    > old <- options(digits = 3)
    > pi
    > options(old)
    """
    requests = list(dots.items())
    if not requests:
        ctx.set_visible(True)
        return List.named(
            {name: ctx.options[name] for name in sorted(ctx.options, key=collation_key)}
        )
    if len(requests) == 1 and not requests[0][0]:
        only = requests[0][1]
        if isinstance(only, List) or only is NULL:
            requests = only.pairs() if isinstance(only, List) else []
    changes = {name: _checked(name, value) for name, value in requests if name}
    names = [name or _name_asked_for(value) for name, value in requests]
    old = List.of([ctx.options.get(name, NULL) for name in names], names or None)
    for name, value in changes.items():
        if value is NULL:
            ctx.options.pop(name, None)
        else:
            ctx.options[name] = value
    ctx.set_visible(not changes)
    return old


def _checked(name: str, value: Value) -> Value:
    return _CHECKS[name](name, value) if name in _CHECKS else value


def _name_asked_for(value: Value) -> str:
    if not isinstance(value, Character) or len(value) != 1:
        raise RError("invalid argument", 'Write options(name = value), or options("name").')
    return value.strings()[0]


@builtin("getOption")
def get_option(ctx: Context, x: str, default: Promise | None = None) -> Value:
    """The value of one option, or `default` if it is not set.

    > getOption("digits")
    """
    return ctx.options.get(x) or (NULL if default is None else default.force())
