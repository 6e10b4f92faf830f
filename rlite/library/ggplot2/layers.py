"""Layers as the user writes them: a geom, a statistic and a position, sorted out of one call."""

from __future__ import annotations

from typing import Literal, NamedTuple

from rlite.errors import RError, did_you_mean, warn
from rlite.graphics.fonts import Label
from rlite.graphics.grammar import areas, dots, geoms, lettering
from rlite.graphics.grammar.geoms import Geom
from rlite.graphics.grammar.plot import Layer
from rlite.graphics.grammar.positions import Nudge, Position
from rlite.graphics.grammar.table import Table, Variable, mirror_name
from rlite.library.ggplot2.aesthetics import Aesthetics, aesthetics_of
from rlite.library.ggplot2.parts import Recipe, Settings, as_part
from rlite.library.ggplot2.positions import position_jitter, position_of
from rlite.library.ggplot2.statistics import statistic_recipe
from rlite.library.ggplot2.variables import literal_of
from rlite.library.graphics.labels import label_of
from rlite.library.rlang.quosures import Quosure
from rlite.values import NULL, Atomic, Character, Logical, Value
from rlite.values.coercion import as_logical

_GEOMS: dict[str, type[Geom]] = {
    kind.name: kind
    for kind in (
        *(Geom, geoms.Point, geoms.Path, geoms.Line, geoms.Step, geoms.Segment, geoms.Rug),
        *(
            geoms.SlopedLine,
            geoms.HorizontalLine,
            geoms.VerticalLine,
            lettering.Text,
            lettering.BoxedText,
        ),
        *(areas.Rectangle, areas.Bar, areas.Tile, areas.Polygon, areas.Ribbon, areas.Area),
        *(areas.DensityCurve, areas.FittedLine, areas.LineRange, areas.PointRange, areas.ErrorBar),
        *(areas.CrossBar, areas.Boxplot, areas.ViolinShape, geoms.Contour, areas.Column),
        *(geoms.Arc, geoms.LogTicks, dots.Dots),
    )
} | {"raster": areas.Tile, "function": geoms.Path, "density_2d": geoms.Contour}


class _Usual(NamedTuple):
    geom: str
    stat: str = "identity"
    position: str = "identity"


# What each function makes, where that is not just the geom of its name.
_USUAL = {
    "geom_jitter": _Usual("point", position="jitter"),
    "geom_col": _Usual("col", position="stack"),
    "geom_area": _Usual("area", "align", "stack"),
    "geom_errorbarh": _Usual("errorbar"),
    "geom_freqpoly": _Usual("path", "bin"),
    "geom_density": _Usual("density", "density"),
    "stat_density": _Usual("area", "density", "stack"),
    "stat_summary": _Usual("pointrange", "summary"),
    "stat_ellipse": _Usual("path", "ellipse"),
    **dict.fromkeys(["geom_count", "stat_sum"], _Usual("point", "sum")),
    "stat_summary_bin": _Usual("pointrange", "summary_bin"),
    "geom_dotplot": _Usual("dotplot", "bindot"),
    "annotation_logticks": _Usual("logticks"),
    **{
        f"{kind}_{stat}": _Usual(geom, stat)
        for kind in ("geom", "stat")
        for stat, geom in {
            "bin_2d": "tile",
            "contour": "contour",
            "density_2d": "contour",
            "contour_filled": "polygon",
            "density_2d_filled": "polygon",
        }.items()
    },
    "stat_ecdf": _Usual("step", "ecdf"),
    **dict.fromkeys(["geom_bar", "stat_count"], _Usual("bar", "count", "stack")),
    **dict.fromkeys(["geom_histogram", "stat_bin"], _Usual("bar", "bin", "stack")),
    **dict.fromkeys(["geom_smooth", "stat_smooth"], _Usual("smooth", "smooth")),
    **dict.fromkeys(["geom_boxplot", "stat_boxplot"], _Usual("boxplot", "boxplot", "dodge2")),
    **dict.fromkeys(["geom_violin", "stat_ydensity"], _Usual("violin", "ydensity", "dodge")),
    **dict.fromkeys(["geom_function", "stat_function"], _Usual("path", "function")),
    **dict.fromkeys(["geom_qq", "stat_qq"], _Usual("point", "qq")),
    **dict.fromkeys(["geom_qq_line", "stat_qq_line"], _Usual("abline", "qq_line")),
}
_OLD_ARGUMENTS = {"errorbar": {"height": "width"}, "label": {"label.size": "linewidth"}}


class LayerSpec(NamedTuple):
    """A layer that has yet to meet its data. `template` has all that does not depend on them."""

    template: Layer
    statistic: Recipe
    mapping: Aesthetics
    data: Value | None
    inherits: bool
    # The aesthetics that its geom and its statistic know.
    understood: frozenset[str]
    # Values that stand in for data and a mapping, as in an annotation.
    constants: dict[str, Value] | None = None


def _modern(name: str) -> str:
    """A name with "_2d" where it may have "2d"."""
    return name.replace("_2d", "2d").replace("2d", "_2d")


def _part_style(settings: Settings, part: str, *aesthetics: str) -> Table:
    """The look that arguments such as `outlier.colour` give to one part of a geom."""
    given = {name: settings.get(f"{part}.{name}", Value) for name in aesthetics}
    return {
        name: literal_of(settings.ctx, name, value).values[:1]
        for name, value in given.items()
        if value is not None
    }


def _geom(name: str, settings: Settings) -> Geom:
    if name not in _GEOMS:
        hint = did_you_mean(name, _GEOMS) or f"rlite has {', '.join(_GEOMS)}."
        raise RError(f'Can\'t find geom called "{name}".', hint)
    kind, ctx = _GEOMS[name], settings.ctx
    ready: dict[str, object] = {}
    if issubclass(kind, lettering.Text):

        def typeset(text: str) -> Label:
            return label_of(ctx, ctx.apply("str2lang", text)) if text else ""

        ready["typeset"] = typeset if settings.get("parse", bool) else None
    if kind is areas.Boxplot:
        ready["outlier_style"] = _part_style(settings, "outlier", *geoms.POINT)
    if kind is areas.ViolinShape:
        if "draw_quantiles" in settings.values:
            settings.rename("draw_quantiles", "quantiles")
            settings.values.setdefault("quantile.linetype", Character.of("solid"))
        ready["quantile_style"] = _part_style(settings, "quantile", *geoms.LINE)
    return settings.configure(kind, **ready)


def _position(settings: Settings, usual: str, geom: Geom) -> Position:
    ctx, asked = settings.ctx, settings.get("position", Value)
    shorthand: Position | None = None
    if settings.owner == "geom_jitter":
        if (sizes := (settings.get("width", float), settings.get("height", float))) != (None, None):
            shorthand = position_of(ctx, position_jitter(ctx, *sizes))
    elif isinstance(geom, lettering.Text):
        nudge = Nudge(settings.get("nudge_x", float, 0.0), settings.get("nudge_y", float, 0.0))
        shorthand = None if nudge == Nudge() else nudge
    if shorthand is not None and asked is not None:
        raise RError("Both `position` and its shorthand arguments are supplied.", "Use only one.")
    return shorthand or position_of(ctx, Character.of(usual) if asked is None else asked)


def _understood(geom: Geom, stat: str) -> frozenset[str]:
    names = {"group", *geom.required, *geom.optional, *geom.defaults}
    if stat != "identity":
        # The statistic's arguments are not aesthetics.
        names -= {"binwidth"}
        names |= {"sample"} if stat.startswith("qq") else {"x", "y", "weight"}
        names |= {"z"} if stat.startswith("contour") else set()
    return frozenset(names | set(map(mirror_name, names)) if geom.turns else names)


def _flag_or_none(value: Value) -> bool | None:
    if not isinstance(value, Atomic) or len(value) != 1 or value.names:
        raise RError("`show.legend` must be TRUE, FALSE or NA.", "guides() hides one legend.")
    answer: bool | None = as_logical(value).tolist()[0]
    return answer


def make_layer(
    settings: Settings,
    mapping: Value | None = None,
    data: Value | None = None,
    constants: dict[str, Value] | None = None,
) -> Value:
    """The layer for a call of the function that `settings` came to."""
    ctx, owner = settings.ctx, settings.owner
    usual = _USUAL.get(_modern(owner), _Usual(owner.removeprefix("geom_")))
    stat, aesthetics = _modern(settings.get("stat", str, usual.stat)), aesthetics_of(ctx, mapping)
    geom = _geom(_modern(settings.get("geom", str, usual.geom)), settings)
    if owner == "geom_freqpoly":
        settings.values.setdefault("pad", Logical.of(True))
    for old, new in _OLD_ARGUMENTS.get(geom.name, {}).items():
        settings.rename(old, new)
    understood = _understood(geom, stat)
    if "linewidth" in understood and "size" not in understood:
        # Older scripts set the width of lines by `size`.
        understood |= {"size"}
    position, recipe = _position(settings, usual.position, geom), statistic_recipe(stat, settings)
    fixed: dict[str, Variable] = {}
    for name in sorted(understood.difference(constants or ())):
        if (value := settings.raw(name)) is not None and value is not NULL:
            fixed[name] = literal_of(ctx, name, value)
    if "size" in fixed and "size" not in geom.defaults:
        fixed.setdefault("linewidth", fixed.pop("size"))
    if "group" in fixed:
        constant = settings.values["group"]
        aesthetics = {**aesthetics, "group": Quosure(constant, ctx.env)}
        del fixed["group"]
    orientation = (
        settings.get("orientation", Literal["x", "y"])
        if geom.turns or stat != "identity" or geom.name == "line"
        else None
    )
    glyph = settings.get("key_glyph", str)
    template = Layer(
        geom, {}, 0, position=position, fixed=fixed,
        flipped=None if orientation is None else orientation == "y",
        in_legend=settings.read("show.legend", _flag_or_none),
        key_geom=None if glyph is None else _geom(glyph, Settings(ctx, [])),
        warns_of_missing=not settings.get("na.rm", bool),
    )  # fmt: skip
    is_reference = owner in ("geom_abline", "geom_hline", "geom_vline")
    inherits = settings.get("inherit.aes", bool, not is_reference) and constants is None
    settings.warn_of_unread()
    if unknown := [name for name in aesthetics if name not in understood and geom.name != "blank"]:
        warn(
            f"Ignoring unknown aesthetics: {' and '.join(unknown)}",
            did_you_mean(unknown[0], understood),
        )
    spec = LayerSpec(template, recipe, aesthetics, data, inherits, understood, constants)
    return as_part(spec, "Layer")
