"""Tables of counts, with their margins and proportions."""

from __future__ import annotations

import math
from collections.abc import Sequence
from string import ascii_uppercase
from typing import Literal

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Dots, Numeric, Strings
from rlite.library.base.arrays.axes import axes_of, axis_names
from rlite.library.base.arrays.binding import label_of_code
from rlite.library.base.frames.factors import factor_of, with_na_level, without_levels
from rlite.library.base.frames.grids import grid_of
from rlite.library.base.time.time_conversion import as_column_of_times
from rlite.numerics.arrays import Indices
from rlite.values import NULL, Atomic, Character, Double, Integer, List, Value, Vector
from rlite.values.attributes import describe, set_attribute
from rlite.values.coercion import as_character, doubles
from rlite.values.conversion import from_array, shaped
from rlite.values.factors import is_factor, levels_of
from rlite.values.frames import make_frame
from rlite.values.names import make_names, make_unique
from rlite.values.partitions import crossed
from rlite.values.reductions import sum_groups


@builtin("table")
def table(
    ctx: Context,
    dots: Dots,
    exclude: Value | None = None,
    useNA: Literal["no", "ifany", "always"] = "no",
    dnn: Strings | None = None,
    deparse_level: int = 1,
) -> Value:
    """How often each value, or each combination of values, occurs.

    > table(mtcars$cyl)
    > table(cyl = mtcars$cyl, manual = mtcars$am == 1)
    """
    variables = [as_column_of_times(ctx, x) for x in dots.values]
    names = [
        name or label_of_code(code, deparse_level)
        for name, code in zip(dots.names, dots.expressions, strict=True)
    ]
    if len(variables) == 1 and isinstance(whole := variables[0], List):
        variables = whole.items
        numbered = [f"{names[0]}.{at + 1}" for at in range(len(whole))]
        names = whole.name_list() if whole.names else numbered
    if not variables:
        raise RError("nothing to tabulate")
    excluded = (exclude or NULL) if ctx.supplied("exclude") else None
    if excluded is not None and not ctx.supplied("useNA"):
        useNA = "no" if as_character(excluded).has_na() else "ifany"
    factors = [_counted_levels(ctx, variable, excluded, useNA) for variable in variables]
    if len({len(factor) for factor in factors}) > 1:
        raise RError(
            "all arguments must have the same length",
            f"The lengths are {', '.join(str(len(factor)) for factor in factors)}.",
        )
    if dnn is not None and len(dnn) > len(factors):
        raise RError(f"'dnn' has {len(dnn)} names for {len(factors)} variables")
    axes = names if dnn is None else [*dnn, *[""] * (len(factors) - len(dnn))]
    return make_table(from_array(crossed(factors).sizes), list(map(levels_of, factors)), axes)


def _counted_levels(ctx: Context, x: Value, excluded: Value | None, use_na: str) -> Integer:
    factor = factor_of(ctx, x, "...")
    has_nan = isinstance(x, Double) and levels_of(factor).tolist()[-1:] == ["NaN"]
    if excluded is None and use_na == "no" and has_nan:
        excluded = Character.of("NaN")
    if use_na == "ifany" and factor.has_na():
        factor = with_na_level(factor)
    if excluded is not None:
        factor = without_levels(factor, excluded)
    if use_na == "always" and not levels_of(factor).has_na():
        kept = with_na_level(factor)
        if excluded is not None:  # What was excluded must not come back as NA.
            kept.data[factor.is_na() & ~factor_of(ctx, x).is_na()] = Integer.na
        return kept
    return factor


def make_table(cells: Vector, labels: Sequence[Character], axes: Sequence[str] | None) -> Vector:
    return shaped(cells, list(map(len, labels)), labels, axes).with_class("table")


def axis_labels(x: Value) -> list[Character]:
    """The labels along each dimension, which are letters where it has none."""
    return [
        labels or Character.of(make_unique([ascii_uppercase[at % 26] for at in range(extent)], ""))
        for labels, extent in zip(x.dimnames, x.dim or (), strict=True)
    ]


@builtin("as.table", method="default")
def as_table(x: Value) -> Value:
    """An array or a vector of numbers as a table. Letters label what has no labels.

    > as.table(matrix(c(10, 4, 6, 12), 2))
    """
    if x.inherits("table"):
        return x
    if not isinstance(x, Vector) or (x.dim is None and isinstance(x, List | Character)):
        raise RError("cannot coerce to a table", f"It is {describe(x)}.")
    array = x if x.dim else shaped(x, [len(x)], [x.names])
    axes = array.axis_titles
    labelled = array.with_attr("dimnames", List.of(axis_labels(array), axes))
    return labelled.with_class("table", *(() if is_factor(x) else x.classes))


@builtin("is.table")
def is_table(x: Value) -> bool:
    """Whether a value is a table.

    > is.table(table(mtcars$am))
    """
    return x.inherits("table")


@builtin("as.data.frame", method="table")
def table_as_data_frame(
    x: Vector,
    row_names: Atomic | None = None,
    optional: bool = False,
    *,
    responseName: str = "Freq",
    stringsAsFactors: bool = True,
) -> Value:
    """A table with one row for each cell.

    > as.data.frame(table(cyl = mtcars$cyl, am = mtcars$am))
    """
    x = x if x.dim else shaped(x, [len(x)], [x.names])
    names = make_names([name or f"Var{at + 1}" for at, name in enumerate(axis_names(x))], True)
    cells = grid_of(list(zip(names, axis_labels(x), strict=True)), stringsAsFactors)
    frame = make_frame([*cells.pairs(), (responseName, x.bare())], len(x))
    if row_names is not None and len(row_names) != len(x):
        raise RError("row names supplied are of the wrong length")
    return frame if row_names is None else set_attribute(frame, "row.names", row_names)


def _margin_cells(x: Atomic, axes: Sequence[int]) -> tuple[Atomic, Indices]:
    """The sums over all other dimensions, and the sum that each cell went into."""
    dim = x.dim or ()
    extents = [dim[axis] for axis in axes]
    places = np.unravel_index(np.arange(len(x)), dim, order="F")
    codes = np.ravel_multi_index([places[axis] for axis in axes], extents, order="F")
    return sum_groups(x, codes, math.prod(extents)), codes


def _array_of(ctx: Context, x: Value) -> Atomic:
    if x.inherits("data.frame"):
        x = ctx.apply("as.matrix", x)
    if not isinstance(x, Atomic) or isinstance(x, Character) or is_factor(x):
        raise RError("'x' must be numeric", f"It is {describe(x)}. Count it first with table().")
    return x


@builtin("margin.table")
@builtin("marginSums")
def margin_sums(ctx: Context, x: Numeric, margin: Atomic | None = None) -> Value:
    """The sums of a table over all dimensions but those in `margin`.

    > marginSums(table(mtcars$cyl, mtcars$am), 1)
    """
    if margin is None or not len(margin):
        return ctx.apply("sum", x)
    if x.dim is None:
        raise RError("'x' is not an array")
    axes = axes_of(x, margin, len(x.dim))
    names = [axis_names(x)[axis] for axis in axes] if x.axis_titles else None
    extents, labels = [x.dim[axis] for axis in axes], [x.dimnames[axis] for axis in axes]
    return shaped(_margin_cells(x, axes)[0], extents, labels, names).with_class(*x.classes)


@builtin("prop.table")
@builtin("proportions")
def proportions(ctx: Context, x: Value, margin: Atomic | None = None) -> Value:
    """Each cell as a share of the whole table, or of its row (`margin = 1`) or column (2).

    > proportions(table(mtcars$cyl, mtcars$am), 1)
    """
    cells = _array_of(ctx, x)
    if margin is None or not len(margin):
        return ctx.apply("/", x, ctx.apply("sum", cells))
    if cells.dim is None:
        raise RError("'x' is not an array")
    sums, codes = _margin_cells(cells, axes_of(cells, margin, len(cells.dim)))
    return Double(doubles(cells) / doubles(sums).take(codes), cells.attrs)
