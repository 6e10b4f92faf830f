"""The version of R that rlite follows, and version numbers that scripts can compare."""

from __future__ import annotations

import operator
import re

from rlite import R_VERSION
from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.values import Character, Integer, List, Logical, Value
from rlite.values.coercion import as_character, as_integer
from rlite.values.vectors import common_length

_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}


def _numbers(x: Value) -> list[list[int]]:
    if isinstance(x, List):
        return [as_integer(version).data.tolist() for version in x.items]
    versions = as_character(x).strings()
    for text in versions:
        if not re.fullmatch(r"[0-9]{1,9}([.-][0-9]{1,9})*", text):
            raise RError(f"invalid version specification ‘{text}’")
    return [[int(part) for part in re.split("[.-]", text)] for text in versions]


@builtin("numeric_version")
@builtin("package_version")
def numeric_version(x: Value) -> List:
    """Version numbers, which compare part by part.

    > numeric_version("4.10.0") > "4.9"
    """
    return List([Integer.of(parts) for parts in _numbers(x)]).with_class("numeric_version")


@builtin("getRversion")
def get_r_version() -> List:
    """The version of R whose results rlite gives.

    > getRversion() >= "4.1.0"
    """
    return numeric_version(Character.of(R_VERSION))


@builtin("Ops", method="numeric_version")
def compare_versions(ctx: Context, e1: Value, e2: Value) -> Logical:
    """Compare versions with each other or with text.

    > getRversion() < "3.6"
    """
    if ctx.generic not in _COMPARISONS:
        raise RError(f'{ctx.generic} not defined for "numeric_version" objects')
    compare, left, right = _COMPARISONS[ctx.generic], _numbers(e1), _numbers(e2)
    count, width = common_length(left, right), max(map(len, left + right), default=0)
    left, right = ([parts + [0] * (width - len(parts)) for parts in side] for side in (left, right))
    return Logical.of(
        [compare(left[at % len(left)], right[at % len(right)]) for at in range(count)]
    )


@builtin("format", method="numeric_version")
@builtin("as.character", method="numeric_version")
def format_version(x: List) -> list[str]:
    """Versions as text.

    > as.character(getRversion())
    """
    return [".".join(map(str, parts)) for parts in _numbers(x)]


@builtin("print", method="numeric_version", visible=False)
def print_version(ctx: Context, x: List) -> Value:
    """Print versions in quotes.

    > getRversion()
    """
    ctx.apply("print", [f"‘{text}’" for text in format_version(x)], quote=False)
    return x
