"""Repeated rows of a data frame."""

from __future__ import annotations

import numpy as np

from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import DataFrame, Unsupported
from rlite.numerics.arrays import Mask
from rlite.values import List
from rlite.values.frame_indexing import take_rows
from rlite.values.rows import equal_rows


@builtin("duplicated", method="data.frame")
def duplicated_rows(
    x: DataFrame, incomparables: Unsupported = None, fromLast: bool = False
) -> Mask:
    """Which rows repeat an earlier one, or with `fromLast` a later one.

    > sum(duplicated(iris))
    """
    groups = equal_rows(x)
    repeats = np.ones(len(groups.codes), dtype=bool)
    repeats[groups.order[groups.starts + groups.sizes - 1] if fromLast else groups.first] = False
    return repeats


@builtin("unique", method="data.frame")
def unique_rows(x: DataFrame, incomparables: Unsupported = None, fromLast: bool = False) -> List:
    """A data frame without its repeated rows.

    > unique(mtcars[c("cyl", "am")])
    """
    return take_rows(x, np.flatnonzero(~duplicated_rows(x, fromLast=fromLast)))


@builtin("anyDuplicated", method="data.frame")
def any_duplicated_row(
    x: DataFrame, incomparables: Unsupported = None, fromLast: bool = False
) -> int:
    """The number of the first repeated row, or 0 if there is none.

    > anyDuplicated(iris)
    """
    repeats = np.flatnonzero(duplicated_rows(x, fromLast=fromLast))
    return int(repeats[-1 if fromLast else 0]) + 1 if len(repeats) else 0
