"""The first or last part of a vector, a matrix, a data frame or a function."""

import math

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles
from rlite.library.base.arrays.matrix_parts import shape_of
from rlite.library.base.vectors.selection import length_of, pick
from rlite.numerics.arrays import Floats, Indices
from rlite.render.alignment import align
from rlite.syntax.deparse import deparse
from rlite.values import MISSING, NULL, Character, Function, List, Value
from rlite.values.attributes import set_attribute
from rlite.values.conversion import shaped
from rlite.values.frames import is_frame


@builtin("head", method="default")
def head(ctx: Context, x: Value, n: Doubles | None = None) -> Value:
    """The first `n` elements or rows, by default 6. A negative `n` leaves that many off the end.

    A second number limits the columns.

    > head(cars, 3)
    """
    return _end(ctx, x, n, last=False, keep_numbers=False)


@builtin("tail", method="default")
def tail(ctx: Context, x: Value, n: Doubles | None = None, keepnums: bool = True) -> Value:
    """The last `n` elements or rows, by default 6. A negative `n` leaves that many off the start.

    Rows of a matrix that have no names are labelled with their numbers, unless `keepnums` is FALSE.

    > tail(cars, 3)
    """
    return _end(ctx, x, n, last=True, keep_numbers=keepnums)


def _end(ctx: Context, x: Value, n: Floats | None, last: bool, keep_numbers: bool) -> Value:
    if x is NULL:
        return x
    if isinstance(x, Function):
        lines = deparse(x)
        numbers = [str(number + 1) for number in range(len(lines))]
        x = shaped(Character.of(lines), (len(lines), 1), (numbers, [""])).with_class("noquote")
    shape = shape_of(ctx, x) or (length_of(ctx, x),)
    counts = [6.0] if n is None else n.tolist()
    if len(counts) > len(shape):
        raise RError(f"invalid 'n' - it has {len(counts)} numbers for {len(shape)} dimensions")
    if all(map(math.isnan, counts)):
        raise RError("invalid 'n' - must contain at least one non-missing element, got none.")
    spans = [_span(extent, count, last) for extent, count in zip(shape, counts, strict=False)]
    if len(shape) == 1 and not x.dim:
        return pick(ctx, x, spans[0])
    indices = [*(span + 1 for span in spans), *[MISSING] * (len(shape) - len(spans))]
    part = ctx.apply("[", x, *indices, drop=False)
    return _numbered(part, spans) if keep_numbers and len(shape) >= 2 and not is_frame(x) else part


def _span(extent: int, count: float, last: bool) -> Indices:
    if math.isnan(count):
        return np.arange(extent)
    kept = max(extent + count, 0) if count < 0 else min(count, extent)
    return np.arange(int(extent - kept), extent) if last else np.arange(int(kept))


def _numbered(part: Value, spans: list[Indices]) -> Value:
    """A piece of an array, labelled with its place in the whole wherever it has no names."""
    labels: list[Value] = [names or NULL for names in part.dimnames]
    patterns = ["[{},]", "[,{}]", *["{}"] * len(spans)]
    for axis, (span, pattern) in enumerate(zip(spans, patterns, strict=False)):
        if labels[axis] is NULL and len(span):
            texts = [pattern.format(at + 1) for at in span.tolist()]
            labels[axis] = Character.of(align(texts, "right") if axis < 2 else texts)
    titles = part.axis_titles
    return set_attribute(part, "dimnames", List.of(labels, titles))
