"""The graphical parameters and frame arguments that plotting functions take through `...`."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterable
from typing import Any, TypeVar

import numpy as np

from rlite.errors import RError, did_you_mean, warn
from rlite.graphics.axes import BOX_TYPES
from rlite.graphics.canvas import Canvas
from rlite.graphics.colours import Colours
from rlite.graphics.fonts import Family, Label
from rlite.graphics.frame import Frame, Limits
from rlite.graphics.primitives import Paint
from rlite.graphics.style import Style
from rlite.graphics.symbols import LINE_TYPES, NO_SYMBOL, dashes
from rlite.graphics.ticks import TickRule
from rlite.interpreter.parameters import Context
from rlite.library.graphics.labels import label_of
from rlite.library.grDevices.colours import colours_of, one_colour
from rlite.library.grDevices.devices import current_canvas
from rlite.numerics.arrays import Floats, Indices
from rlite.values import Atomic, Character, List, Logical, Value
from rlite.values.attributes import describe
from rlite.values.coercion import as_logical, doubles
from rlite.values.grouping import distinct
from rlite.values.language import Expression
from rlite.wording import counted

_T = TypeVar("_T")
_D = TypeVar("_D")

_PLAIN_FRAME = Frame()
_MOST_TICKS = 10_000
_LARGEST_SIZE = 1000
_FAMILIES: dict[str, Family] = {
    "": "sans", "sans": "sans", "helvetica": "sans", "arial": "sans",
    "serif": "serif", "times": "serif", "times new roman": "serif",
    "mono": "mono", "courier": "mono", "courier new": "mono",
}  # fmt: skip


class _InvalidValueError(RError):
    """A value that a parameter cannot take. Whoever knows the parameter's name adds it."""

    def __init__(self, hint: str) -> None:
        super().__init__("invalid value specified for a graphical parameter", hint)


def numbers(value: Value, count: int | None = None, low: float = -math.inf) -> Floats:
    """A copy of some numbers. If `count` is given there are that many, and they are finite."""
    if not isinstance(value, Atomic) or isinstance(value, Character):
        raise _InvalidValueError(f"It takes numbers, not {describe(value)}.")
    found = doubles(value).copy()
    if count is not None and not (len(found) == count and np.isfinite(found).all()):
        raise _InvalidValueError(f"It takes {counted(count, 'finite number')}.")
    if np.any(found < low):
        raise _InvalidValueError(f"It cannot be less than {low:g}.")
    return found


def number(value: Value) -> float:
    return float(numbers(value)[0])


def finite_number(value: Value) -> float:
    return float(numbers(value.recycled(1) if isinstance(value, Atomic) else value, 1)[0])


def sizes_of(value: Value) -> Floats:
    """Multiples of a usual size. A missing or negative one is zero, which hides a thing."""
    given = doubles(value) if isinstance(value, Character) else numbers(value)
    return np.fmin(np.fmax(given, 0), _LARGEST_SIZE)


def _size(value: Value) -> float:
    return float(sizes_of(value)[0])


def flag(value: Value) -> bool:
    answer = as_logical(value).tolist()[0] if isinstance(value, Atomic) else None
    if answer is None:
        raise _InvalidValueError("It takes TRUE or FALSE.")
    return bool(answer)


def text(value: Value) -> str:
    if not isinstance(value, Character):
        raise _InvalidValueError(f"It takes text, not {describe(value)}.")
    return value.strings()[0]


def letter(choices: Collection[str]) -> Callable[[Value], str]:
    def read(value: Value) -> str:
        if (first := text(value)[:1].lower()) not in choices or not first:
            raise _InvalidValueError(f"It takes one of {', '.join(map(repr, choices))}.")
        return first

    return read


def _numbered(*names: Any) -> Callable[[Value], Any]:
    """A reader of one of some choices, by name or by its number from 0."""

    def read(value: Value) -> Any:
        if isinstance(value, Character) and text(value) in names:
            return text(value)
        if not isinstance(value, Character) and number(value) in range(len(names)):
            return names[int(number(value))]
        raise _InvalidValueError(f"It takes one of {', '.join(map(repr, names))}.")

    return read


def symbols_of(value: Value) -> Indices:
    if isinstance(value, Character):
        groups, marks = distinct(value)
        return np.array([ord(mark[0]) if mark else NO_SYMBOL for mark in marks.tolist()])[groups]
    # A negative number is a Unicode code point.
    codes = np.abs(numbers(value))
    return np.where(codes < 0xD800, codes, NO_SYMBOL).astype(np.intp)


def line_types_of(value: Value) -> tuple[str, ...]:
    if isinstance(value, Character):
        names = tuple(value.strings("blank"))
        for name in set(names):
            dashes(name)
        return names
    codes = np.nan_to_num(np.trunc(numbers(value)), posinf=0, neginf=0)
    codes = np.where(codes > 0, (codes - 1) % (len(LINE_TYPES) - 1) + 1, 0)
    return tuple(np.array(list(LINE_TYPES), dtype=object)[codes.astype(np.intp)])


def faces_of(value: Value) -> tuple[int, ...]:
    return tuple(np.clip(np.nan_to_num(numbers(value)), 1, 5).astype(int).tolist())


def family_of(value: Value) -> Family:
    name = text(value) if len(value) else ""
    if name.lower() not in _FAMILIES:
        warn(f"font family '{name}' not found", "The families are sans, serif and mono.")
    return _FAMILIES.get(name.lower(), "sans")


def _clipping(value: Value) -> bool | None:
    return None if isinstance(value, Atomic) and value.has_na() else flag(value)


def tick_rule_of(value: Value) -> TickRule:
    first, last, count = numbers(value, 3).tolist()
    if not 1 <= abs(count) <= _MOST_TICKS:
        raise _InvalidValueError(f"Its third number is a count, from 1 to {_MOST_TICKS}.")
    return TickRule(first, last, int(count))


def _tick_counts(value: Value) -> tuple[int, ...]:
    return tuple(np.minimum(numbers(value, 3, low=1), _MOST_TICKS).astype(int).tolist())


_PARTS = "axis", "lab", "main", "sub"
_COLOURS = {"col", "bg"}
_SINGLE_COLOURS = {"fg", *(f"col.{part}" for part in _PARTS)}
_READERS: dict[str, Callable[[Value], object]] = {
    "pch": symbols_of,
    "cex": sizes_of,
    "lwd": sizes_of,
    "lty": line_types_of,
    "font": faces_of,
    "lend": _numbered("round", "butt", "square"),
    "ljoin": _numbered("round", "mitre", "bevel"),
    "family": family_of,
    "xpd": _clipping,
    "ann": flag,
    "bty": letter(BOX_TYPES),
    "las": _numbered(0, 1, 2, 3),
    "mgp": lambda value: tuple(numbers(value, 3).tolist()),
    "lab": _tick_counts,
    **dict.fromkeys(["lheight", "adj", "srt"], finite_number),
    **dict.fromkeys(["tcl", "tck"], number),
    **dict.fromkeys(["xaxs", "yaxs"], letter("ri")),
    **dict.fromkeys(["xaxt", "yaxt"], letter("sltn")),
    **dict.fromkeys(["xaxp", "yaxp"], tick_rule_of),
    **{f"cex.{part}": _size for part in _PARTS},
    **{f"font.{part}": lambda value: faces_of(value)[0] for part in _PARTS},
}
STYLE_PARAMETERS = frozenset({*_READERS, *_COLOURS, *_SINGLE_COLOURS})
_FRAME_ARGUMENTS = "main", "sub", "xlab", "ylab", "xlim", "ylim", "log", "asp", "axes", "frame.plot"
# R takes these without a word wherever `...` goes, as functions pass it on to one another.
_PASSED_ALONG = frozenset(
    [*_FRAME_ARGUMENTS, "type", "plot", "mar", "oma", "mfrow", "mfcol", "new", "pty", "ask", "mex"]
)


def read_as(name: str, reader: Callable[[Value], _T], value: Value) -> _T:
    """What a reader makes of a value, with the parameter's name in any complaint."""
    try:
        return reader(value)
    except _InvalidValueError as error:
        message = f'invalid value specified for graphical parameter "{name}"'
        raise RError(message, error.hint) from None


def with_parameter(ctx: Context, style: Style, name: str, value: Value) -> Style:
    """A style with one of the `STYLE_PARAMETERS` set. An empty value changes nothing."""
    if not len(value):
        return style
    if name in _COLOURS:
        setting: object = colours_of(ctx, value)
    elif name in _SINGLE_COLOURS:
        setting = one_colour(ctx, value)
    else:
        setting = read_as(name, _READERS[name], value)
    if name == "tcl":
        style = style._replace(tck=math.nan)
    return style.but(**{name.replace(".", "_"): setting})


def limits_of(value: Value) -> Limits:
    limits = numbers(value).tolist()
    if len(limits) != 2:
        raise _InvalidValueError(f"It takes two numbers, not {len(limits)}.")
    return limits[0], limits[1]


def _log_axes(value: Value) -> str:
    if not set(text(value)) <= set("xy"):
        raise RError(f'invalid "log={text(value)}" specification', 'It is "x", "y" or "xy".')
    return text(value)


class Arguments:
    """The named arguments of a plotting call. Each is taken once; `style` takes the rest."""

    def __init__(self, ctx: Context, items: Iterable[tuple[str, Value]] = ()) -> None:
        self.ctx = ctx
        self.values: dict[str, Value] = {}
        for name, value in items:
            if not name:
                raise RError(
                    "unused argument", f"Give a name to the one that is {describe(value)}."
                )
            full = [each for each in _FRAME_ARGUMENTS if each.startswith(name)]
            self.values[full[0] if len(full) == 1 else name] = value

    @property
    def canvas(self) -> Canvas:
        """Asked for only to draw, so that `plot = FALSE` opens no device."""
        return current_canvas(self.ctx)

    def copy(self) -> Arguments:
        return Arguments(self.ctx, self.values.items())

    def add(self, **formals: Value | None) -> Arguments:
        """Include parameters that the function lists as formals of its own."""
        self.values |= {name: value for name, value in formals.items() if value is not None}
        return self

    def take(self, name: str) -> Value | None:
        """An argument, unless it is absent or empty."""
        value = self.values.pop(name, None)
        return value if value is not None and len(value) else None

    def read(self, name: str, reader: Callable[[Value], _T], default: _D) -> _T | _D:
        value = self.take(name)
        return default if value is None else read_as(name, reader, value)

    def colours(self, name: str, default: Colours) -> Colours:
        return self.read(name, lambda value: colours_of(self.ctx, value), default)

    def label(self, name: str) -> Label | None:
        """A title, which as a list carries its own `cex`, `col` and `font`."""
        value = self.values.pop(name, None)
        if value is None or (not len(value) and name != "main"):
            return None
        if isinstance(value, List) and not isinstance(value, Expression) and len(value):
            part = name.removeprefix("x").removeprefix("y")
            self.values |= {f"{key}.{part}": item for key, item in value.pairs()[1:]}
            value = value.at(0)
        return label_of(self.ctx, value)

    def frame(self, defaults: Frame = _PLAIN_FRAME, can_add: bool = False) -> Frame:
        """The titles, ranges and so on that were given, with `defaults` for the rest."""
        return Frame(
            main=self.label("main"),
            sub=self.label("sub"),
            xlab=self.label("xlab"),
            ylab=self.label("ylab"),
            xlim=self.read("xlim", limits_of, None),
            ylim=self.read("ylim", limits_of, None),
            log=self.read("log", _log_axes, defaults.log),
            asp=self.read("asp", number, None),
            axes=self.read("axes", flag, defaults.axes),
            box=self.read("frame.plot", flag, None),
            add=self.read("add", flag, defaults.add) if can_add else defaults.add,
            x_gap=self.read("xgap.axis", finite_number, None),
            y_gap=self.read("ygap.axis", finite_number, None),
        ).otherwise(defaults)

    def paint(self, fill: Colours = None) -> Paint:
        """`col`, `border`, `density` and `angle`, as shapes take them."""
        density = self.read("density", numbers, None)
        fill = self.colours("col", fill if density is None else None)
        border = self.values.get("border")
        edge: Colours = self.canvas.style.fg if fill is None or density is None else fill
        if isinstance(border, Logical) and border.tolist() == [True]:
            del self.values["border"]
        edge = self.colours("border", edge)
        return Paint(fill, edge, density, self.read("angle", numbers, 45.0))

    def known_style(self) -> Style:
        """The style, where arguments that are not parameters are meant for a panel function."""
        known = [item for item in self.values.items() if item[0] in STYLE_PARAMETERS]
        return Arguments(self.ctx, known).style()

    def style(self, **defaults: object) -> Style:
        """The device's style, then `defaults`, then what was given."""
        style = self.canvas.style.but(**defaults)
        while self.values:
            name = next(iter(self.values))
            value = self.values.pop(name)
            if name in STYLE_PARAMETERS:
                style = with_parameter(self.ctx, style, name, value)
            elif name not in _PASSED_ALONG:
                hint = did_you_mean(name, [*STYLE_PARAMETERS, *_FRAME_ARGUMENTS])
                warn(f'"{name}" is not a graphical parameter', hint)
        return style
