"""The check that code gives a row the same value whatever other rows are around it.

Only such code can be evaluated a batch at a time. Arithmetic is known to be so. Anything else, such
as the user's own function, is tried: each batch must agree with parts of itself, and a few rows
from every batch must keep their values when they are put together.
"""

from __future__ import annotations

import operator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlite.errors import RError
from rlite.formula.frame import checked_height
from rlite.formula.memory import ROW_BY_ROW, function_name
from rlite.library.rlite.large_data.opening import some_rows, stacked_rows
from rlite.library.rlite.large_data.scanning import Rows, Scanner
from rlite.numerics.arrays import Indices
from rlite.values import NULL, Call, Character, Closure, List, Symbol, Value
from rlite.values.coercion import as_character, doubles
from rlite.values.factors import is_factor, levels_of
from rlite.values.frames import height

_CONDITIONS = {"==", "!=", "<", ">", "<=", ">=", "&", "|", "!", "is.na"}
_KNOWN = ROW_BY_ROW - {"c", "ns", "bs"} | {"factor"} | _CONDITIONS
_SAMPLE_ROWS = 8


class _Sample(NamedTuple):
    rows: List
    # What the code gave for them among their own batch, or `None` if parts of that disagreed.
    values: NDArray[Any] | None
    levels: list[str]


def depends_on_other_rows(label: str, reason: str) -> RError:
    return RError(
        f"{label} cannot be computed on a dataset, a part at a time",
        f"{reason} Store the result as a column, or write its constants into the formula.",
    )


def library_function_name(scanner: Scanner, call: Call) -> str:
    """The name of the function that is called, or "" if it is the user's own."""
    is_own = bool(call.head) and isinstance(scanner.env.find(call.head), Closure)
    return "" if is_own else function_name(call)


def require_row_by_row(scanner: Scanner, code: Value, label: str) -> None:
    if _is_known(scanner, code):
        return
    checking = scanner.prepare({"code": code, "label": Character.of(label)})
    samples = checking.fold(f"Checking {label}", _try_on_parts, operator.add)
    if not samples:
        return
    values = [sample.values for sample in samples if sample.values is not None]
    if len(values) == len(samples):
        together = scanner.locally(stacked_rows([sample.rows for sample in samples]), [code])
        value = _value_or_null(together)
        if _agrees(value, np.concatenate(values)) and _keeps_order(levels_of(value), samples):
            return
    raise depends_on_other_rows(label, "Its value in a row changes with the other rows.")


def _is_known(scanner: Scanner, code: Value) -> bool:
    if isinstance(code, Symbol):
        return code.name in scanner.columns or len(scanner.env.find(code.name) or NULL) == 1
    if not isinstance(code, Call):
        return len(code) == 1
    # Settling writes levels and bases in as named constants.
    others = (arg for name, arg in code.arguments() if not name or isinstance(arg, Call | Symbol))
    is_known = library_function_name(scanner, code) in _KNOWN
    return is_known and all(_is_known(scanner, arg) for arg in others)


def _try_on_parts(rows: Rows) -> list[_Sample]:
    value, count = rows.value(), height(rows.frame)
    checked_height(as_character(rows.code.at(1)).strings(), [value], count)
    sample = np.unique(np.linspace(0, count - 1, _SAMPLE_ROWS).astype(np.intp))
    chosen = some_rows(rows.frame, sample)
    if height(value) != count:
        return [_Sample(chosen, None, [])]
    whole = _comparable(value)

    def agrees_on(part: Indices) -> bool:
        return _agrees(
            _value_or_null(rows._replace(frame=some_rows(rows.frame, part))), whole[part]
        )

    is_steady = agrees_on(sample[-1:]) and agrees_on(np.arange(count // 2, count)[::-1])
    return [_Sample(chosen, whole[sample] if is_steady else None, levels_of(value).strings())]


def _value_or_null(rows: Rows) -> Value:
    """Code that worked on a whole batch, but fails on other rows, depends on them."""
    try:
        return rows.evaluate([Call("suppressWarnings", rows.code.items[:1])])[0]
    except RError:
        return NULL


def _comparable(value: Value) -> NDArray[Any]:
    is_text = isinstance(value, Character) or is_factor(value)
    cells = as_character(value).data if is_text else doubles(value)
    return cells.reshape((height(value), -1), order="F")


def _agrees(value: Value, expected: NDArray[Any]) -> bool:
    if height(value) != len(expected) or (found := _comparable(value)).shape != expected.shape:
        return False
    if object in (found.dtype, expected.dtype):
        # Where all is missing, `ifelse` gives logical values in place of text.
        return bool(((found == expected) | (_is_missing(found) & _is_missing(expected))).all())
    size = np.abs(expected[np.isfinite(expected)]).max(initial=0.0)
    return np.allclose(found, expected, rtol=1e-11, atol=1e-14 * size, equal_nan=True)


def _is_missing(cells: NDArray[Any]) -> NDArray[np.bool_]:
    missing: NDArray[np.bool_] = np.equal(cells, np.array(None)) | (cells != cells)
    return missing


def _keeps_order(levels: Character, samples: list[_Sample]) -> bool:
    """Whether every batch puts the levels in one order, as sorting by frequency would not."""
    places = {level: place for place, level in enumerate(levels.strings())}
    orders = ([places[level] for level in one.levels if level in places] for one in samples)
    return all(a < b for order in orders for a, b in pairwise(order))
