"""Asking questions of logical vectors."""

from collections.abc import Sequence

import numpy as np

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Dots, Integers
from rlite.library.base.vectors.totals import pooled, summarised
from rlite.numerics.arrays import Indices
from rlite.values import (
    NULL,
    Atomic,
    Character,
    Double,
    Integer,
    List,
    Logical,
    Promise,
    Value,
    Vector,
)
from rlite.values.attributes import describe
from rlite.values.coercion import as_character, as_logical, coerce, common_type
from rlite.values.combining import concatenate
from rlite.values.conversion import matrix


@builtin("any", group="Summary")
def any_(values: Dots, na_rm: bool = False) -> bool | Logical:
    """Whether at least one element is TRUE; NA if that hangs on a missing one.

    > any(c(1, 5) > 4)
    """
    flags = _pooled_flags(summarised(values))
    if np.count_nonzero(flags.is_true()):
        return True
    return Logical.missing(1) if flags.has_na() and not na_rm else False


@builtin("all", group="Summary")
def all_(values: Dots, na_rm: bool = False) -> bool | Logical:
    """Whether every element is TRUE; NA if that hangs on a missing one.

    > all(c(1, 5) > 4)
    """
    flags = _pooled_flags(summarised(values))
    if np.count_nonzero(flags.data) < len(flags):
        return False
    return Logical.missing(1) if flags.has_na() and not na_rm else True


@builtin("isTRUE")
def is_true(x: Value) -> bool:
    """Whether `x` is a single TRUE.

    > isTRUE(all.equal(0.1 + 0.2, 0.3))
    """
    return isinstance(x, Logical) and len(x) == 1 and x.data.item(0) == 1


@builtin("isFALSE")
def is_false(x: Value) -> bool:
    """Whether `x` is a single FALSE.

    > isFALSE(NA)
    """
    return isinstance(x, Logical) and len(x) == 1 and x.data.item(0) == 0


@builtin("xor")
def xor(ctx: Context, x: Value, y: Value) -> Value:
    """Whether exactly one of each pair is TRUE.

    > xor(c(TRUE, TRUE), c(TRUE, FALSE))
    """
    return ctx.apply("!=", ctx.apply("!", x), ctx.apply("!", y))


@builtin("which")
def which(x: Value, arr_ind: bool = False, useNames: bool = True) -> Value:
    """The positions of the TRUE elements; with `arr.ind`, their rows and columns.

    > which(c(a = 1, b = 5, c = 7) > 4)
    """
    if not isinstance(x, Logical):
        raise RError("argument to 'which' is not logical", f"It is {describe(x)}.")
    positions = x.is_true().nonzero()[0]
    if arr_ind and x.dim:
        return _subscripts(positions, x.dim, x.attrs.get("dimnames", NULL), useNames)
    found = Integer((positions + 1).astype(np.int32))
    return found.with_names(x.names.take(positions)) if useNames and x.names else found


@builtin("arrayInd")
def array_ind(
    ind: Integers, _dim: Integers, _dimnames: List | None = None, useNames: bool = False
) -> Value:
    """The row, the column and so on of some positions in an array of a given shape.

    > arrayInd(5, c(2, 3))
    """
    if not len(_dim) or _dim.min() < 1 or ((ind < 1) | (ind > _dim.prod())).any():
        raise RError("subscript out of bounds")
    return _subscripts(ind - 1, _dim.tolist(), _dimnames or NULL, useNames)


@builtin("ifelse")
def ifelse(test: Value, yes: Promise, no: Promise) -> Value:
    """An element of `yes` where `test` is TRUE and of `no` where it is FALSE.

    The result has the shape and names of `test`. A branch that is never taken is not evaluated.

    > ifelse(c(1, 5, NA) > 4, "high", "low")
    """
    flags = as_logical(test)
    chosen = flags.is_true()
    yes_count, no_count = np.count_nonzero(chosen), len(flags) - np.count_nonzero(flags.data)
    unused = Logical.missing(1)
    branches = (_branch(yes) if yes_count else unused, _branch(no) if no_count else unused)
    kind = common_type(branches)
    result: Vector
    if issubclass(kind, Atomic):
        first, second = (
            (x if len(x) == 1 else x.recycled(len(flags))).data
            for x in (coerce(branch, kind) for branch in branches)
        )
        result = kind(np.where(chosen, first, second))
        if yes_count + no_count < len(flags):
            result.data[flags.is_na()] = kind.na
    else:
        sources = concatenate([*(branch.recycled(len(flags)) for branch in branches), unused])
        positions = np.arange(len(flags)) + np.where(chosen, 0, len(flags))
        result = sources.take(np.where(flags.is_na(), len(sources) - 1, positions))
    return result.with_attrs(test.attrs) if test.attrs and not test.inherits("factor") else result


def _branch(promise: Promise) -> Vector:
    value = promise.force()
    if not len(value):
        raise RError("replacement has length zero", "A branch of ifelse is empty.")
    if not isinstance(value, Vector):
        raise RError(f"attempt to replicate an object of type '{value.typeof}'")
    return value


def _pooled_flags(values: Sequence[Value]) -> Logical:
    x = pooled([value for value in values if len(value)], text_allowed=True)
    if isinstance(x, Double | Character):
        warn(f"coercing argument of type '{x.typeof}' to logical")
    return coerce(x, Logical)


def _subscripts(positions: Indices, dim: Sequence[int], dimnames: Value, labelled: bool) -> Value:
    subscripts = np.column_stack(np.unravel_index(positions, dim, order="F"))
    if not labelled:
        return matrix(subscripts + 1)
    axes = ["row", "col"] if len(dim) == 2 else [f"dim{axis + 1}" for axis in range(len(dim))]
    if len(dimnames) == len(dim) and any(dimnames.name_list()):
        axes = dimnames.name_list()
    first = dimnames.at(0) if isinstance(dimnames, List) and len(dimnames) else NULL
    row_names = as_character(first) if len(first) else None
    return matrix(subscripts + 1, row_names and row_names.take(subscripts[:, 0]), axes)
