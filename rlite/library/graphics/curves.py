"""Plots of functions, and of the columns of matrices."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError, warn
from rlite.graphics.frame import Frame, framed
from rlite.graphics.primitives import draw_xy
from rlite.graphics.symbols import LINE_TYPES
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Promise, Strings
from rlite.library.graphics.arguments import Arguments, limits_of, read_as, text
from rlite.library.graphics.coordinates import Coordinates, columns_of, positions, ticker_for
from rlite.library.graphics.plot import draw_scatter
from rlite.library.grDevices.colours import Palette
from rlite.numerics.arrays import Floats
from rlite.syntax.deparse import deparse_line
from rlite.syntax.trees import walk
from rlite.values import Call, Character, Double, Function, Symbol, Value
from rlite.values.frames import height
from rlite.values.vectors import check_length

SERIES_SYMBOLS = [ord(mark) for mark in "1234567890abcdefghijklmnopqrstuvwxyz"]
_SERIES_LINES = tuple(LINE_TYPES)[1:6]


def _abscissas(
    arguments: Arguments, start: float | None, stop: float | None, n: int, add: bool
) -> Floats:
    """Where to evaluate a curve: by default across `xlim`, the data of the plot, or 0 to 1."""
    canvas, given = arguments.canvas, arguments.values
    limits, is_log = (0.0, 1.0), add and canvas.panel.x.log
    if len(given.get("xlim", ())):
        limits = read_as("xlim", limits_of, given["xlim"])
    elif add:
        inner = canvas.panel.x.value([1 / 27, 26 / 27] if canvas.style.xaxs == "r" else [0, 1])
        limits = float(inner[0]), float(inner[1])
    if len(given.get("log", ())):
        is_log = "x" in read_as("log", text, given["log"])
    start, stop = limits[0] if start is None else start, limits[1] if stop is None else stop
    if not np.isfinite([start, stop]).all():
        raise RError("'from' and 'to' must be finite numbers")
    if is_log and min(start, stop) <= 0:
        raise RError("'from' and 'to' must be > 0 with log=\"x\"")
    return (np.geomspace if is_log else np.linspace)(start, stop, check_length(n))


def _draw_curve(arguments: Arguments, x: Floats, y: Value, frame: Frame) -> dict[str, object]:
    if len(y) != len(x):
        raise RError(
            "'expr' did not evaluate to an object of length 'n'",
            f"It gave {len(y)} values for {len(x)} values of x; Vectorize() may help.",
        )
    draw_scatter(arguments, Coordinates(x, positions(y), frame), "l")
    return {"x": x.copy(), "y": y}


def _can_add(arguments: Arguments, add: bool) -> bool:
    if add and not arguments.canvas.has_plot:
        warn("'add' will be ignored as there is no existing plot")
    return add and arguments.canvas.has_plot


@builtin("curve", visible=False)
def curve(
    ctx: Context,
    expr: Promise,
    from_: float | None = None,
    to: float | None = None,
    n: int = 101,
    add: bool = False,
    type: Value | None = None,
    xname: str = "x",
    dots: Dots = NO_DOTS,
) -> dict[str, object]:
    """Draw a function, or code in `x`, between `from` and `to`.

    > hist(precip, freq = FALSE)
    > curve(dnorm(x, mean(precip), sd(precip)), add = TRUE)
    """
    code = expr.expression
    if isinstance(code, Symbol) and (code.name != xname or ctx.find_function(xname)):
        code = Call(code, [Symbol(xname)])
    elif not any(isinstance(part, Symbol) and part.name == xname for part, _ in walk(code)):
        raise RError(f"'expr' must be a function, or a call or an expression containing '{xname}'")
    arguments = Arguments(ctx, dots.items()).add(type=type)
    add = _can_add(arguments, add)
    x = _abscissas(arguments, from_, to, n, add)
    y = ctx.evaluate(code, expr.env.child({xname: Double(x.copy())}))
    return _draw_curve(arguments, x, y, Frame(xlab=xname, ylab=deparse_line(code), add=add))


@builtin("plot", method="function", visible=False)
def plot_function(
    ctx: Context,
    x: Function,
    y: float | None = None,
    to: float | None = None,
    from_: float | None = None,
    dots: Dots = NO_DOTS,
    n: int = 101,
    add: bool = False,
) -> dict[str, object]:
    """Draw a function between `from` and `to`.

    > plot(sin, -pi, pi)
    """
    arguments = Arguments(ctx, dots.items())
    add = _can_add(arguments, add)
    at = _abscissas(arguments, y if from_ is None else from_, to, n, add)
    frame = Frame(xlab="x", ylab=ctx.label("x"), add=add)
    return _draw_curve(arguments, at, ctx.apply(x, at.copy()), frame)


@builtin("matplot", visible=False)
@builtin("matlines", visible=False)
@builtin("matpoints", visible=False)
def matplot(
    ctx: Context,
    x: Value | None = None,
    y: Value | None = None,
    type: Strings | None = None,
    dots: Dots = NO_DOTS,
) -> None:
    """Plot each column of `y` against a column of `x`, in its own colour, line type and symbol.

    `matlines` and `matpoints` add to a plot.

    > speeds <- data.frame(speed = 4:25)
    > band <- predict(lm(dist ~ speed, cars), speeds, interval = "confidence")
    > matplot(speeds$speed, band, type = "l", lty = c(1, 2, 2), col = 1)
    """
    frame = Frame(xlab=ctx.label("x"), ylab=ctx.label("y"), add=ctx.generic != "matplot")
    if x is None or y is None:
        y, frame = x or y, frame._replace(xlab="", ylab=frame.xlab or frame.ylab)
        if y is None:
            raise RError("must specify at least one of 'x' and 'y'")
        x = Double(np.arange(1.0, height(y) + 1))
    if height(x) != height(y):
        raise RError(
            "'x' and 'y' must have same number of rows", f"They have {height(x)} and {height(y)}."
        )
    xs, ys = ([positions(column) for _, column in columns_of(table)] for table in (x, y))
    if not (xs and ys) or (len(xs) != len(ys) and min(len(xs), len(ys)) > 1):
        raise RError("'x' and 'y' must have only 1 or the same number of columns")
    arguments = Arguments(ctx, dots.items())
    frame = arguments.frame(frame._replace(x_ticker=ticker_for(ctx, x)), can_add=True)
    kinds = "".join(type or ()) or ("l" if ctx.generic == "matlines" else "p")
    marks = arguments.values.get("pch")
    if isinstance(marks, Character) and len(marks) == 1:
        arguments.add(pch=Character.of([*marks.strings("")[0]]))
    colours = ctx.state(Palette).numbered(np.arange(1.0, 7))
    style = arguments.style(col=colours, lty=_SERIES_LINES, pch=SERIES_SYMBOLS)
    canvas = arguments.canvas
    with framed(canvas, style, frame, np.concatenate(xs), np.concatenate(ys), "Chart of series"):
        for at in range(max(len(xs), len(ys))):
            kind = kinds[at % len(kinds)]
            draw_xy(canvas, style.series(at), xs[at % len(xs)], ys[at % len(ys)], kind)
