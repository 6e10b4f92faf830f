"""Regular time series: a vector or matrix whose `tsp` holds its start, end and frequency."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rlite.errors import RError, caution, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles, LazyDots, Strings
from rlite.library.base.vectors.cumulative import diff
from rlite.numerics.arrays import Floats, Indices
from rlite.syntax.deparse import deparse_line
from rlite.values import MISSING, NULL, Atomic, Double, Value
from rlite.values.attributes import describe
from rlite.values.binding import COLUMNS, bind
from rlite.values.coercion import as_character, doubles
from rlite.values.conversion import shaped
from rlite.values.frames import height, is_frame
from rlite.values.vectors import NA_POSITION, check_length

# Times closer than this are the same time.
SAME_TIME = 1e-5


class Clock(NamedTuple):
    """When a series starts, how many values it has, and how many fall in a unit of time."""

    start: float
    length: int
    frequency: float

    @staticmethod
    def of(x: Value) -> "Clock":
        tsp = doubles(x.attrs.get("tsp", NULL)).tolist()
        is_valid = len(tsp) == 3 and all(map(math.isfinite, tsp)) and tsp[2] > 0
        return Clock(tsp[0], height(x), tsp[2]) if is_valid else Clock(1, height(x), 1)

    @property
    def end(self) -> float:
        return self.start + (self.length - 1) / self.frequency

    def tsp(self) -> Double:
        return Double.of([self.start, self.end, self.frequency])

    def times(self) -> Floats:
        return np.linspace(self.start, self.end, self.length)

    def steps_to(self, time: float) -> float:
        return (time - self.start) * self.frequency

    def period_and_cycle(self, time: float) -> Floats:
        """A time as a year and a month, say, or as it is if it falls between two cycles."""
        ticks = time * self.frequency
        if self.frequency % 1 or abs(ticks - round(ticks)) > SAME_TIME:
            return np.array([time], dtype=np.float64)
        period, cycle = divmod(round(ticks), self.frequency)
        return np.array([period, cycle + 1], dtype=np.float64)


def as_series(x: Value, clock: Clock) -> Value:
    is_multiple = len(dim := x.dim or ()) == 2 and dim[1] > 1
    classes = ("mts", "ts", "matrix", "array") if is_multiple else ("ts",)
    return x.with_attr("tsp", clock.tsp()).with_class(*classes)


def without_times(x: Value) -> Value:
    return x.without_attrs("tsp", "class") if x.inherits("ts") else x


@builtin("ts")
def ts(
    ctx: Context,
    data: Value,
    start: Doubles | None = None,
    end: Doubles | None = None,
    frequency: float = 1.0,
    deltat: float | None = None,
    *,
    names: Strings | None = None,
) -> Value:
    """A series with `frequency` values in each unit of time; a matrix holds several series.

    `start` and `end` are each a time, or a period and a place within it, as `c(2020, 3)` is.

    > ts(1:6, start = c(2020, 3), frequency = 4)
    """
    x = ctx.apply("data.matrix", data) if is_frame(data) else data
    if not isinstance(x, Atomic) or not len(x):
        raise RError("'ts' object must have one or more observations", f"It is {describe(data)}.")
    if deltat is not None:
        frequency = 1 / deltat if deltat else math.inf
    if not 0 < frequency < math.inf:
        raise RError("invalid time series parameters specified", "The frequency must be positive.")
    if frequency > 1 and abs(frequency - round(frequency)) < SAME_TIME:
        frequency = round(frequency)
    count = height(x)
    first = 1.0 if start is None else _time(start, frequency)
    if end is not None and start is None:
        first = _time(end, frequency) - (count - 1) / frequency
    elif end is not None:
        if _time(end, frequency) < first:
            raise RError("'start' cannot be after 'end'")
        count = check_length((_time(end, frequency) - first) * frequency + 1.01)
    values = x if count == height(x) else _rows(x, np.arange(count) % height(x))
    if len(dim := values.dim or ()) == 2:
        labels = names or values.dimnames[1] or [f"Series {at + 1}" for at in range(dim[1])]
        if len(labels) != dim[1]:
            raise RError("length of 'dimnames' [2] not equal to array extent")
        values = shaped(values, dim, (None, labels))
    return as_series(values, Clock(first, count, frequency))


@builtin("as.ts", method="default")
def as_ts(ctx: Context, x: Value) -> Value:
    """A vector as a series that starts at time 1, unless it has times already.

    > as.ts(c(3, 1, 4))
    """
    return as_series(x, Clock.of(x)) if "tsp" in x.attrs else ts(ctx, x)


@builtin("is.ts")
def is_ts(x: Value) -> bool:
    """Whether `x` is a time series.

    > is.ts(ts(1:3))
    """
    return x.inherits("ts") and len(x) > 0


@builtin("tsp")
def tsp(x: Value) -> Value:
    """The start, end and frequency of a series.

    > tsp(ts(1:8, start = 2020, frequency = 4))
    """
    return x.attrs.get("tsp", NULL)


@builtin("start", method="default")
def start(x: Atomic) -> Floats:
    """The period, and the place within it, of the first value of a series.

    > start(ts(1:8, start = c(2020, 2), frequency = 4))
    """
    clock = Clock.of(x)
    return clock.period_and_cycle(clock.start)


@builtin("end", method="default")
def end(x: Atomic) -> Floats:
    """The period, and the place within it, of the last value of a series.

    > end(ts(1:8, start = c(2020, 2), frequency = 4))
    """
    clock = Clock.of(x)
    return clock.period_and_cycle(clock.end)


@builtin("frequency", method="default")
def frequency(x: Value) -> float:
    """The number of values in each unit of time.

    > frequency(ts(1:8, frequency = 4))
    """
    return float(Clock.of(x).frequency)


@builtin("deltat", method="default")
def deltat(x: Value) -> float:
    """The time from one value of a series to the next.

    > deltat(ts(1:8, frequency = 4))
    """
    return 1 / Clock.of(x).frequency


@builtin("time", method="default")
def time(x: Atomic, offset: float = 0.0) -> Value:
    """The time of each value of a series.

    > time(ts(1:4, start = 2020, frequency = 4))
    """
    clock = Clock.of(x)
    return _on_clock_of(x, Double(clock.times() + offset / clock.frequency))


@builtin("cycle", method="default")
def cycle(x: Atomic) -> Value:
    """The place of each value of a series within its period, such as its month.

    > cycle(ts(1:4, start = c(2020, 3), frequency = 4))
    """
    clock = Clock.of(x)
    places = (np.arange(clock.length) + round(clock.start % 1 * clock.frequency)) % clock.frequency
    return _on_clock_of(x, Double(places + 1.0))


@builtin("window", method="default")
def window(
    x: Atomic, start: Doubles | None = None, end: Doubles | None = None, *, extend: bool = False
) -> Value:
    """The part of a series between two times. `extend` pads it with NA to reach them.

    > window(ts(1:8, start = 2020, frequency = 4), start = c(2021, 2))
    """
    clock = Clock.of(x)
    first, last = 0, clock.length - 1
    if start is not None:
        first = math.ceil(clock.steps_to(_time(start, clock.frequency)) - SAME_TIME)
    if end is not None:
        last = math.floor(clock.steps_to(_time(end, clock.frequency)) + SAME_TIME)
    if first < 0 and not extend:
        warn("'start' value not changed")
        first = 0
    if last >= clock.length and not extend:
        warn("'end' value not changed")
        last = clock.length - 1
    if first > last:
        raise RError("'start' cannot be after 'end'")
    part = Clock(clock.start + first / clock.frequency, last - first + 1, clock.frequency)
    return as_series(_values_on(x, part), part)


@builtin("[", method="ts")
def part_of_series(ctx: Context, x: Value, subscripts: LazyDots) -> Value:
    """Values of a series. Whole columns, as in `x[, "sales"]`, keep their times.

    > start(EuStockMarkets[, "DAX"])
    """
    part, given = ctx.next_method(), subscripts.promises
    keeps_rows = bool(given) and given[0].expression is MISSING and len(part) > 0
    return as_series(part, Clock.of(x)) if keeps_rows and height(part) == height(x) else part


@builtin("head", method="ts")
@builtin("tail", method="ts")
def end_of_series(ctx: Context, x: Atomic, n: int = 6) -> Value:
    """The first or last `n` values of a series, with their times.

    > tail(ts(1:8, start = 2020, frequency = 4), 3)
    """
    clock = Clock.of(x)
    count = clock.length + n if n < 0 else min(n, clock.length)
    if count < 1:
        raise RError("'ts' object must have one or more observations")
    skipped = clock.length - count if ctx.generic == "tail" else 0
    part = Clock(clock.start + skipped / clock.frequency, count, clock.frequency)
    return as_series(_values_on(x, part), part)


@builtin("lag", method="default")
def lag(x: Atomic, k: float = 1.0) -> Value:
    """A series whose times are `k` steps earlier. The values do not move.

    So in a formula or a data frame it lags nothing, and on a plain vector rlite warns.

    > lag(ts(1:3, start = 2020), -1)
    """
    if not math.isfinite(k):
        raise RError("'k' must be a finite number")
    if k != round(k):
        warn("'k' is not an integer")
    if "tsp" not in x.attrs:
        caution(
            "lag() on a plain vector does not shift its values",
            "For the previous value, use c(NA, head(x, -1)), or dplyr::lag(x).",
        )
    clock = Clock.of(x)
    return x.with_attr("tsp", clock._replace(start=clock.start - round(k) / clock.frequency).tsp())


@builtin("diff", method="ts")
def diff_series(ctx: Context, x: Atomic, lag: int = 1, differences: int = 1) -> Value:
    """The changes in a series, each at the time when it is complete.

    > diff(ts(c(1, 4, 9), start = 2020))
    """
    changes, clock = diff(ctx, x.without_attrs("tsp", "class"), lag, differences), Clock.of(x)
    first = clock.start + lag * differences / clock.frequency
    later = Clock(first, height(changes), clock.frequency)
    return as_series(changes, later) if len(changes) else changes


@builtin("Ops", method="ts")
def series_operator(ctx: Context, e1: Value, e2: Value = NULL) -> Value:
    """An operator on series. Two of them meet only at the times that they share.

    > x <- ts(c(1, 4, 9)); x - lag(x, -1)
    """
    operands = [e1, e2] if ctx.supplied("e2") else [e1]
    series = [x for x in operands if x.inherits("ts")]
    clock = _common_clock(series, union=False)
    if clock.length < 1:
        raise RError("non-intersecting series")
    if len(series) == 2:
        operands = [_values_on(x, clock) for x in series]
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
    clock = _common_clock([x for _, x in given if "tsp" in x.attrs], union)
    if clock.length < 1:
        warn("non-intersecting series")
        return NULL
    if len(given) == 1 and not as_frame:
        return given[0][1]
    columns: list[Value] = []
    for name, x in given:
        if "tsp" not in x.attrs and height(x) not in (1, clock.length):
            raise RError("non-time series not of the correct length")
        column = _values_on(x, clock) if "tsp" in x.attrs else x
        if isinstance(column, Atomic) and len(dim := column.dim or ()) == 2 and dim[1] > 1:
            inner = column.dimnames[1] or Double.of(np.arange(1, dim[1] + 1))
            labels = [f"{name}.{label}" for label in as_character(inner).strings()]
            columns.append(shaped(column, dim, (None, labels)))
        else:
            columns.append(column.bare())
    table = bind(columns, [name for name, _ in given], COLUMNS)
    return ctx.apply("as.data.frame", table) if as_frame else as_series(table, clock)


def _common_clock(series: Sequence[Value], union: bool) -> Clock:
    clocks = [Clock.of(x) for x in series]
    if not clocks:
        raise RError("no time series supplied")
    if any(abs(clock.frequency - clocks[0].frequency) > SAME_TIME for clock in clocks):
        raise RError("not all series have the same frequency")
    first = (min if union else max)(clock.start for clock in clocks)
    last = (max if union else min)(clock.end for clock in clocks)
    return Clock(first, round((last - first) * clocks[0].frequency) + 1, clocks[0].frequency)


def _values_on(x: Value, clock: Clock) -> Atomic:
    """The values of a series at the times of another clock, NA where it has none."""
    if not isinstance(x, Atomic):
        raise RError("invalid time series", f"It is {describe(x)}.")
    return _rows(
        x, np.arange(check_length(clock.length)) + round(Clock.of(x).steps_to(clock.start))
    )


def _rows(x: Atomic, rows: Indices) -> Atomic:
    count = height(x)
    rows = np.where((rows >= 0) & (rows < count), rows, NA_POSITION)
    if len(dim := x.dim or ()) != 2:
        return x.take(rows)
    cells = x.take(np.add.outer(np.arange(dim[1]) * count, rows).ravel())
    return shaped(cells, (len(rows), dim[1]), (None, x.dimnames[1]))


def _on_clock_of(x: Value, values: Double) -> Value:
    clock = Clock.of(x)
    return as_series(values, clock) if x.inherits("ts") else values.with_attr("tsp", clock.tsp())


def _time(given: Floats, frequency: float) -> float:
    if len(given) not in (1, 2) or not np.isfinite(given).all():
        raise RError("a time must be one number, or a period and a place within it")
    return float(given[0] + (given[1] - 1) / frequency if len(given) == 2 else given[0])
