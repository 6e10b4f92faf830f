"""Ticks at round dates and times."""

from __future__ import annotations

import math
from datetime import datetime, timedelta

import numpy as np

from rlite.graphics.display import Scale
from rlite.graphics.fonts import Label
from rlite.graphics.ticks import tick_labels, tick_values
from rlite.numerics.arrays import Floats

DAY = 86400.0
_MONTH = 365.25 * DAY / 12
_EPOCH = datetime(1970, 1, 1)
FIRST_MONDAY = 4 * DAY
_YEAR_1, _YEAR_9999 = -719_000 * DAY, 2_932_000 * DAY
# Each step in seconds, with the format of its labels.
_STEPS = (
    *((seconds, "%S") for seconds in (1, 2, 5, 10, 15)),
    (30, "%H:%M:%S"),
    *((60 * minutes, "%H:%M") for minutes in (1, 2, 5, 10, 15, 30, 60, 180)),
    *((3600 * hours, "%b %d %H:%M") for hours in (6, 12)),
    *((DAY * days, "%b %d") for days in (1, 2, 7, 14)),
    *((_MONTH * months, "%b %Y") for months in (1, 3, 6)),
    *((12 * _MONTH * years, "%Y") for years in (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)),
)


def date_ticks(scale: Scale, unit: float = DAY, offset: float = 0.0) -> tuple[Floats, list[Label]]:
    """Ticks for a scale counted in `unit` seconds from 1970, where clocks are `offset` ahead."""
    low, high = sorted(limit * unit + offset for limit in scale.limits())
    if low < _YEAR_1 or high > _YEAR_9999:
        return tick_values(scale), [*tick_labels(tick_values(scale))]
    steps = [step for step in _STEPS if step[0] >= unit]
    step, pattern = min(steps, key=lambda step: abs(math.log((high - low) / step[0] / 5)))
    if step >= _MONTH:
        stride, since_year_0 = round(step / _MONTH), 1970 * 12
        first = (math.floor(low / _MONTH) + since_year_0) // stride * stride - since_year_0
        months = np.arange(first, high / _MONTH + 1, stride).astype("datetime64[M]")
        seconds = months.astype("datetime64[s]").astype(np.float64)
    else:
        origin = FIRST_MONDAY if step >= 7 * DAY else 0.0
        seconds = np.arange(origin + math.ceil((low - origin) / step) * step, high + 1, step)
    seconds = seconds[(seconds >= low) & (seconds <= high)]
    labels = [(_EPOCH + timedelta(seconds=each)).strftime(pattern) for each in seconds.tolist()]
    return (seconds - offset) / unit, [*labels]
