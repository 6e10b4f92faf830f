"""Spans of time: periods on the calendar, durations in seconds, and intervals between moments.

Each is a vector of lengths in seconds, by the average month. A period keeps its years, months and
so on in parallel vectors, and an interval its starts and ends.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from rlite.errors import RError, warn
from rlite.files.dates.vectors import make_times
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Doubles, Strings
from rlite.library.base.text.text_arguments import as_text
from rlite.library.base.time.dates import zone_name_of
from rlite.library.base.time.time_spans import in_units
from rlite.library.lubridate.units import amounts_in, average_seconds, unit_in
from rlite.library.tibble.columns import combine_pieces
from rlite.numerics.arrays import Floats, recycle
from rlite.values import NA_REAL, NULL, Character, Double, List, Value
from rlite.values.attributes import describe
from rlite.values.coercion import as_character, as_list, doubles
from rlite.values.grouping import distinct
from rlite.values.indexing import FIELDS

PERIOD_UNITS = ("year", "month", "day", "hour", "minute", "second")
_AVERAGES = np.array(list(map(average_seconds, PERIOD_UNITS)), dtype=float)
_ROUGH_UNITS = ("year", "week", "day", "hour", "minute")


def make_period(parts: Floats) -> Double:
    """Periods from a table with a row for each of their six units."""
    parts = np.where(np.isnan(parts).any(axis=0), NA_REAL, parts + 0.0)
    fields = List([Double(row) for row in parts])
    return Double(_total(parts), {FIELDS: fields}).with_class("Period")


def _total(parts: Floats) -> Floats:
    total: Floats = (_AVERAGES[:, None] * parts).sum(axis=0)
    return total


def make_duration(seconds: Floats) -> Double:
    return Double(seconds).with_class("Duration")


def make_interval(starts: Floats, ends: Floats, zone: str) -> Double:
    starts, ends = np.broadcast_arrays(starts, ends)
    fields = List([Double(starts.copy()), Double(ends.copy())])
    return Double(ends - starts, {FIELDS: fields, "tzone": Character.of(zone)}).with_class(
        "Interval"
    )


def parts_of(x: Value) -> Floats:
    """The parallel vectors, unless an operation that does not know of them has left them stale."""
    rows = [doubles(row) for row in as_list(x.attrs.get(FIELDS, NULL)).items]
    if [len(row) for row in rows] == [len(x)] * (6 if x.inherits("Period") else 2):
        parts = np.array(rows)
        lengths = _total(parts) if x.inherits("Period") else parts[1] - parts[0]
        if np.array_equal(lengths, doubles(x), equal_nan=True):
            return parts
    raise RError(
        f"{describe(x)} is not an intact period or interval",
        "Make it anew from the dates, in place of editing its elements.",
    )


def span_seconds(x: Value) -> Floats:
    return in_units(x, "secs").data if x.inherits("difftime") else doubles(x)


def _period_of(amounts: Sequence[tuple[Floats, str]]) -> Double:
    sizes = [len(counts) for counts, _ in amounts]
    parts = np.zeros((len(PERIOD_UNITS), max(sizes) if sizes and all(sizes) else 0))
    for counts, unit in amounts:
        if unit != "second" and np.any(counts[np.isfinite(counts)] % 1):
            raise RError("periods must have integer values", f"d{unit}s() takes fractions.")
        own = unit if unit in PERIOD_UNITS else "day" if unit == "week" else "month"
        scale = average_seconds(unit) / average_seconds(own)
        parts[PERIOD_UNITS.index(own)] += recycle(counts, parts.shape[1]) * scale
    return make_period(parts)


@builtin("years")
@builtin("months", method="numeric")
@builtin("weeks")
@builtin("days")
@builtin("hours")
@builtin("minutes")
@builtin("seconds")
def period_in_unit(ctx: Context, x: Doubles | None = None) -> Double:
    """Periods to add to dates. A month later is the same day of the month, or NA if there is none.

    > ymd("2021-03-14") + days(0:1)
    """
    return _period_of([(np.ones(1) if x is None else x, ctx.generic.removesuffix("s"))])


@builtin("dyears")
@builtin("dmonths")
@builtin("dweeks")
@builtin("ddays")
@builtin("dhours")
@builtin("dminutes")
@builtin("dseconds")
def duration_in_unit(ctx: Context, x: Doubles | None = None) -> Double:
    """Fixed lengths of time. A year has 365.25 days.

    > (ymd("2021-03-14") - ymd("2021-01-03")) / dweeks(1)
    """
    return make_duration((np.ones(1) if x is None else x) * average_seconds(ctx.generic[1:-1]))


@builtin("period")
@builtin("duration")
def span(
    ctx: Context, num: Value | None = None, units: Strings | None = None, dots: Dots = NO_DOTS
) -> Double:
    """A period or a duration, from counts and their units, from text, or from `unit = count`.

    > period(years = 1, days = 3); duration("90 mins")
    """
    amounts = [(doubles(counts), unit_in(name)[1]) for name, counts in dots.items()]
    names = [unit_in(name)[1] for name in units or ["second"]]
    if isinstance(num, Character):
        if len(num) != 1:
            raise RError(f"rlite's {ctx.generic}() reads one text at a time")
        amounts += [(np.array([count]), unit) for count, unit in amounts_in(num.strings()[0])]
    elif num is not None and len(names) not in (1, len(num)):
        raise RError("Arguments `num` and `units` must have same length")
    elif num is not None:
        amounts += zip(np.split(doubles(num), len(names)), names, strict=True)
    if ctx.generic == "period":
        return _period_of(amounts)
    return make_duration(_period_of([(n * average_seconds(u), "second") for n, u in amounts]).data)


@builtin("hms")
@builtin("hm")
@builtin("ms")
def read_periods(ctx: Context, x: Value, *, quiet: bool = False) -> Double:
    """Periods from text that holds hours, minutes and seconds, as the function's name says.

    > period_to_seconds(ms("4:30"))
    """
    codes, texts = distinct(as_text(ctx, x).bare())
    units = [{"h": "hour", "m": "minute", "s": "second"}[letter] for letter in ctx.generic]
    found = [re.findall(r"-?\d+(?:\.\d+)?", text) for text in texts.strings("")]
    rows = [row if len(row) == len(units) else ["nan"] * len(units) for row in found]
    table = np.array(rows, dtype=float).reshape(-1, len(units))[codes]
    if not quiet and np.isnan(table).any():
        warn("Some strings failed to parse")
    return _period_of(list(zip(table.T, units, strict=True)))


@builtin("seconds_to_period")
def seconds_to_period(x: Doubles) -> Double:
    """Seconds as periods of days, hours, minutes and seconds.

    > seconds_to_period(100000)
    """
    return make_period(split_seconds(x, "day"))


def split_seconds(seconds: Floats, largest: str) -> Floats:
    """The table of periods whose units go from `largest` down, all of one sign."""
    parts, rest = np.zeros((len(PERIOD_UNITS), len(seconds))), np.abs(seconds)
    for at in range(PERIOD_UNITS.index(largest), len(PERIOD_UNITS) - 1):
        if PERIOD_UNITS[at] != "month" or largest == "month":
            parts[at], rest = np.divmod(rest, _AVERAGES[at])
    parts[-1] = rest
    signed: Floats = parts * np.sign(seconds)
    return signed


@builtin("as.duration")
def as_duration(ctx: Context, x: Value) -> Double:
    """Any span of time, or a count of seconds, as a duration.

    > as.duration(ymd("2021-03-14") - ymd("2021-01-03"))
    """
    return make_duration(span_seconds(ctx.apply("duration", x) if isinstance(x, Character) else x))


@builtin("as.numeric", method="Period")
@builtin("as.numeric", method="Duration")
@builtin("as.numeric", method="Interval")
@builtin("as.double", method="Period")
@builtin("as.double", method="Duration")
@builtin("as.double", method="Interval")
@builtin("period_to_seconds")
@builtin("int_length")
def span_as_number(x: Value, units: str = "seconds") -> Floats:
    """The lengths of spans in some unit, by the average month and year.

    > as.numeric(dhours(36), "days")
    """
    count, unit = unit_in(units)
    return span_seconds(x) / (count * average_seconds(unit))


@builtin("is.period")
@builtin("is.duration")
@builtin("is.interval")
def is_span(ctx: Context, x: Value) -> bool:
    """Whether a value is a span of time of one kind.

    > is.period(days(1))
    """
    return x.inherits(ctx.generic.removeprefix("is.").capitalize())


@builtin("$", method="Period")
def period_field(x: Value, name: str) -> Floats:
    """The years, months, days, hours, minutes or seconds of periods.

    > (years(1) + days(3))$day
    """
    if name not in PERIOD_UNITS:
        raise RError(f"a period has no `{name}`", f"It has {', '.join(PERIOD_UNITS)}.")
    field: Floats = parts_of(x)[PERIOD_UNITS.index(name)]
    return field


@builtin("c", method="Period")
@builtin("c", method="Duration")
@builtin("c", method="Interval")
def combine_spans(dots: Dots) -> Value:
    """Spans of one kind, end to end.

    > c(days(1), hours(2))
    """
    return combine_pieces(dots.values)


def _numbers(x: Floats) -> list[str]:
    return as_character(Double(x)).strings()


def _period_text(counts: Sequence[str]) -> str:
    words = [count + letter for count, letter in zip(counts, "ymdHMS", strict=True)]
    return " ".join(words[next((at for at, count in enumerate(counts) if count != "0"), -1) :])


def _duration_texts(seconds: Floats) -> list[str]:
    sizes = np.array(list(map(average_seconds, _ROUGH_UNITS)), dtype=float)
    places = (np.abs(seconds)[:, None] < sizes).sum(axis=1)
    rough = _numbers(np.round(seconds / np.append(sizes, 1)[places], 2))
    return [
        f"{exact}s (~{count} {_ROUGH_UNITS[at]}s)" if at < len(sizes) else f"{exact}s"
        for exact, count, at in zip(_numbers(seconds), rough, places.tolist(), strict=True)
    ]


@builtin("format", method="Period")
@builtin("format", method="Duration")
@builtin("format", method="Interval")
@builtin("as.character", method="Period")
@builtin("as.character", method="Duration")
@builtin("as.character", method="Interval")
def format_span(ctx: Context, x: Double) -> Character:
    """Spans of time as text.

    > format(days(2)); format(dhours(36))
    """
    if x.inherits("Interval"):
        moments = np.where(x.is_na(), NA_REAL, parts_of(x))
        ends = (
            ctx.apply("format", make_times(row, zone_name_of(x)), usetz=True) for row in moments
        )
        return as_character(ctx.apply("paste", *ends, sep="--"))
    if x.inherits("Period"):
        texts = list(map(_period_text, zip(*map(_numbers, parts_of(x)), strict=True)))
    else:
        texts = _duration_texts(x.data)
    return Character.of([None if na else text for text, na in zip(texts, x.is_na(), strict=True)])


@builtin("print", method="Period", visible=False)
@builtin("print", method="Duration", visible=False)
@builtin("print", method="Interval", visible=False)
def print_span(ctx: Context, x: Double) -> Value:
    """Print spans of time.

    > weeks(2)
    """
    ctx.apply("print", format_span(ctx, x), quote=not x.inherits("Interval"))
    return x
