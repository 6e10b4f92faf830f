"""Making vectors and lists, and their length."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Dots, LazyDots
from rlite.values import NULL, Atomic, List, Value, Vector, check_length
from rlite.values.coercion import VECTOR_TYPES, element_attributes
from rlite.values.combining import combine, combine_factors, unlist
from rlite.values.factors import is_factor


@builtin("c", generic=True)
def c(dots: Dots, recursive: bool = False, use_names: bool = True) -> Value:
    """Combine values into one vector of their common type.

    > c(a = 1, b = 2:3)
    """
    combined = combine(dots.values, dots.names, recursive)
    if isinstance(combined, Vector) and combined.attrs and not use_names:
        combined = combined.bare()
    if dots.values and "class" in dots.values[0].attrs:
        given = [x for x in dots.values if x is not NULL]
        if all(map(is_factor, given)):
            return combine_factors(given).with_names(combined.names)
    return combined


@builtin("list")
def list_(dots: Dots) -> List:
    """A list of any values, named after the arguments.

    > list(n = 3, label = "a")
    """
    return List.of(dots.values, dots.names) if any(dots.names) else List(dots.values)


@builtin("alist")
def alist(dots: LazyDots) -> List:
    """A list of the arguments as code, not evaluated.

    > alist(x = a + b)
    """
    expressions = [promise.expression for promise in dots.promises]
    return List.of(expressions, dots.names if any(dots.names) else None)


@builtin("unlist", generic=True)
def unlist_(x: Value, recursive: bool = True, use_names: bool = True) -> Value:
    """Flatten a list into a vector.

    > unlist(list(a = 1, b = list(c = 2, d = 3)))
    """
    return unlist(x, recursive, use_names) if isinstance(x, List) else x


@builtin("vector")
def vector(mode: str = "logical", length: float = 0) -> Vector:
    """A vector of zeros, empty strings or NULLs.

    > vector("list", 2)
    """
    if mode not in VECTOR_TYPES:
        raise RError(f"vector: cannot make a vector of mode '{mode}'.")
    kind, count = VECTOR_TYPES[mode], check_length(length)
    if issubclass(kind, Atomic):
        return (
            kind.of("").recycled(count)
            if mode == "character"
            else kind(np.zeros(count, kind.dtype))
        )
    assert issubclass(kind, List)
    return kind([NULL] * count)


@builtin("logical")
@builtin("integer")
@builtin("numeric")
@builtin("double")
@builtin("character")
def typed_vector(ctx: Context, length: float = 0) -> Vector:
    """A vector of this type that holds zeros, `FALSE` or empty strings.

    > numeric(3)
    """
    return vector(ctx.generic, length)


@builtin("length", generic=True)
def length(x: Value) -> int:
    """The number of elements; for a data frame, of columns.

    > length(letters)
    """
    return len(x)


@builtin("length<-", generic=True)
def set_length(x: Value, value: float) -> Value:
    """Shorten a vector, or pad it with NA.

    > x <- 1:2; length(x) <- 3; x
    """
    whole = List([]) if x is NULL else x
    if not isinstance(whole, Vector):
        raise RError(f"cannot set length of non-vector objects of type '{x.typeof}'")
    count = check_length(value)
    names = whole.names and (whole.name_list() + [""] * count)[:count]
    return whole.take(np.arange(count)).with_attrs(element_attributes(x)).with_names(names)
