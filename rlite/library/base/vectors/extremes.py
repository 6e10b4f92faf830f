"""The smallest and largest elements, and where they are."""

import math
from collections.abc import Sequence

import numpy as np

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Dots
from rlite.library.base.time.time_conversion import as_column_of_times, on_scale_of
from rlite.library.base.vectors.totals import na_if_any, pooled, summarised
from rlite.values import NULL, Atomic, Character, Double, Integer, List, Logical, Value
from rlite.values.coercion import as_double, coerce, common_type
from rlite.values.collation import collation_ranks, extreme_text
from rlite.values.combining import combine, concatenate
from rlite.values.vectors import common_length


@builtin("max", group="Summary")
def maximum(values: Dots, na_rm: bool = False) -> Atomic:
    """The largest element of all the arguments.

    > max(c(3, 9), 4)
    """
    return _extreme(pooled(summarised(values), na_rm, text_allowed=True), largest=True)


@builtin("min", group="Summary")
def minimum(values: Dots, na_rm: bool = False) -> Atomic:
    """The smallest element of all the arguments.

    > min(c(3, 9), 4)
    """
    return _extreme(pooled(summarised(values), na_rm, text_allowed=True), largest=False)


@builtin("range", group="Summary")
def range_(values: Dots, na_rm: bool = False, finite: bool = False) -> Value:
    """The smallest and the largest element. `finite` leaves out NA and infinities.

    > range(c(3, 9, 4))
    """
    parts = [combine([x], recursive=True) if isinstance(x, List) else x for x in summarised(values)]
    x = pooled(parts, na_rm or finite, text_allowed=True)
    if finite and isinstance(x, Double):
        x = Double(x.data[np.isfinite(x.data)])
    return concatenate([_extreme(x, largest=False), _extreme(x, largest=True)])


@builtin("which.max")
def which_max(x: Value) -> Integer:
    """The position of the first largest element, with its name. NA is passed over.

    > which.max(c(a = 3, b = 9, c = 4))
    """
    return _position_of_extreme(x, largest=True)


@builtin("which.min")
def which_min(x: Value) -> Integer:
    """The position of the first smallest element, with its name. NA is passed over.

    > which.min(c(a = 3, b = 9, c = 4))
    """
    return _position_of_extreme(x, largest=False)


@builtin("pmax")
def pmax(ctx: Context, values: Dots, na_rm: bool = False) -> Atomic:
    """The largest of the arguments at each position.

    > pmax(c(-1, 2, -3), 0)
    """
    return _parallel_extreme(ctx, summarised(values), na_rm, largest=True)


@builtin("pmin")
def pmin(ctx: Context, values: Dots, na_rm: bool = False) -> Atomic:
    """The smallest of the arguments at each position.

    > pmin(c(5, 20, 8), 10)
    """
    return _parallel_extreme(ctx, summarised(values), na_rm, largest=False)


def _extreme(x: Atomic, largest: bool) -> Atomic:
    if not len(x):
        if isinstance(x, Character):
            warn("no non-missing arguments, returning NA")
            return Character.missing(1)
        name, limit = ("max", "-Inf") if largest else ("min", "Inf")
        warn(f"no non-missing arguments to {name}; returning {limit}")
        return Double.of(float(limit))
    if isinstance(x, Double):
        found = x.at(int(x.data.argmax() if largest else x.data.argmin()))
        return Double.of(na_if_any(math.nan, x)) if math.isnan(found.data[0]) else found
    x = coerce(x, Integer) if isinstance(x, Logical) else x
    if x.has_na():
        return x.missing(1)
    if isinstance(x, Character):
        return Character.of(extreme_text(x, largest))
    return x.at(int(x.data.argmax() if largest else x.data.argmin()))


def _position_of_extreme(x: Value, largest: bool) -> Integer:
    numbers = as_double(x)
    data, present = numbers.data, None
    if numbers.has_na():
        present = np.flatnonzero(~numbers.is_na())
        data = data[present]
    if not len(data):
        return Integer.of(())
    found = np.array([data.argmax() if largest else data.argmin()])
    found = found if present is None else present[found]
    return Integer.of(found + 1, x.names and x.names.take(found))


def _parallel_extreme(ctx: Context, values: Sequence[Value], na_rm: bool, largest: bool) -> Atomic:
    if not values:
        raise RError("no arguments")
    values = [as_column_of_times(ctx, value) for value in values]
    values = [on_scale_of(ctx, values[0], value) for value in values]
    kind = common_type([*values, Integer.of(())])
    if not issubclass(kind, Atomic) or any(value.inherits("factor") for value in values):
        raise RError("invalid input type", "The arguments must be numbers, text or dates.")
    length = common_length(*values)
    if length and any(length % len(value) for value in values):
        warn("an argument will be fractionally recycled")
    best, *others = (coerce(value, kind).recycled(length) for value in values)
    for other in others:
        best = _better(best, other, na_rm, largest)
    first = values[0]
    if len(first) == length and first is not NULL:
        return best.with_attrs(first.attrs)
    return best.with_attrs(first.without_attrs("names", "dim", "dimnames", "tsp").attrs)


def _better(x: Atomic, y: Atomic, na_rm: bool, largest: bool) -> Atomic:
    if isinstance(x, Character):
        left, right = collation_ranks(Character(np.concatenate([x.data, y.data]))).reshape(2, -1)
        best = np.where((right > left) == largest, y.data, x.data)
    else:
        best = np.maximum(x.data, y.data) if largest else np.minimum(x.data, y.data)
    for one, other in ((x, y), (y, x)):
        if one.has_na():
            np.copyto(best, (other if na_rm else one).data, where=one.is_na())
    return x.kind(best)
