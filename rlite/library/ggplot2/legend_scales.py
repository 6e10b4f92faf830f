"""Scales of colours, shapes, line types, sizes and opacities."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlite.errors import RError
from rlite.graphics.colours import Packed, with_opacity
from rlite.graphics.grammar import palettes
from rlite.graphics.grammar.scales import ScaleSpec
from rlite.graphics.grammar.table import Column
from rlite.graphics.palettes import greys
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Doubles
from rlite.library.ggplot2.parts import Settings, as_part
from rlite.library.ggplot2.scales import aesthetic_of, scale_from, two_numbers
from rlite.library.ggplot2.variables import literal_of, texts_of
from rlite.library.grDevices.colours import colours_of
from rlite.values import Character, Value

_STOPS = {
    "gradient": {"low": "#132B43", "high": "#56B1F7"},
    "gradient2": {"low": "#832424", "mid": "white", "high": "#3A3A98"},
}


def _settings(ctx: Context, dots: Dots) -> Settings:
    return Settings(ctx, dots.items(), ("name",))


def _step(settings: Settings, usual: int = 1) -> int:
    """1 to take colours in their order, and -1 for the reverse."""
    direction = settings.get("direction", int, usual)
    if direction not in (1, -1):
        raise RError("`direction` must be 1 or -1.")
    return int(direction)


@builtin("scale_colour_manual")
@builtin("scale_color_manual")
@builtin("scale_fill_manual")
@builtin("scale_shape_manual")
@builtin("scale_linetype_manual")
@builtin("scale_size_manual")
@builtin("scale_linewidth_manual")
@builtin("scale_alpha_manual")
def manual(ctx: Context, dots: Dots = NO_DOTS, *, values: Value) -> Value:
    """Your own value for each category: by name, or in the order of the levels or `breaks`.

    > ggplot(mpg, aes(drv, fill = drv)) + geom_bar() +
    +   scale_fill_manual(values = c(f = "tan", r = "navy", "4" = "grey"))
    """
    settings, aesthetic = _settings(ctx, dots), aesthetic_of(ctx)
    chosen = literal_of(ctx, aesthetic, values).values
    names = values.name_list() if values.names else settings.read("breaks", texts_of)

    def palette(n: int) -> Column:
        if n > len(chosen) and not values.names:
            raise RError(
                f"Insufficient values in manual scale. {n} needed but only {len(chosen)} provided."
            )
        return chosen

    return scale_from(settings, aesthetic, "text", palette=palette, names=names)


@builtin("scale_colour_discrete")
@builtin("scale_color_discrete")
@builtin("scale_fill_discrete")
@builtin("scale_colour_hue")
@builtin("scale_color_hue")
@builtin("scale_fill_hue")
def hue(ctx: Context, dots: Dots = NO_DOTS) -> Value:
    """The usual colours of categories, with their range of hues `h`, chroma `c` and lightness `l`.

    `palette` or `type` gives other colours, or the name of a ColorBrewer scheme.

    > ggplot(mpg, aes(drv, fill = drv)) + geom_bar() + scale_fill_discrete(name = "Drive")
    """
    settings = _settings(ctx, dots)
    own = settings.get("palette", Value) or settings.get("type", Value)
    if own is not None and len(own):
        name = texts_of(own)[0] or ""
        chosen = palettes.brewer(name) if len(own) == 1 else lambda n: colours_of(ctx, own)
        return scale_from(
            settings,
            aesthetic_of(ctx),
            "text",
            palette=chosen,
            names=own.name_list() if own.names else None,
        )
    start, stop = settings.read("h", lambda value: two_numbers("h", value)) or (15, 375)
    chroma, light, step = (
        settings.get("c", float, 100),
        settings.get("l", float, 65),
        _step(settings),
    )

    def palette(n: int) -> Packed:
        return palettes.hues(n, (start, stop), chroma, light)[::step]

    return scale_from(settings, aesthetic_of(ctx), "text", palette=palette)


@builtin("scale_colour_grey")
@builtin("scale_color_grey")
@builtin("scale_fill_grey")
def grey(ctx: Context, dots: Dots = NO_DOTS, start: float = 0.2, end: float = 0.8) -> Value:
    """Greys for categories, from `start` to `end`, where 0 is black and 1 white.

    > ggplot(mpg, aes(drv, fill = drv)) + geom_bar() + scale_fill_grey()
    """
    if not (0 <= start <= 1 and 0 <= end <= 1):
        raise RError("'start' and 'end' must be distinct and in [0, 1].")
    return scale_from(
        _settings(ctx, dots), aesthetic_of(ctx), "text", palette=lambda n: greys(n, start, end)
    )


@builtin("scale_colour_brewer")
@builtin("scale_color_brewer")
@builtin("scale_fill_brewer")
@builtin("scale_colour_distiller")
@builtin("scale_color_distiller")
@builtin("scale_fill_distiller")
def brewer(
    ctx: Context,
    dots: Dots = NO_DOTS,
    type: Literal["seq", "div", "qual"] = "seq",
    palette: Value | None = None,
) -> Value:
    """A ColorBrewer scheme, by name or by its number within a `type`. "distiller" blends it.

    > ggplot(mpg, aes(drv, fill = drv)) + geom_bar() + scale_fill_brewer(palette = "Set2")
    """
    settings, is_blended = _settings(ctx, dots), ctx.generic.endswith("distiller")
    name = "1" if palette is None or not len(palette) else texts_of(palette)[0] or ""
    numbered = {str(at): each for at, each in enumerate(palettes.brewer_schemes()[type], start=1)}
    scheme, step = (
        palettes.brewer(numbered.get(name, name)),
        _step(settings, -1 if is_blended else 1),
    )
    if is_blended:
        return scale_from(
            settings, aesthetic_of(ctx), "number", palette=palettes.gradient(scheme(7)[::step])
        )
    return scale_from(settings, aesthetic_of(ctx), "text", palette=lambda n: scheme(n)[::step])


@builtin("scale_colour_viridis_d")
@builtin("scale_color_viridis_d")
@builtin("scale_fill_viridis_d")
@builtin("scale_colour_viridis_c")
@builtin("scale_color_viridis_c")
@builtin("scale_fill_viridis_c")
def viridis(
    ctx: Context,
    dots: Dots = NO_DOTS,
    alpha: float = 1,
    begin: float = 0,
    end: float = 1,
    option: str = "D",
) -> Value:
    """Colours that are even in lightness and clear to the colour-blind, for categories or numbers.

    > ggplot(mpg, aes(displ, hwy, colour = cty)) + geom_point() + scale_colour_viridis_c()
    """
    settings = _settings(ctx, dots)
    step = _step(settings)
    if not all(0 <= share <= 1 for share in (alpha, begin, end)):
        raise RError("`alpha`, `begin` and `end` must be in [0, 1].")

    def palette(n: int) -> Packed:
        return with_opacity(palettes.viridis(n, option, begin, end)[::step], alpha)

    if ctx.generic.endswith("_d"):
        return scale_from(settings, aesthetic_of(ctx), "text", palette=palette)
    return scale_from(settings, aesthetic_of(ctx), "number", palette=palettes.gradient(palette(6)))


@builtin("scale_colour_continuous")
@builtin("scale_color_continuous")
@builtin("scale_fill_continuous")
@builtin("scale_colour_gradient")
@builtin("scale_color_gradient")
@builtin("scale_fill_gradient")
@builtin("scale_colour_gradient2")
@builtin("scale_color_gradient2")
@builtin("scale_fill_gradient2")
@builtin("scale_colour_gradientn")
@builtin("scale_color_gradientn")
@builtin("scale_fill_gradientn")
def gradient(ctx: Context, dots: Dots = NO_DOTS) -> Value:
    """Colours for numbers: `low` to `high`, through `mid` at `midpoint`, or through `colours`.

    > ggplot(mpg, aes(displ, hwy, colour = cty)) + geom_point() +
    +   scale_colour_gradient2(low = "blue", high = "red", midpoint = 20)
    """
    settings, variety = _settings(ctx, dots), ctx.generic.split("_")[2]
    settings.get("space", Literal["Lab"])
    places = None
    if variety == "gradientn":
        stops, places = (
            colours_of(ctx, settings.get("colours", Value, Character.of([]))),
            settings.get("values", Doubles),
        )
        if not len(stops):
            raise RError('argument "colours" is missing, with no default')
        if places is not None and len(places):
            places = np.interp(
                np.linspace(0, 1, len(stops)), np.linspace(0, 1, len(places)), places
            )
    elif (
        variety == "continuous"
        and settings.get("type", Literal["gradient", "viridis"]) == "viridis"
    ):
        stops = palettes.viridis(6)
    else:
        usual = _STOPS.get(variety, _STOPS["gradient"]).items()
        stops = np.concatenate(
            [colours_of(ctx, settings.get(k, Value, Character.of(v))) for k, v in usual]
        )
    midpoint = settings.get("midpoint", float, 0.0) if variety == "gradient2" else None
    palette = palettes.gradient(stops, places)
    return scale_from(settings, aesthetic_of(ctx), "number", palette=palette, midpoint=midpoint)


@builtin("scale_size")
@builtin("scale_linewidth")
@builtin("scale_alpha")
@builtin("scale_size_continuous")
@builtin("scale_linewidth_continuous")
@builtin("scale_alpha_continuous")
@builtin("scale_size_area")
def magnitude(ctx: Context, dots: Dots = NO_DOTS) -> Value:
    """Sizes, widths or opacities within a `range`, or areas from 0 up to `max_size`.

    > ggplot(mtcars, aes(wt, mpg, size = hp)) + geom_point() + scale_size(range = c(1, 10))
    """
    settings, aesthetic = _settings(ctx, dots), aesthetic_of(ctx)
    from_zero = ctx.generic == "scale_size_area"
    if from_zero:
        ends: list[float] | None = [0.0, settings.get("max_size", float, 6)]
    else:
        ends = settings.read("range", lambda value: two_numbers("range", value))
    palette = palettes.magnitudes(aesthetic, ends)
    return scale_from(settings, aesthetic, "number", palette=palette, from_zero=from_zero)


@builtin("scale_size_discrete")
@builtin("scale_linewidth_discrete")
@builtin("scale_alpha_discrete")
@builtin("scale_size_ordinal")
@builtin("scale_linewidth_ordinal")
@builtin("scale_alpha_ordinal")
def ordinal(ctx: Context, dots: Dots = NO_DOTS) -> Value:
    """Sizes, widths or opacities for categories, in even steps through a `range`.

    > ggplot(mpg, aes(displ, hwy, size = drv)) + geom_point() + scale_size_ordinal(range = c(1, 3))
    """
    settings, aesthetic = _settings(ctx, dots), aesthetic_of(ctx)
    ends = settings.read("range", lambda value: two_numbers("range", value))
    return scale_from(settings, aesthetic, "text", palette=palettes.steps(aesthetic, ends))


@builtin("scale_shape")
@builtin("scale_linetype")
@builtin("scale_shape_discrete")
@builtin("scale_linetype_discrete")
def pattern(ctx: Context, dots: Dots = NO_DOTS) -> Value:
    """The usual shapes, which are hollow if `solid = FALSE`, or the usual line types.

    > ggplot(mpg, aes(displ, hwy, shape = drv)) + geom_point() + scale_shape(solid = FALSE)
    """
    settings, aesthetic = _settings(ctx, dots), aesthetic_of(ctx)
    is_hollow = aesthetic == "shape" and not settings.get("solid", bool, True)
    palette = (lambda n: palettes.shapes(n, solid=False)) if is_hollow else None
    return scale_from(settings, aesthetic, "text", palette=palette)


@builtin("scale_colour_identity")
@builtin("scale_color_identity")
@builtin("scale_fill_identity")
@builtin("scale_shape_identity")
@builtin("scale_linetype_identity")
@builtin("scale_size_identity")
@builtin("scale_alpha_identity")
def identity(ctx: Context, guide: Literal["none"] = "none") -> Value:
    """Draw a column of colours, shapes or sizes as it is, with no legend.

    > ggplot(data.frame(x = 1:2, k = c("red", "tan")), aes(x, x, fill = k)) + geom_col() +
    +   scale_fill_identity()
    """
    return as_part(ScaleSpec(aesthetic_of(ctx), "literal"), "Scale")
