"""Many draws from a rejection method whose parameters change from one draw to the next.

How many uniforms a draw uses now depends on its row as well as on its position in the stream, so
finding where each one starts takes a loop. But all that the loop needs of a row is one number, its
level, to compare with bounds that were worked out on arrays for each position. The values are then
computed on arrays too. As in `rejection`, a draw that is not foreseen is made step by step.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import repeat
from typing import NamedTuple

import numpy as np

from rlite.numerics.arrays import Floats, Indices
from rlite.numerics.random.rejection import Forecast, Window, in_turn
from rlite.numerics.random.stream import RandomStream

_WINDOW = 2**16
_FEW = 200


class RowForecast(NamedTuple):
    """How many uniforms a draw from each position uses, given the level of its row.

    That is `lengths` below the first row of `bounds`, one more below the second, and two more from
    the third up. Any other draw, such as one whose level is NaN, is not foreseen.
    """

    # Of some positions, and the parameters of the draws that start there.
    values_at: Callable[..., Floats]
    lengths: Indices
    bounds: Floats

    def later(self, skipped: Indices, values_at: Callable[..., Floats]) -> RowForecast:
        """The forecast for these draws when each position first gives some uniforms to another."""
        after = np.arange(skipped.size) + skipped
        bounds = self.bounds.take(after, axis=1, mode="clip")
        bounds[:, np.flatnonzero((skipped == 0) | (after >= skipped.size))] = np.nan
        return RowForecast(values_at, skipped + self.lengths.take(after, mode="clip"), bounds)

    def after(self, first: Forecast) -> Forecast:
        """Draws whose level, and only parameter, is drawn first. A level of 0 gives 0."""
        positions = np.arange(first.lengths.size)
        levels, own = first.values_at(positions), self.later(first.lengths, self.values_at)
        lowest, middle, highest = own.bounds
        lengths = (own.lengths + (levels >= lowest) + (levels >= middle)) * (
            (levels < middle) | (levels >= highest)
        )

        def values_at(starts: Indices) -> Floats:
            values = self.values_at(starts + first.lengths[starts], levels[starts])
            return np.where(levels[starts] == 0, 0.0, values)

        return Forecast(values_at, np.where(levels == 0, first.lengths, lengths))


def draw_rows(
    stream: RandomStream,
    forecast: Callable[[Window], RowForecast],
    draw: Callable[..., float],
    levels: Floats,
    *parameters: Floats,
) -> Floats:
    """The values, and the final place in the stream, of `draw(*parameters)` for each row."""
    columns = [np.broadcast_to(parameter, levels.size) for parameter in parameters]
    if levels.size <= _FEW or 2 * np.count_nonzero(np.isnan(levels)) > levels.size:
        return in_turn(stream, draw, levels.size, *columns)
    values, done = np.empty(levels.size), 0
    while done < levels.size:
        rest = [column[done:] for column in columns]
        with np.errstate(all="ignore"):
            window = Window(stream, min(4 * (levels.size - done), _WINDOW))
            ahead = forecast(window)
            starts, stepwise = _walk(stream, ahead, draw, levels[done:], rest)
            part = ahead.values_at(starts, *(column[: starts.size] for column in rest))
        part[list(stepwise)] = list(stepwise.values())
        values[done : done + part.size] = part
        done += part.size
    return values


def _walk(
    stream: RandomStream,
    ahead: RowForecast,
    draw: Callable[..., float],
    levels: Floats,
    columns: list[Floats],
) -> tuple[Indices, dict[int, float]]:
    """Where each draw in a window starts, and by row the values of those made step by step."""
    origin, size, position = stream.used, ahead.lengths.size, 0
    ends = (np.arange(size) + ahead.lengths).data
    lowest, middle, highest = (bound.data for bound in ahead.bounds)
    starts: list[int] = []
    stepwise = {}
    for level in levels.data:
        if position >= size:
            break
        starts.append(position)
        if level < middle[position]:
            position = ends[position] if level < lowest[position] else ends[position] + 1
        elif level >= highest[position]:
            position = ends[position] + 2
        else:
            stream.used, row = origin + position, len(starts) - 1
            stepwise[row] = draw(*map(np.ndarray.item, columns, repeat(row)))
            position = stream.used - origin
    stream.used = origin + position
    return np.fromiter(starts, np.intp, len(starts)), stepwise
