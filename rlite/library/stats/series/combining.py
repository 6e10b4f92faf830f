"""Several series together, lined up by their times."""

import numpy as np

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, LazyDots
from rlite.library.stats.series.clocks import as_series, common_clock, values_on, without_times
from rlite.syntax.deparse import deparse_line
from rlite.values import NULL, Atomic, Double, Value
from rlite.values.binding import COLUMNS, bind
from rlite.values.coercion import as_character
from rlite.values.conversion import shaped
from rlite.values.frames import height


@builtin("Ops", method="ts")
def series_operator(ctx: Context, e1: Value, e2: Value = NULL) -> Value:
    """An operator on series. Two of them meet only at the times that they share.

    > x <- ts(c(1, 4, 9)); x - lag(x, -1)
    """
    operands = [e1, e2] if ctx.supplied("e2") else [e1]
    series = [x for x in operands if x.inherits("ts")]
    clock = common_clock(series, union=False)
    if clock.length < 1:
        raise RError("non-intersecting series")
    if len(series) == 2:
        labels = map(ctx.label, ("e1", "e2"))
        operands = [
            _as_columns(values_on(x, clock), label) for x, label in zip(series, labels, strict=True)
        ]
    result = ctx.apply(ctx.generic, *map(without_times, operands))
    if height(result) != clock.length:
        raise RError("time-series/vector length mismatch")
    return as_series(result, clock)


@builtin("ts.union")
@builtin("cbind", method="ts")
def ts_union(ctx: Context, series: LazyDots, dframe: bool = False) -> Value:
    """Series side by side over all their times, with NA where one has no value.

    > x <- ts(c(1, 4, 9)); ts.union(x, before = lag(x, -1))
    """
    return _side_by_side(ctx, series, dframe, union=True)


@builtin("ts.intersect")
def ts_intersect(ctx: Context, series: LazyDots, dframe: bool = False) -> Value:
    """Series side by side at the times that they share; with `dframe`, as a data frame.

    > x <- ts(c(1, 4, 9)); ts.intersect(x, before = lag(x, -1))
    """
    return _side_by_side(ctx, series, dframe, union=False)


def _side_by_side(ctx: Context, series: LazyDots, as_frame: bool, union: bool) -> Value:
    given = [(name or deparse_line(x.expression), x.force()) for name, x in series.items()]
    given = [(name, x) for name, x in given if x is not NULL]
    clock = common_clock([x for _, x in given if "tsp" in x.attrs], union)
    if clock.length < 1:
        warn("non-intersecting series")
        return NULL
    if len(given) == 1 and not as_frame:
        return given[0][1]
    columns: list[Value] = []
    for name, x in given:
        if "tsp" not in x.attrs and height(x) not in (1, clock.length):
            raise RError("non-time series not of the correct length")
        columns.append(_as_columns(values_on(x, clock) if "tsp" in x.attrs else x, name))
    table = bind(columns, [name for name, _ in given], COLUMNS)
    return ctx.apply("data.frame", table) if as_frame else as_series(table, clock)


def _as_columns(x: Value, name: str) -> Value:
    """One series as a plain vector, or several with `name` in front of their own names."""
    if not isinstance(x, Atomic) or len(dim := x.dim or ()) != 2 or dim[1] == 1:
        return x.bare()
    own = as_character(x.dimnames[1] or Double.of(np.arange(1, dim[1] + 1)))
    return shaped(x, dim, (None, [f"{name}.{label}" for label in own.strings()]))
