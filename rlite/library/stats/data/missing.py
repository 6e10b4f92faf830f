"""Finding and leaving out rows that have missing values."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Dots
from rlite.numerics.arrays import Mask
from rlite.values import NULL, Atomic, List, Value
from rlite.values.attributes import describe
from rlite.values.conversion import from_array
from rlite.values.frame_indexing import rows_of
from rlite.values.frames import height, is_frame, row_labels


def incomplete_rows(x: Value) -> Mask:
    """Which rows of a vector, a matrix or a data frame have an NA. List columns have none."""
    found = np.zeros(height(x), dtype=bool)
    if is_frame(x):
        for column in x.items:
            if not isinstance(column, Atomic) or column.has_na():
                found |= incomplete_rows(column)
    elif isinstance(x, Atomic) and len(x):
        found |= x.is_na().reshape(-1, len(found)).any(axis=0)
    return found


@builtin("complete.cases")
def complete_cases(dots: Dots) -> Mask:
    """Which rows have no missing value in any of the vectors, matrices or data frames.

    > table(complete.cases(airquality))
    """
    parts: list[Value] = []
    for x in dots.values:
        parts += x.items if isinstance(x, List) and not is_frame(x) else [x] * (x is not NULL)
    for part in parts:
        if not isinstance(part, Atomic) and not is_frame(part):
            raise RError(f"invalid 'type' ({part.typeof}) of argument", f"It is {describe(part)}.")
    heights = list(dict.fromkeys(map(height, parts)))
    if not heights:
        raise RError("no input has determined the number of cases")
    if len(heights) > 1:
        raise RError(
            "not all arguments have the same length",
            f"The lengths are {', '.join(map(str, heights))}.",
        )
    incomplete: Mask = np.logical_or.reduce([incomplete_rows(part) for part in parts])
    return ~incomplete


def _without_incomplete_rows(x: Value, action: str) -> Value:
    incomplete = incomplete_rows(x)
    if len(x.dim or ()) > 2 or not incomplete.any():
        return x
    dropped = np.flatnonzero(incomplete)
    labels = row_labels(x) if is_frame(x) else x.dimnames[0] if x.dim else x.names
    record = from_array(dropped + 1).with_names(labels and labels.take(dropped))
    kept = rows_of(x, np.flatnonzero(~incomplete))
    return kept.with_attr("na.action", record.with_class(action))


@builtin("na.omit", method="default")
def na_omit(object: Value) -> Value:
    """The rows or elements with no missing value. The attribute `na.action` lists the others.

    > nrow(na.omit(airquality))
    """
    return _without_incomplete_rows(object, "omit")


@builtin("na.exclude", method="default")
def na_exclude(object: Value) -> Value:
    """As `na.omit`, but a fit pads its residuals and fitted values with NA to the full length.

    > class(attr(na.exclude(airquality), "na.action"))
    """
    return _without_incomplete_rows(object, "exclude")


@builtin("na.fail", method="default")
def na_fail(object: Value) -> Value:
    """The data as they are, or an error if any value is missing.

    > nrow(na.fail(cars))
    """
    for part in object.items if isinstance(object, List) and not is_frame(object) else ():
        na_fail(part)
    if len(rows := np.flatnonzero(incomplete_rows(object))):
        raise RError(
            "missing values in object", f"The first of {len(rows)} is in row {rows[0] + 1}."
        )
    return object


@builtin("na.pass")
def na_pass(object: Value) -> Value:
    """The data as they are, with any missing values.

    > na.pass(c(1, NA))
    """
    return object


@builtin("na.action", method="default")
def na_action(object: Value) -> Value:
    """The rows that were left out of some data, or of a fit, for their missing values.

    > na.action(na.omit(c(1, NA, 3)))
    """
    field = object.get("na.action") if isinstance(object, List) else None
    return field or object.attrs.get("na.action", NULL)
