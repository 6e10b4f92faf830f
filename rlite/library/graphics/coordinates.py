"""The many ways in which R code gives the x and y of points."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

import numpy as np

from rlite.errors import RError
from rlite.graphics.date_ticks import DAY, date_ticks
from rlite.graphics.display import recycled
from rlite.graphics.frame import Frame, Ticker
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.numerics.arrays import Floats
from rlite.syntax.deparse import deparse_line
from rlite.values import NULL, Atomic, Call, Double, Environment, List, Value, Vector
from rlite.values.attributes import describe
from rlite.values.coercion import as_character, doubles
from rlite.values.frames import is_frame


class Coordinates(NamedTuple):
    """Points, with the axis titles and ticks that their source suggests."""

    x: Floats
    y: Floats
    frame: Frame


def positions(value: Value) -> Floats:
    """Numbers along an axis, copied so that later assignments cannot change the plot."""
    if not isinstance(value, Vector) and value is not NULL:
        raise RError(f"cannot plot {describe(value)}", "Coordinates must be numbers.")
    return doubles(value).copy()


def ticker_for(ctx: Context, value: Value) -> Ticker | None:
    """Dates and times are labelled as such."""
    if value.inherits("Date"):
        return partial(date_ticks, unit=DAY)
    if not value.inherits("POSIXct"):
        return None
    zones = as_character(ctx.apply("format", ctx.apply("min", value, na_rm=True), "%z")).strings("")
    hours, minutes = divmod(int(zones[0][1:] or 0), 100)
    offset = (3600 * hours + 60 * minutes) * (-1 if zones[0].startswith("-") else 1)
    return partial(date_ticks, unit=1.0, offset=offset)


def columns_of(table: Value) -> list[tuple[str, Value]]:
    """The columns of a data frame or a matrix with their names; a vector is one column."""
    if isinstance(table, List):
        return table.pairs()
    if not isinstance(table, Atomic) or len(table.dim or ()) != 2:
        return [("", table)]
    cells, names = table.array(), table.dimnames[1]
    labels = [""] * cells.shape[1] if names is None else names.strings()
    return [(label, table.kind(cells[:, at].copy())) for at, label in enumerate(labels)]


def times_of(series: Value) -> Floats:
    start, end, frequency = doubles(series.attrs["tsp"]).tolist()
    return np.linspace(start, end, round((end - start) * frequency) + 1)


def coordinates(
    ctx: Context, x: Value, y: Value | None, xlab: str = "", ylab: str = ""
) -> Coordinates:
    """Points from two vectors, or from a formula, list, table or series that holds both."""
    if y is None and isinstance(x, Call) and x.head == "~" and len(x.args) == 2:
        env = x.attrs.get(".Environment")
        scope = env if isinstance(env, Environment) else ctx.env
        ylab, xlab = map(deparse_line, x.args)
        y, x = (ctx.evaluate(side, scope) for side in x.args)
    elif y is None:
        x, y, xlab, ylab = _unpacked(x, xlab)
    across, up = positions(x), positions(y)
    if len(across) != len(up):
        hint = f"{xlab or 'x'} has {len(across)} values, and {ylab or 'y'} has {len(up)}."
        raise RError("'x' and 'y' lengths differ", hint)
    frame = Frame(xlab=xlab, ylab=ylab, x_ticker=ticker_for(ctx, x), y_ticker=ticker_for(ctx, y))
    return Coordinates(across, up, frame)


def recycled_coordinates(ctx: Context, x: Value, y: Value | None) -> tuple[Floats, Floats]:
    if y is None:
        return coordinates(ctx, x, None)[:2]
    across, up = recycled(positions(x), positions(y))
    return across, up


def _unpacked(x: Value, label: str) -> tuple[Value, Value, str, str]:
    if isinstance(x, List) and not is_frame(x):
        across, up = x.get("x"), x.get("y")
        if across is None or up is None:
            raise RError(
                "'x' is a list, but does not have components 'x' and 'y'",
                f"It has {', '.join(x.name_list()[:8]) or 'none'}.",
            )
        return across, up, f"{label}$x", f"{label}$y"
    columns = columns_of(x)
    if len(columns) >= 2:
        (xlab, across), (ylab, up) = columns[:2]
        return across, up, xlab or f"{label}[,1]", ylab or f"{label}[,2]"
    only = columns[0][1] if columns else NULL
    if "tsp" in x.attrs:
        return Double(times_of(x)), only, "Time", label
    return Double(np.arange(1.0, len(only) + 1)), only, "Index", label


@builtin("xy.coords")
def xy_coords(
    ctx: Context, x: Value, y: Value | None = None, xlab: str | None = None, ylab: str | None = None
) -> dict[str, object]:
    """The x and y that plotting functions read from their first two arguments.

    > xy.coords(cars)$xlab
    """
    points = coordinates(ctx, x, y, xlab or "", ylab or "")
    titles = {"xlab": points.frame.xlab or None, "ylab": points.frame.ylab or None}
    return {"x": points.x, "y": points.y, **titles}
