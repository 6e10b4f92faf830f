"""Summaries of the columns of a data frame by groups, as a data frame."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots
from rlite.library.base.frames.data_frames import to_frame
from rlite.library.base.frames.factors import categories
from rlite.library.base.frames.grids import grid_of
from rlite.library.base.frames.splitting import apply_to_groups
from rlite.library.stats.modelling.formulas import frame_of
from rlite.syntax.trees import mentioned_names
from rlite.values import NULL, Atomic, Call, Function, List, Promise, Symbol, Value, Vector
from rlite.values.attributes import SHAPE, describe
from rlite.values.coercion import as_list
from rlite.values.combining import concatenate
from rlite.values.conversion import shaped
from rlite.values.factors import codes_of, is_factor, levels_of, make_factor
from rlite.values.frame_indexing import rows_of
from rlite.values.frames import height, is_frame, make_frame
from rlite.values.partitions import Partition, by_sorted_keys
from rlite.values.stacking import stack_columns
from rlite.values.vectors import NA_POSITION


@builtin("aggregate", method="default")
def aggregate(
    ctx: Context,
    x: Value,
    by: Value,
    FUN: Function,
    dots: Dots,
    simplify: bool = True,
    drop: bool = True,
) -> List:
    """A summary of each column for each combination of the variables in the list `by`.

    > aggregate(iris[1:2], list(kind = iris$Species), mean)
    """
    if by.inherits("formula"):
        return aggregate_formula(ctx, by, x, FUN, dots, simplify=simplify, drop=drop)
    if not isinstance(by, List):
        raise RError("'by' must be a list", f"It is {describe(by)}; write by = list(...).")
    is_column = isinstance(x, Atomic) and len(x.dim or ()) < 2
    frame = make_frame({"x": x.without_attrs(*SHAPE)}) if is_column else x
    keys = [(name or f"Group.{at + 1}", key) for at, (name, key) in enumerate(by.pairs())]
    return _summaries(ctx, to_frame(ctx, frame), keys, FUN, dots, simplify, drop)


@builtin("aggregate", method="formula")
def aggregate_formula(
    ctx: Context,
    x: Value,
    data: Value | None = None,
    FUN: Function | None = None,
    dots: Dots = NO_DOTS,
    subset: Promise | None = None,
    na_action: Value | None = None,
    simplify: bool = True,
    drop: bool = True,
) -> List:
    """A summary of the left side of a formula for each combination of the variables on its right.

    Rows with a missing value in any of them are left out first.

    > aggregate(cbind(mpg, hp) ~ cyl, mtcars, median)
    """
    if FUN is None:
        raise RError('argument "FUN" is missing, with no default')
    if not isinstance(x, Call) or len(x.args) != 2:
        raise RError("argument 'x' must have both left and right hand sides")
    data = to_frame(ctx, data) if data and data.dim else data
    x = _with_other_columns(x, data)
    action = (
        (na_action or NULL)
        if ctx.supplied("na_action")
        else ctx.interpreter.library_function("na.omit")
    )
    (name, response), *keys = frame_of(ctx, x, data=data, subset=subset, na_action=action).pairs()
    frame = (
        to_frame(ctx, response) if len(response.dim or ()) == 2 else make_frame({name: response})
    )
    return _summaries(ctx, frame, keys, FUN, dots, simplify, drop)


def _with_other_columns(formula: Call, data: Value | None) -> Call:
    """A dot on the left stands for the columns that the right does not name."""
    left, right = formula.args
    if not isinstance(left, Symbol) or left.name != "." or not isinstance(data, List):
        return formula
    used = mentioned_names(right)
    others = [Symbol(name) for name in data.name_list() if name not in used]
    return formula.with_args([Call("cbind", others), right])


def _summaries(
    ctx: Context,
    frame: List,
    keys: Sequence[tuple[str, Value]],
    function: Function,
    dots: Dots,
    simplify: bool,
    drop: bool,
) -> List:
    rows = height(frame)
    if not rows:
        raise RError("no rows to aggregate")
    vectors = [categories(key, "by") for _, key in keys]
    for (name, _), key in zip(keys, vectors, strict=True):
        if len(key) != rows:
            raise RError(
                "arguments must have same length",
                f"'{name}' has {len(key)} values for {rows} rows.",
            )
    groups = by_sorted_keys(vectors[::-1], drop_na=True) if keys else Partition.whole(rows)
    labels = [(name, rows_of(key, groups.first).with_attr("names", None)) for name, key in keys]
    columns: list[tuple[str, Value]] = []
    for name, column in frame.pairs():
        results = apply_to_groups(ctx, function, column, groups, dots)
        columns.append((name, _simplified(results) if simplify else as_list(results)))
    summaries = make_frame([*labels, *columns], groups.count)
    return summaries if drop or not keys else _with_empty_groups(summaries, len(keys))


def _simplified(results: Vector) -> Value:
    """One column from the results: a vector, a matrix if each has several values, or a list."""
    if not isinstance(results, List) or len(sizes := set(map(len, results.items))) != 1:
        return results
    (size,), first = sizes, results.items[0]
    if size == 1:
        return stack_columns(results.items) if not is_frame(first) else concatenate(results.items)
    if size == 0:
        return results
    by_column = np.arange(len(results) * size).reshape(-1, size).ravel("F")
    cells = concatenate(results.items).take(by_column)
    return shaped(cells, (len(results), size), (None, first.names))


def _with_empty_groups(summaries: List, key_count: int) -> List:
    """A row for every combination of the keys, with NA for those that had no data."""
    axes: list[tuple[str, Value]] = []
    cells, stride = np.zeros(height(summaries), dtype=np.intp), 1
    for name, key in summaries.pairs()[:key_count]:
        if is_factor(key):
            codes, levels = codes_of(key), levels_of(key)
            values: Value = make_factor(np.arange(len(levels)), levels, key.inherits("ordered"))
        else:
            groups = by_sorted_keys([categories(key)])
            codes, values = groups.codes, rows_of(key, groups.first)
        axes.append((name, values))
        cells += codes * stride
        stride *= len(values)
    grid = grid_of(axes, factors=False)
    sources = np.full(height(grid), NA_POSITION)
    sources[cells] = np.arange(len(cells))
    filled = [(name, rows_of(column, sources)) for name, column in summaries.pairs()[key_count:]]
    return make_frame([*grid.pairs(), *filled], height(grid))
