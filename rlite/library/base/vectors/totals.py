"""Sums, products and means."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from rlite.errors import RError, caution, did_you_mean, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Dots
from rlite.library.base.vectors.selection import without_na
from rlite.numerics import summation
from rlite.stats.quantiles import trimmed_mean
from rlite.values import NA_REAL, NULL, Atomic, Character, Double, Integer, Logical, Value
from rlite.values.attributes import describe
from rlite.values.coercion import as_character, doubles
from rlite.values.combining import concatenate
from rlite.values.vectors import is_na_real

# Common slips that are too far from the right spelling for it to be guessed.
_MISTAKEN_FLAGS = {
    "rm.na": "na.rm",
    "na.omit": "na.rm",
    "desc": "decreasing",
    "descending": "decreasing",
}


def pooled(values: Sequence[Value], na_rm: bool = False, text_allowed: bool = False) -> Atomic:
    """The arguments of a function like `sum` or `max` as one vector."""
    if len(values) == 1 and isinstance(only := values[0], Atomic) and only.rank <= Double.rank:
        return without_na(only) if na_rm else only
    for value in values:
        refused = (
            not text_allowed if isinstance(value, Character) else not isinstance(value, Atomic)
        )
        if refused and value is not NULL:
            raise RError(
                f"invalid 'type' ({value.typeof}) of argument", f"It is {describe(value)}."
            )
    x = concatenate(values)
    assert isinstance(x, Atomic)
    return without_na(x) if na_rm else x


def summarised(dots: Dots) -> list[Value]:
    """The data given to a function like `sum`, to which R would add a misspelt `na.rm` as a 1."""
    if any(dots.names):
        refuse_misspelt_flag(dots, ("na.rm",))
    return dots.values


def refuse_misspelt_flag(dots: Dots, flags: Sequence[str]) -> None:
    for name, value in dots.items():
        if name and isinstance(value, Logical) and len(value) == 1:
            meant = _MISTAKEN_FLAGS.get(name)
            if hint := f"Did you mean '{meant}'?" if meant in flags else did_you_mean(name, flags):
                raise RError(f"unused argument ({name} = {as_character(value).strings()[0]})", hint)


def na_if_any(result: float, x: Atomic) -> float:
    """A summary of `x` that came out as NaN is NA if any element is."""
    return NA_REAL if result != result and is_na_real(doubles(x)).any() else result


@builtin("sum", group="Summary")
def sum_(values: Dots, na_rm: bool = False) -> float | int | Integer:
    """The sum of all the elements of all the arguments.

    > sum(1:10, 0.5)
    """
    x = pooled(summarised(values), na_rm)
    if isinstance(x, Double):
        return na_if_any(summation.total(x.data), x)
    return Integer.missing(1) if x.has_na() else int(x.data.sum(dtype=np.int64))


@builtin("prod", group="Summary")
def prod(values: Dots, na_rm: bool = False) -> float:
    """The product of all the elements of all the arguments.

    > prod(1:5)
    """
    x = pooled(summarised(values), na_rm)
    return na_if_any(float(doubles(x).prod(dtype=np.longdouble)), x)


def _fraction(trim: Value) -> float:
    if not isinstance(trim, Integer | Double) or len(trim) != 1 or trim.has_na():
        raise RError("'trim' must be numeric of length one", "To leave out NA, name na.rm = TRUE.")
    return float(trim.data[0])


@builtin("mean", method="default")
def mean(x: Value, trim: Annotated[float, _fraction] = 0.0, na_rm: bool = False) -> float:
    """The arithmetic mean, without the fraction `trim` of the values at each end.

    > mean(c(2, 4, 9, NA), na.rm = TRUE)
    """
    if not isinstance(x, Atomic) or isinstance(x, Character) or x.inherits("factor"):
        advice = " Pick a column, or use colMeans." if x.inherits("data.frame") else ""
        warn("argument is not numeric or logical: returning NA", f"It is {describe(x)}.{advice}")
        return NA_REAL
    x = without_na(x) if na_rm else x
    if trim > 0.5 and len(x) == 1:
        caution("mean() takes its second argument as 'trim'", "For several numbers, use c().")
    if trim > 0 and len(x):
        return NA_REAL if x.has_na() else trimmed_mean(doubles(x), trim)
    if isinstance(x, Double) or not len(x):
        return na_if_any(summation.mean(doubles(x)), x)
    return NA_REAL if x.has_na() else int(x.data.sum(dtype=np.int64)) / len(x)
