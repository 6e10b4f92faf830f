"""Code that sees the columns of a data frame as variables."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, LazyDots
from rlite.library.base.frames.data_frames import bind_columns, to_frame
from rlite.values import MISSING, NULL, Integer, List, Logical, Promise, Value
from rlite.values.attributes import describe
from rlite.values.conversion import from_array
from rlite.values.frame_indexing import caution_if_no_condition
from rlite.values.frames import height, is_frame
from rlite.values.names import make_names
from rlite.values.scopes import scope_of


@builtin("with", method="default", visible=None)
def with_(ctx: Context, data: Value, expr: Promise) -> Value:
    """The value of code in which the columns of `data` are variables.

    > with(cars, mean(dist / speed))
    """
    return ctx.evaluate(expr.expression, scope_of(data, expr.env))


@builtin("within", method="default")
def within(ctx: Context, data: List, expr: Promise) -> Value:
    """The data with the changes that some code makes to its columns. New ones come last to first.

    > within(head(cars, 3), ratio <- dist / speed)
    """
    scope = scope_of(data, expr.env)
    ctx.evaluate(expr.expression, scope)
    before, after = dict(reversed(data.pairs())), scope.variables()
    result: Value = data
    for name in [*reversed(after), *(name for name in before if name and name not in after)]:
        if after.get(name) is not before.get(name):
            result = ctx.apply("[[<-", result, name, value=after.get(name, NULL))
    return result


@builtin("transform", method="default", snake_case=("_data",))
def transform(ctx: Context, _data: Value, dots: LazyDots) -> Value:
    """A data frame with columns changed or added. Each is computed from the original columns.

    > transform(head(cars, 3), ratio = dist / speed)
    """
    frame = to_frame(ctx, _data)
    old = frame.name_list()
    changes = [
        (name, ctx.evaluate(promise.expression, scope_of(frame, promise.env)))
        for name, promise in dots.items()
    ]
    if not all(name for name, _ in changes):
        raise RError("every new column needs a name", "Write name = value.")
    result: Value = frame
    for name, value in changes:
        if name in old:
            result = ctx.apply("[[<-", result, name, value=value)
    if added := [(name, value) for name, value in changes if name not in old]:
        wider = bind_columns(ctx, [("", result), *added])
        return wider.with_names(make_names(wider.name_list(), unique=True))
    return result


def _rows_where(condition: Value, rows: int) -> Value:
    if not isinstance(condition, Logical):
        raise RError("'subset' must be logical", f"It is {describe(condition)}.")
    chosen = condition.is_true()
    return from_array(np.flatnonzero(chosen) + 1) if len(chosen) == rows else from_array(chosen)


@builtin("subset", method="default")
def subset(
    ctx: Context,
    x: Value,
    subset: Promise | None = None,
    select: Promise | None = None,
    drop: bool = False,
) -> Value:
    """The rows or elements where a condition is true, which leaves out those where it is NA.

    In `select`, the name of a column stands for its position.

    > subset(airquality, Temp > 95, select = c(Ozone, Wind:Temp))
    """
    is_matrix = len(x.dim or ()) == 2
    if not is_frame(x) and not is_matrix:
        if subset is None or select is not None:
            raise RError(f"a condition, and no 'select', is needed to subset {describe(x)}")
        return ctx.apply("[", x, _rows_where(subset.force(), len(x)))
    rows: Value = Logical.of(np.ones(height(x)))
    columns: Value = MISSING
    if subset is not None:
        scope = subset.env if is_matrix else scope_of(x, subset.env)
        condition = ctx.evaluate(subset.expression, scope)
        caution_if_no_condition(x, condition)
        rows = _rows_where(condition, height(x))
    if select is not None:
        names = (x.dimnames[1] if is_matrix else x.names) or NULL
        positions = List.of([Integer.of(at + 1) for at in range(len(names))]).with_attr(
            "names", names
        )
        columns = ctx.evaluate(select.expression, scope_of(positions, select.env))
    return ctx.apply("[", x, rows, columns, drop=drop)


@builtin("sort_by", method="default")
def sort_by(ctx: Context, x: Value, y: Value, dots: Dots = NO_DOTS) -> Value:
    """Elements or rows in the order of a vector, a list of them, or the variables of a formula.

    `...` goes to `order`.

    > head(sort_by(mtcars, ~ cyl + mpg), 3)
    """
    if y.inherits("formula"):
        y = ctx.apply("model.frame", y, x, na_action=NULL)
    keys = y.items if isinstance(y, List) else [y]
    positions = ctx.forward("order", *keys, dots=dots)
    if is_frame(x):
        return ctx.invoke("[", [x, positions, MISSING, Logical.of(False)], ["", "", "", "drop"])
    return ctx.apply("[", x, positions)
