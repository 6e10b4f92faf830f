"""Adding axes, titles and other things at the edges of a plot."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from rlite.errors import RError, warn
from rlite.graphics import axes
from rlite.graphics.colours import pack
from rlite.graphics.fonts import Label
from rlite.graphics.primitives import draw_horizontals, draw_verticals
from rlite.graphics.ticks import tick_values
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Doubles, Unsupported
from rlite.library.graphics.arguments import Arguments, line_types_of
from rlite.library.graphics.coordinates import positions, ticker_for
from rlite.library.graphics.labels import labels_of
from rlite.library.grDevices.colours import one_colour
from rlite.library.grDevices.devices import current_canvas
from rlite.numerics.arrays import Floats
from rlite.values import Double, Logical, Value
from rlite.values.conversion import to_r
from rlite.values.vectors import check_length


def _side(side: float) -> int:
    if side not in (1, 2, 3, 4):
        raise RError(f"invalid axis number {side:g}", "1 is below, 2 left, 3 above and 4 right.")
    return int(side)


def _given(value: float | None) -> float | None:
    """R writes NA for a number that is left to the function."""
    return None if value is None or not math.isfinite(value) else float(value)


def _tick_labels(ctx: Context, labels: Value | None, at: Floats | None) -> list[Label] | None:
    if labels is None or isinstance(labels, Logical):
        return None if labels is None or labels.is_true()[:1].any() else []
    found = labels_of(ctx, labels)
    if at is None:
        raise RError("'labels' is supplied and not 'at'")
    if len(found) != len(at):
        raise RError(f"'at' and 'labels' lengths differ, {len(at)} != {len(found)}")
    return found


@builtin("axis", visible=False)
def axis(
    ctx: Context,
    side: float,
    at: Value | None = None,
    labels: Value | None = None,
    tick: bool = True,
    line: float | None = None,
    pos: float | None = None,
    outer: bool = False,
    dots: Dots = NO_DOTS,
    lwd: float = 1,
    lwd_ticks: float | None = None,
    col: Value | None = None,
    col_ticks: Value | None = None,
    hadj: float | None = None,
    padj: float | None = None,
    gap_axis: float | None = None,
) -> Floats:
    """Add an axis below (1), left of, above or right of (4) a plot, and return its ticks.

    > plot(cars, xaxt = "n")
    > axis(1, at = c(5, 15, 25), labels = c("slow", "brisk", "fast"))
    """
    arguments, ticks = Arguments(ctx, dots.items()), None if at is None else positions(at)
    arguments.add(**{"font.axis": arguments.take("font")})
    options = axes.Axis(
        _side(side),
        ticks,
        _tick_labels(ctx, labels, ticks),
        line=_given(line) or 0.0,
        position=_given(pos),
        outer=outer,
        lwd=lwd * tick,
        lwd_ticks=(lwd if lwd_ticks is None else lwd_ticks) * tick,
        lty=arguments.read("lty", line_types_of, ("solid",))[0],
        colour=None if col is None else one_colour(ctx, col),
        tick_colour=None if col_ticks is None else one_colour(ctx, col_ticks),
        hadj=_given(hadj),
        padj=_given(padj),
        gap=_given(gap_axis),
    )
    return axes.draw_axis(arguments.canvas, arguments.style(), options)


@builtin("axis.Date", visible=False)
@builtin("axis.POSIXct", visible=False)
def time_axis(
    ctx: Context,
    side: float,
    x: Value | None = None,
    at: Value | None = None,
    format_: str | None = None,
    labels: Value | None = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """Add an axis of dates or times, at `at` or else at round ones in the time zone of `x`.

    > days <- as.Date("2024-01-01") + 0:59; plot(days, cumsum(1:60), xaxt = "n")
    > axis.Date(1, days, format = "%d %b")
    """
    as_time = "as.Date" if ctx.generic == "axis.Date" else "as.POSIXct"
    if at is None:
        times = ctx.apply(as_time, 0.0 if x is None else x)
        if not np.isfinite(positions(times)).any():
            raise RError("'x' has no finite dates or times")
        ticker = ticker_for(ctx, times)
        assert ticker is not None
        ticks, names = ticker(axes.scale_of(Arguments(ctx).canvas, _side(side)))
        at = Double(ticks, times.without_attrs("names").attrs)
        if labels is None and format_ is None:
            labels = to_r([str(name) for name in names])
    elif not at.inherits("Date") and not at.inherits("POSIXct"):
        at = ctx.apply(as_time, at)
    if labels is None or (isinstance(labels, Logical) and labels.is_true().all()):
        labels = ctx.apply("format", at, *filter(None, [format_]))
    return ctx.apply("axis", side, at, labels, **dict(dots.items()))


@builtin("axTicks")
def ax_ticks(
    ctx: Context,
    side: float,
    axp: Unsupported = None,
    usr: Unsupported = None,
    log: Unsupported = None,
    nintLog: Unsupported = None,
) -> Floats:
    """Where the ticks of an axis of the current plot fall.

    > plot(cars)
    > axTicks(2)
    """
    canvas = current_canvas(ctx)
    return axes.default_ticks(canvas, canvas.style, _side(side))


@builtin("title", visible=False)
def title(
    ctx: Context,
    main: Value | None = None,
    sub: Value | None = None,
    xlab: Value | None = None,
    ylab: Value | None = None,
    line: float | None = None,
    outer: bool = False,
    dots: Dots = NO_DOTS,
) -> None:
    """Add titles to a plot, or with `outer = TRUE` to the page.

    > plot(cars)
    > title("Stopping distances", sub = "Cars of the 1920s")
    """
    arguments = Arguments(ctx, dots.items()).add(main=main, sub=sub, xlab=xlab, ylab=ylab)
    titles = arguments.frame().titles
    axes.draw_titles(arguments.canvas, arguments.style(), titles, _given(line), outer)


@builtin("mtext", visible=False)
def mtext(
    ctx: Context,
    text: Value,
    side: Doubles | None = None,
    line: Doubles | None = None,
    outer: bool = False,
    at: Value | None = None,
    adj: Doubles | None = None,
    padj: Doubles | None = None,
    dots: Dots = NO_DOTS,
) -> None:
    """Write in a margin, so many lines out from the plot.

    > plot(cars)
    > mtext("feet", side = 4, line = 0.5)
    """
    labels, arguments = labels_of(ctx, text), Arguments(ctx, dots.items())
    if not labels:
        raise RError("zero-length 'text' specified")
    canvas, style = arguments.canvas, arguments.style()
    columns = [
        np.array([usual]) if given is None or not len(given) else given
        for given, usual in zip(
            (side, line, None if at is None else positions(at), adj, padj),
            (3.0, 0.0, np.nan, np.nan, np.nan),
            strict=True,
        )
    ]
    for index in range(max(len(labels), *map(len, columns))):
        edge, out, *place = (float(column[index % len(column)]) for column in columns)
        own = style.series(index)
        # The size of this text does not shrink with the figure.
        font = canvas.font(own, (float(own.cex[0]) or 1.0) / canvas.layout.cex, own.font[0])
        label, colour = labels[index % len(labels)], int(own.col[0])
        options = axes.MarginText(label, font, colour, _side(edge), out, outer, *map(_given, place))
        axes.draw_margin_text(canvas, style, options)


@builtin("box", visible=False)
def box(
    ctx: Context,
    which: Literal["plot", "figure", "inner", "outer"] = "plot",
    lty: Value | None = None,
    dots: Dots = NO_DOTS,
) -> None:
    """Draw a box around the plot, its figure or the page.

    > hist(precip)
    > box()
    """
    arguments = Arguments(ctx, dots.items()).add(lty=lty)
    canvas = arguments.canvas
    style = arguments.add(fg=arguments.take("col")).style(lty="solid")
    regions = {
        "figure": canvas.figure,
        "inner": canvas.layout.inner_rect(),
        "outer": canvas.page.rect,
    }
    axes.draw_box(canvas, style if which == "plot" else style.but(bty="o"), regions.get(which))


@builtin("rug", visible=False)
def rug(
    ctx: Context,
    x: Value,
    ticksize: float = 0.03,
    side: float = 1,
    dots: Dots = NO_DOTS,
    quiet: bool = False,
) -> Value:
    """Mark each value with a tick along an edge of the plot.

    > plot(density(precip))
    > rug(precip)
    """
    arguments, values = Arguments(ctx, dots.items()), positions(x)
    canvas, values = arguments.canvas, values[np.isfinite(values)]
    axes.draw_rug(canvas, arguments.style(lwd=0.5), _side(side), values, ticksize)
    if not quiet and not axes.scale_of(canvas, _side(side)).contains(values).all():
        warn("some values will be clipped")
    return x


@builtin("grid", visible=False)
def grid(
    ctx: Context,
    nx: float | None = None,
    ny: float | None = None,
    col: Value | None = None,
    lty: Value | None = None,
    lwd: Value | None = None,
    equilogs: bool = True,
) -> dict[str, Floats | None]:
    """Add faint lines at the ticks, or between `nx` by `ny` cells. `NA` leaves one way out.

    > plot(cars, panel.first = grid())
    """
    arguments = Arguments(ctx).add(col=col, lty=lty, lwd=lwd)
    canvas, style = arguments.canvas, arguments.style(col=pack("lightgray"), lty="dotted")

    def lines(side: int, cells: float | None) -> Floats | None:
        scale, rule = axes.scale_of(canvas, side), axes.rule_of(canvas, style, side)
        if cells is None:
            return tick_values(
                scale, rule._replace(n=1) if scale.log and equilogs and rule.n > 0 else rule
            )
        return scale.value(np.arange(1, check_length(cells)) / cells) if cells >= 1 else None

    across, up = lines(1, nx), lines(2, ny if ctx.supplied("ny") else nx)
    for draw, at in (draw_verticals, across), (draw_horizontals, up):
        if at is not None:
            draw(canvas, style, at)
    return {"atx": across, "aty": up}
