"""Printing a time series: as a calendar if it is monthly or quarterly."""

import numpy as np

from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.library.base.objects import MONTHS
from rlite.library.stats.series.clocks import Clock, without_times
from rlite.numerics.digits import number_to_text
from rlite.render.views import TemplateView
from rlite.values import Atomic, Character, Value
from rlite.values.coercion import as_character
from rlite.values.conversion import matrix, shaped

_SEASONS = {
    12: [month[:3] for month in MONTHS],
    4: ["Qtr1", "Qtr2", "Qtr3", "Qtr4"],
}


@builtin("print", method="ts", visible=False)
def print_series(
    ctx: Context, x: Atomic, digits: int | None = None, *, calendar: bool | None = None
) -> Value:
    """Show a series with its times. `calendar` lays it out with one row for each period.

    > print(ts(1:6, start = c(2020, 3), frequency = 4))
    """
    clock, values = Clock.of(x), without_times(x).without_attrs("na.action")
    start = clock.period_and_cycle(clock.start)
    is_calendar = len(start) == 2 and (
        clock.frequency in _SEASONS if calendar is None else calendar
    )
    if clock.frequency not in _SEASONS or not is_calendar:
        ends = {"start": _written(clock, clock.start), "end": _written(clock, clock.end)}
        ctx.show(TemplateView("time_series", **ends, frequency=number_to_text(clock.frequency, 15)))
    if isinstance(values, Atomic) and len(dim := values.dim or ()) == 2 and dim[1] > 1:
        labels = _dates(clock) if is_calendar else as_character(ctx.apply("format", clock.times()))
        ctx.apply("print", shaped(values, dim, (labels, values.dimnames[1])), digits=digits)
    elif is_calendar and clock.frequency > 1:
        cells = as_character(ctx.apply("format", x.bare(), digits=digits))
        ctx.apply("print", _calendar(cells, clock), quote=False, right=True)
    else:
        ctx.apply("print", values, digits=digits, quote=False)
    return x


def _written(clock: Clock, time: float) -> str:
    parts = [number_to_text(part, 15) for part in clock.period_and_cycle(time).tolist()]
    return parts[0] if len(parts) == 1 or clock.frequency == 1 else f"c({', '.join(parts)})"


def _dates(clock: Clock) -> list[str]:
    ticks = np.arange(clock.length) + round(clock.start * clock.frequency)
    dates = [divmod(tick, int(clock.frequency)) for tick in ticks.tolist()]
    if clock.frequency == 12:
        return [f"{_SEASONS[12][month]} {year}" for year, month in dates]
    if clock.frequency == 4:
        return [f"{year} Q{quarter + 1}" for year, quarter in dates]
    return [f"{period} p{place + 1}" for period, place in dates]


def _calendar(cells: Character, clock: Clock) -> Value:
    count = int(clock.frequency)
    seasons = _SEASONS.get(count) or [f"p{place + 1}" for place in range(count)]
    year, skipped = divmod(round(clock.start * count), count)
    if skipped + len(cells) <= count:
        return shaped(cells, (1, len(cells)), ([str(year)], seasons[skipped:][: len(cells)]))
    years = -(-(skipped + len(cells)) // count)
    grid = np.full(years * count, "", dtype=object)
    grid[skipped : skipped + len(cells)] = cells.data
    return matrix(grid.reshape(years, count), [str(year + at) for at in range(years)], seasons)
