"""The functions that make layers. The table in `layers` says what each one stands for."""

from __future__ import annotations

from rlite.errors import RError, warn
from rlite.graphics.grammar.table import AXIS_OF
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots
from rlite.library.ggplot2.layers import make_layer
from rlite.library.ggplot2.parts import Settings
from rlite.values import NULL, Character, Double, Value

_REFERENCE_LINES = {
    "geom_abline": ("slope", "intercept"),
    "geom_hline": ("yintercept",),
    "geom_vline": ("xintercept",),
}


@builtin("geom_point")
@builtin("geom_jitter")
@builtin("geom_rug")
@builtin("geom_blank")
def points(
    ctx: Context, mapping: Value | None = None, data: Value | None = None, dots: Dots = NO_DOTS
) -> Value:
    """Points, with `geom_jitter(width, height)` moved by noise, or as marks along the `sides`.

    Every layer takes a `mapping` and `data` of its own, fixed aesthetics such as `colour`, and
    `stat`, `position`, `show.legend`, `inherit.aes` and `na.rm`.

    > ggplot(cars, aes(speed, dist)) + geom_point(alpha = 0.5) + geom_rug(sides = "b")
    """
    return make_layer(Settings(ctx, dots.items()), mapping, data)


@builtin("geom_line")
@builtin("geom_path")
@builtin("geom_step")
@builtin("geom_segment")
@builtin("geom_curve")
@builtin("geom_polygon")
def lines(
    ctx: Context, mapping: Value | None = None, data: Value | None = None, dots: Dots = NO_DOTS
) -> Value:
    """Lines: in order of x, in the order of the rows, in steps, to `xend` and `yend`, or closed.

    `geom_curve` is a segment with a `curvature`. All but polygons take an `arrow`.

    > ggplot(economics, aes(date, unemploy)) + geom_line(colour = "navy")
    """
    return make_layer(Settings(ctx, dots.items()), mapping, data)


@builtin("geom_smooth")
@builtin("stat_smooth")
def smooth(
    ctx: Context, mapping: Value | None = None, data: Value | None = None, dots: Dots = NO_DOTS
) -> Value:
    """A fitted line for each group, with its confidence band unless `se = FALSE`.

    `method` is "lm", "glm", "loess" or a function, and gets `formula`, `span` and `method.args`.
    `level`, `n`, `xseq` and `fullrange` say what is predicted. Without a method, a group of 1,000
    rows or more gets "gam", a penalised spline, and a smaller one "loess".

    > ggplot(cars, aes(speed, dist)) + geom_point() + geom_smooth(method = "lm", formula = y ~ x)
    """
    return make_layer(Settings(ctx, dots.items()), mapping, data)


@builtin("geom_bar")
@builtin("geom_col")
@builtin("stat_count")
def bars(
    ctx: Context, mapping: Value | None = None, data: Value | None = None, dots: Dots = NO_DOTS
) -> Value:
    """Bars that count the rows at each x, or with `geom_col` that are `y` high.

    > ggplot(mpg, aes(class, fill = drv)) + geom_bar(position = "dodge")
    """
    return make_layer(Settings(ctx, dots.items()), mapping, data)


@builtin("geom_histogram")
@builtin("geom_freqpoly")
@builtin("stat_bin")
def histogram(
    ctx: Context, mapping: Value | None = None, data: Value | None = None, dots: Dots = NO_DOTS
) -> Value:
    """Counts in bins, set by `bins`, `binwidth` with `boundary` or `center`, or `breaks`.

    > ggplot(faithful, aes(waiting)) + geom_histogram(binwidth = 5, colour = "white")
    """
    return make_layer(Settings(ctx, dots.items()), mapping, data)


@builtin("geom_density")
@builtin("geom_violin")
@builtin("stat_density")
@builtin("stat_ydensity")
@builtin("stat_ecdf")
def density(
    ctx: Context, mapping: Value | None = None, data: Value | None = None, dots: Dots = NO_DOTS
) -> Value:
    """A distribution as a curve, a violin or cumulative shares. `bw` and `adjust` set smoothness.

    > ggplot(iris, aes(Sepal.Length, fill = Species)) + geom_density(alpha = 0.4)
    """
    return make_layer(Settings(ctx, dots.items()), mapping, data)


@builtin("geom_count")
@builtin("stat_sum")
@builtin("geom_bin2d")
@builtin("geom_bin_2d")
@builtin("stat_bin2d")
@builtin("stat_bin_2d")
@builtin("stat_ellipse")
def joint(
    ctx: Context, mapping: Value | None = None, data: Value | None = None, dots: Dots = NO_DOTS
) -> Value:
    """Two variables together: counts at points or in `bins`, or an ellipse.

    > ggplot(mpg, aes(cty, hwy)) + geom_count() + stat_ellipse()
    """
    return make_layer(Settings(ctx, dots.items()), mapping, data)


@builtin("geom_contour")
@builtin("stat_contour")
@builtin("geom_contour_filled")
@builtin("stat_contour_filled")
@builtin("geom_density_2d")
@builtin("stat_density_2d")
@builtin("geom_density2d")
@builtin("stat_density2d")
@builtin("geom_density_2d_filled")
@builtin("stat_density_2d_filled")
@builtin("geom_density2d_filled")
@builtin("stat_density2d_filled")
def contours(
    ctx: Context, mapping: Value | None = None, data: Value | None = None, dots: Dots = NO_DOTS
) -> Value:
    """Curves of equal `z` or of equal density, or bands between them, by `bins` or `breaks`.

    > ggplot(faithful, aes(eruptions, waiting)) + geom_density_2d(bins = 5)
    """
    return make_layer(Settings(ctx, dots.items()), mapping, data)


@builtin("geom_dotplot")
def dot_plot(
    ctx: Context, mapping: Value | None = None, data: Value | None = None, dots: Dots = NO_DOTS
) -> Value:
    """A dot for each row, in stacks `binwidth` wide along `binaxis`, which grow in `stackdir`.

    > ggplot(PlantGrowth, aes(group, weight)) + geom_dotplot(binaxis = "y", stackdir = "center")
    """
    return make_layer(Settings(ctx, dots.items()), mapping, data)


@builtin("geom_boxplot")
@builtin("stat_boxplot")
def boxplot(
    ctx: Context, mapping: Value | None = None, data: Value | None = None, dots: Dots = NO_DOTS
) -> Value:
    """Quartiles, whiskers and outliers, with `notch`, `varwidth` and `outlier.colour` and its kin.

    > ggplot(iris, aes(Species, Sepal.Width)) + geom_boxplot(outlier.shape = 1)
    """
    return make_layer(Settings(ctx, dots.items()), mapping, data)


@builtin("geom_ribbon")
@builtin("geom_area")
@builtin("geom_errorbar")
@builtin("geom_errorbarh")
@builtin("geom_linerange")
@builtin("geom_pointrange")
@builtin("geom_crossbar")
def ranges(
    ctx: Context, mapping: Value | None = None, data: Value | None = None, dots: Dots = NO_DOTS
) -> Value:
    """Bands and intervals from `ymin` to `ymax`, or from `xmin` to `xmax`; areas up to `y`.

    > ggplot(women, aes(height, ymin = weight - 5, ymax = weight + 5)) + geom_errorbar(width = 0.3)
    """
    return make_layer(Settings(ctx, dots.items()), mapping, data)


@builtin("geom_text")
@builtin("geom_label")
def text(
    ctx: Context, mapping: Value | None = None, data: Value | None = None, dots: Dots = NO_DOTS
) -> Value:
    """The `label` of each row, plain or in a box, with `nudge_x`, `check_overlap` and `parse`.

    > ggplot(mtcars, aes(wt, mpg, label = rownames(mtcars))) + geom_text(check_overlap = TRUE)
    """
    return make_layer(Settings(ctx, dots.items()), mapping, data)


@builtin("geom_tile")
@builtin("geom_raster")
@builtin("geom_rect")
def tiles(
    ctx: Context, mapping: Value | None = None, data: Value | None = None, dots: Dots = NO_DOTS
) -> Value:
    """Rectangles: by their centres, or with `geom_rect` by their sides.

    > ggplot(mpg, aes(class, drv, fill = hwy)) + geom_tile()
    """
    return make_layer(Settings(ctx, dots.items()), mapping, data)


@builtin("geom_qq")
@builtin("geom_qq_line")
@builtin("stat_qq")
@builtin("stat_qq_line")
def quantile_plot(
    ctx: Context, mapping: Value | None = None, data: Value | None = None, dots: Dots = NO_DOTS
) -> Value:
    """The `sample` against the quantiles of a `distribution`, and the line through its quartiles.

    > ggplot(cars, aes(sample = dist)) + stat_qq() + stat_qq_line()
    """
    return make_layer(Settings(ctx, dots.items()), mapping, data)


@builtin("geom_function")
@builtin("stat_function")
def curve(
    ctx: Context, mapping: Value | None = None, data: Value | None = None, dots: Dots = NO_DOTS
) -> Value:
    """The curve of `fun`, which also gets `args`, at `n` points across the plot or across `xlim`.

    > ggplot() + xlim(-3, 3) + stat_function(fun = dt, args = list(df = 4))
    """
    return make_layer(Settings(ctx, dots.items()), mapping, data)


@builtin("stat_summary")
@builtin("stat_summary_bin")
def summary(
    ctx: Context, mapping: Value | None = None, data: Value | None = None, dots: Dots = NO_DOTS
) -> Value:
    """A summary of y at each x: by `fun`, `fun.min` and `fun.max`, or all three by `fun.data`.

    `stat_summary_bin` first cuts x by `bins`, `binwidth` or `breaks`.

    > ggplot(iris, aes(Species, Sepal.Width)) + stat_summary(fun.data = mean_cl_normal)
    """
    return make_layer(Settings(ctx, dots.items()), mapping, data)


@builtin("geom_abline")
@builtin("geom_hline")
@builtin("geom_vline")
def reference_line(
    ctx: Context, mapping: Value | None = None, data: Value | None = None, dots: Dots = NO_DOTS
) -> Value:
    """Lines across the panel, by `intercept` and `slope`, by `yintercept` or by `xintercept`.

    > ggplot(cars, aes(speed, dist)) + geom_point() + geom_hline(yintercept = 40, linetype = 2)
    """
    settings = Settings(ctx, dots.items())
    given = {name: settings.get(name, Value) for name in _REFERENCE_LINES[ctx.generic]}
    constants = {name: value for name, value in given.items() if value is not None}
    if ctx.generic == "geom_abline" and (constants or mapping is None):
        constants = {"slope": Double.of(1), "intercept": Double.of(0), **constants}
    if not constants:
        return make_layer(settings, mapping, data)
    for name, value in ("mapping", mapping), ("data", data):
        if value is not None:
            warn(f"Ignoring `{name}` because `{next(iter(constants))}` was provided.")
    return make_layer(settings, constants=constants)


@builtin("annotate")
def annotate(ctx: Context, geom: str, dots: Dots = NO_DOTS) -> Value:
    """A layer from values rather than from the data, which shows in every panel.

    > ggplot(cars, aes(speed, dist)) + annotate("text", x = 10, y = 90, label = "R^2", parse = TRUE)
    """
    settings = Settings(
        ctx, dots.items(), ("x", "y", "xmin", "xmax", "ymin", "ymax", "xend", "yend")
    )
    places = [name for name in settings.values if name in (*AXIS_OF, "slope", "intercept")]
    constants = {
        name: value for name in places if (value := settings.raw(name) or NULL) is not NULL
    }
    if not constants:
        raise RError("`annotate()` needs a position.", "Give `x` and `y`, or `xmin` and its kin.")
    settings.values["geom"] = Character.of(geom)
    return make_layer(settings, constants=constants)


@builtin("annotation_logticks")
def annotation_logticks(ctx: Context, dots: Dots = NO_DOTS) -> Value:
    """Marks along the `sides` of the panels, which crowd together as logarithms do.

    > ggplot(cars, aes(speed, dist)) + scale_y_log10() + annotation_logticks(sides = "l")
    """
    return make_layer(Settings(ctx, dots.items(), ("base", "sides")), constants={})
