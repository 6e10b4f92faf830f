"""Spans of time: numbers with units."""

from typing import Literal, TypeAlias

import numpy as np

from rlite.errors import RError
from rlite.files.dates.vectors import make_spans
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots
from rlite.library.base.time.dates import as_posixct, names_of, seconds_of
from rlite.numerics.arrays import Floats
from rlite.numerics.calendar import DAY
from rlite.values import Character, Double, Value
from rlite.values.attributes import is_numeric
from rlite.values.coercion import as_character, coerce, doubles

Units: TypeAlias = Literal["auto", "secs", "mins", "hours", "days", "weeks"]

SECONDS_IN = {"secs": 1, "mins": 60, "hours": 3600, "days": DAY, "weeks": 7 * DAY}


def units_of(x: Value) -> str:
    units = x.attrs.get("units")
    name = units.strings()[0] if isinstance(units, Character) and len(units) else ""
    if name not in SECONDS_IN:
        raise RError("invalid units specified", f"The units are {', '.join(SECONDS_IN)}.")
    return name


def in_units(x: Value, units: str) -> Double:
    """A span as a plain number of the given units, with its names and shape."""
    amounts = coerce(x, Double).without_attrs("class", "units")
    return Double(amounts.data * (SECONDS_IN[units_of(x)] / SECONDS_IN[units]), amounts.attrs)


def as_spans(amounts: Value, units: str) -> Double:
    """Numbers as spans, with their names and shape."""
    spans = make_spans(doubles(amounts), units)
    return spans.with_attrs({**amounts.attrs, **spans.attrs})


def spans_of_seconds(seconds: Value, units: Units = "auto") -> Double:
    name = _natural_units(doubles(seconds)) if units == "auto" else units
    return as_spans(Double(doubles(seconds) / SECONDS_IN[name], seconds.attrs), name)


def _natural_units(seconds: Floats) -> str:
    finite = np.abs(seconds[np.isfinite(seconds)])
    shortest = finite.min() if len(finite) else 0
    return next(
        (unit for unit in ("days", "hours", "mins") if shortest >= SECONDS_IN[unit]), "secs"
    )


@builtin("difftime")
def difftime(
    ctx: Context, time1: Value, time2: Value, tz: str = "", units: Units = "auto"
) -> Double:
    """The time from `time2` to `time1`.

    > difftime(as.Date("2024-03-01"), as.Date("2024-01-05"), units = "weeks")
    """
    later, earlier = (
        Double(seconds_of(ctx, x if x.inherits("Date") else as_posixct(ctx, x, tz))).with_names(
            names_of(x)
        )
        for x in (time1, time2)
    )
    return spans_of_seconds(ctx.apply("-", later, earlier), units)


@builtin("as.difftime")
def as_difftime(ctx: Context, tim: Value, format_: str = "%X", units: Units = "auto") -> Value:
    """Spans of time from numbers and their units, or from text such as "01:30:00".

    > as.difftime(c(30, 90), units = "mins")
    """
    if tim.inherits("difftime"):
        return tim
    if isinstance(tim, Character):
        midnight = as_posixct(ctx, Character.of("0"), "UTC", Character.of("%H"))
        times = as_posixct(ctx, tim, "UTC", Character.of(format_))
        return spans_of_seconds(Double(times.data - midnight.data), units)
    if not is_numeric(tim):
        raise RError("'tim' is not character or numeric")
    if units == "auto":
        raise RError("need explicit units for numeric conversion")
    return as_spans(tim, units)


@builtin("units", method="difftime")
def units(x: Value) -> str:
    """The units that a span of time is counted in.

    > units(as.Date("2024-03-01") - as.Date("2024-01-01"))
    """
    return units_of(x)


@builtin("units<-", method="difftime")
def set_units(x: Value, value: Literal["secs", "mins", "hours", "days", "weeks"]) -> Double:
    """The same spans of time, counted in other units.

    > wait <- as.difftime(90, units = "mins"); units(wait) <- "hours"; wait
    """
    return as_spans(in_units(x, value), value)


@builtin("as.double", method="difftime")
@builtin("as.numeric", method="difftime")
def span_as_number(x: Value, units: Units = "auto") -> Double:
    """Spans of time as plain numbers, in their own units or in those asked for.

    > as.numeric(as.difftime(90, units = "mins"), units = "hours")
    """
    return in_units(x, units_of(x) if units == "auto" else units).bare()


@builtin("format", method="difftime")
def format_span(ctx: Context, x: Value, layout: Dots = NO_DOTS) -> Character:
    """Spans of time as numbers followed by their units.

    > format(as.difftime(c(30, 90), units = "mins"))
    """
    units = units_of(x)
    numbers = ctx.forward("format", in_units(x, units), dots=layout)
    return Character.of([f"{text} {units}" for text in as_character(numbers).strings()], x.names)


@builtin("print", method="difftime", visible=False)
def print_span(ctx: Context, x: Value, digits: int | None = None, others: Dots = NO_DOTS) -> Value:
    """Print spans of time with their units.

    > print(as.difftime(1.5, units = "hours"))
    """
    units = units_of(x)
    amounts = in_units(x, units)
    if not len(x):
        ctx.write("difftime of length 0\n")
    elif len(x) == 1 and x.dim is None:
        text = as_character(ctx.apply("format", amounts, digits=digits)).strings()[0]
        ctx.write(f"Time difference of {text} {units}\n")
    else:
        ctx.write(f"Time differences in {units}\n")
        precision = [] if digits is None else [Double.of(digits)]
        names = ["", *["digits"] * len(precision), *others.names]
        ctx.invoke("print", [amounts, *precision, *others.values], names)
    return x
