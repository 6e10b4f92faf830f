"""R's vectors as the columns of a layer, and back."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

import numpy as np

from rlite.errors import RError, did_you_mean
from rlite.graphics.colours import colour_name
from rlite.graphics.grammar.lettering import INWARD, OUTWARD
from rlite.graphics.grammar.table import Column, Kind, Level, Meaning, Variable
from rlite.interpreter.parameters import Context
from rlite.library.base.frames.factors import factor_of
from rlite.library.graphics.arguments import family_of, line_types_of, symbols_of
from rlite.library.graphics.labels import labels_of
from rlite.library.grDevices.colours import colours_of
from rlite.values import Atomic, Character, Double, Function, List, Logical, Value
from rlite.values.attributes import describe
from rlite.values.coercion import as_character, doubles
from rlite.values.conversion import from_array
from rlite.values.factors import codes_of, is_factor, levels_of, make_factor
from rlite.values.vectors import with_na

_Reader: TypeAlias = Callable[[Context, Value], Column]

_FACES = {"plain": 1, "bold": 2, "italic": 3, "bold.italic": 4, "oblique": 3}
_ALIGNMENTS = {
    "left": 0,
    "bottom": 0,
    "center": 0.5,
    "centre": 0.5,
    "middle": 0.5,
    "right": 1,
    "top": 1,
    "inward": INWARD,
    "outward": OUTWARD,
}
_SHAPES = {
    "square open": 0, "circle open": 1, "triangle open": 2, "plus": 3, "cross": 4,
    "diamond open": 5, "triangle down open": 6, "square cross": 7, "asterisk": 8, "square": 15,
    "circle small": 16, "triangle": 17, "diamond": 18, "circle": 19, "bullet": 20,
    "circle filled": 21, "square filled": 22, "diamond filled": 23, "triangle filled": 24,
    "triangle down filled": 25,
}  # fmt: skip
# These are used as they are even when they are mapped.
_UNSCALED = ("label", "hjust", "vjust", "fontface", "family")


def _vector(name: str, value: Value) -> Atomic:
    if not isinstance(value, Atomic):
        hint = "Is a column's name misspelt?" if isinstance(value, Function) else ""
        raise RError(f"Aesthetic `{name}` must be a vector, not {describe(value)}.", hint)
    return value


def categories_of(ctx: Context, value: Value) -> Variable:
    """Any vector as a discrete variable. NA is a category of its own."""
    factor = factor_of(ctx, value)
    codes, levels = codes_of(factor), tuple(levels_of(factor).tolist())
    if len(codes) and codes.min() < 0:
        codes, levels = np.where(codes < 0, len(levels), codes), (*levels, None)
    kind: Kind = (
        "ordered"
        if value.inherits("ordered")
        else "text"
        if isinstance(value, Character)
        else "factor"
    )
    return Variable(codes, Meaning(kind, levels))


def variable_of(ctx: Context, name: str, value: Value) -> Variable:
    """The values that an aesthetic is mapped to."""
    if name in _UNSCALED or (value.inherits("AsIs") and name in _READERS):
        return literal_of(ctx, name, value)
    value = _vector(name, ctx.apply("as.POSIXct", value) if value.inherits("POSIXlt") else value)
    if name == "group" or is_factor(value) or isinstance(value, Character | Logical):
        is_blank = isinstance(value, Logical) and name != "group" and value.is_na().all()
        if not is_blank and not (name == "weight" and isinstance(value, Logical)):
            return categories_of(ctx, value)
    kind: Kind = (
        "date" if value.inherits("Date") else "time" if value.inherits("POSIXct") else "number"
    )
    return Variable(doubles(value), Meaning(kind))


def _by_name(names: Mapping[str, float]) -> _Reader:
    """A reader of numbers, which also have these names."""

    def read(ctx: Context, value: Value) -> Column:
        if not isinstance(value, Character) and not is_factor(value):
            return doubles(value)
        words = as_character(value).strings()
        if unknown := sorted(set(words) - set(names)):
            hint = did_you_mean(unknown[0], names) or f"It takes {', '.join([*names, 'a number'])}."
            raise RError(f"invalid value '{unknown[0]}' for an aesthetic", hint)
        return np.array([names[word] for word in words], dtype=np.float64)

    return read


def _shapes(ctx: Context, value: Value) -> Column:
    if isinstance(value, Character) and any(len(word) > 1 for word in value.strings("")):
        return _by_name(_SHAPES)(ctx, value).astype(np.intp)
    return symbols_of(value)


def _labels(ctx: Context, value: Value) -> Column:
    labels = labels_of(ctx, value)
    column = np.fromiter(labels, object, len(labels))
    if isinstance(value, Atomic):
        column[value.is_na()] = None
    return column


def _families(ctx: Context, value: Value) -> Column:
    names = as_character(value).strings("")
    found = {name: family_of(Character.of(name)) for name in set(names)}
    return np.array([found[name] for name in names], dtype=object)


_READERS: dict[str, _Reader] = {
    **dict.fromkeys(["colour", "fill"], colours_of),
    **dict.fromkeys(["hjust", "vjust"], _by_name(_ALIGNMENTS)),
    **dict.fromkeys(["size", "linewidth", "alpha", "stroke"], _by_name({})),
    "linetype": lambda ctx, value: np.array(line_types_of(value), dtype=object),
    "shape": _shapes,
    "label": _labels,
    "fontface": _by_name(_FACES),
    "family": _families,
}


def literal_of(ctx: Context, name: str, value: Value) -> Variable:
    """Colours, shapes and the like, to be drawn as they are."""
    if name not in _READERS:
        return variable_of(ctx, name, value)
    value = value if name == "label" else _vector(name, value)
    return Variable(_READERS[name](ctx, value), Meaning("literal"))


def texts_of(value: Value) -> list[Level]:
    return as_character(value).tolist()


def dated(values: Sequence[float] | Column, kind: Kind) -> Value:
    """Numbers with the class of the dates or times that they stand for."""
    numbers = Double(np.asarray(values, dtype=np.float64))
    if kind == "time":
        return numbers.with_class("POSIXct", "POSIXt").with_attr("tzone", Character.of("UTC"))
    return numbers.with_class("Date") if kind == "date" else numbers


def column_value(column: Column, meaning: Meaning | None = None) -> Value:
    """A column of a layer as an R vector."""
    if meaning is not None and meaning.is_discrete:
        return make_factor(column.astype(np.intp), Character.of(meaning.levels))
    if column.dtype == np.uint32:
        codes, places = np.unique(column, return_inverse=True)
        names = [colour_name(code) if code & 0xFF else None for code in codes.tolist()]
        return Character.of(names).take(places)
    if column.dtype == np.float64:
        return Double(with_na(column))
    if column.dtype != object:
        return from_array(np.ascontiguousarray(column))
    if len(column) and isinstance(column[0], np.ndarray):
        return List([Double(values) for values in column])
    return Character.of([getattr(label, "text", label) for label in column])
