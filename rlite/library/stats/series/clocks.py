"""The times of a regular series, which its attribute `tsp` holds: start, end and frequency."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rlite.errors import RError
from rlite.numerics.arrays import Floats, Indices
from rlite.values import NULL, Atomic, Double, Value
from rlite.values.attributes import describe
from rlite.values.coercion import doubles
from rlite.values.conversion import shaped
from rlite.values.frames import height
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

    def steps_per_value(self, frequency: float) -> int:
        """How many steps make one at a lower frequency, or 0 if no whole number does."""
        ratio = self.frequency / frequency if frequency > 0 else 0
        return round(ratio) if abs(ratio - round(ratio)) < SAME_TIME else 0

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


def common_clock(series: Sequence[Value], union: bool) -> Clock:
    clocks = [Clock.of(x) for x in series]
    if not clocks:
        raise RError("no time series supplied")
    if any(abs(clock.frequency - clocks[0].frequency) > SAME_TIME for clock in clocks):
        raise RError("not all series have the same frequency")
    steps = [clocks[0].steps_to(clock.start) for clock in clocks]
    if any(abs(step - round(step)) > SAME_TIME * max(clocks[0].frequency, 1) for step in steps):
        raise RError("not all series have the same phase", "Their times fall between each other.")
    first = (min if union else max)(clock.start for clock in clocks)
    last = (max if union else min)(clock.end for clock in clocks)
    return Clock(first, round((last - first) * clocks[0].frequency) + 1, clocks[0].frequency)


def values_on(x: Value, clock: Clock) -> Atomic:
    """The values of a series at the times of another clock, NA where it has none."""
    if not isinstance(x, Atomic):
        raise RError("invalid time series", f"It is {describe(x)}.")
    return rows_at(
        x, np.arange(check_length(clock.length)) + round(Clock.of(x).steps_to(clock.start))
    )


def rows_at(x: Atomic, rows: Indices) -> Atomic:
    count = height(x)
    rows = np.where((rows >= 0) & (rows < count), rows, NA_POSITION)
    if len(dim := x.dim or ()) != 2:
        return x.take(rows)
    cells = x.take(np.add.outer(np.arange(dim[1]) * count, rows).ravel())
    return shaped(cells, (len(rows), dim[1]), (None, x.dimnames[1]))


def time_from(given: Floats, frequency: float) -> float:
    if len(given) not in (1, 2) or not np.isfinite(given).all():
        raise RError("a time must be one number, or a period and a place within it")
    return float(given[0] + (given[1] - 1) / frequency if len(given) == 2 else given[0])
