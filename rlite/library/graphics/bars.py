"""Bar charts."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.graphics import palettes
from rlite.graphics.charts.bars import BarNames, Bars, draw_bars
from rlite.graphics.colours import hex_codes, pack
from rlite.graphics.display import floats
from rlite.graphics.frame import Frame
from rlite.graphics.primitives import Paint
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, NO_LAZY_DOTS, Context, Dots, LazyDots, Promise
from rlite.library.base.frames.factors import factor_of
from rlite.library.graphics.arguments import Arguments, finite_number, flag, line_types_of, numbers
from rlite.library.graphics.coordinates import positions
from rlite.library.graphics.formula_data import formula_data
from rlite.library.graphics.labels import labels_of
from rlite.values import NULL, Atomic, Call, Character, Double, List, Logical, Value, Vector
from rlite.values.attributes import describe
from rlite.values.conversion import matrix, to_r
from rlite.values.factors import codes_of, is_factor, levels_of


def _bars(arguments: Arguments, height: Value) -> Bars:
    rank = len(height.dim or ())
    if (
        not isinstance(height, Atomic)
        or isinstance(height, Character)
        or is_factor(height)
        or rank > 2
    ):
        raise RError(
            "'height' must be a vector or a matrix",
            f"It is {describe(height)}. To show counts, pass table(x).",
        )
    if not len(height):
        raise RError("need finite 'xlim' values", "There are no bars to draw.")
    heights = positions(height).reshape(height.dim if rank == 2 else (-1, 1), order="F")
    grouped = arguments.read("beside", flag, False) and rank == 2
    gaps = arguments.read("space", numbers, floats([0, 1] if grouped else 0.2))
    if grouped and len(gaps) == 2:
        gaps = np.append(gaps[1], np.full(len(heights) - 1, gaps[0]))
    return Bars(
        heights,
        arguments.read("width", numbers, floats(1)),
        gaps,
        beside=grouped or rank < 2,
        horizontal=arguments.read("horiz", flag, False),
        offsets=arguments.read("offset", numbers, floats(0)),
    )


def _add_legend(
    ctx: Context, labels: Value, bars: Bars, paint: Paint, options: Value | None
) -> None:
    """The key runs in the order in which the bars meet the eye."""
    order = np.arange(len(labels))[:: 1 if bars.beside != bars.horizontal else -1]
    settings: dict[str, object] = {"x": "topright", "inset": 0.02}
    settings["legend"] = labels.take(order) if isinstance(labels, Vector) else labels
    if paint.fill is not None:
        settings["fill"] = hex_codes(np.resize(pack(paint.fill), len(order))[order], opacity=True)
    if paint.density is not None:
        settings["density"] = np.resize(paint.density, len(order))[order]
        settings["angle"] = np.resize(floats(paint.angle), len(order))[order]
    settings |= options.pairs() if isinstance(options, List) else ()
    ctx.invoke("legend", [to_r(setting) for setting in settings.values()], list(settings))


def draw_barplot(arguments: Arguments, height: Value, titles: Frame | None = None) -> Value:
    """Draw bars, unless `plot = FALSE`, and return their midpoints."""
    ctx, bars, is_matrix = arguments.ctx, _bars(arguments, height), len(height.dim or ()) == 2
    midpoints = bars.midpoints()
    result = to_r(midpoints.reshape(bars.heights.shape, order="F") if bars.beside else midpoints)
    if not arguments.read("plot", flag, True):
        ctx.set_visible(True)
        return result
    given = arguments.take("names.arg") or (height.dimnames[1] if is_matrix else height.names)
    names = BarNames(
        labels_of(ctx, given or NULL),
        arguments.read("cex.names", finite_number, arguments.canvas.style.cex_axis),
        arguments.read("axis.lty", line_types_of, ("blank",))[0],
    )
    is_named = arguments.read("axisnames", flag, True) and bool(names.labels)
    key, key_options = arguments.take("legend.text"), arguments.take("args.legend")
    if isinstance(key, Logical):
        key = height.dimnames[0] if is_matrix and key.is_true()[0] else None
    paint = arguments.paint(palettes.greys(len(bars.heights)) if is_matrix else "grey")
    if not bars.beside:
        # Every stack starts again from the first colour.
        paint = paint._replace(fill=np.resize(pack(paint.fill), len(bars.heights)))
    frame = arguments.frame(titles or Frame(), can_add=True)
    style = arguments.style(xpd=True)
    draw_bars(arguments.canvas, style, frame, bars, paint, names if is_named else None)
    if key is not None:
        _add_legend(ctx, key, bars, paint, key_options)
    ctx.set_visible(False)
    return result


@builtin("barplot", method="default", visible=None)
def barplot(
    ctx: Context,
    height: Value,
    width: Value | None = None,
    space: Value | None = None,
    names_arg: Value | None = None,
    legend_text: Value | None = None,
    beside: Value | None = None,
    horiz: Value | None = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """Draw a bar for each value, or stacks or groups for a matrix, and return their midpoints.

    `...` takes `col`, `border`, `density`, `angle`, `cex.names`, `axisnames`, `axis.lty`, `offset`,
    `args.legend`, `plot` and `add`.

    > barplot(table(mtcars$am, mtcars$cyl), beside = TRUE, legend.text = c("automatic", "manual"))
    """
    arguments = Arguments(ctx, dots.items()).add(width=width, space=space, beside=beside)
    arguments.add(horiz=horiz, **{"names.arg": names_arg, "legend.text": legend_text})
    return draw_barplot(arguments, height)


@builtin("barplot", method="formula", visible=None)
def barplot_formula(
    ctx: Context,
    formula: Call,
    data: Value | None = None,
    subset: Promise | None = None,
    dots: LazyDots = NO_LAZY_DOTS,
) -> Value:
    """Draw the left side of a formula as a bar for each level of one or two variables.

    > barplot(demand ~ Time, data = BOD)
    """
    found = formula_data(ctx, formula, data, dots, subset)
    ylab, response = found.two_sided()
    factors = [factor_of(ctx, column) for _, column in found.predictors]
    if len(factors) > 2 or len(response) != len(factors[0]):
        raise RError("formula must specify one or two categorical variables")
    cells, levels = np.array([codes_of(each) for each in factors]), [*map(levels_of, factors)]
    present = (cells >= 0).all(axis=0)
    if np.unique(cells[:, present], axis=1).shape[1] < present.sum():
        raise RError(
            "duplicated categorical values in data", "Summarise them first, as with aggregate()."
        )
    table = np.zeros([len(each) for each in levels])
    table[tuple(cells[:, present])] = positions(response)[present]
    height = matrix(table, *levels) if len(levels) == 2 else Double.of(table, levels[0])
    titles = found.predictors[-1][0], ylab
    is_flat = "horiz" in found.arguments.values and flag(found.arguments.values["horiz"])
    return draw_barplot(
        found.arguments, height, Frame(xlab=titles[is_flat], ylab=titles[not is_flat])
    )
