"""The scatterplot matrix with lines, smooths, groups and each variable's distribution."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rlite.graphics.axes import draw_rug
from rlite.graphics.charts.pairs import draw_pairs
from rlite.graphics.colours import hex_codes
from rlite.graphics.primitives import Paint, draw_lines, draw_points, draw_rectangles
from rlite.graphics.style import Style
from rlite.graphics.ticks import scale_for
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, NO_LAZY_DOTS, Context, Dots, LazyDots, Promise
from rlite.library.car.plots.densities import density_of
from rlite.library.car.plots.groups import Groups, grouped_data
from rlite.library.car.plots.labels import row_numbers
from rlite.library.car.plots.panels import draw_key_at, symbol_key
from rlite.library.car.plots.scatterplots import Overlays
from rlite.library.car.plots.settings import choice_of, settings_of
from rlite.library.graphics.arguments import Arguments, finite_number, flag
from rlite.library.graphics.coordinates import columns_of, coordinates
from rlite.library.graphics.pairs import pairs_chart
from rlite.numerics.arrays import Floats
from rlite.stats.quantile_plots import normal_scores
from rlite.values import Call, Character, Value
from rlite.values.coercion import as_character, doubles
from rlite.values.indexing import member

_DIAGONALS = "adaptiveDensity", "density", "histogram", "boxplot", "qqplot", "oned"
_DIAGONAL_SETTINGS = "method", "bw", "adjust", "kernel", "breaks"


def _draw_diagonal(settings: Arguments, style: Style, x: Floats, groups: Groups) -> None:
    ctx, canvas = settings.ctx, settings.canvas
    method, across = choice_of(settings, "method", *_DIAGONALS), canvas.panel.x
    parts = [x[rows][np.isfinite(x[rows])] for rows in groups.members]
    if method == "histogram":
        breaks = settings.take("breaks") or "FD"
        bins = ctx.apply("hist", np.concatenate(parts), breaks=breaks, plot=False)
        edges, counts = (doubles(member(bins, name)) for name in ("breaks", "counts"))
        canvas.set_scales(across, scale_for(0, counts.max()))
        draw_rectangles(canvas, style, Paint(style.col[:1]), edges[:-1], 0, edges[1:], counts)
    elif method == "boxplot":
        canvas.set_scales(scale_for(0.5, len(parts) + 0.5), canvas.panel.y)
        colours = hex_codes(style.col)
        ctx.apply("boxplot", parts, add=True, axes=False, col=colours)
    for index, part in enumerate(parts):
        own = style.series(index)
        if method == "qqplot":
            reach = np.nanmax(normal_scores(x))
            canvas.set_scales(scale_for(-reach, reach), canvas.panel.y)
            draw_points(canvas, own, normal_scores(part), part)
        elif method == "oned":
            draw_points(canvas, own.but(pch=4), part, part)
        elif method.lower().endswith("density") and len(part) > 1:
            estimate = density_of(ctx, part, method != "density", settings.values)
            at, heights, _ = coordinates(ctx, estimate, None)
            canvas.set_scales(across, scale_for(0, heights.max()))
            draw_lines(canvas, own.but(lwd=1, lty="solid"), at, heights)
            draw_rug(canvas, own.but(lwd=0.5), 1, part, 0.03)


def _draw_matrix(
    arguments: Arguments, columns: Sequence[tuple[str, Value]], names: Character, groups: Groups
) -> None:
    ctx, canvas = arguments.ctx, arguments.canvas
    diagonal = settings_of(arguments, "diagonal", True, _DIAGONAL_SETTINGS)
    key = settings_of(arguments, "legend", True, ("coords", "cex", "pt.cex"))
    has_points = arguments.read("plot.points", flag, True)
    use = choice_of(arguments, "use", "complete.obs", "pairwise.complete.obs")
    overlays = Overlays.of(arguments, groups, names)
    columns = [
        (name, ctx.apply("factor", x) if isinstance(x, Character) else x) for name, x in columns
    ]
    chart = pairs_chart(arguments.add(labels=arguments.take("var.labels")), columns, bool(diagonal))
    if use == "complete.obs":
        is_complete = ~np.isnan(chart.columns).any(axis=0)
        chart = chart._replace(columns=[np.where(is_complete, x, np.nan) for x in chart.columns])
    frame, style = arguments.frame(), arguments.style(**overlays.usual_marks())

    def paint_pair(column: int, row: int) -> None:
        x, y = chart.columns[column], chart.columns[row]
        if has_points:
            overlays.draw_points(style, x, y)
        overlays.draw(style, x, y)

    def paint_single(column: int, _: int) -> None:
        if diagonal:
            _draw_diagonal(diagonal.copy(), style, chart.columns[column], groups)
        if key and groups.names and column == 0:
            size = key.read("cex", finite_number, 1)
            legend = symbol_key(canvas, groups.names, style, size)
            assert legend.points is not None
            symbols = legend.points.but(cex=key.read("pt.cex", finite_number, size))
            place = key.take("coords") or Character.of("topright")
            draw_key_at(arguments, legend._replace(points=symbols), place)

    chart = chart._replace(lower=paint_pair, upper=paint_pair, diagonal=paint_single)
    draw_pairs(canvas, style, frame, chart)


@builtin("scatterplotMatrix", method="default", visible=False)
def scatterplot_matrix(
    ctx: Context, x: Value, dots: Dots = NO_DOTS, groups: Value | None = None
) -> None:
    """Draw each pair of variables with a line and a smooth, and each one's density.

    `...` takes `diagonal`, `plot.points`, `var.labels`, `use`, and as in `scatterplot`, `smooth`,
    `regLine`, `ellipse`, `id`, `legend` and `by.groups`.

    > car::scatterplotMatrix(trees, diagonal = list(method = "histogram"))
    """
    columns, rows = columns_of(x), ctx.apply("rownames", x)
    count = len(columns[0][1]) if columns else 0
    names = as_character(rows) if len(rows) else row_numbers(count)
    _draw_matrix(Arguments(ctx, dots.items()), columns, names, Groups.of(ctx, groups, "", count))


@builtin("scatterplotMatrix", method="formula", visible=False)
def scatterplot_matrix_of_formula(
    ctx: Context,
    formula: Call,
    data: Value | None = None,
    subset: Promise | None = None,
    dots: LazyDots = NO_LAZY_DOTS,
) -> None:
    """The same for `~ a + b + c`, or by group for `~ a + b + c | group`.

    > car::scatterplotMatrix(~ mpg + wt + hp | am, data = mtcars)
    """
    found, groups = grouped_data(ctx, formula, data, dots, subset)
    _draw_matrix(found.arguments, found.columns, found.row_names, groups)
