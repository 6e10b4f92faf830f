"""What a join matches on: columns that are equal, and inequalities between others."""

from __future__ import annotations

from typing import NamedTuple

from rlite.errors import RError, did_you_mean, note
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, LazyDots
from rlite.library.rlang.quosures import Quosure, as_name, capture_dots
from rlite.values import NULL, Call, Character, List, Symbol, Value
from rlite.values.coercion import as_character

_MIRRORED = {"==": "==", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
_BOUNDS = ("[]", "[)", "(]", "()")


class Condition(NamedTuple):
    ours: str
    theirs: str
    sign: str = "=="
    # Whether only the nearest of the rows that meet an inequality are matched.
    is_rolling: bool = False


@builtin("join_by")
def join_by(ctx: Context, dots: LazyDots) -> List:
    """The keys of a join: a name that both tables have, `left == right`, or an inequality.

    `between`, `within` and `overlaps` are two inequalities each, and `closest` keeps only the
    nearest matches of one. They filter the pairs that the other keys match.

    > left_join(tibble(id = 1:2), tibble(code = 2, x = "b"), join_by(id == code))
    """
    conditions = []
    for name, quosure in capture_dots(ctx, dots):
        if name:
            raise RError("Can't name join expressions.", "Did you use `=` instead of `==`?")
        conditions += _parsed(ctx, quosure)
    return List.named(
        {
            "condition": Character.of([one.sign for one in conditions]),
            "filter": Character.of(["closest" if one.is_rolling else "none" for one in conditions]),
            "x": Character.of([one.ours for one in conditions]),
            "y": Character.of([one.theirs for one in conditions]),
        }
    ).with_class("dplyr_join_by")


def _parsed(ctx: Context, quosure: Quosure) -> list[Condition]:
    code = quosure.code
    if not isinstance(code, Call):
        return [_compared(code, "==", code)]
    arguments = [value for name, value in code.arguments() if name != "bounds"]
    given = dict(code.arguments()).get("bounds", Character.of("[]"))
    bounds = "".join(as_character(ctx.evaluate(given, quosure.env)).strings())
    if bounds not in _BOUNDS:
        raise RError(f"`bounds` must be one of {', '.join(_BOUNDS)}.")
    match code.head, arguments:
        case sign, [left, right] if sign in _MIRRORED:
            return [_compared(left, sign, right)]
        case "closest", [Call(head="<" | "<=" | ">" | ">=" as sign, args=[left, right])]:
            return [_compared(left, sign, right)._replace(is_rolling=True)]
        case "between", [value, low, high]:
            above, below = ">" + "=" * (bounds[0] == "["), "<" + "=" * (bounds[1] == "]")
            return [_compared(value, above, low), _compared(value, below, high)]
        case "within", [start, end, low, high]:
            return [_compared(start, ">=", low), _compared(end, "<=", high)]
        case "overlaps", [start, end, low, high]:
            closed = "=" * (bounds == "[]")
            return [_compared(start, f"<{closed}", high), _compared(end, f">{closed}", low)]
    raise RError(
        f"join_by({quosure.label}) is not a join condition.",
        "Use ==, <, <=, >, >=, closest(), between(), within() or overlaps() on names of columns.",
    )


def _compared(left: Value, sign: str, right: Value) -> Condition:
    (first, ours), (second, theirs) = _column(left, "x"), _column(right, "y")
    if first == second:
        raise RError("The two sides of a join condition can't reference the same table.")
    return (
        Condition(ours, theirs, sign) if first == "x" else Condition(theirs, ours, _MIRRORED[sign])
    )


def _column(code: Value, usual_table: str) -> tuple[str, str]:
    match code:
        case Call(head="$", args=[Symbol(name="x" | "y" as table), column]):
            return table, as_name(column)
    return usual_table, as_name(code)


def conditions_of(x: List, y: List, by: Value | None) -> list[Condition]:
    """The conditions that a join's `by` stands for, all on columns that exist."""
    if by is None:
        common = [name for name in x.name_list() if name in y.name_list()]
        if not common:
            raise RError("`by` must be supplied when `x` and `y` have no common variables.")
        note(f"Joining with `by = join_by({', '.join(common)})`")
        by = Character.of(common)
    if isinstance(by, List):
        fields = (by.get(name) or NULL for name in ("x", "y", "condition", "filter"))
        ours, theirs, signs, filters = (as_character(field).strings() for field in fields)
    elif isinstance(by, Character):
        theirs, signs, filters = by.strings(), [], []
        ours = [name or other for name, other in zip(by.name_list(), theirs, strict=True)]
    else:
        raise RError("`by` must be a character vector, a list of `x` and `y`, or from join_by().")
    for side, frame, names in (("x", x, ours), ("y", y, theirs)):
        if absent := [name for name in names if frame.get(name) is None]:
            raise RError(
                f"Join columns in `{side}` must be present in the data.",
                f"There is no `{absent[0]}`. {did_you_mean(absent[0], frame.name_list())}".strip(),
            )
    signs, filters = signs or ["=="] * len(ours), filters or ["none"] * len(ours)
    if not len(ours) == len(theirs) == len(signs) == len(filters) or set(signs) - set(_MIRRORED):
        raise RError("`by` must name as many columns of `x` as of `y`.")
    rolling = [name == "closest" for name in filters]
    return list(map(Condition, ours, theirs, signs, rolling))
