"""Adding spans of time to dates and to each other, scaling them and comparing them."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.library.base.time.dates import seconds_of, session_zone, zone_name_of
from rlite.library.lubridate.intervals import time_length
from rlite.library.lubridate.spans import make_duration, make_period, parts_of, span_seconds
from rlite.library.lubridate.units import moments_like, shifted
from rlite.numerics.arrays import Floats
from rlite.numerics.calendar import DAY
from rlite.values import Double, Value
from rlite.values.attributes import describe, is_numeric
from rlite.values.coercion import doubles

_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")


def _kind(x: Value) -> str:
    kinds = ("Date", "POSIXt", "Period", "Duration", "Interval", "difftime")
    found = next((kind for kind in kinds if x.inherits(kind)), "number" if is_numeric(x) else "")
    return "moment" if found in kinds[:2] else found


def _moved(ctx: Context, x: Value, step: Value, sign: int, roll: bool) -> Value:
    seconds, zone = seconds_of(ctx, x), session_zone(ctx, zone_name_of(x))
    if step.inherits("Duration"):
        moved = doubles(ctx.apply("+", seconds, sign * doubles(step)))
        return moments_like(ctx, moved, x, not np.any(doubles(step) % DAY > 0))
    years, months, days, hours, minutes, rest = sign * parts_of(step)
    clock_time = hours * 3600 + minutes * 60 + rest
    seconds = shifted(seconds, years * 12 + months, "month", zone, roll)
    moved = shifted(seconds, days * DAY + clock_time, "second", zone, roll)
    return moments_like(ctx, moved, x, not np.any(np.abs(clock_time) > 0))


@builtin("%m+%")
@builtin("%m-%")
def add_with_rollback(ctx: Context, e1: Value, e2: Value) -> Value:
    """Dates moved by periods, stopping at the end of a month that is too short.

    > ymd("2021-01-31") %m+% months(1)
    """
    x, step = (e2, e1) if e1.inherits("Period") and "+" in ctx.generic else (e1, e2)
    if (_kind(x), _kind(step)) != ("moment", "Period"):
        raise RError(f"{ctx.generic} needs a date or a time, and a period.")
    return _moved(ctx, x, step, -1 if "-" in ctx.generic else 1, roll=True)


def _by_parts(ctx: Context, operator: str, left: Floats, right: Floats) -> Value:
    rows = [doubles(ctx.apply(operator, a, b)) for a, b in zip(left, right, strict=True)]
    parts = np.array(rows)
    if np.any(parts[:-1] % 1 > 0):
        raise RError("periods must have integer values")
    return make_period(parts)


def _divided_interval(ctx: Context, operator: str, x: Value, step: Value) -> Value:
    parts = parts_of(step)
    if np.any(np.abs(parts[2:]) > 0):
        ratio = ctx.apply("/", doubles(x), doubles(step))
    elif np.any(np.abs(parts[1]) > 0):
        ratio = ctx.apply("/", time_length(ctx, x, "month"), parts[0] * 12 + parts[1])
    else:
        ratio = ctx.apply("/", time_length(ctx, x, "year"), parts[0])
    return ratio if operator == "/" else ctx.apply("trunc", ratio)


@builtin("+", method="Period")
@builtin("-", method="Period")
@builtin("+", method="Duration")
@builtin("-", method="Duration")
@builtin("Ops", method="Period")
@builtin("Ops", method="Duration")
@builtin("Ops", method="Interval")
def span_operator(ctx: Context, e1: Value, e2: Value | None = None) -> Value:
    """Add spans to dates or to spans of their kind, scale them, divide them or compare them.

    > ymd("2021-03-14") + (years(1) + 2 * days(3))
    """
    operator = ctx.generic
    if e2 is None:
        operator, e2 = "*", Double.of(-1.0 if operator == "-" else 1.0)
    if operator in ("+", "*") and (_kind(e2) == "moment" or _kind(e1) == "number"):
        e1, e2 = e2, e1
    match _kind(e1), operator, _kind(e2):
        case "moment", "+" | "-", "Period" | "Duration":
            return _moved(ctx, e1, e2, -1 if operator == "-" else 1, roll=False)
        case "Period", "+" | "-", "Period":
            return _by_parts(ctx, operator, parts_of(e1), parts_of(e2))
        case "Period", "*" | "/", "number":
            return _by_parts(ctx, operator, parts_of(e1), np.tile(doubles(e2), (6, 1)))
        case "Interval", "/" | "%/%", "Period":
            return _divided_interval(ctx, operator, e1, e2)
        case ("Duration", "*" | "/" | "%/%", "number") | (
            "Duration" | "difftime" | "number",
            "+" | "-" | "%%",
            "Duration" | "difftime" | "number",
        ):
            return make_duration(doubles(ctx.apply(operator, span_seconds(e1), span_seconds(e2))))
    is_ratio = operator in ("/", "%/%") and "number" not in (_kind(e1), _kind(e2))
    if (is_ratio or operator in _COMPARISONS) and not {"moment", ""} & {_kind(e1), _kind(e2)}:
        return ctx.apply(operator, span_seconds(e1), span_seconds(e2))
    raise RError(
        f"`{operator}` is not defined for {describe(e1)} and {describe(e2)}",
        "time_length() gives a span as a plain number.",
    )
