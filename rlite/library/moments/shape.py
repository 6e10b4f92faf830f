"""Skewness and kurtosis, with no correction for small samples."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles
from rlite.library.stats.inference.htest import as_htest
from rlite.stats.inference.result import chi_squared_result
from rlite.stats.shape import jarque_bera, standardized_moment
from rlite.values import NA_REAL, Double, Logical, Value
from rlite.values.attributes import describe, is_numeric
from rlite.values.coercion import doubles
from rlite.values.frames import is_frame


def _moment(x: Value, order: int, na_rm: bool) -> float:
    if not is_numeric(x) and not isinstance(x, Logical):
        raise RError("'x' must be numeric", f"It is {describe(x)}.")
    numbers = doubles(x)
    known = numbers[~np.isnan(numbers)]
    return standardized_moment(known, order) if na_rm or len(known) == len(numbers) else NA_REAL


@builtin("skewness")
@builtin("kurtosis")
def shape(ctx: Context, x: Value, na_rm: bool = False) -> Value:
    """The third or the fourth standardized moment of a vector, or of each column.

    The kurtosis of normal data is 3.

    > skewness(cars$dist); kurtosis(cars)
    """
    order = 3 if ctx.generic == "skewness" else 4
    if is_frame(x):
        return Double.of([_moment(column, order, na_rm) for column in x.items], x.names)
    if len(x.dim or ()) != 2:
        return Double.of(_moment(x, order, na_rm))
    return shape(ctx, ctx.apply("as.data.frame", x), na_rm).with_attr("names", x.dimnames[1])


@builtin("jarque.test")
def jarque_test(ctx: Context, x: Doubles) -> Value:
    """The Jarque-Bera test of normality, from skewness and kurtosis.

    > jarque.test(cars$dist)
    """
    if np.isnan(x).any():
        raise RError("NAs in x")
    test = chi_squared_result("Jarque-Bera Normality Test", "JB", jarque_bera(x), 2)
    fields = "statistic p.value alternative method data.name"
    return as_htest(test._replace(alternative="greater"), ctx.label("x"), fields)
