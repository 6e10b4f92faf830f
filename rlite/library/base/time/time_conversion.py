"""Putting dates, times and spans on the scale of the vector that they join.

Underneath they are counts of days, seconds or any other unit, so mixing them unconverted would give
wrong numbers and no error. The conversions are called by name, to be loaded only when needed.
"""

from rlite.interpreter.parameters import Context
from rlite.values import Character, Value
from rlite.values.factors import is_factor

_CONVERSIONS = {"Date": "as.Date", "POSIXct": "as.POSIXct"}


def is_time(x: Value) -> bool:
    """Whether a value holds dates, times or spans."""
    return "class" in x.attrs and not {"Date", "POSIXt", "difftime"}.isdisjoint(x.classes)


def on_scale_of(ctx: Context, target: Value, value: Value) -> Value:
    """A value as the dates, times or spans that `target` holds. Plain numbers stay as they are."""
    if "class" not in target.attrs:
        return value
    if target.inherits("difftime") and value.inherits("difftime"):
        return ctx.apply("units<-", value, value=target.attrs.get("units"))
    is_text = isinstance(value, Character) or is_factor(value)
    if is_text or value.inherits("Date") or value.inherits("POSIXt"):
        for name, conversion in _CONVERSIONS.items():
            if target.inherits(name) and not value.inherits(name):
                return ctx.apply(conversion, value)
    return value


def spelled_if_time(ctx: Context, x: Value) -> Value:
    """Dates and times as their text, for use as labels or beside text. Anything else as it is."""
    return ctx.apply("as.character", x) if is_time(x) else x


def as_column_of_times(ctx: Context, value: Value) -> Value:
    """A `POSIXlt` as a `POSIXct`, since a list of fields has no rows. Anything else as it is."""
    return ctx.apply("as.POSIXct", value) if value.inherits("POSIXlt") else value
