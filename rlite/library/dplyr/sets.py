"""Set operations on the rows of data frames. Vectors go to base R's functions."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.library.tibble.columns import stack_frames, take
from rlite.library.tibble.groups import shaped_like
from rlite.values import Value
from rlite.values.frames import height, is_frame
from rlite.values.rows import equal_rows


@builtin("union")
@builtin("union_all")
@builtin("intersect")
@builtin("setdiff")
def set_operation(ctx: Context, x: Value, y: Value) -> Value:
    """The rows that are in either, in both, or only in the first. `union_all` keeps repeats.

    > setdiff(tibble(a = 1:3), tibble(a = 2L))
    """
    if not is_frame(x):
        return ctx.apply("c" if ctx.generic == "union_all" else ctx.generic, x, y)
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
    }[ctx.generic]
    return shaped_like(x, [(name, take(column, rows)) for name, column in both.pairs()], len(rows))
