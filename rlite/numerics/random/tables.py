"""Random two-way tables with given margins (Patefield, 1981, algorithm AS 159)."""

import math
from collections.abc import Sequence

from rlite.numerics.random.stream import RandomStream


def draw_table(
    stream: RandomStream, rows: Sequence[int], columns: Sequence[int]
) -> list[list[int]]:
    """A table of independent rows and columns, filled in a cell at a time."""
    unfilled, table = list(columns), []
    for row_total in rows[:-1]:
        row, later = [], sum(unfilled)
        for column_total in unfilled[:-1]:
            count = _draw_cell(stream, row_total, column_total, later) if later else 0
            row.append(count)
            row_total -= count
            later -= column_total
        row.append(row_total)
        unfilled = [total - count for total, count in zip(unfilled, row, strict=True)]
        table.append(row)
    return [*table, unfilled]


def _draw_cell(stream: RandomStream, row: int, column: int, total: int) -> int:
    """A hypergeometric count by inversion, stepping up and down in turn from the mean."""
    rest = total - row - column
    start = int(row * (column / total) + 0.5)
    log_ways = _log_choose(column, start) + _log_choose(total - column, row - start)
    at_start = math.exp(log_ways - _log_choose(total, row))
    uniform = stream.uniform()
    if at_start >= uniform:
        return start
    high = low = start
    mass = at_high = at_low = at_start
    while high < min(row, column) or low > max(0, -rest):
        if high < min(row, column):
            at_high *= (row - high) * (column - high) / ((high + 1) * (rest + high + 1))
            high += 1
            if (mass := mass + at_high) >= uniform:
                return high
        if low > max(0, -rest):
            at_low *= low * (rest + low) / ((row - low + 1) * (column - low + 1))
            low -= 1
            if (mass := mass + at_low) >= uniform:
                return low
    return start  # Only rounding leaves the masses short of the uniform.


def _log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
