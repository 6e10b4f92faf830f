"""Picking and rearranging elements, with the names and class that indexing would keep."""

from typing import TypeVar

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.numerics.arrays import Indices
from rlite.values import NULL, Atomic, Integer, List, Value, Vector, check_length
from rlite.values.attributes import describe, set_attribute
from rlite.values.coercion import doubles
from rlite.values.frames import is_frame
from rlite.values.indexing import select
from rlite.values.lazy import Elements

A = TypeVar("A", bound=Atomic)


def pick(ctx: Context, x: Value, positions: Indices) -> Value:
    """`x[positions + 1]`, by way of the class's own method if it has one."""
    if not isinstance(x, Vector) or "class" in x.attrs or "dim" in x.attrs:
        return ctx.apply("[", x, positions + 1)
    return select(x, positions)


def length_of(ctx: Context, x: Value) -> int:
    """`length(x)`, by way of the class's own method if it has one."""
    if "class" not in x.attrs or not ctx.find_method("length", x):
        return len(x)
    return check_length(doubles(ctx.apply("length", x)).sum())


def without_na(x: A) -> A:
    """The elements that are neither NA nor NaN; bare, if any had to go."""
    return x.kind(x.data[~x.is_na()]) if x.has_na() else x


def check_vector(x: Value, function: str) -> Vector:
    """`x` as a vector, for a function that has already dealt with NULL."""
    if not isinstance(x, Vector):
        raise RError(f"{function}() applies only to vectors", f"It was given {describe(x)}.")
    return x


@builtin("rev", method="default")
def rev(ctx: Context, x: Value) -> Value:
    """The elements from last to first.

    > rev(c(a = 1, b = 2, c = 3))
    """
    if isinstance(x, Atomic) and not x.attrs:
        return x.kind(x.data[::-1].copy())
    return pick(ctx, x, np.arange(length_of(ctx, x))[::-1]) if len(x) else x


@builtin("append")
def append(ctx: Context, x: Value, values: Value, after: int | None = None) -> Value:
    """`x` with more values put in after a position, by default at the end.

    > append(1:4, 99, after = 2)
    """
    length = length_of(ctx, x)
    if after is None or after >= length:
        return ctx.apply("c", x, values)
    if after < 0:
        raise RError("'after' must not be negative")
    if after == 0:
        return ctx.apply("c", values, x)
    before, behind = pick(ctx, x, np.arange(after)), pick(ctx, x, np.arange(after, length))
    return ctx.apply("c", before, values, behind)


@builtin("replace")
def replace(ctx: Context, x: Value, list_: Value, values: Value) -> Value:
    """A copy of `x` in which the elements that `list` indexes have new values.

    > replace(c(1, NA, 3), 2, 0)
    """
    return ctx.apply("[<-", x, list_, value=values)


@builtin("unname")
def unname(obj: Value, force: bool = False) -> Value:
    """`obj` without names or dimnames. A data frame keeps its row names.

    > unname(c(a = 1, b = 2))
    """
    if force and is_frame(obj):
        raise RError("invalid 'dimnames' given for data frame")
    plain = set_attribute(obj, "names", NULL) if obj.names else obj
    return plain.without_attrs("dimnames") if "dimnames" in plain.attrs else plain


@builtin("lengths")
def lengths(x: Vector, use_names: bool = True) -> Integer:
    """The length of each element of a list.

    > lengths(list(a = 1:3, b = "x"))
    """
    varies = isinstance(x, List) and not isinstance(x, Elements)
    counts = Integer.of(np.fromiter(map(len, x.elements()), int) if varies else np.ones(len(x)))
    kept = ("dim", "names", "dimnames") if use_names else ("dim",)
    return counts.with_attrs({name: x.attrs[name] for name in kept if name in x.attrs})
