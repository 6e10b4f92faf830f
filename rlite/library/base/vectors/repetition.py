"""Repeating elements, and finding runs of them."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles
from rlite.library.base.vectors.selection import pick
from rlite.numerics.arrays import Floats
from rlite.values import NULL, Atomic, Integer, List, Value, Vector, check_length
from rlite.values.coercion import doubles, element_attributes


@builtin("rep", generic=True)
def rep(
    x: Value,
    times: Doubles | None = None,
    length_out: Doubles | None = None,
    each: Doubles | None = None,
) -> Value:
    """Repeat the whole of `x`, or each of its elements.

    `times` is one count for the whole, or a count for each element. `length.out` cuts or recycles
    the result to a length.

    > rep(c("a", "b"), times = 2, each = 2)
    > rep(1:3, times = 3:1)
    """
    if x is NULL:
        return x
    if not isinstance(x, Vector):
        raise RError(f"attempt to replicate an object of type '{x.typeof}'")
    length, copies = _single(length_out, "length.out"), _single(each, "each")
    if length and not len(x):
        return x.take(np.arange(length)).with_attrs(element_attributes(x))
    names = x.names
    if isinstance(x, Atomic) and names is None:
        return x.kind(_repeat(x.data, times, length, copies), element_attributes(x))
    positions = _repeat(np.arange(len(x)), times, length, copies)
    repeated = x.take(positions).with_attrs(element_attributes(x))
    return repeated.with_names(names and names.take(positions))


@builtin("rep.int")
def rep_int(x: Value, times: Doubles) -> Value:
    """`rep(x, times)`, without names.

    > rep.int(1:2, 3)
    """
    return rep(x, times).with_attr("names", None)


@builtin("rep_len")
def rep_len(x: Value, length_out: Doubles) -> Value:
    """`x` recycled to a length, without names.

    > rep_len(1:3, 7)
    """
    if len(length_out) != 1 or not length_out[0] >= 0:
        raise RError("invalid 'length.out' value")
    return rep(x, length_out=length_out).with_attr("names", None)


@builtin("rle")
def rle(ctx: Context, x: Value) -> List:
    """The lengths and values of the runs of equal elements. Each NA is a run of its own.

    > rle(c(1, 1, 2, 2, 2))
    """
    if not isinstance(x, Atomic) or x.attrs.keys() - {"names"}:
        raise RError("'x' must be a vector of an atomic type")
    changes = (x.data[1:] != x.data[:-1]) | x.is_na()[1:]
    ends = np.flatnonzero(np.append(changes, len(x) > 0))
    lengths = Integer.of(np.diff(ends, prepend=-1))
    if x.names and len(x):
        lengths = lengths.with_names([*x.names.take(ends[:-1] + 1).tolist(), ""])
    return List.named({"lengths": lengths, "values": pick(ctx, x, ends)}).with_class("rle")


@builtin("inverse.rle")
def inverse_rle(x: List) -> Value:
    """The vector that some runs describe.

    > inverse.rle(rle(c(1, 1, 2)))
    """
    values, lengths = _runs(x)
    return rep(values, doubles(lengths))


@builtin("print", method="rle", visible=False)
def print_rle(ctx: Context, x: List) -> Value:
    """Show the lengths and the values of the runs.

    > print(rle(c("a", "a", "b")))
    """
    values, lengths = _runs(x)
    ctx.write("Run Length Encoding\n")
    for label, part in (("lengths", lengths), ("values ", values)):
        ctx.write(f"  {label}:")
        ctx.apply("str", part)
    return x


def _runs(x: List) -> tuple[Value, Value]:
    values, lengths = x.get("values"), x.get("lengths")
    if values is None or lengths is None or len(values) != len(lengths):
        raise RError("invalid 'rle' structure")
    return values, lengths


def _single(counts: Floats | None, name: str) -> int | None:
    if counts is None or (len(counts) == 1 and math.isnan(counts[0])):
        return None
    if len(counts) != 1 or counts[0] < 0:
        raise RError(f"invalid '{name}' argument", "It must be one number, 0 or more.")
    return check_length(counts[0])


def _repeat(
    data: NDArray[Any], times: Floats | None, length: int | None, each: int | None
) -> NDArray[Any]:
    if each is not None:
        check_length(len(data) * each)
        data = data.repeat(each)
    if length is not None:
        if length and not len(data):
            raise RError("invalid 'each' argument")
        return _end_to_end(data, -(-length // max(len(data), 1)))[:length]
    if times is None:
        return data
    if len(times) not in (1, len(data)) or np.count_nonzero(times >= 0) < len(times):
        raise RError(
            "invalid 'times' argument",
            f"Give one count, or one for each of the {len(data)} elements, and none negative.",
        )
    if len(times) == 1:
        copies = check_length(times.item())
        check_length(len(data) * copies)
        return _end_to_end(data, copies)
    check_length(times.sum())
    return data.repeat(times.astype(np.intp))


def _end_to_end(data: NDArray[Any], copies: int) -> NDArray[Any]:
    """What `np.tile` gives, with less fixed cost."""
    return data.repeat(copies) if len(data) == 1 else data[np.newaxis].repeat(copies, 0).ravel()
