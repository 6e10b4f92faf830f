"""`object.size`."""

from __future__ import annotations

from typing import Literal, TypeAlias

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles
from rlite.numerics.digits import number_to_text
from rlite.numerics.rounding import round_to
from rlite.values import NULL, Atomic, Call, Character, Closure, Double, List, Value
from rlite.values.grouping import distinct
from rlite.values.lazy import RowNumbers

Standard: TypeAlias = Literal["auto", "legacy", "IEC", "SI"]

_HEADER, _NODE = 48, 56
# R allocates short vectors in these sizes.
_SMALL_SIZES = (0, 8, 16, 32, 48, 64, 128)
_UNITS = {
    "legacy": (1024, ("b", "Kb", "Mb", "Gb", "Tb", "Pb")),
    "IEC": (1024, ("B", "KiB", "MiB", "GiB", "TiB", "PiB")),
    "SI": (1000, ("B", "kB", "MB", "GB", "TB", "PB")),
}


@builtin("object.size")
def object_size(x: Value) -> Double:
    """The bytes that R would use for a value. rlite's own use is much the same for numbers.

    > object.size(mtcars)
    """
    return Double.of(_size(x)).with_class("object_size")


def _size(x: Value) -> int:
    attributes = sum(2 * _NODE + _size(attribute) for attribute in x.attrs.values())
    if isinstance(x, RowNumbers):
        return _vector_size(8)
    if isinstance(x, Character):
        texts = filter(lambda text: text is not None, distinct(x)[1].tolist())
        strings = sum(_vector_size(len(text.encode(errors="replace")) + 1) for text in texts)
        return attributes + _vector_size(8 * len(x)) + strings
    if isinstance(x, Atomic):
        return attributes + _vector_size((8 if isinstance(x, Double) else 4) * len(x))
    if isinstance(x, List):
        return attributes + _vector_size(8 * len(x)) + sum(map(_size, x.items))
    if isinstance(x, Call):
        return attributes + sum(_NODE + _size(part) for part in (x.function, *x.args))
    if isinstance(x, Closure):
        formals = sum(2 * _NODE + _size(default) for default in x.defaults.values())
        return attributes + _NODE + formals + _size(x.body)
    return 0 if x is NULL else _NODE


def _vector_size(content: int) -> int:
    return _HEADER + next((size for size in _SMALL_SIZES if content <= size), -(-content // 8) * 8)


@builtin("format", method="object_size")
def format_size(
    x: Doubles, units: str = "b", standard: Standard = "auto", digits: int = 1
) -> list[str]:
    """A size in `units`, such as "Kb", "MiB" or "auto".

    > format(object.size(numeric(1e5)), units = "auto")
    """
    if standard == "auto":
        standard = "IEC" if units.endswith("iB") else "SI" if units == "kB" else "legacy"
    base, names = _UNITS[standard]
    known = [name.upper() for name in names]
    if units != "auto" and units.upper() not in known:
        raise RError(f"unknown units '{units}'", f"Use auto, {', '.join(names)}.")
    texts = []
    for size in x.tolist():
        fitting = sum(size >= base**power for power in range(1, len(names)))
        power = fitting if units == "auto" else known.index(units.upper())
        number = number_to_text(round_to(np.array([size / base**power]), digits).item(), scipen=15)
        texts.append(f"{number} {'bytes' if names[power] == 'b' else names[power]}")
    return texts


@builtin("print", method="object_size", visible=False)
def print_size(
    ctx: Context,
    x: Double,
    quote: bool = False,
    units: str = "b",
    standard: Standard = "auto",
    digits: int = 1,
) -> Value:
    """Show a size in `units`.

    > print(object.size(mtcars), units = "Kb")
    """
    for text in format_size(x.data, units, standard, digits):
        ctx.write(f'"{text}"\n' if quote else f"{text}\n")
    return x
