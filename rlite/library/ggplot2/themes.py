"""Themes and their elements."""

from __future__ import annotations

from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np

from rlite.errors import RError, did_you_mean, warn
from rlite.graphics.grammar.themes import (
    PARENTS,
    Element,
    Margin,
    Relative,
    Theme,
    complete_theme,
    lineage,
)
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, converter_for
from rlite.library.ggplot2.parts import Settings, as_part, part_of, source_of
from rlite.library.ggplot2.scales import two_numbers
from rlite.library.ggplot2.variables import literal_of
from rlite.library.graphics.arguments import family_of
from rlite.library.grid import units
from rlite.values import NULL, Character, Double, Value
from rlite.values.attributes import describe

_PROPERTIES = {
    "text": ("family", "face", "colour", "size", "hjust", "vjust", "angle", "lineheight", "margin"),
    "line": ("colour", "linewidth", "linetype", "lineend"),
    "rect": ("fill", "colour", "linewidth", "linetype"),
}
_ORIENTATIONS = Literal["horizontal", "vertical"]
_CHOICES: dict[str, object] = {
    "legend.position": Literal["none", "left", "right", "bottom", "top", "inside"],
    "legend.justification": Literal["center", "centre", "left", "right", "bottom", "top"],
    "legend.direction": _ORIENTATIONS,
    "legend.box": _ORIENTATIONS,
    "legend.title.position": Literal["top", "right", "bottom", "left"],
    "strip.placement": Literal["inside", "outside"],
    "panel.ontop": bool,
    "plot.title.position": Literal["panel", "plot"],
    "plot.caption.position": Literal["panel", "plot"],
}
_PLACES = ("legend.position", "legend.position.inside", "legend.justification")
_LARGEST_SIZE = 1000
_BASES = ("base_size", "base_family", "base_line_size", "base_rect_size")


class CurrentTheme:
    """The theme that a session's plots start from."""

    def __init__(self) -> None:
        self.theme = complete_theme()


class _Given(NamedTuple):
    """An element, and which kind it is; "" for a blank one."""

    kind: str
    element: Element


def _margin(value: Value) -> Margin:
    return Margin(*np.resize(units.points_of(value), 4).tolist())


def _size(name: str, size: float) -> float:
    if not 0 <= size <= _LARGEST_SIZE:
        raise RError(f"`{name}` must be a number from 0 to {_LARGEST_SIZE}.", f"It is {size:g}.")
    return size


def element_property(ctx: Context, name: str, value: Value) -> Any:
    if name == "margin":
        return _margin(value)
    if name == "lineend":
        return converter_for(Literal["butt", "round", "square"])(value)
    if len(value) != 1:
        raise RError(f"`{name}` of a theme element must be one value.", f"It is {describe(value)}.")
    read_as = {"face": "fontface", "angle": "size", "lineheight": "size"}.get(name, name)
    found = literal_of(ctx, read_as, value).values.tolist()[0]
    if found != found:
        raise RError(f"`{name}` of a theme element cannot be NA.")
    if name in ("size", "linewidth"):
        return Relative(_size(name, found)) if value.inherits("rel") else _size(name, found)
    return found


@builtin("element_text")
@builtin("element_line")
@builtin("element_rect")
def element(ctx: Context, dots: Dots = NO_DOTS) -> Value:
    """The look of some text, lines or rectangles. What is left out is inherited.

    Text takes `family`, `face`, `colour`, `size`, `hjust`, `vjust`, `angle`, `lineheight` and
    `margin`; lines `colour`, `linewidth`, `linetype` and `lineend`; rectangles also `fill`.

    > ggplot(mpg, aes(class)) + theme(axis.text.x = element_text(angle = 45, hjust = 1))
    """
    kind = ctx.generic.removeprefix("element_")
    settings = Settings(ctx, dots.items(), _PROPERTIES[kind])
    if kind != "text":
        settings.rename("size", "linewidth")
    given = {name: settings.get(name, Value) for name in _PROPERTIES[kind]}
    properties = {
        k: element_property(ctx, k, value) for k, value in given.items() if value is not None
    }
    made = Element(properties, settings.get("inherit.blank", bool, False))
    settings.refuse_unread()
    return as_part(_Given(kind, made), "element")


@builtin("element_blank")
def element_blank() -> Value:
    """An element that draws nothing and takes no room.

    > ggplot(cars, aes(speed, dist)) + geom_point() + theme(panel.grid = element_blank())
    """
    return as_part(_Given("", Element(None)), "element")


@builtin("rel")
def rel(x: float) -> Value:
    """A size as a multiple of the inherited one.

    > larger <- element_text(size = rel(1.5))
    """
    return Double.of(x).with_class("rel")


@builtin("margin")
def margin(t: float = 0, r: float = 0, b: float = 0, l: float = 0, unit: str = "pt") -> Value:  # noqa: E741
    """The room on the top, right, bottom and left of something.

    > ggplot(cars, aes(speed, dist)) + geom_point() + theme(plot.margin = margin(1, 1, 1, 1, "cm"))
    """
    return units.unit(np.array([t, r, b, l]), [unit])


def _entry(name: str, value: Value) -> Any:
    *_, root = lineage(name)
    if root in _PROPERTIES:
        given = source_of(value)
        if not isinstance(given, _Given) or given.kind not in ("", root):
            raise RError(f"The `{name}` theme element must be a <element_{root}> object.")
        return given.element
    if name in _PLACES and (not isinstance(value, Character) or name not in _CHOICES):
        return tuple(two_numbers(name, value))
    if name in _CHOICES:
        return converter_for(_CHOICES[name])(value)
    if name == "aspect.ratio":
        return max(_size(name, converter_for(float)(value)), 1e-3)
    return _margin(value) if name.endswith("margin") else float(units.points_of(value)[0])


@builtin("theme")
def theme(ctx: Context, dots: Dots = NO_DOTS) -> Value:
    """Change some elements of a plot's look. docs/ggplot2.md lists them.

    > ggplot(mpg, aes(class, fill = drv)) + geom_bar() + theme(legend.position = "bottom")
    """
    settings = Settings(ctx, dots.items())
    entries: dict[str, Any] = {}
    for name, value in settings.values.items():
        if name in ("legend.title.align", "legend.text.align"):
            aligned = {
                name.removesuffix(".align"): Element({"hjust": settings.get(name, float, 0)})
            }
            entries = dict(Theme(entries).updated(Theme(aligned)).entries)
        elif name not in PARENTS:
            warn(
                f"The `{name}` theme element is not defined in rlite's element hierarchy.",
                did_you_mean(name, PARENTS),
            )
        elif value is not NULL:
            entries[name] = settings.read(name, partial(_entry, name))
    return as_part(Theme(entries), "theme")


@builtin("theme_grey", snake_case=_BASES)
@builtin("theme_gray", snake_case=_BASES)
@builtin("theme_bw", snake_case=_BASES)
@builtin("theme_minimal", snake_case=_BASES)
@builtin("theme_classic", snake_case=_BASES)
@builtin("theme_light", snake_case=_BASES)
@builtin("theme_dark", snake_case=_BASES)
@builtin("theme_linedraw", snake_case=_BASES)
@builtin("theme_test", snake_case=_BASES)
@builtin("theme_void", snake_case=_BASES)
def whole_theme(
    ctx: Context,
    base_size: float = 11,
    base_family: Value = NULL,
    base_line_size: float | None = None,
    base_rect_size: float | None = None,
) -> Value:
    """A complete look, which replaces all earlier changes to the theme.

    > ggplot(cars, aes(speed, dist)) + geom_point() + theme_minimal(base_size = 14)
    """
    name = ctx.generic.removeprefix("theme_").replace("gray", "grey")
    size, family = _size("base_size", base_size), family_of(base_family)
    return as_part(complete_theme(name, size, family, base_line_size, base_rect_size), "theme")


@builtin("%+replace%")
def replace_elements(e1: Value, e2: Value) -> Value:
    """A theme with whole elements replaced, where `+` would change only the properties given.

    > plain <- theme_bw() %+replace% theme(panel.grid = element_blank())
    """
    old, new = (
        part_of(side, Theme, "`%+replace%` requires two theme objects") for side in (e1, e2)
    )
    return as_part(old._replace(entries={**old.entries, **new.entries}), "theme")


@builtin("theme_get")
def theme_get(ctx: Context) -> Value:
    """The theme that plots start from.

    > usual <- theme_get()
    """
    return as_part(ctx.state(CurrentTheme).theme, "theme")


@builtin("theme_set", visible=False)
def theme_set(ctx: Context, new: Value) -> Value:
    """Make a theme the one that plots start from, and return the old one.

    > old <- theme_set(theme_bw())
    > theme_set(old)
    """
    old, chosen = theme_get(ctx), part_of(new, Theme, "`new` must be a <theme> object")
    ctx.state(CurrentTheme).theme = complete_theme().updated(chosen)
    return old


@builtin("theme_update", visible=False)
def theme_update(ctx: Context, dots: Dots = NO_DOTS) -> Value:
    """Change some elements of the theme that plots start from, and return the old one.

    > old <- theme_update(plot.title = element_text(hjust = 0.5))
    > theme_set(old)
    """
    changes = part_of(theme(ctx, dots), Theme, "")
    return theme_set(ctx, as_part(ctx.state(CurrentTheme).theme.updated(changes), "theme"))
