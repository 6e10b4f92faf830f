"""Scatterplot matrices."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rlite.errors import RError
from rlite.graphics.canvas import Canvas
from rlite.graphics.charts import pairs as charts
from rlite.graphics.primitives import draw_lines, draw_xy
from rlite.graphics.style import Style
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import (
    NO_DOTS,
    NO_LAZY_DOTS,
    Context,
    Dots,
    LazyDots,
    Promise,
    Unsupported,
)
from rlite.library.graphics.arguments import Arguments, faces_of, finite_number, flag, numbers
from rlite.library.graphics.coordinates import columns_of, coordinates, positions
from rlite.library.graphics.formula_data import formula_data
from rlite.library.graphics.labels import labels_of
from rlite.library.grDevices.colours import Palette, colours_of
from rlite.numerics.arrays import Floats
from rlite.stats.smoothing import lowess
from rlite.values import NULL, Call, Character, Double, Function, List, Value

_MOST_COLUMNS = 50


def draw_smooth(
    canvas: Canvas, style: Style, x: Floats, y: Floats, span: float, rounds: int
) -> None:
    """The lowess curve of the finite points."""
    present = np.isfinite(x) & np.isfinite(y)
    if present.any():
        draw_lines(canvas, style, *lowess(x[present], y[present], span, rounds))


@builtin("panel.smooth", visible=False)
def panel_smooth(
    ctx: Context,
    x: Value,
    y: Value,
    dots: Dots = NO_DOTS,
    col_smooth: Value | None = None,
    span: float = 2 / 3,
    iter: int = 3,
) -> None:
    """Add points and their lowess curve: a panel for `pairs` and `coplot`.

    > pairs(trees, panel = panel.smooth)
    """
    if not (span > 0 and iter >= 0):
        raise RError("'f' must be finite and > 0", "See 'span' and 'iter'.")
    arguments, (across, up, _) = Arguments(ctx, dots.items()), coordinates(ctx, x, y)
    canvas, style = arguments.canvas, arguments.style()
    red = ctx.state(Palette).numbered(np.array([2.0]))
    draw_xy(canvas, style, across, up)
    curve = style.but(col=red if col_smooth is None else colours_of(ctx, col_smooth))
    draw_smooth(canvas, curve, across, up, span, iter)


def _panel_function(ctx: Context, panel: Value) -> Function:
    function = panel if isinstance(panel, Function) else ctx.apply("match.fun", panel)
    assert isinstance(function, Function)
    return function


def _check_columns(columns: Sequence[tuple[str, Value]]) -> None:
    if len(columns) < 2:
        raise RError("only one column in the argument to 'pairs'")
    if len(columns) > _MOST_COLUMNS:
        raise RError("figure margins too large", f"{len(columns)} variables do not fit on a page.")
    for name, column in columns:
        if isinstance(column, Character | List):
            raise RError(
                "non-numeric argument to 'pairs'", f"Leave out {name}, or make it a factor."
            )


def pairs_chart(
    arguments: Arguments, columns: Sequence[tuple[str, Value]], has_diagonal: bool
) -> charts.Pairs:
    """The data, their labels and the layout, as yet with no panel functions."""
    _check_columns(columns)
    data = [positions(column) for _, column in columns]
    names = arguments.take("labels")
    labels = (
        labels_of(arguments.ctx, names)
        if names
        else [n or f"var {i + 1}" for i, (n, _) in enumerate(columns)]
    )
    return charts.Pairs(
        data,
        [*labels, *[""] * len(data)][: len(data)],
        lower=None,
        upper=None,
        label_height=arguments.read("label.pos", finite_number, 0.5 + has_diagonal / 3),
        label_cex=arguments.read("cex.labels", finite_number, None),
        label_font=arguments.read("font.labels", faces_of, (1,))[0],
        first_row_on_top=arguments.read("row1attop", flag, True),
        gap=arguments.read("gap", finite_number, 1.0),
        outer_margins=arguments.read("oma", lambda value: numbers(value, 4, 0).tolist(), None),
        title_line=arguments.read("line.main", finite_number, 3.0),
    )


def draw_pairs_of(arguments: Arguments, columns: Sequence[tuple[str, Value]]) -> None:
    ctx, canvas = arguments.ctx, arguments.canvas
    usual = arguments.take("panel") or ctx.interpreter.library_function("points")
    panels = {part: arguments.values.pop(f"{part}.panel", usual) for part in ("lower", "upper")}
    panels["diag"] = arguments.take("diag.panel") or NULL
    for name in "text.panel", "horInd", "verInd", "horOdd", "verOdd":
        if arguments.take(name) is not None:
            raise RError(f"rlite's pairs() lacks the argument '{name}'")
    chart = pairs_chart(arguments, columns, has_diagonal=panels["diag"] is not NULL)
    frame, passed_on = arguments.frame(), dict(arguments.values)

    def painter(part: str) -> charts.PanelPainter | None:
        def paint(x: int, y: int) -> None:
            given = [
                Double(chart.columns[at].copy()) for at in ((x,) if part == "diag" else (x, y))
            ]
            names = [*[""] * len(given), *passed_on]
            ctx.invoke(_panel_function(ctx, panels[part]), [*given, *passed_on.values()], names)

        return None if panels[part] is NULL else paint

    chart = chart._replace(lower=painter("lower"), upper=painter("upper"), diagonal=painter("diag"))
    charts.draw_pairs(canvas, arguments.known_style(), frame, chart)


@builtin("pairs", method="default", visible=False)
def pairs(
    ctx: Context,
    x: Value,
    labels: Value | None = None,
    panel: Value | None = None,
    dots: Dots = NO_DOTS,
) -> None:
    """Draw every column of a matrix or data frame against every other.

    `panel`, `lower.panel`, `upper.panel` and `diag.panel` are functions that draw one plot.

    > pairs(iris[1:4], col = iris$Species, lower.panel = NULL)
    """
    draw_pairs_of(Arguments(ctx, dots.items()).add(labels=labels, panel=panel), columns_of(x))


@builtin("pairs", method="formula", visible=False)
def pairs_formula(
    ctx: Context,
    formula: Call,
    data: Value | None = None,
    dots: LazyDots = NO_LAZY_DOTS,
    subset: Promise | None = None,
    na_action: Unsupported = None,
) -> None:
    """Draw every variable of a formula against every other.

    > pairs(~ mpg + wt + hp, data = mtcars)
    """
    found = formula_data(ctx, formula, data, dots, subset)
    draw_pairs_of(found.arguments, found.columns)
