"""Arithmetic, comparison and logic on vectors, with R's recycling, NA and attribute rules."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlite.errors import RError, caution, warn
from rlite.numerics.arrays import Floats, Mask
from rlite.values.attributes import describe, only_shape
from rlite.values.coercion import as_character, as_logical, doubles
from rlite.values.collation import collation_ranks
from rlite.values.combining import concatenate
from rlite.values.grouping import without_repeats
from rlite.values.language import Symbol
from rlite.values.lazy import NumberLabels
from rlite.values.vectors import (
    MAX_INTEGER,
    NA_INTEGER,
    NA_LOGICAL,
    NO_ATTRIBUTES,
    NULL,
    Atomic,
    Attributes,
    Character,
    Double,
    Integer,
    List,
    Logical,
    Value,
    check_length,
)

# Set while the variables of a formula are evaluated, where an NA would silently drop a row.
overflow_to_double: ContextVar[bool] = ContextVar("overflow_to_double", default=False)


def _power(x: Floats, y: Floats) -> Floats:
    if len(y) == 1 and y.item() == 2:
        return x * x
    # `np.power` may miss the last bit, and is many times slower on a negative base.
    result: Floats = np.float_power(x, y)
    if np.count_nonzero(np.isinf(x)) or np.count_nonzero(np.isinf(y)):
        result[(x < 0) & (np.isinf(y) | (np.floor(y) < y))] = np.nan
    return result


def scalar_power(x: float, y: float) -> float:
    """`x^y` for bare numbers. Like `math.pow`, it raises where the rules for vectors must apply."""
    if x < 0 and y % 1 != 0:
        raise ValueError
    return math.pow(x, y)


def _floor_divide(x: NDArray[Any], y: NDArray[Any]) -> NDArray[Any]:
    quotient: NDArray[Any] = np.floor_divide(x, y)
    if quotient.dtype.kind == "f" and np.count_nonzero(infinite := np.isinf(x)):
        return np.where(infinite, x / y, quotient)
    return quotient


ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": _power,
    "%%": np.remainder,
    "%/%": _floor_divide,
}
COMPARISONS: dict[str, np.ufunc] = {
    "==": np.equal,
    "!=": np.not_equal,
    "<": np.less,
    ">": np.greater,
    "<=": np.less_equal,
    ">=": np.greater_equal,
}


def binary(operator: str, x: Value, y: Value) -> Atomic:
    """Any arithmetic, comparison or elementwise logical operator, with no S3 dispatch."""
    if operator in ARITHMETIC:
        return arithmetic(operator, x, y)
    return compare(operator, x, y) if operator in COMPARISONS else logic(operator, x, y)


def arithmetic(operator: str, x: Value, y: Value) -> Atomic:
    if type(x) is Double and type(y) is Double and not x.attrs and not y.attrs:
        left_data, right_data = x.data, y.data
        if len(left_data) == len(right_data) or len(left_data) == 1 or len(right_data) == 1:
            return Double(ARITHMETIC[operator](left_data, right_data))
    left, right = _number(x, "binary"), _number(y, "binary")
    attrs = _result_attributes(left, right) if left.attrs or right.attrs else NO_ATTRIBUTES
    left, right = _recycle(left, right)
    if left.rank < Double.rank > right.rank and operator not in ("/", "^"):
        return _integer_arithmetic(operator, left, right, attrs)
    return Double(ARITHMETIC[operator](doubles(left), doubles(right)), attrs)


def unary(operator: str, x: Value) -> Atomic:
    """`-x`, `+x` or `!x`."""
    if operator == "!":
        if len(x) and (not isinstance(x, Atomic) or isinstance(x, Character)):
            raise RError("invalid argument type", f"! needs TRUE or FALSE, not {describe(x)}.")
        flags = as_logical(x)
        attrs = x.attrs if isinstance(x, Logical) else only_shape(x.attrs)
        return _with_na(flags.data == 0, attrs, flags)
    number = _number(x, "unary")
    if isinstance(number, Logical):
        return arithmetic(operator, Integer.of(0), number)
    # The integer NA is its own negative.
    return number if operator == "+" else number.kind(-number.data, number.attrs)


def compare(operator: str, x: Value, y: Value) -> Logical:
    left, right = _comparable(x, operator), _comparable(y, operator)
    attrs = only_shape(_result_attributes(left, right)) if x.attrs or y.attrs else NO_ATTRIBUTES
    if operator in ("==", "!=") and 1 < len(left) != len(right) > 1 and "dim" not in attrs:
        caution(
            f"{operator} recycles the shorter vector, and compares position by position",
            f"The lengths are {len(left)} and {len(right)}. To test for any of several values, "
            "use %in%.",
        )
    left, right = _recycle(left, right)
    if isinstance(left, Character) or isinstance(right, Character):
        result = _compare_text(operator, as_character(left.bare()), as_character(right.bare()))
    else:
        result = COMPARISONS[operator](left.data, right.data)
    return _with_na(result, attrs, left, right)


def logic(operator: str, x: Value, y: Value) -> Logical:
    """`x & y` or `x | y`, in which a known operand can settle an NA."""
    for operand in (x, y):
        if operand is not NULL and (not isinstance(operand, Atomic) or operand.rank > Double.rank):
            raise RError(
                "operations are possible only for numeric, logical or complex types",
                f"One side of {operator} is {describe(operand)}.",
            )
    attrs = only_shape(_result_attributes(x, y))
    left, right = _recycle(as_logical(x), as_logical(y))
    combine, decisive = (np.bitwise_and, 0) if operator == "&" else (np.bitwise_or, 1)
    data = combine(left.data, right.data)
    if left.has_na() or right.has_na():
        data[left.is_na() | right.is_na()] = NA_LOGICAL
        data[(left.data == decisive) | (right.data == decisive)] = decisive
    return Logical(data, attrs)


def colon(start: float, stop: float) -> Atomic:
    """`start:stop`."""
    if start != start or stop != stop:
        raise RError("NA/NaN argument", "Both ends of a range a:b must be known numbers.")
    length = check_length(abs(stop - start) + 1 + 1e-10)
    step = 1 if stop >= start else -1
    if start % 1 == 0 and max(abs(start), abs(stop)) <= MAX_INTEGER:
        return Integer(np.arange(int(start), int(start) + step * length, step, dtype=np.int32))
    return Double(start + step * np.arange(length, dtype=np.float64))


def _number(x: Value, arity: str) -> Atomic:
    if isinstance(x, Atomic) and x.rank <= Double.rank:
        return x
    if x is NULL and arity == "binary":
        return Integer.of(())
    problem = "non-numeric argument to binary" if arity == "binary" else "invalid argument to unary"
    raise RError(f"{problem} operator", f"Arithmetic needs numbers, but got {describe(x)}.")


def _comparable(x: Value, operator: str) -> Atomic:
    if isinstance(x, Atomic):
        return x
    if isinstance(x, Symbol):
        return Character.of(x.name)
    if x is NULL or (isinstance(x, List) and all(len(item) == 1 for item in x.items)):
        flat = concatenate(x.items if isinstance(x, List) else [])
        if isinstance(flat, Atomic):
            return flat.with_attrs(x.attrs)
    raise RError(
        f"comparison ({operator}) is possible only for atomic and list types",
        f"One side is {describe(x)}.",
    )


def _recycle(x: Atomic, y: Atomic) -> tuple[Atomic, Atomic]:
    """The operands at lengths that numpy can broadcast."""
    x_length, y_length = len(x.data), len(y.data)
    if x_length == y_length or y_length == 1 or x_length == 1:
        return x, y
    length = max(x_length, y_length) if x_length and y_length else 0
    if length and (length % x_length or length % y_length):
        warn(
            "longer object length is not a multiple of shorter object length",
            f"The lengths are {x_length} and {y_length}.",
        )
    elif length:
        shorter, longer = sorted((x, y), key=len)
        # One value for each row of a matrix, as in X * residuals, is meant to be recycled.
        if (longer.dim or ())[:1] != (len(shorter),):
            caution_if_by_row(shorter, length)
    return x.recycled(length), y.recycled(length)


def caution_if_by_row(x: Value, length: int) -> None:
    """Warn if a vector that is about to be recycled is labelled by row, as residuals are."""
    if 1 < len(x) < length and isinstance(x.attrs.get("names"), NumberLabels):
        caution(
            f"values for {len(x)} rows are recycled to {length}",
            "If a fit dropped rows with missing values, fit with na.action = na.exclude.",
        )


def _result_attributes(x: Value, y: Value) -> Attributes:
    """The attributes of each operand that is as long as the result; the first one's win."""
    x_length, y_length = len(x), len(y)
    length = max(x_length, y_length) if x_length and y_length else 0
    if "dim" in x.attrs or "dim" in y.attrs:
        _check_conformable(x, y, length)
    attrs = dict(x.attrs) if x_length == length else {}
    if y_length == length:
        attrs = {**attrs, **y.attrs, **attrs}
    if "dim" in attrs:
        attrs.pop("names", None)
    return attrs


def _check_conformable(x: Value, y: Value, length: int) -> None:
    if x.dim and y.dim and x.dim != y.dim:
        raise RError("non-conformable arrays", f"They are {describe(x)} and {describe(y)}.")
    for operand in (x, y):
        if operand.dim and 1 < len(operand) < length:
            raise RError(
                f"dims [product {len(operand)}] do not match the length of object [{length}]"
            )


def _integer_arithmetic(operator: str, x: Atomic, y: Atomic, attrs: Attributes) -> Atomic:
    divides = operator in ("%%", "%/%")
    exact = ARITHMETIC[operator](x.data.astype(np.int32 if divides else np.int64), y.data)
    unknown = y.data == 0 if divides else np.False_
    for operand in (x, y):
        if operand.has_na():
            unknown = unknown | operand.is_na()
    if len(exact) and max(exact.item(exact.argmax()), -exact.item(exact.argmin())) > MAX_INTEGER:
        overflowed = (np.abs(exact) > MAX_INTEGER) & ~unknown
        if overflowed.any():
            if overflow_to_double.get():
                return Double(ARITHMETIC[operator](doubles(x), doubles(y)), attrs)
            warn("NAs produced by integer overflow", "as.numeric() on one side avoids it.")
            unknown = unknown | overflowed
    data = exact.astype(np.int32, copy=False)
    if unknown is not np.False_ and np.count_nonzero(unknown):
        data[np.broadcast_to(unknown, data.shape)] = NA_INTEGER
    return Integer(data, attrs)


def _compare_text(operator: str, x: Character, y: Character) -> Mask:
    if operator not in ("==", "!="):
        ranks = collation_ranks(Character(np.concatenate([x.data, y.data])))
        result = COMPARISONS[operator](ranks[: len(x)], ranks[len(x) :])
    else:
        codes, x = without_repeats(x) if len(y) == 1 and len(x) > 10_000 else (None, x)
        result = COMPARISONS[operator](x.data, y.data)
        result = result if codes is None else result.take(codes)
    return np.asarray(result)


def _with_na(result: Mask, attrs: Attributes, *operands: Atomic) -> Logical:
    data = result.view(np.int8)
    for operand in operands:
        if operand.has_na():
            data[np.broadcast_to(operand.is_na(), data.shape)] = NA_LOGICAL
    return Logical(data, attrs)
