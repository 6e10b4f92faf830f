"""Saying what type each column has."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Dots, Unsupported
from rlite.library.base.text.text_arguments import map_all_text
from rlite.numerics.arrays import Floats
from rlite.syntax.deparse import deparse_line
from rlite.syntax.literals import quoted
from rlite.values import NA_REAL, NULL, Character, Double, List, Logical, Value
from rlite.values.coercion import as_character, as_list, as_logical
from rlite.values.names import backticked

_LETTERS = {
    "c": "character",
    "i": "integer",
    "n": "number",
    "d": "double",
    "l": "logical",
    "f": "factor",
    "D": "date",
    "T": "datetime",
    "t": "time",
    "?": "guess",
    "_": "skip",
    "-": "skip",
}
# One match for each of many texts that end in NUL. Its group is empty if the text has no number.
_FIRST_NUMBER = re.compile(
    r"[^-.0-9\0]*+(-?(?:[0-9][0-9,]*+\.?|\.[0-9])[0-9,]*+(?:[eE][-+]?[0-9]+|)|)[^\0]*+\0"
)


class Collector(NamedTuple):
    kind: str = "guess"
    format: str = ""
    levels: Value = NULL
    ordered: bool = False


def _collector(value: Value) -> Collector:
    if isinstance(value, List) and value.inherits("collector"):
        pattern, ordered = (value.get(name) or NULL for name in ("format", "ordered"))
        return Collector(
            value.classes[0].removeprefix("collector_"),
            "".join(as_character(pattern).strings()),
            value.get("levels") or NULL,
            bool(as_logical(ordered).is_true().any()),
        )
    code = "".join(as_character(value).strings())
    if code not in _LETTERS and code not in _LETTERS.values():
        raise RError(f"Unknown shortcut: {code}", f"The letters are {' '.join(_LETTERS)}.")
    return Collector(_LETTERS.get(code, code))


def collectors_for(col_types: Value | None, names: list[str]) -> list[Collector]:
    """The collector of each column, from a string of letters, a list, or `cols()`."""
    if col_types is None:
        return [Collector()] * len(names)
    if isinstance(col_types, Character) and len(col_types) == 1 and col_types.names is None:
        col_types = Character.of(list(col_types.strings()[0]))
    given = as_list(col_types).pairs()
    by_name = {name: _collector(value) for name, value in given if name}
    default = by_name.pop(".default", Collector())
    by_name |= zip(names, (_collector(value) for name, value in given if not name), strict=False)
    return [by_name.get(name, default) for name in names]


@builtin("cols")
@builtin("cols_only")
def cols(ctx: Context, columns: Dots) -> List:
    """The types of columns, by name. `.default` gives that of the rest; `cols_only` skips them.

    > readr::read_csv(I("id,x\\n007,2"), col_types = readr::cols(id = "c"))
    """
    rest = [(".default", Character.of("skip"))] if ctx.generic == "cols_only" else []
    pairs = [*columns.items(), *rest]
    return List.of((value for _, value in pairs), [name for name, _ in pairs]).with_class(
        "col_spec"
    )


def spec_of(columns: Iterable[tuple[str, Collector]]) -> List:
    """What `cols` gives, from the collectors that a file was read with."""
    specs = {
        name: List.named(
            {"format": Character.of(pattern), "levels": levels, "ordered": Logical.of(ordered)}
        ).with_class(f"collector_{kind}", "collector")
        for name, (kind, pattern, levels, ordered) in columns
    }
    return List.named(specs).with_class("col_spec")


def spec_lines(spec: Value) -> list[str]:
    calls = []
    for name, value in sorted(as_list(spec).pairs(), key=lambda pair: pair[0] != ".default"):
        kind, pattern, levels, ordered = _collector(value)
        argument = f"format = {quoted(pattern)}" if kind in ("date", "datetime", "time") else ""
        if kind == "factor":
            argument = f"levels = {deparse_line(levels)}, ordered = {str(ordered).upper()}"
            argument += ", include_na = FALSE"
        calls.append(f"  {backticked(name)} = col_{kind}({argument})")
    return ["cols(", *(f"{call}," for call in calls[:-1]), *calls[-1:], ")"]


@builtin("print", method="col_spec", visible=False)
def print_spec(ctx: Context, x: List) -> List:
    """Print the types of columns as the code that gives them."""
    ctx.write("".join(f"{line}\n" for line in spec_lines(x)))
    return x


@builtin("col_character")
@builtin("col_double")
@builtin("col_guess")
@builtin("col_integer")
@builtin("col_logical")
@builtin("col_number")
@builtin("col_skip")
def plain_collector(ctx: Context) -> List:
    """The type of one column, for `cols`.

    > types <- readr::cols(id = readr::col_character())
    """
    return List([]).with_class(ctx.generic.replace("col_", "collector_"), "collector")


@builtin("col_date")
@builtin("col_datetime")
@builtin("col_time")
def time_collector(ctx: Context, format_: str = "") -> List:
    """A column of dates or of times, in a format of `strptime`.

    > types <- readr::cols(day = readr::col_date("%d/%m/%Y"))
    """
    return List.named({"format": Character.of(format_)}).with_class(*plain_collector(ctx).classes)


@builtin("col_factor")
def factor_collector(
    ctx: Context, levels: Value = NULL, ordered: bool = False, include_na: Unsupported = None
) -> List:
    """A column of categories. Without `levels`, they come in the order of first appearance.

    > types <- readr::cols(sex = readr::col_factor(c("f", "m")))
    """
    fields = {"levels": levels, "ordered": Logical.of(ordered)}
    return List.named(fields).with_class(*plain_collector(ctx).classes)


def first_numbers(x: Character) -> Double:
    """The number in each text that starts at its first digit, minus sign or point."""
    return map_all_text(Double, _first_numbers, x)


def _first_numbers(x: Character) -> Floats:
    joined = "\0".join([*x.data.tolist(), ""])
    if joined.count("\0") > len(x):
        joined = "".join(text.replace("\0", " ") + "\0" for text in x.data)
    found = _FIRST_NUMBER.findall(joined)
    if "," in joined:
        found = [number.replace(",", "") for number in found]
    return np.array([float(number) if number else NA_REAL for number in found])
