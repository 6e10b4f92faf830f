"""What car draws through a cloud of points: lines, smooths, bands and ellipses.

Each is fitted to the points as they lie on the page, so to the logarithms on a log axis.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rlite.errors import RError
from rlite.graphics.canvas import Canvas
from rlite.graphics.colours import with_opacity
from rlite.graphics.display import floats
from rlite.graphics.primitives import Paint, draw_lines, draw_points, draw_polygons
from rlite.graphics.style import Style
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles, Unsupported
from rlite.library.car.plots.settings import choice_of, overridden, palette_of, settings_of
from rlite.library.graphics.arguments import Arguments, finite_number, flag, numbers
from rlite.numerics.arrays import Floats
from rlite.numerics.design import Design
from rlite.stats.ellipses import concentration_ellipse
from rlite.stats.linear_model import LinearFit
from rlite.stats.spread import Smoothing, smooth_with_spread
from rlite.values import Call, Function, List, Symbol, Value
from rlite.values.coercion import doubles
from rlite.values.vectors import with_na

BAND_SETTINGS = "style", "alpha", "border"
_SMOOTH_SETTINGS = (
    *("smoother", "span", "degree", "family", "iterations", "evaluation"),
    *("var", "spread", "vertical", *BAND_SETTINGS),
    *(f"{a}{b}" for b in ("", ".smooth", ".var", ".spread") for a in ("col", "lty", "lwd")),
)


def on_scales(canvas: Canvas, x: Floats, y: Floats) -> tuple[Floats, Floats]:
    with np.errstate(all="ignore"):
        return np.log(x) if canvas.panel.x.log else x, np.log(y) if canvas.panel.y.log else y


def _as_data(canvas: Canvas, x: Floats, y: Floats) -> tuple[Floats, Floats]:
    return np.exp(x) if canvas.panel.x.log else x, np.exp(y) if canvas.panel.y.log else y


def _cloud(canvas: Canvas, x: Floats, y: Floats) -> tuple[Floats, Floats] | None:
    """The points that can be drawn, unless they are too few to slope."""
    x, y = on_scales(canvas, x, y)
    shown = np.isfinite(x + y)
    return (x[shown], y[shown]) if shown.any() and np.ptp(x[shown]) else None


def package_function(ctx: Context, package: str, name: str) -> Function:
    """A function of a package, whether or not that is attached."""
    function = ctx.evaluate(Call("::", [Symbol(package), Symbol(name)]))
    assert isinstance(function, Function)
    return function


def polynomial(x: Floats, y: Floats, degree: int = 1, weights: Floats | None = None) -> Floats:
    """The least squares coefficients, from the constant up."""
    powers = Design.from_matrix(np.vander(x, degree + 1, increasing=True))
    solution = LinearFit(powers, y, weights).solution
    return np.nan_to_num(solution.padded(solution.coefficients))


def line_by(ctx: Context, method: Value | None, x: Floats, y: Floats) -> Floats:
    """The intercept and slope by a function such as `rlm`, or else by least squares."""
    if method is None:
        return polynomial(x, y)
    fitter = ctx.apply("match.fun", method)
    assert isinstance(fitter, Function)
    fit = ctx.apply(fitter, ctx.apply("as.formula", "y ~ x"), data={"x": x, "y": y})
    return np.resize(doubles(ctx.apply("coef", fit)), 2)


def draw_line_across(
    ctx: Context, canvas: Canvas, style: Style, x: Floats, y: Floats, method: Value | None = None
) -> None:
    """A fitted line, over the range of the points."""
    if cloud := _cloud(canvas, x, y):
        intercept, slope = line_by(ctx, method, *cloud)
        ends = floats([cloud[0].min(), cloud[0].max()])
        draw_lines(canvas, style, *_as_data(canvas, ends, intercept + slope * ends))


def draw_parabola(canvas: Canvas, style: Style, x: Floats, y: Floats) -> None:
    if cloud := _cloud(canvas, x, y):
        x, y = cloud
        at = np.linspace(x.min(), x.max(), 200)
        heights = np.polyval(polynomial(x - x.mean(), y, 2)[::-1], at - x.mean())
        draw_lines(canvas, style, *_as_data(canvas, at, heights))


class Band(NamedTuple):
    """How to show the region between two curves."""

    kind: str
    opacity: float
    has_border: bool

    @staticmethod
    def of(settings: Arguments) -> Band:
        kind = choice_of(settings, "style", "filled", "lines", "none")
        opacity = settings.read("alpha", finite_number, 0.15)
        return Band(kind, opacity, settings.read("border", flag, True))

    def draw(self, canvas: Canvas, style: Style, x: Floats, lower: Floats, upper: Floats) -> None:
        if self.kind == "lines":
            draw_lines(canvas, style, x, upper)
            draw_lines(canvas, style, x, lower)
        elif self.kind == "filled":
            across, up = np.append(x, x[::-1]), np.append(upper, lower[::-1])
            known = ~np.isnan(up)
            colour = style.col[:1]
            paint = Paint(with_opacity(colour, self.opacity), colour if self.has_border else None)
            draw_polygons(canvas, style.but(lty="solid", lwd=1), paint, across[known], up[known])


class Smoother(NamedTuple):
    """What a `smooth` argument asks for."""

    smoothing: Smoothing
    band: Band | None
    has_upright_ends: bool
    # What is left: the colours, types and widths of the lines.
    settings: Arguments

    def curve_style(self, usual: Style) -> Style:
        return overridden(self.settings, overridden(self.settings, usual), ".smooth")

    def draw(self, usual: Style, x: Floats, y: Floats, least_spread: float = 0.0) -> None:
        canvas = self.settings.canvas
        if not (cloud := _cloud(canvas, x, y)):
            return
        at, middle, below, above = smooth_with_spread(*cloud, self.smoothing, bool(self.band))
        across, up = _as_data(canvas, at, middle)
        draw_lines(canvas, self.curve_style(usual), across, up)
        if self.band:
            lower = _as_data(canvas, at, middle - np.hypot(below, least_spread))[1]
            upper = _as_data(canvas, at, middle + np.hypot(above, least_spread))[1]
            if self.band.kind == "filled" and self.has_upright_ends:
                across = np.where(np.isnan(lower + upper), np.nan, across)
                lower, upper = lower + 0 * across, upper + 0 * across
            edges = usual.but(lty="dotdash", lwd=2)
            edges = overridden(self.settings, overridden(self.settings, edges, ".spread"), ".var")
            self.band.draw(canvas, edges, across, lower, upper)


def smoother_of(arguments: Arguments, is_on: bool, has_band: bool = False) -> Smoother | None:
    """Take the argument `smooth`."""
    settings = settings_of(arguments, "smooth", is_on, _SMOOTH_SETTINGS)
    if settings is None:
        return None
    function = settings.take("smoother")
    if function and function is not package_function(arguments.ctx, "car", "loessLine"):
        raise RError("the only 'smoother' in rlite is loessLine")
    is_robust = choice_of(settings, "family", "symmetric", "gaussian") == "symmetric"
    degree = settings.read("degree", finite_number, 1)
    smoothing = Smoothing(
        settings.read("span", finite_number, 2 / 3),
        int(degree),
        int(settings.read("iterations", finite_number, 4)) if is_robust else 1,
        int(settings.read("evaluation", finite_number, 50)),
    )
    counts_fit = 0 < smoothing.fits <= 100 and 0 < smoothing.points <= 100_000
    if not (smoothing.span > 0 and counts_fit and degree in (0, 1, 2)):
        raise RError(
            "invalid 'smooth'",
            "'span' is positive, 'degree' 0 to 2, 'iterations' 1 to 100, 'evaluation' 1 to 1e5.",
        )
    has_band = settings.read("var", flag, settings.read("spread", flag, has_band))
    band = Band.of(settings)
    return Smoother(
        smoothing, band if has_band else None, settings.read("vertical", flag, True), settings
    )


@builtin("loessLine", visible=None)
def loess_line(
    ctx: Context,
    x: Doubles,
    y: Doubles,
    col: Value | None = None,
    log_x: Unsupported = None,
    log_y: Unsupported = None,
    var: bool = False,
    spread: bool = False,
    smoother_args: List | None = None,
    draw: bool = True,
    offset: float = 0,
) -> dict[str, Floats] | None:
    """Add a robust loess curve, and with `var` a band for the spread on each side of it.

    `smoother.args`, like `smooth` in car's plots, takes `span`, `degree`, `family`, `iterations`,
    `evaluation`, `col.smooth`, `lty.smooth`, `lwd.smooth`, and for the band `style`, `alpha`,
    `border`, `vertical`, `col.var`, `lty.var` and `lwd.var`.

    > plot(cars); car::loessLine(cars$speed, cars$dist, var = TRUE)
    """
    if len(x) != len(y) or np.count_nonzero(known := np.isfinite(x + y)) < 2:
        raise RError("'x' and 'y' must have the same length, and two complete pairs")
    arguments = Arguments(ctx).add(smooth=smoother_args, col=col)
    smoother = smoother_of(arguments, True, var or spread)
    assert smoother is not None
    ctx.set_visible(not draw)
    if draw:
        smoother.draw(arguments.style(col=palette_of(ctx)[0], lwd=2), x, y, offset)
        return None
    has_band = bool(smoother.band)
    at, middle, below, above = smooth_with_spread(x[known], y[known], smoother.smoothing, has_band)
    upper, lower = middle + np.hypot(above, offset), middle - np.hypot(below, offset)
    band = {"x.pos": at, "y.pos": with_na(upper), "x.neg": at, "y.neg": with_na(lower)}
    return {"x": at, "y": middle} | (band if has_band else {})


class Ellipses(NamedTuple):
    """What an `ellipse` argument asks for."""

    levels: Floats
    is_robust: bool
    opacity: float

    def draw(self, canvas: Canvas, style: Style, x: Floats, y: Floats) -> None:
        if not (cloud := _cloud(canvas, x, y)):
            return
        for level in self.levels.tolist():
            outline = concentration_ellipse(np.column_stack(cloud), level, self.is_robust)
            if outline is not None:
                paint = Paint(with_opacity(style.col, self.opacity), style.col)
                draw_polygons(canvas, style, paint, *_as_data(canvas, *outline.T))
                centre = _as_data(canvas, *outline[1:].mean(axis=0, keepdims=True).T)
                draw_points(canvas, style.but(pch=19, cex=1.5, lwd=1), *centre)


def ellipses_of(arguments: Arguments, is_filled: bool) -> Ellipses | None:
    """Take the argument `ellipse`."""
    settings = settings_of(arguments, "ellipse", False, ("levels", "robust", "fill", "fill.alpha"))
    if settings is None:
        return None
    levels = settings.read("levels", numbers, floats([0.5, 0.95]))
    if not ((levels > 0) & (levels < 1)).all():
        raise RError("the 'levels' of ellipses must be between 0 and 1")
    opacity = settings.read("fill.alpha", finite_number, 0.2)
    opacity *= settings.read("fill", flag, is_filled)
    return Ellipses(levels, settings.read("robust", flag, True), opacity)
