"""Starting a plot, adding to it, and drawing it."""

from __future__ import annotations

from collections.abc import Callable

from rlite.errors import RError
from rlite.graphics.canvas import Canvas
from rlite.graphics.grammar.coordinates import Coordinates
from rlite.graphics.grammar.figure import Drawable
from rlite.graphics.grammar.scales import ScaleSpec
from rlite.graphics.grammar.themes import Theme
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots
from rlite.library.ggplot2.aesthetics import aesthetics_of, as_mapping
from rlite.library.ggplot2.compositions import Composition, Grid, drawable, plot_of
from rlite.library.ggplot2.evaluation import PlotSpec, fortified
from rlite.library.ggplot2.facets import FacetSpec
from rlite.library.ggplot2.guides import Guides, Titles
from rlite.library.ggplot2.layers import LayerSpec
from rlite.library.ggplot2.parts import Settings, as_part, exported, source_of
from rlite.library.grDevices.devices import current_canvas
from rlite.library.grid.viewports import place_of
from rlite.values import MISSING, NULL, List, Value
from rlite.values.attributes import describe
from rlite.values.conversion import to_r
from rlite.values.frames import is_frame
from rlite.values.records import Record


class LastPlot:
    """The plot that a session last made, changed or drew."""

    value: Value = NULL


_FIELDS: dict[str, Callable[[PlotSpec], object]] = {
    "data": lambda plot: plot.data,
    "layers": lambda plot: List([as_part(layer, "Layer") for layer in plot.layers]),
    "mapping": lambda plot: as_mapping(plot.mapping),
    "labels": lambda plot: {
        name: getattr(label, "text", label) for name, label in plot.labels.items()
    },
}


def as_plot(ctx: Context, plot: PlotSpec | Composition) -> Value:
    if isinstance(plot, Composition):
        value = as_part(plot, "ggmatrix" if plot.grid.fit else "patchwork", "ggplot")
    else:
        value = Record(plot, _FIELDS, "ggplot2::ggplot", "ggplot", "ggplot2::gg", "S7_object", "gg")
    ctx.state(LastPlot).value = value
    return value


@builtin("ggplot")
def ggplot(
    ctx: Context, data: Value = NULL, mapping: Value | None = None, dots: Dots = NO_DOTS
) -> Value:
    """Start a plot of a data frame or of a fit. Add layers and other parts to it with `+`.

    > ggplot(cars, aes(speed, dist)) + geom_point()
    """
    Settings(ctx, dots.items()).warn_of_unread()
    return as_plot(ctx, PlotSpec(fortified(ctx, data), aesthetics_of(ctx, mapping)))


def library_call(ctx: Context, name: str, /, *arguments: object, **named: object) -> Value:
    """A call of one of ggplot2's functions, with the names of its arguments as they are."""
    function = exported(ctx, "ggplot2", name)
    values = [to_r(value) for value in (*arguments, *named.values())]
    return ctx.invoke(function, values, [""] * len(arguments) + [*named])


def with_part(ctx: Context, plot: PlotSpec, value: Value) -> PlotSpec:
    match part := source_of(value):
        case LayerSpec():
            return plot._replace(layers=[*plot.layers, part])
        case ScaleSpec(aesthetic=name):
            if name in plot.scales:
                replaced = (
                    f"Adding another scale for {name}, which will replace the existing scale."
                )
                ctx.apply("message", f"Scale for {name} is already present.\n{replaced}")
            return plot._replace(scales={**plot.scales, name: part})
        case Titles():
            return plot._replace(labels={**plot.labels, **part.labels})
        case Guides():
            return plot._replace(guides={**plot.guides, **part.guides})
        case Theme():
            return plot._replace(theme=plot.theme.updated(part))
        case FacetSpec():
            return plot._replace(facet=part)
        case Coordinates():
            return plot._replace(coordinates=part)
    if is_frame(value):
        return plot._replace(data=value)
    if value.inherits("uneval"):
        return plot._replace(mapping={**plot.mapping, **aesthetics_of(ctx, value)})
    if value is not NULL and (not isinstance(value, List) or value.classes):
        hint = (
            "Did you forget to add parentheses?" if value.typeof in ("closure", "builtin") else ""
        )
        raise RError(f"Can't add {describe(value)} to a <ggplot> object.", hint)
    for item in value.items if isinstance(value, List) else ():
        plot = with_part(ctx, plot, item)
    return plot


def plot_with(ctx: Context, plot: PlotSpec, *parts: Value) -> Value:
    return as_plot(ctx, with_part(ctx, plot, List(list(parts))))


def joined(ctx: Context, joint: str, first: Value, second: Value, grid: Grid) -> Value:
    """Two plots on one page. A run of one operator makes one grid."""
    if not first.inherits("ggplot") or not second.inherits("ggplot"):
        raise RError(f"Both sides of `{joint}` must be plots.")
    left = source_of(first)
    if isinstance(left, Composition) and joint in (left.joint, "+"):
        return as_plot(ctx, left._replace(parts=[*left.parts, second]))
    return as_plot(ctx, Composition([first, second], grid, joint))


@builtin("+", method="gg")
@builtin("%+%")
def add(ctx: Context, e1: Value, e2: Value = MISSING) -> Value:
    """A plot with one more part, with a list of parts, with other data, or beside another plot.

    > ggplot(cars, aes(speed, dist)) + list(geom_point(), theme_bw())
    """
    if e2 is MISSING:
        raise RError(
            "Cannot use `+` with a single argument.", "Did you accidentally put `+` on a new line?"
        )
    left, right = source_of(e1), source_of(e2)
    if isinstance(left, Theme) and isinstance(right, Theme):
        return as_part(left.updated(right), "theme")
    if not e1.inherits("ggplot"):
        raise RError(
            "Cannot add <ggproto> objects together.", "Did you forget to start with ggplot()?"
        )
    if e2.inherits("ggplot"):
        return joined(ctx, "+", e1, e2, Grid())
    if isinstance(right, Grid):
        whole = left if isinstance(left, Composition) else Composition([e1])
        changes = {name: value for name, value in right._asdict().items() if value is not None}
        changes["titles"] = {**whole.grid.titles, **right.titles}
        if right.rows or right.columns:
            changes |= {"rows": right.rows, "columns": right.columns}
        return as_plot(ctx, whole._replace(grid=whole.grid._replace(**changes)))
    if isinstance(left, Composition) and left.grid.fit:
        titles = {**left.grid.titles, **(right.labels if isinstance(right, Titles) else {})}
        return added_to_all(ctx, as_part(left._replace(grid=left.grid._replace(titles=titles))), e2)
    if isinstance(left, Composition):
        return as_plot(ctx, left._replace(parts=[*left.parts[:-1], add(ctx, left.parts[-1], e2)]))
    return as_plot(ctx, with_part(ctx, plot_of(e1), e2))


def added_to_all(ctx: Context, value: Value, part: Value) -> Value:
    """A part added to every plot of a composition, and if it is a theme to the whole too."""
    whole = source_of(value)
    if not isinstance(whole, Composition):
        return value if value is NULL else add(ctx, value, part)
    if isinstance(theme := source_of(part), Theme):
        own = (whole.grid.theme or Theme({})).updated(theme)
        whole = whole._replace(grid=whole.grid._replace(theme=own))
    return as_plot(ctx, whole._replace(parts=[added_to_all(ctx, p, part) for p in whole.parts]))


def paint(figure: Drawable, canvas: Canvas) -> None:
    page = canvas.whole_page()
    figure.draw(page, page.rect)
    page.alt = figure.alt


@builtin("print", method="ggplot", visible=False)
@builtin("plot", method="ggplot", visible=False)
def print_plot(ctx: Context, x: Value, *, vp: Value | None = None) -> Value:
    """Draw a plot on a new page of the current device, or in the viewport `vp` of this one.

    > for (v in c("wt", "hp")) print(ggplot(mtcars, aes(.data[[v]], mpg)) + geom_point())
    """
    figure = drawable(ctx, x)
    if vp is None:
        paint(figure, current_canvas(ctx))
    else:
        page, rect = place_of(ctx, vp)
        figure.draw(page, rect)
        page.alt = f"{page.alt} {figure.alt}".strip()
    ctx.state(LastPlot).value = x
    return x


@builtin("print", method="gg", visible=False)
def print_part(ctx: Context, x: Value) -> Value:
    """Name a part that was not added to any plot.

    > theme_bw()
    """
    ctx.write(f"<{', '.join(x.classes[:1])}>\n")
    return x


@builtin("last_plot")
@builtin("get_last_plot")
def last_plot(ctx: Context) -> Value:
    """The plot that was last made, changed or drawn.

    > p <- ggplot(cars, aes(speed, dist))
    > last_plot() + geom_point()
    """
    return ctx.state(LastPlot).value
