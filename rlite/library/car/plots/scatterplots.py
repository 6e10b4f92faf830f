"""The scatterplot with lines, smooths, groups and boxes in its margins."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from rlite.errors import RError
from rlite.graphics.display import floats
from rlite.graphics.frame import Frame, data_limits
from rlite.graphics.layout import Grid, Margins
from rlite.graphics.primitives import draw_points
from rlite.graphics.style import Style
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, NO_LAZY_DOTS, Context, Dots, LazyDots, Promise
from rlite.library.car.plots.boxplots import named_outliers
from rlite.library.car.plots.curves import (
    Ellipses,
    Smoother,
    draw_line_across,
    ellipses_of,
    smoother_of,
)
from rlite.library.car.plots.groups import Groups, grouped_data
from rlite.library.car.plots.labels import Labeller, labeller_of, row_numbers, shown_if_any
from rlite.library.car.plots.panels import draw_key_above, draw_key_at, start_plot, symbol_key
from rlite.library.car.plots.settings import line_style, overridden, palette_of, settings_of
from rlite.library.graphics.arguments import Arguments, finite_number, flag, text
from rlite.library.graphics.boxplots import draw_boxplot
from rlite.library.graphics.coordinates import coordinates, positions
from rlite.numerics.arrays import Floats, Indices
from rlite.values import NULL, Call, Character, Double, Value
from rlite.values.coercion import doubles
from rlite.values.combining import combine
from rlite.values.conversion import to_r
from rlite.values.factors import is_factor

_BOX_SHARE = 0.05
_MOST_KEY_COLUMNS = 4
_PLAIN_BOX = {
    "axes": False, "at": 0.5, "boxwex": 2, "col": "transparent", "staplelty": 0, "whisklty": 1,
    "medlwd": 1, "xlim": [0, 1],
}  # fmt: skip


class Overlays(NamedTuple):
    """The groups of a scatterplot, and what is drawn through each or through all."""

    arguments: Arguments
    groups: Groups
    by_groups: bool
    line: Arguments | None
    smoother: Smoother | None
    ellipses: Ellipses | None
    labeller: Labeller

    @staticmethod
    def of(arguments: Arguments, groups: Groups, names: Character) -> Overlays:
        by_groups = arguments.read("by.groups", flag, True) and bool(groups.names)
        return Overlays(
            arguments,
            groups,
            by_groups,
            settings_of(arguments, "regLine", True, ("method", "col", "lty", "lwd")),
            smoother_of(arguments, True, has_band=not by_groups),
            ellipses_of(arguments, is_filled=True),
            labeller_of(arguments, names, False, "mahal", colours=palette_of(arguments.ctx)[1:]),
        )

    def usual_marks(self) -> dict[str, object]:
        colours = palette_of(self.arguments.ctx)[1:]
        return {"col": colours if self.groups.names else colours[:1], "pch": self.groups.symbols}

    def draw_points(self, style: Style, x: Floats, y: Floats) -> None:
        for index, rows in enumerate(self.groups.members):
            own = style.series(index) if self.groups.names else style
            draw_points(self.arguments.canvas, own, x[rows], y[rows])

    def draw(self, style: Style, x: Floats, y: Floats) -> list[Value]:
        """Draw all but the points. The result is those labelled in each group."""
        parts = self.groups.members if self.by_groups else [np.arange(len(x))]
        complete = [rows[np.isfinite(x[rows] + y[rows])] for rows in parts]
        return [
            self._draw_group(style, index, rows, x[rows], y[rows])
            for index, rows in enumerate(complete)
        ]

    def _draw_group(self, style: Style, index: int, rows: Indices, x: Floats, y: Floats) -> Value:
        ctx, canvas = self.arguments.ctx, self.arguments.canvas
        line = line_style(self.arguments, style.series(index).col)
        if self.smoother:
            self.smoother.draw(line.but(lty="dashed"), x, y)
        if self.line:
            own = overridden(self.line, line).series(index)
            draw_line_across(ctx, canvas, own, x, y, self.line.values.get("method"))
        if self.ellipses:
            self.ellipses.draw(canvas, line.but(lwd=1), x, y)
        labeller = self.labeller.among(rows)._replace(style=self.labeller.style.series(index))
        return labeller.numbered(labeller.label(canvas, x, y))


def _box_sides(arguments: Arguments, usual: str) -> str:
    if not isinstance(arguments.values.get("boxplots"), Character):
        return "xy" * arguments.read("boxplots", flag, bool(usual))
    sides = arguments.read("boxplots", text, usual)
    if not set(sides) <= set("xy"):
        raise RError('\'boxplots\' must be "x", "y", "xy" or ""')
    return sides


@contextmanager
def _beside_boxes(
    arguments: Arguments, x: Floats, y: Floats, sides: str, top: float
) -> Iterator[None]:
    """Draw boxes along the edges of a page, and leave the rest of it for the scatterplot."""
    canvas, frame = arguments.canvas, arguments.copy().frame()
    has_left, has_bottom = "y" in sides, "x" in sides
    with canvas.rearranged() as layout:
        bottom, left, upper, right = (
            size / layout.line for size in layout.margins.points(layout.line)
        )
        upper = max(upper, top)
        if sides:
            cells = np.array([[1, 1 + has_left + has_bottom], [0, 1 + has_left]])
            shares = np.array([_BOX_SHARE, 1 - _BOX_SHARE])
            rows, columns = slice(0, 1 + has_bottom), slice(1 - has_left, 2)
            layout.divide(Grid(cells[rows, columns], shares[columns], shares[::-1][rows]))
        for side, values, limits, margins in (
            ("y", y, frame.ylim, (bottom, 0, upper, 0)),
            ("x", x, frame.xlim, (0, left, 0, right)),
        ):
            if side in sides:
                layout.margins = Margins(margins)
                ends = floats(limits or data_limits(values, side, side in frame.log))
                if side in frame.log:
                    values, ends = np.log(values[values > 0]), np.log(ends)
                given = _PLAIN_BOX | {"ylim": ends, "horizontal": side == "x"}
                box = Arguments(arguments.ctx, [(name, to_r(item)) for name, item in given.items()])
                draw_boxplot(box, [("", Double(values))], Frame())
        layout.margins = Margins((bottom, left, upper, right))
        yield


def _jittered(arguments: Arguments, x: Floats, y: Floats) -> list[Floats]:
    factors = settings_of(arguments, "jitter", False, ("x", "y")) or Arguments(arguments.ctx)
    amounts = [factors.read(name, finite_number, 0) for name in "xy"]
    return [
        doubles(arguments.ctx.apply("jitter", values, amount)) if amount else values
        for values, amount in zip((x, y), amounts, strict=True)
    ]


def _draw_key(settings: Arguments, groups: Groups, style: Style, columns: int) -> None:
    canvas, gap = settings.canvas, settings.read("inset", finite_number, 0.02)
    title, size = settings.label("title"), settings.read("cex", finite_number, 1)
    key = symbol_key(canvas, groups.names, style, size)
    key = key._replace(title=groups.title if title is None else title, columns=columns)
    if place := settings.take("coords"):
        draw_key_at(settings, key, place, gap)
    else:
        draw_key_above(canvas, key, gap)


def _scatterplot(
    arguments: Arguments, x: Value, y: Value, titles: Frame, names: Character, groups: Groups
) -> Value:
    ctx, canvas = arguments.ctx, arguments.canvas
    if is_factor(x):
        for unused in "smooth", "regLine", "boxplots", "grid", "legend":
            arguments.take(unused)
        return named_outliers(arguments, positions(y), names, Groups.of(ctx, x, "", len(y)), titles)
    across, up, frame = coordinates(ctx, x, y)
    overlays = Overlays.of(arguments, groups, names)
    sides = _box_sides(arguments, "" if overlays.by_groups else "xy")
    key = settings_of(arguments, "legend", True, ("title", "inset", "coords", "columns", "cex"))
    count, columns, top = len(groups.names), 1, 0.0
    if key and count:
        is_above = "coords" not in key.values
        usual = min(count, _MOST_KEY_COLUMNS) if is_above else 1
        columns = int(np.clip(key.read("columns", finite_number, usual), 1, count))
        top = (4 + count / columns) * is_above
    # What is added later always lands on the scatterplot, which is what FALSE asks for.
    arguments.read("reset.par", flag, True)
    shown = _jittered(arguments, across, up)
    with _beside_boxes(arguments, across, up, sides, top):
        marks = overlays.usual_marks() | {"cex": canvas.layout.cex}
        style = start_plot(arguments, across, up, titles.otherwise(frame), **marks)
        overlays.draw_points(style, *shown)
        labelled = combine(overlays.draw(style, across, up))
        if key and count:
            _draw_key(key, groups, style, columns)
    return shown_if_any(ctx, ctx.apply("sort", labelled) if len(labelled) else NULL)


@builtin("scatterplot", method="default", visible=None)
def scatterplot(
    ctx: Context, x: Value, y: Value, dots: Dots = NO_DOTS, groups: Value | None = None
) -> Value:
    """A scatterplot with the least squares line, a loess smooth and its spread, and two box plots.

    `...` takes `boxplots`, `regLine`, `smooth` (see `loessLine`), `id` (see `showLabels`),
    `ellipse`, `legend`, `by.groups`, `jitter` and `grid`. The result is the labelled points.

    > scatterplot(cars$speed, cars$dist, smooth = list(span = 0.5))
    """
    titles = Frame(xlab=ctx.label("x"), ylab=ctx.label("y"))
    parts = Groups.of(ctx, groups, ctx.label("groups"), len(y))
    names = y.names or row_numbers(len(y))
    return _scatterplot(Arguments(ctx, dots.items()), x, y, titles, names, parts)


@builtin("scatterplot", method="formula", visible=None)
def scatterplot_of_formula(
    ctx: Context,
    formula: Call,
    data: Value | None = None,
    subset: Promise | None = None,
    dots: LazyDots = NO_LAZY_DOTS,
) -> Value:
    """The same for `y ~ x`, or with a colour and lines for each group for `y ~ x | group`.

    > scatterplot(mpg ~ wt | cyl, mtcars)
    """
    found, groups = grouped_data(ctx, formula, data, dots, subset)
    if found.response is None or len(found.predictors) != 1:
        raise RError("the formula must be y ~ x, or y ~ x | group")
    (ylab, y), (xlab, x) = found.columns
    x = ctx.apply("factor", x) if isinstance(x, Character) else x
    return _scatterplot(found.arguments, x, y, Frame(xlab=xlab, ylab=ylab), found.row_names, groups)
