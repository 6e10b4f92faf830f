"""Set operations on the rows of data frames. Vectors go to base R's functions."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.library.tibble.columns import stack_frames, take
from rlite.library.tibble.groups import shaped_like
from rlite.values import List, Value
from rlite.values.frames import height, is_frame
from rlite.values.rows import equal_rows


@builtin("union")
@builtin("union_all")
@builtin("intersect")
@builtin("setdiff")
@builtin("symdiff")
def set_operation(ctx: Context, x: Value, y: Value) -> Value:
    """The rows that are in either, in both, only in the first, or in just one of the two.

    `union_all` keeps repeats.

    > setdiff(tibble(a = 1:3), tibble(a = 2L))
    """
    if not is_frame(x) and ctx.generic == "symdiff":
        return ctx.apply("setdiff", ctx.apply("union", x, y), ctx.apply("intersect", x, y))
    if not is_frame(x):
        return ctx.apply("c" if ctx.generic == "union_all" else ctx.generic, x, y)
    return _combined(x, y, ctx.generic)


@builtin("setequal")
def setequal(ctx: Context, x: Value, y: Value) -> Value | bool:
    """Whether two data frames have the same rows, in any order.

    > setequal(cars, cars[50:1, ])
    """
    return not height(_combined(x, y, "symdiff")) if is_frame(x) else ctx.apply("setequal", x, y)


def _combined(x: List, y: Value, operation: str) -> List:
    if not is_frame(y) or sorted(x.name_list()) != sorted(y.name_list()):
        raise RError("`x` and `y` are not compatible.", "They must have the same columns.")
    both = stack_frames([x, y])
    groups = equal_rows(both)
    in_x, in_y = groups.first < height(x), np.zeros(groups.count, dtype=bool)
    in_y[groups.codes[height(x) :]] = True
    rows = {
        "union": groups.first,
        "union_all": np.arange(height(both)),
        "intersect": groups.first[in_x & in_y],
        "setdiff": groups.first[~in_y],
        "symdiff": groups.first[in_x != in_y],
    }[operation]
    return shaped_like(x, [(name, take(column, rows)) for name, column in both.pairs()], len(rows))
