"""The attributes that R checks as they are set, and the class of a value."""

from __future__ import annotations

import math

import numpy as np

from rlite.errors import RError
from rlite.values import Attributes
from rlite.values.coercion import as_character, as_integer
from rlite.values.environments import Environment
from rlite.values.language import Call, Function, Symbol
from rlite.values.lazy import RowNumbers
from rlite.values.vectors import (
    NULL,
    Atomic,
    Character,
    Integer,
    List,
    Logical,
    Value,
    Vector,
    check_length,
)

SHAPE = ("names", "dim", "dimnames")
_CALL_CLASSES = frozenset({"if", "for", "while", "(", "{", "<-", "="})


def only_shape(attrs: Attributes) -> Attributes:
    """The names and dimensions, which a result with an element for each of its input's keeps."""
    return {name: attrs[name] for name in SHAPE if name in attrs}


def mode_of(x: Value) -> str:
    if isinstance(x, Function):
        return "function"
    modes = {"integer": "numeric", "double": "numeric", "symbol": "name", "language": "call"}
    return modes.get(x.typeof, x.typeof)


def class_of(x: Value) -> list[str]:
    """What `class(x)` gives."""
    if classes := x.classes:
        return classes
    if dim := x.dim:
        return ["matrix", "array"] if len(dim) == 2 else ["array"]
    if isinstance(x, Call) and x.head in _CALL_CLASSES:
        return [x.head]
    return ["integer" if isinstance(x, Integer) else mode_of(x)]


def dispatch_classes(x: Value) -> list[str]:
    """The classes that S3 dispatch tries, in order."""
    if "class" in x.attrs:
        return x.classes
    shape = class_of(x) if "dim" in x.attrs else []
    if isinstance(x, Vector):
        return [*shape, x.typeof, "numeric"] if 1 <= x.rank <= 2 else [*shape, x.typeof]
    return class_of(x)


def is_numeric(x: Value) -> bool:
    """What `is.numeric(x)` gives: false for logicals, factors and dates."""
    if not isinstance(x, Atomic) or isinstance(x, Logical | Character):
        return False
    return "class" not in x.attrs or {"factor", "Date", "POSIXt", "difftime"}.isdisjoint(x.classes)


def describe(x: Value) -> str:
    """What a value is, in words for a message."""
    if x is NULL:
        return "NULL"
    if isinstance(x, Function | Environment | Symbol):
        return {"closure": "a function", "symbol": "a name"}.get(x.typeof, "an environment")
    if x.inherits("data.frame"):
        return "a data frame"
    if x.inherits("factor"):
        return "a factor"
    if x.classes:
        return f'an object of class "{x.classes[0]}"'
    if isinstance(x, Atomic):
        kind = "text" if isinstance(x, Character) else mode_of(x)
        if dim := x.dim:
            return f"a {' x '.join(map(str, dim))} {kind} {class_of(x)[0]}"
        return f"a {kind} vector of length {len(x)}"
    return f"a list of length {len(x)}" if isinstance(x, List) else "code"


def set_attribute(x: Value, name: str, value: Value) -> Value:
    """`attr(x, name) <- value`, with R's checks and conversions."""
    if name == "names":
        return _set_names(x, value)
    if value is NULL:
        return x.without_attrs("dim", "dimnames") if name == "dim" else x.with_attr(name, None)
    if name == "dim":
        return _set_dim(x, as_integer(value))
    if name == "dimnames":
        return _set_dimnames(x, value)
    if name == "class":
        return _set_class(x, value)
    return x.with_attr(name, _row_names(value) if name == "row.names" else value)


def _set_names(x: Value, value: Value) -> Value:
    if isinstance(x, Call):
        return x.with_args(x.args, _set_names(x.to_list(), value).name_list()[1:])
    if not isinstance(x, Vector):
        if value is NULL:
            return x
        raise RError(
            "attempt to set an attribute on NULL"
            if x is NULL
            else "names() applied to a non-vector"
        )
    if len(x.dim or ()) == 1:
        return set_attribute(x, "dimnames", NULL if value is NULL else List([value]))
    if value is NULL:
        return x.with_names(None)
    names = as_character(value)
    if len(names) > len(x):
        raise RError(
            f"'names' attribute [{len(names)}] must be the same length as the vector [{len(x)}]"
        )
    return x.with_names(names if len(names) == len(x) else names.take(np.arange(len(x))))


def _set_dim(x: Value, dim: Integer) -> Value:
    if not isinstance(x, Vector):
        raise RError("invalid first argument, must be vector (list or atomic)")
    if not len(dim) or dim.data.min() < 0:
        raise RError("the dims contain missing or negative values")
    size = math.prod(dim.data.tolist())
    if size != len(x):
        raise RError(f"dims [product {size}] do not match the length of object [{len(x)}]")
    return x.without_attrs("dimnames").with_attr("dim", dim)


def _set_dimnames(x: Value, value: Value) -> Value:
    dim = x.dim
    if dim is None:
        raise RError("'dimnames' applied to non-array")
    if not isinstance(value, List):
        raise RError("'dimnames' must be a list")
    if len(value) > len(dim):
        raise RError(f"length of 'dimnames' [{len(value)}] must match that of 'dims' [{len(dim)}]")
    labels: list[Value] = [as_character(item) if len(item) else NULL for item in value.items]
    for axis, (names, extent) in enumerate(zip(labels, dim, strict=False), start=1):
        if names is not NULL and len(names) != extent:
            raise RError(
                f"length of 'dimnames' [{axis}] not equal to array extent",
                f"There are {len(names)} names for an extent of {extent}.",
            )
    padding = len(dim) - len(labels)
    if labels.count(NULL) == len(labels) and value.names is None:
        return x.with_attr("dimnames", None)
    axes = value.names and [*value.name_list(), *[""] * padding]
    return x.with_attr("dimnames", List.of([*labels, *[NULL] * padding], axes))


def _set_class(x: Value, value: Value) -> Value:
    if not isinstance(value, Character) or value.has_na():
        raise RError("attempt to set invalid 'class' attribute")
    if "factor" in value.tolist() and not isinstance(x, Integer):
        raise RError('adding class "factor" to an invalid object')
    return x.with_attr("class", value if len(value) else None)


def _row_names(value: Value) -> Value:
    if isinstance(value, Character | RowNumbers):
        return value
    numbers = as_integer(value)
    # `dput` writes 1 to n as `c(NA, n)`, and as `c(NA, -n)` if they are automatic.
    if len(numbers) == 2 and numbers.tolist()[0] is None:
        count = numbers.data.item(1)
        return (
            RowNumbers(check_length(abs(count))) if count < 0 else Integer(RowNumbers(count).data)
        )
    return numbers
