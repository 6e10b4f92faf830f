"""Choosing each element from among several vectors, all of one type."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, TypeAlias

import numpy as np

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, LazyDots, Unsupported
from rlite.library.base.frames.factors import relabelled
from rlite.library.rlang.quosures import evaluate_dots
from rlite.library.tibble.columns import cast_like, combine_pieces, common_size, recycled, take
from rlite.numerics.arrays import Indices, Mask
from rlite.values import NULL, Atomic, Call, Character, Environment, Integer, Logical, Value, Vector
from rlite.values.attributes import describe
from rlite.values.coercion import as_character, as_double, as_list, as_logical
from rlite.values.combining import concatenate
from rlite.values.factors import codes_of, is_factor, levels_of
from rlite.values.frames import height
from rlite.values.grouping import distinct
from rlite.values.matching import match_positions
from rlite.values.vectors import NA_POSITION

Cases: TypeAlias = Sequence[tuple[Mask, Value]]
Unmatched: TypeAlias = Literal["default", "error"]


def first_case(cases: Cases, default: Value | None, size: int) -> Value:
    """For each element, the value of the first case that holds there."""
    everywhere = np.ones(size, dtype=bool)
    given = [*cases, *([] if default is None else [(everywhere, default)])]
    sources = np.full(size, NA_POSITION)
    start = sum(height(value) for _, value in given)
    for holds, value in reversed(given):
        recycled(value, 1 if height(value) == 1 else size, "value")
        start -= height(value)
        np.putmask(sources, holds, start if height(value) == 1 else np.arange(start, start + size))
    values = [
        value.with_attr("names", None) if isinstance(value, Atomic) else value for _, value in given
    ]
    return take(combine_pieces(values), sources)


def _where(condition: Value, size: int, name: str) -> Mask:
    if not isinstance(condition, Logical) or len(condition) != height(condition):
        raise RError(f"{name} must be a logical vector, not {describe(condition)}.")
    recycled(condition, size, name)
    return condition.recycled(size).is_true()


def _sides(ctx: Context, dots: LazyDots) -> list[tuple[Value, Value]]:
    """The values of the two sides of each formula."""
    sides = []
    for number, (_, case) in enumerate(evaluate_dots(ctx, dots), start=1):
        if case is NULL:
            continue
        if not isinstance(case, Call) or case.head != "~" or len(case.args) != 2:
            raise RError(f"Case {number} must be a two-sided formula, not {describe(case)}.")
        env = case.attrs.get(".Environment")
        left, right = (
            ctx.evaluate(x, env if isinstance(env, Environment) else ctx.env) for x in case.args
        )
        sides.append((left, right))
    if not sides:
        raise RError("At least one condition must be supplied.")
    return sides


@builtin("if_else")
def if_else(condition: Value, true: Vector, false: Vector, missing: Vector | None = None) -> Value:
    """One value where a condition is TRUE, another where it is FALSE, and a third where it is NA.

    > if_else(c(72, 55, NA) >= 60, "pass", "fail", missing = "absent")
    """
    size = len(condition)
    holds = _where(condition, size, "`condition`")
    fails = as_logical(condition).data == 0
    return first_case([(holds, true), (fails, false)], missing, size).with_attr(
        "names", condition.names
    )


@builtin("case_when")
def case_when(
    ctx: Context,
    dots: LazyDots,
    _default: Vector | None = None,
    _unmatched: Unmatched = "default",
    _ptype: Unsupported = None,
    _size: Unsupported = None,
) -> Value:
    """The right side of the first formula whose left side is TRUE, for each element.

    > score <- c(93, 78, 55)
    > case_when(score >= 90 ~ "A", score >= 70 ~ "B", .default = "F")
    """
    sides = _sides(ctx, dots)
    size = common_size(side for pair in sides for side in pair)
    return first_case(_complete(_conditional(sides, size), _unmatched), _default, size)


def _conditional(sides: Sequence[tuple[Value, Value]], size: int) -> Cases:
    return [(_where(left, size, f"Case {at + 1}"), right) for at, (left, right) in enumerate(sides)]


def _complete(cases: Cases, unmatched: Unmatched) -> Cases:
    if unmatched == "error" and not (held := np.any([holds for holds, _ in cases], axis=0)).all():
        raise RError("Each location must be matched.", f"Location {held.argmin() + 1} is not.")
    return cases


def _replaced(x: Vector, cases: Cases) -> Value:
    """Unlike a recoding, a replacement keeps the type and the names."""
    fitted = [(holds, cast_like(value, x)) for holds, value in cases]
    result = first_case(fitted, x, len(x))
    if result.typeof != x.typeof:
        raise RError(f"Can't convert the new values to the type of `x`, which is {x.typeof}.")
    return result.with_attr("names", x.names)


@builtin("replace_when")
def replace_when(ctx: Context, x: Vector, dots: LazyDots) -> Value:
    """A vector with the right side of the first formula whose left side is TRUE put in.

    > replace_when(1:4, 1:4 > 2 ~ 0)
    """
    return _replaced(x, _conditional(_sides(ctx, dots), len(x)))


def _by_value(
    ctx: Context, x: Atomic, dots: LazyDots, olds: Vector | None, news: Vector | None
) -> Cases:
    if olds is None and news is None:
        return [(_is_among(x, left), right) for left, right in _sides(ctx, dots)]
    if not isinstance(olds, Atomic) or news is None or len(dots):
        raise RError("Give either formulas, or the vectors `from` and `to`.")
    places = match_positions(x, olds)
    return [(_is_among(x, olds), take(recycled(news, len(olds), "to"), np.maximum(places, 0)))]


@builtin("recode_values")
def recode_values(
    ctx: Context,
    x: Atomic,
    dots: LazyDots,
    from_: Vector | None = None,
    to: Vector | None = None,
    default: Vector | None = None,
    unmatched: Unmatched = "default",
    ptype: Unsupported = None,
) -> Value:
    """New values for old, by formulas `old ~ new` or by the vectors `from` and `to`.

    > recode_values(c("a", "b", "z"), from = c("a", "b"), to = 1:2)
    """
    cases = _complete(_by_value(ctx, x, dots, from_, to), unmatched)
    return first_case(cases, default, len(x)).with_attr("names", x.names)


@builtin("replace_values")
def replace_values(
    ctx: Context, x: Atomic, dots: LazyDots, from_: Vector | None = None, to: Vector | None = None
) -> Value:
    """As `recode_values`, but the values that are not named stay.

    > replace_values(c(4, -99), -99 ~ NA)
    """
    return _replaced(x, _by_value(ctx, x, dots, from_, to))


@builtin("case_match")
def case_match(
    ctx: Context,
    _x: Atomic,
    dots: LazyDots,
    _default: Vector | None = None,
    _ptype: Unsupported = None,
) -> Value:
    """The right side of the first formula whose left side holds the element.

    > case_match(c("a", "b", "z"), c("a", "b") ~ "early", .default = "late")
    """
    return first_case(_by_value(ctx, _x, dots, None, None), _default, len(_x))


def _is_among(x: Atomic, values: Value) -> Mask:
    combine_pieces([take(x, np.arange(0)), values])
    return match_positions(x, as_list(values) if not isinstance(values, Vector) else values) >= 0


@builtin("coalesce")
def coalesce(
    ctx: Context, dots: LazyDots, _ptype: Unsupported = None, _size: Unsupported = None
) -> Value:
    """For each element, the first of the vectors that is not NA there.

    > coalesce(c(1, NA, NA), c(9, 2, NA), 0)
    """
    vectors = [x for _, x in evaluate_dots(ctx, dots) if x is not NULL]
    if not vectors or not all(isinstance(x, Atomic) and not x.dim for x in vectors):
        raise RError("`...` must be one or more vectors.")
    size = common_size(vectors)
    known = [~as_logical(ctx.apply("is.na", recycled(x, size, "..."))).is_true() for x in vectors]
    return first_case(list(zip(known, vectors, strict=True)), None, size)


@builtin("na_if")
def na_if(ctx: Context, x: Atomic, y: Atomic) -> Value:
    """A vector with NA wherever it equals `y`.

    > na_if(c(4, -99, 7), -99)
    """
    combine_pieces([take(x, np.arange(0)), recycled(y, len(x), "y")])
    equal = as_logical(ctx.apply("==", x, y)).is_true()
    if x.has_na() and y.has_na():
        # NaN equals NaN here.
        equal = equal | (_is_nan(ctx, x) & _is_nan(ctx, y))
    data = x.data.copy()
    data[equal] = x.na
    return x.kind(data, x.attrs)


def _is_nan(ctx: Context, x: Atomic) -> Mask:
    return as_logical(ctx.apply("is.nan", x.bare())).is_true()


@builtin("between")
def between(ctx: Context, x: Atomic, left: Atomic, right: Atomic) -> Value:
    """Whether each value lies between two bounds, or on one.

    > between(1:5, 2, 4)
    """
    recycled(left, len(x), "left")
    recycled(right, len(x), "right")
    combine_pieces([take(side, np.arange(min(len(side), 1))) for side in (x, left, right)])
    return ctx.apply("&", ctx.apply(">=", x, left), ctx.apply("<=", x, right))


@builtin("near")
def near(ctx: Context, x: Value, y: Value, tol: float = 2.0**-26) -> Value:
    """Whether numbers are equal but for rounding.

    > near(sqrt(2)^2, 2)
    """
    return ctx.apply("<", ctx.apply("abs", ctx.apply("-", x, y)), tol)


@builtin("recode")
def recode(
    ctx: Context,
    _x: Atomic,
    dots: LazyDots,
    _default: Atomic | None = None,
    _missing: Atomic | None = None,
) -> Value:
    """A vector with some values replaced, by `old = new`. A factor has its levels replaced.

    > recode(c("m", "f", "x"), m = "male", f = "female")
    """
    return _recoded(_x, evaluate_dots(ctx, dots), _default, _missing)


def _recoded(
    x: Atomic, changes: Sequence[tuple[str, Value]], default: Atomic | None, missing: Atomic | None
) -> Value:
    if not changes and default is None:
        raise RError("No replacements provided.")
    if isinstance(x, Logical):
        raise RError("Can't recode a logical vector.", "Use if_else().")
    if is_factor(x):
        if missing is not None:
            raise RError("`.missing` is not supported for factors.")
        labels = _recoded(levels_of(x), changes, default, None)
        return (
            relabelled(x, labels)
            if isinstance(labels, Character)
            else take(labels, _level_places(x))
        )
    if isinstance(x, Character) and not all(old for old, _ in changes):
        raise RError("Each replacement must be named, as in old = new.")
    olds = Character.of([old or str(at + 1) for at, (old, _) in enumerate(changes)])
    places = match_positions(x, olds if isinstance(x, Character) else as_double(olds))
    cases = [(places == at, new) for at, (_, new) in enumerate(changes)]
    cases.append((x.is_na(), missing or Logical.missing(1)))
    if default is None and x.typeof == changes[0][1].typeof:
        default = x
    elif default is None and np.any((places < 0) & ~x.is_na()):
        warn("Unreplaced values treated as NA as `.x` is not compatible.")
    return first_case(cases, default, len(x))


def _level_places(factor: Integer) -> Indices:
    return np.where(factor.is_na(), NA_POSITION, codes_of(factor))


@builtin("recode_factor")
def recode_factor(
    ctx: Context,
    _x: Atomic,
    dots: LazyDots,
    _default: Atomic | None = None,
    _missing: Atomic | None = None,
    _ordered: bool = False,
) -> Value:
    """As `recode`, giving a factor whose levels are in the order of the replacements.

    > recode_factor(c(2, 1), `2` = "high", `1` = "low")
    """
    changes = evaluate_dots(ctx, dots)
    labels = as_character(_recoded(_x, changes, _default, _missing))
    offered = [*(new for _, new in changes), _default or NULL, _missing or NULL]
    seen = as_character(concatenate([*map(as_character, offered), labels]))
    return ctx.apply("factor", labels, levels=distinct(seen)[1], ordered=_ordered)
