"""Position scales and limits, and the arguments that all scales share."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal

import numpy as np

from rlite.errors import RError
from rlite.graphics.fonts import Label
from rlite.graphics.grammar.breaks import calendar_breaks
from rlite.graphics.grammar.scales import SECONDS_IN, ScaleSpec, SecondAxis
from rlite.graphics.grammar.table import Kind, Meaning
from rlite.graphics.grammar.transforms import TRANSFORMS
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Doubles, Strings
from rlite.library.ggplot2.guides import guide_of
from rlite.library.ggplot2.layers import make_layer
from rlite.library.ggplot2.parts import Settings, as_part, part_of, standard_name
from rlite.library.ggplot2.variables import dated, literal_of, texts_of, variable_of
from rlite.library.graphics.labels import label_of, labels_of
from rlite.library.rlang.functions import as_function
from rlite.library.scales.transforms import transform_of
from rlite.numerics.arrays import Floats
from rlite.values import NULL, Atomic, Character, Function, List, Value
from rlite.values.attributes import describe
from rlite.values.coercion import doubles

_KINDS: dict[str, Kind] = {"discrete": "text", "date": "date", "datetime": "time"}


def aesthetic_of(ctx: Context) -> str:
    """The aesthetic in the name of the scale function that was called."""
    return standard_name(ctx.generic.split("_")[1])


def _is_function(value: Value) -> bool:
    return isinstance(value, Function) or value.inherits("formula")


def two_numbers(name: str, value: Value) -> list[float]:
    if not isinstance(value, Atomic) or isinstance(value, Character) or len(value) != 2:
        raise RError(f"`{name}` must be two numbers.", f"It is {describe(value)}.")
    return list(doubles(value).tolist())


def _breaks(
    settings: Settings, name: str, kind: Kind
) -> Sequence[Any] | Callable[[float, float], Floats] | None:
    ctx, value = settings.ctx, settings.raw(name)
    if kind in SECONDS_IN and (width := settings.get(f"date_{name}", str)):
        return calendar_breaks(width, SECONDS_IN[kind])
    if value is None or value is NULL:
        return None if value is None else []
    if Meaning(kind).is_discrete:
        return settings.read(name, texts_of)
    if _is_function(value):
        function = as_function(ctx, value)
        return lambda low, high: doubles(ctx.apply(function, dated([low, high], kind)))
    return list(settings.get(name, Doubles))


def _labels(
    settings: Settings, kind: Kind
) -> Sequence[Label] | Mapping[str, Label] | Callable[[Any], Sequence[Label]] | None:
    ctx, value = settings.ctx, settings.raw("labels")
    if kind in SECONDS_IN and (pattern := settings.get("date_labels", str)):
        return lambda breaks: labels_of(ctx, ctx.apply("format", dated(breaks, kind), pattern))
    if value is None:
        return None
    is_discrete = Meaning(kind).is_discrete
    if _is_function(value):
        function = as_function(ctx, value)
        return lambda breaks: labels_of(
            ctx, ctx.apply(function, Character.of(breaks) if is_discrete else dated(breaks, kind))
        )
    labels = labels_of(ctx, value)
    return (
        dict(zip(value.name_list(), labels, strict=True)) if value.names and is_discrete else labels
    )


def _limits(
    ctx: Context, kind: Kind, value: Value
) -> Sequence[Any] | Callable[[Sequence[Any]], Sequence[Any]]:
    is_discrete = Meaning(kind).is_discrete
    read = texts_of if is_discrete else partial(two_numbers, "limits")
    if not _is_function(value):
        return read(value)
    function = as_function(ctx, value)
    return lambda own: read(
        ctx.apply(function, Character.of(own) if is_discrete else dated(own, kind))
    )


def _room(value: Value) -> tuple[float, ...]:
    if len(value) not in (2, 4) or not np.isfinite(doubles(value)).all():
        raise RError("`expand` must be 2 or 4 numbers.", "expansion() makes them.")
    return tuple(np.resize(doubles(value), 4).tolist())


def scale_from(settings: Settings, aesthetic: str, kind: Kind, **own: Any) -> Value:
    """A scale with the arguments that all scales take, and with fields of its own."""
    ctx, title = settings.ctx, settings.raw("name")
    own["limits"] = settings.read("limits", partial(_limits, ctx, kind))
    if Meaning(kind).is_discrete:
        own["drop"] = settings.get("drop", bool)
        own["show_missing"] = settings.get("na.translate", bool)
    else:
        own["minor_breaks"] = _breaks(settings, "minor_breaks", kind)
        own["n_breaks"] = settings.read(
            "n.breaks", lambda _: min(max(settings.get("n.breaks", int), 2), 100)
        )
        own["transform"] = settings.read("transform", transform_of) or own.get("transform")
        if bounded := settings.function("oob"):
            own["out_of_bounds"] = lambda x, ends: doubles(ctx.apply(bounded, x, np.array(ends)))
    if aesthetic in ("x", "y"):
        side = settings.get("position", Literal["bottom", "left", "top", "right"])
        own["opposite"], own["expand"] = side in ("top", "right"), settings.read("expand", _room)
        if not Meaning(kind).is_discrete:
            own["second"] = settings.read(
                "sec.axis", lambda v: part_of(v, SecondAxis, "`sec.axis` must come from sec_axis()")
            )
    else:
        own["missing"] = settings.read(
            "na.value", lambda v: literal_of(ctx, aesthetic, v).values[0]
        )
    own["breaks"], own["labels"] = _breaks(settings, "breaks", kind), _labels(settings, kind)
    own["title"] = None if title is None else label_of(ctx, title)
    own["guide"] = settings.read("guide", guide_of)
    shared = [] if aesthetic in ("x", "y") else settings.get("aesthetics", Strings, [])
    settings.refuse_unread()
    given = {name: value for name, value in own.items() if value is not None}
    names = list(map(standard_name, shared))
    if names not in ([], [aesthetic]) and not {aesthetic, *names} <= {"colour", "fill"}:
        raise RError("Only colour and fill can share a scale's `aesthetics`.")
    scales = [as_part(ScaleSpec(name, kind, **given), "Scale") for name in names or [aesthetic]]
    return scales[0] if len(scales) == 1 else List(scales)


@builtin("scale_x_continuous")
@builtin("scale_y_continuous")
@builtin("scale_x_log10")
@builtin("scale_y_log10")
@builtin("scale_x_sqrt")
@builtin("scale_y_sqrt")
@builtin("scale_x_reverse")
@builtin("scale_y_reverse")
@builtin("scale_x_discrete")
@builtin("scale_y_discrete")
@builtin("scale_x_date")
@builtin("scale_y_date")
@builtin("scale_x_datetime")
@builtin("scale_y_datetime")
def position_scale(ctx: Context, dots: Dots = NO_DOTS) -> Value:
    """An axis, with its `name`, `breaks`, `labels`, `limits`, `expand`, `position` and `guide`.

    Numbers also take `minor_breaks`, `n.breaks`, `transform` and `sec.axis`; dates `date_breaks`
    and `date_labels`; categories `drop` and `na.translate`. Data outside the limits are dropped,
    unless `oob` says otherwise.

    > ggplot(cars, aes(speed, dist)) + geom_point() + scale_y_log10("Feet", breaks = c(5, 20, 80))
    """
    variety = ctx.generic.split("_")[2]
    settings = Settings(ctx, dots.items(), ("name", "breaks"))
    kind, transform = _KINDS.get(variety, "number"), TRANSFORMS.get(variety)
    return scale_from(settings, aesthetic_of(ctx), kind, transform=transform)


@builtin("sec_axis")
@builtin("dup_axis")
def sec_axis(ctx: Context, dots: Dots = NO_DOTS) -> Value:
    """A second axis, in the units that `transform` gives, with its `name`, `breaks` and `labels`.

    `dup_axis` takes from the first axis whatever it is not given.

    > ggplot(cars, aes(speed, dist)) + scale_y_continuous(sec.axis = sec_axis(~ . * 0.3048, "m"))
    """
    settings = Settings(ctx, dots.items(), ("transform", "name", "breaks", "labels"))
    function, is_copy = settings.function("transform"), ctx.generic == "dup_axis"
    if function is None and not is_copy:
        raise RError("Transformation for secondary axes must be a function.")
    settings.values.pop("transform", None)
    fields = {"name": "title", "breaks": "breaks", "labels": "labels"}
    derived = [field for name, field in fields.items() if is_copy and name not in settings.values]

    def convert(x: Floats) -> Floats:
        converted = x if function is None else doubles(ctx.apply(function, x))
        if len(converted) != len(x):
            raise RError("The transformation of a secondary axis must give one value for each.")
        return converted

    own = part_of(scale_from(settings, "x", "number"), ScaleSpec, "")
    return as_part(SecondAxis(convert, own, derived), "AxisSecondary")


def limited(ctx: Context, aesthetic: str, limits: Value) -> Value:
    """The scale that suits some limits."""
    ends, meaning = variable_of(ctx, "limits", limits)
    spec = ScaleSpec(aesthetic, meaning.kind)
    if meaning.is_discrete:
        return as_part(replace(spec, limits=texts_of(limits)), "Scale")
    spec = replace(spec, limits=two_numbers("limits", limits))
    return as_part(
        replace(spec, transform=TRANSFORMS["reverse"]) if ends[0] > ends[1] else spec, "Scale"
    )


@builtin("xlim")
@builtin("ylim")
def axis_limits(ctx: Context, dots: Dots) -> Value:
    """Set the ends of an axis, and drop the data beyond them. NA leaves an end to the data.

    > ggplot(cars, aes(speed, dist)) + geom_point() + xlim(0, NA)
    """
    return limited(ctx, ctx.generic[0], ctx.invoke("c", dots.values))


@builtin("lims")
def lims(ctx: Context, dots: Dots) -> List:
    """Set the limits of several scales, each named by its aesthetic.

    > ggplot(cars, aes(speed, dist)) + geom_point() + lims(x = c(0, 30), y = c(0, 150))
    """
    if "" in dots.names:
        raise RError("All arguments must be named.")
    return List([limited(ctx, standard_name(name), value) for name, value in dots.items()])


@builtin("expand_limits")
def expand_limits(ctx: Context, dots: Dots) -> List:
    """Make the axes reach some values of `x` or `y`.

    > ggplot(cars, aes(speed, dist)) + geom_point() + expand_limits(x = 0)
    """
    if not set(dots.names) <= {"x", "y"}:
        raise RError("rlite's expand_limits() takes only `x` and `y`")
    blank = [("geom", Character.of("blank"))]
    return List([make_layer(Settings(ctx, blank), constants={k: v}) for k, v in dots.items()])


@builtin("expansion")
@builtin("expand_scale")
def expansion(mult: Doubles | None = None, add: Doubles | None = None) -> Floats:
    """The room at the two ends of an axis: a share of its range, and an amount.

    > expansion(mult = c(0, 0.1))
    """
    sides = [np.zeros(1) if part is None else part for part in (mult, add)]
    if any(len(part) not in (1, 2) for part in sides):
        raise RError("`mult` and `add` must be numeric vectors with 1 or 2 elements.")
    return np.column_stack([np.resize(part, 2) for part in sides]).ravel()
