"""Arithmetic, comparisons and summaries of dates, times and spans of time."""

from collections.abc import Sequence

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots
from rlite.library.base.time.dates import as_date, as_posixct, zone_name_of
from rlite.library.base.time.time_spans import (
    as_spans,
    difftime,
    in_units,
    spans_of_seconds,
    units_of,
)
from rlite.values import Character, Double, Integer, Value
from rlite.values.arithmetic import COMPARISONS
from rlite.values.coercion import coerce, doubles, element_attributes
from rlite.values.combining import combine
from rlite.values.frames import is_frame


def _family(x: Value) -> str:
    return next((name for name in ("Date", "POSIXt", "difftime") if x.inherits(name)), "")


def _plain(x: Value) -> Value:
    return x.without_attrs("class", "tzone", "units") if "class" in x.attrs else x


def _stored(ctx: Context, x: Value) -> Value:
    """`x`, unless it is a list of fields, which becomes a count of seconds."""
    return as_posixct(ctx, x) if x.inherits("POSIXlt") else x


def _like(numbers: Value, template: Value) -> Double:
    return coerce(numbers, Double).with_attrs({**numbers.attrs, **element_attributes(template)})


def _in_terms_of(ctx: Context, x: Value, template: Value) -> Value:
    """The plain numbers that `x` comes to on the scale of `template`."""
    family = _family(template)
    if family == "difftime":
        return in_units(x, units_of(template)) if x.inherits("difftime") else _plain(x)
    if x.inherits("difftime"):
        return in_units(x, "days" if family == "Date" else "secs")
    if _family(x) not in ("", family) or isinstance(x, Character) or x.inherits("factor"):
        x = as_date(ctx, x) if family == "Date" else as_posixct(ctx, x, zone_name_of(template))
    return _plain(_stored(ctx, x))


def _undefined(operation: str, family: str) -> RError:
    name = operation if family == "Date" else f"'{operation}'"
    return RError(
        f'{name} not defined for "{family}" objects', "as.numeric() gives the plain numbers."
    )


@builtin("Ops", method="Date")
@builtin("Ops", method="POSIXt")
@builtin("Ops", method="difftime")
def time_operator(ctx: Context, e1: Value, e2: Value | None = None) -> Value:
    """Compare dates or times, add spans of time to them, or subtract them from each other.

    Text on either side is read as a date. A date beside a time stands for its midnight.

    > as.Date("2024-03-01") - as.Date("2024-01-01")
    > as.Date("2024-03-01") > "2024-02-15"
    """
    operator = ctx.generic
    if e2 is None:
        if not e1.inherits("difftime") or operator not in "+-":
            raise RError(f'unary {operator} is not defined for "{_family(e1)}" objects')
        return _like(ctx.apply(operator, _plain(e1)), e1)
    if is_frame(e1) or is_frame(e2):
        raise RError("non-numeric argument to binary operator", "Pick a column of the data frame.")
    if e2.inherits("Period") or e2.inherits("Duration"):  # lubridate's own methods know these.
        if operator in ("+", "-") and (method := ctx.find_method(operator, e2)):
            return ctx.apply(method, e1, e2)
        e2 = spans_of_seconds(e2.bare(), "secs")
    e1, e2 = _stored(ctx, e1), _stored(ctx, e2)
    template = min(e1, e2, key=lambda x: ("POSIXt", "Date", "difftime", "").index(_family(x)))
    family = _family(template)
    if operator in COMPARISONS:
        return ctx.apply(operator, *(_in_terms_of(ctx, x, template) for x in (e1, e2)))
    if family == "difftime":
        return _span_arithmetic(ctx, operator, e1, e2)
    if operator not in ("+", "-"):
        raise _undefined(operator, family)
    is_moment = [_family(x) in ("Date", "POSIXt") for x in (e1, e2)]
    if operator == "+" and all(is_moment):
        raise RError(f'binary + is not defined for "{family}" objects')
    if operator == "-" and not is_moment[0]:
        raise RError(f'can only subtract from "{family}" objects')
    if all(is_moment) and family == "POSIXt":
        return difftime(ctx, e1, e2)
    if all(is_moment):
        return as_spans(ctx.apply("-", _plain(e1), _plain(e2)), "days")
    left, right = (_offset(x, family) if x.inherits("difftime") else _plain(x) for x in (e1, e2))
    return _like(ctx.apply(operator, left, right), template)


def _offset(span: Value, family: str) -> Double:
    if family != "Date":
        return in_units(span, "secs")
    days = in_units(span, "days")
    return Double(np.round(days.data), days.attrs)


def _span_arithmetic(ctx: Context, operator: str, e1: Value, e2: Value) -> Value:
    spans = [x for x in (e1, e2) if x.inherits("difftime")]
    if operator not in ("+", "-", "*", "/", "%%", "%/%"):
        raise _undefined(operator, "difftime")
    if operator == "*" and len(spans) == 2:
        raise RError('both arguments of * cannot be "difftime" objects')
    if operator in ("/", "%/%") and not e1.inherits("difftime"):
        raise RError(f'second argument of {operator} cannot be a "difftime" object')
    units = _common_units(spans)
    result = ctx.apply(operator, *(in_units(x, units) if x in spans else x for x in (e1, e2)))
    return result if len(spans) == 2 and operator in ("/", "%/%") else as_spans(result, units)


def _common_units(values: Sequence[Value]) -> str:
    units = {units_of(x) for x in values if x.inherits("difftime")}
    return units.pop() if len(units) == 1 else "secs"


@builtin("Math", method="Date")
@builtin("Math", method="POSIXt")
@builtin("Math", method="difftime")
def time_math(ctx: Context, x: Value, others: Dots = NO_DOTS) -> Value:
    """Round spans of time, or take their sizes or running totals.

    > round(as.difftime(100, units = "mins") / 7, 1)
    """
    allowed = ("abs", "sign", "floor", "ceiling", "trunc", "round", "signif", "cumsum")
    if not x.inherits("difftime") or ctx.generic not in allowed:
        raise _undefined(ctx.generic, _family(x))
    result = ctx.forward(ctx.generic, _plain(x), dots=others)
    return result if ctx.generic == "sign" else _like(result, x)


@builtin("c", method="Date")
@builtin("c", method="POSIXct")
@builtin("c", method="POSIXlt")
@builtin("c", method="difftime")
def combine_times(ctx: Context, values: Dots, recursive: bool = False) -> Value:
    """Dates, times or spans of time in one vector, of the class of the first.

    > c(as.Date("2024-03-01"), "2024-04-01")
    """
    return _pooled(ctx, values.values, values.names, recursive)


def _pooled(
    ctx: Context, values: Sequence[Value], names: Sequence[str] = (), recursive: bool = False
) -> Double:
    first = next((x for x in values if _family(x)), None)
    if first is None:
        raise RError("no argument is a date, a time or a span of time")
    template = _stored(ctx, first)
    if template.inherits("difftime"):
        template = template.with_attr("units", Character.of(_common_units(values)))
    numbers = combine([_in_terms_of(ctx, x, template) for x in values], names, recursive)
    if len({zone_name_of(x) for x in values if x.inherits("POSIXt")}) > 1:
        template = template.without_attrs("tzone")
    return _like(numbers, template)


@builtin("Summary", method="Date")
@builtin("Summary", method="POSIXt")
@builtin("Summary", method="difftime")
def time_summary(ctx: Context, values: Dots, na_rm: bool = False, finite: bool = False) -> Value:
    """The earliest and latest of dates or times, and the total of spans of time.

    > range(as.Date(c("2024-03-01", "2023-11-20")))
    """
    pooled = _pooled(ctx, values.values)
    if ctx.generic not in ("min", "max", "range", *["sum"] * pooled.inherits("difftime")):
        raise _undefined(ctx.generic, _family(pooled))
    numbers = pooled.data[np.isfinite(pooled.data)] if finite else pooled.data
    return _like(ctx.apply(ctx.generic, numbers, na_rm=na_rm), pooled)


@builtin("mean", method="Date")
@builtin("mean", method="POSIXt")
@builtin("mean", method="difftime")
def mean_time(ctx: Context, x: Value, trim: float = 0.0, na_rm: bool = False) -> Value:
    """The mean of dates, times or spans of time.

    > mean(as.Date(c("2024-03-01", "2024-03-11")))
    """
    x = _stored(ctx, x)
    return _like(ctx.apply("mean", doubles(x), trim=trim, na_rm=na_rm), x)


@builtin("diff", method="Date")
@builtin("diff", method="POSIXt")
@builtin("diff", method="difftime")
def diff_time(ctx: Context, x: Value, lag: int = 1, differences: int = 1) -> Value:
    """The time from each element to the one `lag` places after it.

    > diff(as.Date(c("2024-03-01", "2024-03-11", "2024-04-01")))
    """
    x = _stored(ctx, x)
    gaps = ctx.apply("diff", _plain(x), lag=lag, differences=differences)
    if x.inherits("POSIXt"):
        return spans_of_seconds(gaps)
    return as_spans(gaps, "days" if x.inherits("Date") else units_of(x))


@builtin("summary", method="Date")
@builtin("summary", method="POSIXt")
@builtin("summary", method="difftime")
def summarise_times(ctx: Context, object_: Value, digits: int = 15, maxsum: int = 0) -> Value:
    """The quartiles and the mean of dates, times or spans of time.

    > summary(as.Date("2024-03-01") + 0:10)
    """
    x = _stored(ctx, object_)
    present = doubles(x)[~np.isnan(doubles(x))]
    figures = ctx.apply("summary", present).with_class()
    summary = _like(figures, x).with_class("summaryDefault", *x.classes)
    absent = len(x) - len(present)
    return summary.with_attr("NAs", Integer.of(absent) if absent else None)
