"""Titles, and the guides that explain scales."""

from __future__ import annotations

from typing import Literal, NamedTuple

from rlite.errors import RError
from rlite.graphics.fonts import Label
from rlite.graphics.grammar.scales import Guide
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots
from rlite.library.ggplot2.parts import Settings, as_part, part_of, standard_name
from rlite.library.ggplot2.variables import literal_of
from rlite.library.graphics.labels import label_of
from rlite.library.grid.units import points_of, unit
from rlite.values import Character, List, Logical, Value
from rlite.values.coercion import doubles


class Titles(NamedTuple):
    labels: dict[str, Label]


class Guides(NamedTuple):
    guides: dict[str, Guide]


def _titles(settings: Settings) -> Value:
    if "" in settings.values:
        raise RError(
            f"The arguments of `{settings.owner}()` must be named.", 'Write title = "...".'
        )
    labels = {name: label_of(settings.ctx, value) for name, value in settings.values.items()}
    return as_part(Titles(labels), "labels")


@builtin("labs")
def labs(ctx: Context, dots: Dots = NO_DOTS) -> Value:
    """The `title`, `subtitle`, `caption`, `tag` and `alt` text, and titles for aesthetics.

    > ggplot(cars, aes(speed, dist)) + geom_point() + labs(title = "Stopping", x = "Speed (mph)")
    """
    return _titles(Settings(ctx, dots.items()))


@builtin("ggtitle")
def ggtitle(ctx: Context, label: Value, subtitle: Value | None = None) -> Value:
    """The title and subtitle of a plot.

    > ggplot(cars, aes(speed, dist)) + geom_point() + ggtitle("Stopping distances")
    """
    more = [] if subtitle is None else [("subtitle", subtitle)]
    return _titles(Settings(ctx, [("title", label), *more]))


@builtin("xlab")
@builtin("ylab")
def axis_title(ctx: Context, label: Value) -> Value:
    """The title of an axis. `NULL` removes it.

    > ggplot(cars, aes(speed, dist)) + geom_point() + ylab(expression(sqrt(feet)))
    """
    return _titles(Settings(ctx, [(ctx.generic[0], label)]))


def guide_of(value: Value) -> Guide:
    """A guide, the one that a string names, or none for FALSE."""
    if isinstance(value, Logical) and value.tolist() == [False]:
        return Guide("none")
    kind = standard_name(value.strings()[0]) if isinstance(value, Character) and len(value) else ""
    if kind in ("none", "legend", "colourbar", "axis"):
        return Guide(kind)
    return part_of(value, Guide, 'A guide must be "none", "legend", "colourbar" or a <Guide>')


@builtin("guides")
def guides(dots: Dots = NO_DOTS) -> Value:
    """The guide of each aesthetic that is named.

    > ggplot(mpg, aes(drv, fill = drv)) + geom_bar() + guides(fill = "none")
    """
    if "" in dots.names:
        raise RError("Guides provided to `guides()` must be named.")
    return as_part(Guides({standard_name(k): guide_of(v) for k, v in dots.items()}), "Guides")


def _size(value: Value) -> float:
    """A length in points, from a unit or a number of lines."""
    length = value if value.inherits("unit") else unit(doubles(value), ["lines"])
    return max(float(points_of(length)[0]), 0)


@builtin("guide_legend")
@builtin("guide_colourbar")
@builtin("guide_colorbar")
@builtin("guide_axis")
@builtin("guide_none")
def guide(ctx: Context, dots: Dots = NO_DOTS) -> Value:
    """A guide with its `title`, `order` and `reverse`, or for an axis the `angle` of its labels.

    A legend also takes `nrow`, `ncol`, `byrow` and `override.aes`, a colour bar `barwidth` and
    `barheight`, both `direction` and `title.position`, and an axis `n.dodge`.

    > ggplot(mpg, aes(displ, hwy, colour = drv)) + geom_point(alpha = 0.2) +
    +   guides(colour = guide_legend("Drive", override.aes = list(alpha = 1)))
    """
    settings = Settings(ctx, dots.items(), ("title",))
    kind, title = standard_name(ctx.generic.removeprefix("guide_")), settings.raw("title")
    made = Guide(kind, None if title is None else label_of(ctx, title))
    if kind == "axis":
        made = made._replace(
            angle=settings.get("angle", float), dodge=max(settings.get("n.dodge", int, 1), 1)
        )
    elif kind != "none":
        part = "key" if kind == "legend" else "bar"
        made = made._replace(
            reverse=settings.get("reverse", bool, False),
            order=settings.get("order", int, 0),
            direction=settings.get("direction", Literal["horizontal", "vertical"]),
            title_side=settings.get("title.position", Literal["top", "right", "bottom", "left"]),
            title_hjust=settings.get("title.hjust", float),
            width=settings.read(f"{part}width", _size),
            height=settings.read(f"{part}height", _size),
        )
    if kind == "legend":
        given = Settings(ctx, settings.get("override.aes", List, List([])).pairs()).values
        made = made._replace(
            rows=settings.get("nrow", int),
            columns=settings.get("ncol", int),
            by_row=settings.get("byrow", bool, False),
            overrides={k: literal_of(ctx, k, v).values for k, v in given.items() if len(v)},
        )
    settings.warn_of_unread()
    return as_part(made, "Guide")
