"""Adding points, lines, shapes and text to a plot."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlite.errors import RError, caution, warn
from rlite.graphics import primitives
from rlite.graphics.display import POINTS_PER_INCH, recycled
from rlite.graphics.fonts import label_height, label_width
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, LazyDots, Unsupported
from rlite.library.graphics.arguments import Arguments, finite_number, numbers
from rlite.library.graphics.coordinates import coordinates, positions, recycled_coordinates
from rlite.library.graphics.labels import labels_of
from rlite.library.graphics.plot import plot_type
from rlite.numerics.arrays import Floats
from rlite.values import MISSING, NULL, Integer, List, Value
from rlite.values.coercion import doubles


@builtin("lines", method="default", visible=False)
@builtin("points", method="default", visible=False)
def add_xy(
    ctx: Context, x: Value, y: Value | None = None, type: Value | None = None, dots: Dots = NO_DOTS
) -> None:
    """Add points to a plot, or the line that joins them in order.

    > plot(cars)
    > lines(lowess(cars), col = "red", lwd = 2)
    > points(mean(cars$speed), mean(cars$dist), pch = 3, cex = 3)
    """
    arguments = Arguments(ctx, dots.items()).add(type=type)
    across, up, _ = coordinates(ctx, x, y, ctx.label("x"), ctx.label("y"))
    kind = plot_type(arguments, "l" if ctx.generic == "lines" else "p")
    primitives.draw_xy(arguments.canvas, arguments.style(), across, up, kind)


def _line_of(ctx: Context, fit: Value) -> Floats:
    coefficients = doubles(ctx.apply("coef", fit))
    if len(coefficients) > 2:
        warn(f"only using the first two of {len(coefficients)} regression coefficients")
    if len(coefficients) != 1:
        return coefficients
    names = ctx.apply("coef", fit).name_list()
    if names == ["(Intercept)"]:
        # R would take the mean for the slope of a line through the origin.
        return np.append(coefficients, 0.0)
    return np.append(0.0, coefficients)


@builtin("abline", visible=False)
def abline(
    ctx: Context,
    a: Value | None = None,
    b: Value | None = None,
    h: Value | None = None,
    v: Value | None = None,
    reg: Value | None = None,
    coef: Value | None = None,
    untf: bool = False,
    dots: Dots = NO_DOTS,
) -> None:
    """Add straight lines: that of a fit, of an intercept and slope, or at heights `h` or at `v`.

    A fit with only an intercept gives a level line at its value.

    > plot(dist ~ speed, cars)
    > abline(lm(dist ~ speed, cars), col = "red")
    > abline(h = mean(cars$dist), lty = 2)
    """
    arguments = Arguments(ctx, dots.items())
    canvas, style = arguments.canvas, arguments.style()
    fit = reg or (a if isinstance(a, List) else None)
    line = None
    if fit is not None:
        line = _line_of(ctx, fit)
    elif coef is not None or (a is not None and b is None):
        line = positions(coef or a or NULL)
    elif a is not None and b is not None:
        line = np.append(positions(a)[:1], positions(b)[:1])
    if line is not None:
        if len(line) < 2:
            raise RError("invalid a=, b= specification", "A line needs an intercept and a slope.")
        if not np.isfinite(line[:2]).all():
            raise RError("'a' and 'b' must be finite", f"They are {line[0]} and {line[1]}.")
        primitives.draw_straight_line(canvas, style, float(line[0]), float(line[1]), untf)
        canvas.describe(f"A line has intercept {line[0]:.4g} and slope {line[1]:.4g}.")
    if h is not None:
        primitives.draw_horizontals(canvas, style, positions(h))
    if v is not None:
        primitives.draw_verticals(canvas, style, positions(v))


def _ends(x0: Value, y0: Value, x1: Value | None, y1: Value | None) -> list[Floats]:
    if x1 is None and y1 is None:
        raise RError("one of 'x1' and 'y1' must be given")
    return recycled(*map(positions, (x0, y0, x1 or x0, y1 or y0)))


@builtin("segments", visible=False)
def segments(
    ctx: Context,
    x0: Value,
    y0: Value,
    x1: Value | None = None,
    y1: Value | None = None,
    col: Value | None = None,
    lty: Value | None = None,
    lwd: Value | None = None,
    dots: Dots = NO_DOTS,
) -> None:
    """Add a line from each (x0, y0) to its (x1, y1).

    > plot(cars)
    > segments(cars$speed, cars$dist, y1 = mean(cars$dist), col = "gray")
    """
    arguments = Arguments(ctx, dots.items()).add(col=col, lty=lty, lwd=lwd)
    primitives.draw_segments(arguments.canvas, arguments.style(), *_ends(x0, y0, x1, y1))


@builtin("arrows", visible=False)
def arrows(
    ctx: Context,
    x0: Value,
    y0: Value,
    x1: Value | None = None,
    y1: Value | None = None,
    length: float = 0.25,
    angle: float = 30,
    code: int = 2,
    dots: Dots = NO_DOTS,
) -> None:
    """Add arrows, with heads `length` inches long at the start (`code` 1), end (2) or both (3).

    > plot(1:3, ylim = c(0, 4))
    > arrows(1:3, 1:3 - 0.5, y1 = 1:3 + 0.5, length = 0.05, angle = 90, code = 3)
    """
    if not (0 <= code <= 3 and 0 <= length < np.inf and np.isfinite(angle)):
        raise RError("invalid arrow head specification", "See 'length', 'angle' and 'code'.")
    arguments, ends = Arguments(ctx, dots.items()), _ends(x0, y0, x1, y1)
    primitives.draw_arrows(arguments.canvas, arguments.style(), ends, length, angle, code)


@builtin("rect", visible=False)
def rect(
    ctx: Context,
    xleft: Value,
    ybottom: Value,
    xright: Value,
    ytop: Value,
    density: Value | None = None,
    angle: Value | None = None,
    col: Value | None = None,
    border: Value | None = None,
    dots: Dots = NO_DOTS,
) -> None:
    """Add rectangles, filled with `col` or hatched with `density` lines an inch.

    > plot(cars)
    > rect(10, 20, 15, 60, col = rgb(1, 0, 0, 0.2), border = NA)
    """
    arguments = Arguments(ctx, dots.items())
    paint = arguments.add(density=density, angle=angle, col=col, border=border).paint()
    edges = map(positions, (xleft, ybottom, xright, ytop))
    primitives.draw_rectangles(arguments.canvas, arguments.style(), paint, *edges)


@builtin("polygon", visible=False)
def polygon(
    ctx: Context,
    x: Value,
    y: Value | None = None,
    density: Value | None = None,
    angle: Value | None = None,
    border: Value | None = None,
    col: Value | None = None,
    dots: Dots = NO_DOTS,
    fillOddEven: Unsupported = None,
) -> None:
    """Add a polygon, or several with `NA` between them.

    > curve(dnorm, -3, 3)
    > x <- seq(1, 3, 0.1)
    > polygon(c(1, x, 3), c(0, dnorm(x), 0), col = "gray")
    """
    arguments = Arguments(ctx, dots.items())
    paint = arguments.add(density=density, angle=angle, col=col, border=border).paint()
    across, up, _ = coordinates(ctx, x, y)
    primitives.draw_polygons(arguments.canvas, arguments.style(), paint, across, up)


def justification(value: Value) -> tuple[float, float]:
    across, up = np.nan_to_num(np.append(numbers(value), 0.5)[:2], nan=0.5).tolist()
    return across, up


def draw_labels(arguments: Arguments, x: Floats, y: Floats) -> None:
    """Write the `labels` among the arguments, by default 1, 2, ..., as `adj` or `pos` says."""
    given = arguments.values.pop("labels", None) or Integer.of(np.arange(1, len(x) + 1))
    labels = labels_of(arguments.ctx, given)
    if not labels and len(x):
        raise RError("zero-length 'labels' specified")
    x, y = (np.resize(each, max(len(x), len(labels)) if len(x) else 0) for each in (x, y))
    adj = arguments.read("adj", justification, (arguments.canvas.style.adj, 0.5))
    sides, offset = (
        arguments.read("pos", numbers, None),
        arguments.read("offset", finite_number, 0.5),
    )
    canvas, style = arguments.canvas, arguments.style()
    if sides is None:
        primitives.draw_text(canvas, style, x, y, labels, adj)
    elif np.isin(np.trunc(sides), (1, 2, 3, 4)).all():
        primitives.draw_text_beside(canvas, style, x, y, labels, sides.astype(np.intp), offset)
    else:
        raise RError("invalid 'pos' value", "It is 1 (below), 2 (left), 3 (above) or 4 (right).")


@builtin("text", method="default", visible=False)
def text(
    ctx: Context,
    x: Value,
    y: Value | None = None,
    labels: Value = MISSING,
    adj: Value | None = None,
    pos: Value | None = None,
    offset: Value | None = None,
    vfont: Unsupported = None,
    dots: Dots = NO_DOTS,
) -> None:
    """Write labels at points, or with `pos` below (1), left of, above or right of (4) them.

    > plot(mpg ~ wt, mtcars)
    > text(4.5, 30, expression(R^2 == 0.75))
    """
    if y is not None and labels is MISSING and y.typeof not in ("double", "integer"):
        labels, y = y, None
    arguments = Arguments(ctx, dots.items()).add(adj=adj, pos=pos, offset=offset)
    arguments.add(labels=None if labels is MISSING else labels)
    draw_labels(arguments, *recycled_coordinates(ctx, x, y))


@builtin("strwidth")
@builtin("strheight")
def string_size(
    ctx: Context,
    s: Value,
    units: Literal["user", "figure", "inches"] = "user",
    dots: Dots = NO_DOTS,
) -> Floats:
    """The width or the height of labels, in rlite's font.

    > plot(cars)
    > strwidth("speed", units = "inches")
    """
    arguments = Arguments(ctx, dots.items())
    canvas, is_width = arguments.canvas, ctx.generic == "strwidth"
    font = primitives.fonts_of(canvas, arguments.style())[0]
    measure, side = (label_width, "width") if is_width else (label_height, "height")
    points = np.array([measure(label, font) for label in labels_of(ctx, s)], dtype=np.float64)
    scale = canvas.panel.x if is_width else canvas.panel.y
    unit = {
        "inches": POINTS_PER_INCH,
        "figure": getattr(canvas.figure, side),
        "user": getattr(canvas.panel.rect, side) / (scale.stop - scale.start),
    }
    return points / float(unit[units])


@builtin("identify")
@builtin("locator", visible=False)
def needs_a_screen(ctx: Context, dots: LazyDots) -> Value:
    """Would wait for clicks on a plot. rlite has no window, so it warns and returns nothing.

    > plot(cars)
    > identify(cars)
    """
    caution(
        f"{ctx.generic}() needs a screen to click on, so it returns nothing",
        "Use text() to label points.",
    )
    return Integer.of([]) if ctx.generic == "identify" else NULL
