"""Ellipses around a cloud of points, and around a pair of coefficients."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.graphics.colours import with_opacity
from rlite.graphics.display import floats
from rlite.graphics.frame import Frame
from rlite.graphics.primitives import Paint, draw_points, draw_polygons
from rlite.graphics.style import Style
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Doubles, Integers, Unsupported
from rlite.library.car.plots.labels import labeller_of, row_numbers
from rlite.library.car.plots.panels import start_plot
from rlite.library.car.plots.settings import palette_of
from rlite.library.graphics.arguments import Arguments, finite_number, flag, symbols_of
from rlite.library.graphics.coordinates import coordinates
from rlite.numerics.arrays import Floats
from rlite.numerics.distributions import chi_squared, fisher
from rlite.stats.ellipses import concentration_ellipse, ellipse_outline
from rlite.values import Function, List, Logical, Value
from rlite.values.coercion import doubles
from rlite.values.conversion import matrix

_SEGMENTS = 51
_DATA_LEVELS, _CONFIDENCE_LEVELS = floats([0.5, 0.95]), floats(0.95)


def _checked(levels: Floats) -> Floats:
    if not len(levels) or not ((levels > 0) & (levels < 1)).all():
        raise RError("'levels' must be between 0 and 1")
    return levels


def _start(arguments: Arguments, points: Floats, frame: Frame, **defaults: object) -> Style:
    return start_plot(arguments, points[:, 0], points[:, 1], frame, lwd=2, **defaults)


def _looks(arguments: Arguments) -> tuple[float, dict[str, object] | None]:
    """The opacity of the fill, and the style of the centre if it is marked."""
    opacity = arguments.read("fill.alpha", finite_number, 0.3) * arguments.read("fill", flag, False)
    symbol = arguments.values.get("center.pch")
    is_marked = not (symbol and (isinstance(symbol, Logical) or not len(symbol)))
    mark: dict[str, object] = {
        "pch": arguments.read("center.pch", symbols_of, 19),
        "cex": arguments.read("center.cex", finite_number, 1.5),
    }
    return opacity, mark if is_marked else None


def _draw(
    arguments: Arguments,
    style: Style,
    outlines: list[Floats],
    opacity: float,
    centre: dict[str, object] | None,
) -> None:
    for outline in outlines:
        paint = Paint(with_opacity(style.col, opacity), style.col)
        draw_polygons(arguments.canvas, style, paint, outline[:, 0], outline[:, 1])
    if centre:
        x, y = outlines[0][1:].mean(axis=0).tolist()
        draw_points(arguments.canvas, style.but(lwd=1, **centre), x, y)


def _coordinates(outlines: list[Floats], levels: Floats) -> Value:
    tables: list[Value] = [matrix(outline, None, ("x", "y")) for outline in outlines]
    return tables[0] if len(tables) == 1 else List.of(tables, [f"{level:g}" for level in levels])


@builtin("dataEllipse", method="default", visible=False)
def data_ellipse(
    ctx: Context,
    x: Value,
    y: Value | None = None,
    dots: Dots = NO_DOTS,
    groups: Unsupported = None,
    weights: Unsupported = None,
    log: Unsupported = None,
    levels: Doubles = _DATA_LEVELS,
    draw: bool = True,
    plot_points: bool = True,
    robust: bool = False,
) -> Value:
    """Draw points with the ellipses that would hold some shares of a bivariate normal sample.

    `...` takes `add`, `fill`, `fill.alpha`, `center.pch`, `center.cex`, `grid` and `id`.

    > car::dataEllipse(cars$speed, cars$dist, levels = 0.9)
    """
    across, up, frame = coordinates(ctx, x, y, ctx.label("x"), ctx.label("y"))
    points = np.column_stack([across, up])[np.isfinite(across + up)]
    each = (concentration_ellipse(points, level, robust, pivot=True) for level in _checked(levels))
    outlines = [outline for outline in each if outline is not None]
    if not outlines:
        raise RError("an ellipse needs four points that are not on one line")
    if draw:
        arguments = Arguments(ctx, dots.items())
        looks, labeller = (
            _looks(arguments),
            labeller_of(arguments, row_numbers(len(up)), False, "mahal"),
        )
        style = _start(
            arguments, points, frame._replace(add=not plot_points), col=palette_of(ctx)[:2]
        )
        if plot_points:
            draw_points(arguments.canvas, style.but(col=style.col[0], lwd=1), across, up)
        _draw(arguments, style.series(1), outlines, *looks)
        labeller.label(arguments.canvas, across, up)
    return _coordinates(outlines, levels)


@builtin("confidenceEllipse", visible=False)
def confidence_ellipse(
    ctx: Context,
    model: List,
    which_coef: Integers | None = None,
    vcov__: Value | None = None,
    L: Unsupported = None,
    levels: Doubles = _CONFIDENCE_LEVELS,
    Scheffe: bool = False,
    dfn: float | None = None,
    dots: Dots = NO_DOTS,
    draw: bool = True,
    chisq: bool = False,
) -> Value:
    """Draw the joint confidence region of two coefficients, by default the first two slopes.

    `...` takes `add`, `fill`, `fill.alpha`, `center.pch`, `center.cex` and `grid`.

    > car::confidenceEllipse(lm(mpg ~ wt + hp, mtcars))
    """
    named = ctx.apply("coef", model)
    estimates, names = doubles(named), named.name_list()
    skipped = int(names[:1] == ["(Intercept)"])
    pair = np.arange(2) + skipped * (len(names) > 2) if which_coef is None else which_coef - 1
    if len(set(pair.tolist())) != 2 or len(pair) != 2 or not np.isin(pair, range(len(names))).all():
        raise RError("'which.coef' must be the numbers of two coefficients")
    given = ctx.apply(vcov__ or "vcov", model) if isinstance(vcov__, Function | None) else vcov__
    if given.dim != (len(names), len(names)):
        raise RError("'vcov.' must have a row and a column for each coefficient")
    spread = doubles(given).reshape(len(names), -1)[np.ix_(pair, pair)]
    if not (np.isfinite(spread).all() and np.linalg.eigvalsh(spread).min() > 0):
        raise RError("these coefficients have no joint covariance")
    dfn = dfn or (len(names) - skipped if Scheffe else 2)
    levels = -np.sort(-_checked(levels))
    if chisq:
        squares = chi_squared.quantile(levels, dfn)
    else:
        squares = dfn * fisher.quantile(levels, dfn, doubles(ctx.apply("df.residual", model))[0])
    outlines = [
        ellipse_outline(estimates[pair], spread, radius, _SEGMENTS, pivot=True)
        for radius in np.sqrt(squares).tolist()
    ]
    if draw:
        arguments = Arguments(ctx, dots.items())
        looks, (xlab, ylab) = _looks(arguments), (f"{names[at]} coefficient" for at in pair)
        style = _start(arguments, outlines[0], Frame(xlab=xlab, ylab=ylab), col=palette_of(ctx)[1])
        _draw(arguments, style, outlines, *looks)
    return _coordinates(outlines, levels)
