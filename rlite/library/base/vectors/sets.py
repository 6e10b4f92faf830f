"""Matching, duplicates and vectors as sets."""

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, DataFrame, Unsupported
from rlite.library.base.time.time_conversion import as_column_of_times
from rlite.library.base.vectors.selection import check_vector
from rlite.numerics.arrays import Indices, Mask
from rlite.values import MISSING, NULL, Atomic, Character, Integer, List, Logical, Value, Vector
from rlite.values.attributes import describe
from rlite.values.coercion import as_character, as_integer, coerce, element_attributes
from rlite.values.factors import is_factor
from rlite.values.frame_indexing import take_rows
from rlite.values.grouping import groups_of_rows
from rlite.values.matching import groups_of_elements, match_positions
from rlite.values.rows import equal_rows


@builtin("match")
def match(
    ctx: Context,
    x: Value,
    table: Value,
    nomatch: Value | None = None,
    incomparables: Value | None = None,
) -> Integer:
    """The position in `table` of the first match of each element of `x`, or `nomatch`.

    > match(c("b", "z"), c("a", "b", "c"))
    """
    positions = _positions(ctx, x, table)
    if incomparables is not None and not _is_false(incomparables):
        positions[_positions(ctx, x, incomparables) >= 0] = -1
    absent = as_integer(nomatch or NULL).take(np.arange(1)).data
    return Integer(np.where(positions < 0, absent, positions.astype(np.int32) + 1))


@builtin("%in%")
def is_in(ctx: Context, x: Value, table: Value) -> Logical:
    """Whether each element of `x` occurs in `table`. The answer is never NA.

    > c(1, 5) %in% 1:3
    """
    return Logical.from_mask(_positions(ctx, x, table) >= 0)


@builtin("is.element")
def is_element(ctx: Context, el: Value, table: Value) -> Logical:
    """The same as `el %in% table`.

    > is.element(2, 1:3)
    """
    return is_in(ctx, el, table)


@builtin("unique", method="default")
def unique(
    ctx: Context, x: Value, incomparables: Value | None = None, fromLast: bool = False
) -> Value:
    """The elements without their repeats, in order of first appearance.

    > unique(c(3, 1, 3, 2))
    """
    if x is NULL:
        return x
    vector = check_vector(x, "unique")
    kept = np.flatnonzero(~duplicated(ctx, vector, incomparables, fromLast))
    return vector.take(kept).with_attrs(element_attributes(x))


@builtin("duplicated", method="default")
def duplicated(
    ctx: Context, x: Value, incomparables: Value | None = None, fromLast: bool = False
) -> Mask:
    """Whether each element repeats an earlier one, or with `fromLast` a later one.

    > duplicated(c(3, 1, 3, 2))
    """
    if x is NULL:
        return np.zeros(0, dtype=bool)
    x = as_column_of_times(ctx, x)
    repeats = _repeats(*groups_of_elements(check_vector(x, "duplicated")), fromLast)
    if incomparables is not None and not _is_false(incomparables):
        repeats &= _positions(ctx, x, incomparables) < 0
    return repeats


@builtin("anyDuplicated", method="default")
def any_duplicated(
    ctx: Context, x: Value, incomparables: Value | None = None, fromLast: bool = False
) -> int:
    """The position of the first repeat, or 0 if there is none.

    > anyDuplicated(c(3, 1, 3))
    """
    extra = {} if incomparables is None else {"incomparables": incomparables}
    flags = coerce(ctx.apply("duplicated", x, fromLast=fromLast, **extra), Logical)
    repeats = np.flatnonzero(flags.is_true())
    return int(repeats[-1 if fromLast else 0]) + 1 if len(repeats) else 0


@builtin("duplicated", method="matrix")
def duplicated_matrix(x: Atomic, *, MARGIN: int = 1, fromLast: bool = False) -> Logical:
    """Whether each row of a matrix repeats an earlier one; with `MARGIN = 2`, each column.

    > duplicated(rbind(1:2, 1:2, 3:4))
    """
    return Logical.of(_repeated_lines(x, MARGIN, fromLast), x.dimnames[MARGIN - 1])


@builtin("unique", method="matrix")
def unique_matrix(ctx: Context, x: Atomic, *, MARGIN: int = 1, fromLast: bool = False) -> Value:
    """A matrix without its repeated rows; with `MARGIN = 2`, columns.

    > unique(rbind(1:2, 1:2, 3:4))
    """
    kept = ~_repeated_lines(x, MARGIN, fromLast)
    return ctx.apply("[", x, *((kept, MISSING) if MARGIN == 1 else (MISSING, kept)), drop=False)


@builtin("duplicated", method="data.frame")
def duplicated_rows(
    x: DataFrame, incomparables: Unsupported = None, fromLast: bool = False
) -> Mask:
    """Which rows repeat an earlier one, or with `fromLast` a later one.

    > sum(duplicated(iris))
    """
    groups = equal_rows(x)
    return _repeats(groups.codes, groups.first, fromLast)


@builtin("unique", method="data.frame")
def unique_rows(x: DataFrame, incomparables: Unsupported = None, fromLast: bool = False) -> List:
    """A data frame without its repeated rows.

    > unique(mtcars[c("cyl", "am")])
    """
    return take_rows(x, np.flatnonzero(~duplicated_rows(x, fromLast=fromLast)))


@builtin("union")
def union(ctx: Context, x: Value, y: Value) -> Value:
    """The distinct elements that are in either vector.

    > union(1:3, 2:5)
    """
    return unique(ctx, ctx.apply("c", *_as_sets(ctx, x, y)))


@builtin("intersect")
def intersect(ctx: Context, x: Value, y: Value) -> Value:
    """The distinct elements that are in both vectors.

    > intersect(1:3, 2:5)
    """
    if x is NULL or y is NULL:
        return NULL
    x, y = _as_sets(ctx, x, y)
    shared = _distinct_where(ctx, x, _positions(ctx, x, y) >= 0)
    return ctx.apply("c", shared, _distinct_where(ctx, y, np.zeros(len(y), dtype=bool)))


@builtin("setdiff")
def setdiff(ctx: Context, x: Value, y: Value) -> Value:
    """The distinct elements of `x` that are not in `y`.

    > setdiff(1:5, 2:3)
    """
    x, y = _as_sets(ctx, x, y)
    return x if x is NULL else _distinct_where(ctx, x, _positions(ctx, x, y) < 0)


@builtin("setequal")
def setequal(ctx: Context, x: Value, y: Value) -> bool:
    """Whether two vectors have the same elements, in any order and however often.

    > setequal(c(1, 2, 2), 2:1)
    """
    return bool((_positions(ctx, x, y) >= 0).all() and (_positions(ctx, y, x) >= 0).all())


def _positions(ctx: Context, x: Value, table: Value) -> Indices:
    sought, known = _comparable(ctx, x, table), _comparable(ctx, table, x)
    return match_positions(sought, known)


def _comparable(ctx: Context, x: Value, other: Value) -> Vector:
    if x is NULL:
        return Logical.of(())
    x = as_column_of_times(ctx, x)
    if not isinstance(x, Vector):
        raise RError("'match' requires vector arguments", f"One is {describe(x)}.")
    if x.inherits("Date") and (isinstance(other, Character) or is_factor(other)):
        return as_character(ctx.apply("as.character", x))
    return x


def _is_false(x: Value) -> bool:
    return isinstance(x, Logical) and x.tolist() == [False]


def _repeats(codes: Indices, first: Indices, from_last: bool) -> Mask:
    originals = first
    if from_last:
        originals = np.zeros_like(first)
        np.maximum.at(originals, codes, np.arange(len(codes)))
    repeats = np.ones(len(codes), dtype=bool)
    repeats[originals] = False
    return repeats


def _repeated_lines(x: Atomic, margin: int, from_last: bool) -> Mask:
    if margin not in (1, 2) or len(x.dim or ()) != 2:
        raise RError(f"MARGIN = {margin} is invalid for {describe(x)}")
    rows = x.array() if margin == 1 else x.array().T
    if not rows.size:
        return np.arange(len(rows)) > 0
    columns = [x.kind(np.ascontiguousarray(column)) for column in rows.T]
    return _repeats(*groups_of_rows(columns), from_last)


def _as_sets(ctx: Context, x: Value, y: Value) -> tuple[Value, Value]:
    """Two factors or two vectors of dates keep their class; a mixed pair becomes plain."""
    x, y = as_column_of_times(ctx, x), as_column_of_times(ctx, y)
    if x.classes == y.classes and element_attributes(x):
        return x, y
    first, second = (as_character(each) if is_factor(each) else each.bare() for each in (x, y))
    return first, second


def _distinct_where(ctx: Context, x: Value, wanted: Mask) -> Value:
    chosen = check_vector(x, "unique").take(np.flatnonzero(wanted))
    return unique(ctx, chosen.with_attrs(element_attributes(x)))
