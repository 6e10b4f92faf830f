"""Roots, logarithms and trigonometry, element by element."""

import math
from collections.abc import Callable
from typing import Annotated

import numpy as np

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.numerics.arrays import Floats
from rlite.values import Atomic, Character, Double, Integer, Value
from rlite.values.attributes import describe
from rlite.values.coercion import as_double, as_integer, doubles
from rlite.values.vectors import common_length, restore_na

_FEW, _LARGEST_EXPONENT = 200, 709


def _numbers(x: Value) -> Atomic:
    if not isinstance(x, Atomic) or isinstance(x, Character) or x.inherits("factor"):
        raise RError("non-numeric argument to mathematical function", f"It is {describe(x)}.")
    return x


Numbers = Annotated[Atomic, _numbers]


def map_numbers(function: Callable[[Floats], Floats], x: Atomic) -> Double:
    """A function of each element, with the attributes of `x` and R's warning for a new NaN."""
    data = doubles(x)
    result = Double(function(data), x.attrs)
    return _with_na_restored(result, data) if result.has_na() else result


def map_pairs(function: Callable[[Floats, Floats], Floats], x: Atomic, y: Atomic) -> Double:
    """The same for a function of two vectors, the shorter of them recycled."""
    length = common_length(x, y)
    first, second = as_double(x).recycled(length).data, as_double(y).recycled(length).data
    result = Double(function(first, second), (x if len(x) == length else y).attrs)
    return _with_na_restored(result, first, second) if result.has_na() else result


def _with_na_restored(result: Double, *inputs: Floats) -> Double:
    fresh = result.is_na() & ~np.any([np.isnan(data) for data in inputs], axis=0)
    if fresh.any():
        at = int(fresh.argmax())
        given = " and ".join(f"{data[at]:g}" for data in inputs)
        warn("NaNs produced", f"The function has no value at {given} (element {at + 1}).")
    return Double(restore_na(result.data, *inputs), result.attrs)


@builtin("abs", group="Math", scalar=abs)
def absolute_value(x: Numbers) -> Atomic:
    """The size of each number, without its sign.

    > abs(c(-2, 3))
    """
    if isinstance(x, Double):
        return Double(np.abs(x.data), x.attrs)
    # NA is the one integer that has no positive twin, so it stays as it is.
    return Integer(np.abs(as_integer(x).data), x.attrs)


@builtin("log", group="Math", scalar=math.log)
def log(x: Numbers, base: Numbers | None = None) -> Double:
    """Logarithms: natural ones, unless a `base` is given.

    > log(c(1, 100), base = 10)
    """
    return map_numbers(np.log, x) if base is None else map_pairs(_log_to_base, x, base)


def _log_to_base(x: Floats, base: Floats) -> Floats:
    if (base == 10).all():
        return np.log10(x)
    return np.log2(x) if (base == 2).all() else np.log(x) / np.log(base)


@builtin("atan2")
def atan2(y: Numbers, x: Numbers) -> Double:
    """The angle from the x axis to the point (`x`, `y`), in radians.

    > atan2(1, -1)
    """
    return map_pairs(np.arctan2, y, x)


@builtin("sign", group="Math")
def sign(x: Numbers) -> Double:
    """1 for a positive number, -1 for a negative one, and 0 for zero.

    > sign(c(-2, 0, 3))
    """
    return map_numbers(np.sign, x)


@builtin("sqrt", group="Math", scalar=math.sqrt)
def sqrt(x: Numbers) -> Double:
    """Square roots.

    > sqrt(c(4, 2))
    """
    return map_numbers(np.sqrt, x)


@builtin("exp", group="Math", scalar=math.exp)
def exp(x: Numbers) -> Double:
    """The number e to the power of each element.

    > exp(1)
    """
    return map_numbers(_exp, x)


def _exp(x: Floats) -> Floats:
    """numpy's last bit is not always the C library's, which R has, and `nls` magnifies it."""
    if 0 < len(x) <= _FEW and x.max() < _LARGEST_EXPONENT:
        return np.fromiter(map(math.exp, x.tolist()), float, len(x))
    return np.exp(x)


@builtin("expm1", group="Math", scalar=math.expm1)
def expm1(x: Numbers) -> Double:
    """`exp(x) - 1`, accurate when `x` is near 0.

    > expm1(1e-10)
    """
    return map_numbers(np.expm1, x)


@builtin("log1p", group="Math", scalar=math.log1p)
def log1p(x: Numbers) -> Double:
    """`log(1 + x)`, accurate when `x` is near 0.

    > log1p(1e-10)
    """
    return map_numbers(np.log1p, x)


@builtin("log2", group="Math", scalar=math.log2)
def log2(x: Numbers) -> Double:
    """Logarithms to base 2.

    > log2(8)
    """
    return map_numbers(np.log2, x)


@builtin("log10", group="Math", scalar=math.log10)
def log10(x: Numbers) -> Double:
    """Logarithms to base 10.

    > log10(1000)
    """
    return map_numbers(np.log10, x)


@builtin("sin", group="Math", scalar=math.sin)
def sin(x: Numbers) -> Double:
    """The sine of an angle in radians.

    > sin(pi / 6)
    """
    return map_numbers(np.sin, x)


@builtin("cos", group="Math", scalar=math.cos)
def cos(x: Numbers) -> Double:
    """The cosine of an angle in radians.

    > cos(pi)
    """
    return map_numbers(np.cos, x)


@builtin("tan", group="Math", scalar=math.tan)
def tan(x: Numbers) -> Double:
    """The tangent of an angle in radians.

    > tan(pi / 4)
    """
    return map_numbers(np.tan, x)


@builtin("asin", group="Math", scalar=math.asin)
def asin(x: Numbers) -> Double:
    """The inverse sine, in radians.

    > asin(sqrt(0.25))
    """
    return map_numbers(np.arcsin, x)


@builtin("acos", group="Math", scalar=math.acos)
def acos(x: Numbers) -> Double:
    """The inverse cosine, in radians.

    > acos(-1)
    """
    return map_numbers(np.arccos, x)


@builtin("atan", group="Math", scalar=math.atan)
def atan(x: Numbers) -> Double:
    """The inverse tangent, in radians.

    > atan(1)
    """
    return map_numbers(np.arctan, x)


@builtin("sinh", group="Math", scalar=math.sinh)
def sinh(x: Numbers) -> Double:
    """The hyperbolic sine.

    > sinh(1)
    """
    return map_numbers(np.sinh, x)


@builtin("cosh", group="Math", scalar=math.cosh)
def cosh(x: Numbers) -> Double:
    """The hyperbolic cosine.

    > cosh(1)
    """
    return map_numbers(np.cosh, x)


@builtin("tanh", group="Math", scalar=math.tanh)
def tanh(x: Numbers) -> Double:
    """The hyperbolic tangent, which turns Fisher's z back into a correlation.

    > tanh(0.55)
    """
    return map_numbers(np.tanh, x)


@builtin("asinh", group="Math", scalar=math.asinh)
def asinh(x: Numbers) -> Double:
    """The inverse hyperbolic sine.

    > asinh(1)
    """
    return map_numbers(np.arcsinh, x)


@builtin("acosh", group="Math", scalar=math.acosh)
def acosh(x: Numbers) -> Double:
    """The inverse hyperbolic cosine.

    > acosh(2)
    """
    return map_numbers(np.arccosh, x)


@builtin("atanh", group="Math", scalar=math.atanh)
def atanh(x: Numbers) -> Double:
    """The inverse hyperbolic tangent, which is Fisher's z of a correlation.

    > atanh(0.5)
    """
    return map_numbers(np.arctanh, x)
