"""Calling a function on each row, column or other slice of an array."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, LazyDots
from rlite.library.base.apply.iteration import Results, call_each
from rlite.library.base.arrays.axes import axes_of
from rlite.library.base.arrays.matrices import as_array
from rlite.values import (
    MISSING,
    NULL,
    Atomic,
    Call,
    Double,
    Function,
    List,
    Symbol,
    Value,
    Vector,
)
from rlite.values.attributes import describe
from rlite.values.binding import permuted
from rlite.values.coercion import as_character
from rlite.values.combining import unlist
from rlite.values.conversion import shaped
from rlite.values.equality import identical
from rlite.values.frames import is_frame

# These give, for all the rows or all the columns at once, what a call on each would.
_AT_ONCE = {"sum": ("rowSums", "colSums"), "mean": ("rowMeans", "colMeans")}
_SLICE = Call("[", (Symbol("newX"), MISSING, Symbol("i")))


@builtin("apply")
def apply(
    ctx: Context, X: Value, MARGIN: Value, FUN: Function, dots: LazyDots, simplify: bool = True
) -> Value:
    """A function of each row (`MARGIN = 1`), column (2) or other slice of an array.

    Results that are vectors become the columns of the answer.

    > apply(cars, 2, sd)
    """
    array = ctx.apply("as.matrix", X) if is_frame(X) else X
    if not isinstance(array, Vector) or not (dim := array.dim):
        raise RError("dim(X) must have a positive length", f"X is {describe(X)}; try sapply.")
    margins = axes_of(array, MARGIN, len(dim))
    if isinstance(array, Double) and len(dim) - 1 == len(margins) == 1 and simplify and not dots:
        for name, at_once in _AT_ONCE.items():
            if FUN is ctx.interpreter.library_function(name):
                return ctx.apply(at_once[margins[0]], array)
    results = Results(call_each(ctx, FUN, _slices(array, margins), dots, _SLICE))
    return _assembled(results, array, margins, simplify)


@builtin("asplit")
def asplit(x: Vector, MARGIN: Value) -> Value:
    """A list of the rows, the columns or other slices of an array.

    > asplit(matrix(1:4, 2), 1)
    """
    if not (dim := x.dim):
        raise RError("dim(x) must have a positive length", f"It is {describe(x)}.")
    margins = axes_of(x, MARGIN, len(dim))
    parts = [part if part.dim else as_array(part) for part in _slices(x, margins)]
    labels = [x.dimnames[axis] for axis in margins]
    return shaped(List(parts), [dim[axis] for axis in margins], labels, _titles(x, margins))


def _assembled(answers: Results, array: Vector, margins: list[int], flatten: bool) -> Value:
    """The results of `apply`, laid out along the margins that they came from."""
    dim = array.dim or ()
    extents = [dim[axis] for axis in margins]
    labels = [array.dimnames[axis] for axis in margins]
    titles = _titles(array, margins)
    if not answers.items:
        nothing = array.take(np.arange(0))
        return shaped(nothing, extents) if len(margins) > 1 else nothing
    if flatten and len(margins) == 1 and (numbers := answers.as_numbers()):
        return numbers.with_names(labels[0])
    results = answers.as_list().items
    first = results[0]
    cells: Value = List(results)
    if flatten and not isinstance(first, List) and all(len(x) == len(first) for x in results):
        cells = unlist(List(results), recursive=False, use_names=False)
    if not isinstance(cells, Vector) or not len(cells):
        return cells
    if len(cells) == len(results):
        if len(margins) == 1:
            return cells.with_names(labels[0])
        return shaped(cells, extents, labels, titles)
    inner = first.names
    if inner and not all(identical(inner, result.names or NULL) for result in results):
        inner = None
    cells = as_character(cells) if cells.inherits("factor") else cells
    within = [axis for axis in range(len(dim)) if axis not in margins]
    is_like_input = inner is not None and [dim[axis] for axis in within] == [len(first)]
    inner_title = (_titles(array, within) if is_like_input else None) or [""]
    titles = titles and [*inner_title, *titles]
    return shaped(cells, (len(first), *extents), (inner, *labels), titles)


def _slices(array: Vector, margins: Sequence[int]) -> Iterator[Vector]:
    """The parts of an array at each combination of the margins, the first moving fastest."""
    dim, labels = array.dim or (), array.dimnames
    within = [axis for axis in range(len(dim)) if axis not in margins]
    cells = permuted(array, dim, [*within, *margins])
    extents = [dim[axis] for axis in within]
    if len(within) > 1:
        kept = [labels[axis] for axis in within]
        attrs = shaped(cells, extents, kept, _titles(array, within)).attrs
    else:
        attrs = cells.with_names(labels[within[0]] if within else None).attrs
    size = math.prod(extents)
    for at in range(math.prod(dim[axis] for axis in margins)):
        span = slice(at * size, (at + 1) * size)
        if isinstance(cells, Atomic):
            yield cells.kind(cells.data[span], attrs)
        else:
            yield List(list(cells.elements()[span]), attrs)


def _titles(array: Vector, axes: Sequence[int]) -> list[str] | None:
    names = array.axis_titles
    return None if names is None else [names.strings()[axis] for axis in axes]
