"""What R's d, p, q and r functions share: recycling, attributes, missing values and warnings."""

from __future__ import annotations

from collections.abc import Callable
from typing import Annotated, TypeAlias

import numpy as np

from rlite.errors import RError, warn
from rlite.interpreter.parameters import Context
from rlite.library.base.vectors.random_state import random_stream
from rlite.numerics.arrays import Floats
from rlite.numerics.cases import Condition, anywhere
from rlite.values import (
    Atomic,
    Double,
    Integer,
    Logical,
    Value,
    Vector,
    check_length,
)
from rlite.values.attributes import describe
from rlite.values.coercion import coerce, doubles
from rlite.values.vectors import MAX_INTEGER, restore_na


def _numbers_or(message: str) -> Callable[[Value], Double]:
    def convert(value: Value) -> Double:
        if isinstance(value, Double):
            return value
        if not isinstance(value, Integer | Logical) or value.inherits("factor"):
            raise RError(message, f"Numbers are needed, but this is {describe(value)}.")
        return coerce(value, Double)

    return convert


def _draw_count(n: Value) -> int:
    if isinstance(n, Atomic) and len(n) == 1:
        if (count := doubles(n).item()) >= 0:
            return check_length(count)
    elif isinstance(n, Vector):
        return len(n)
    raise RError("invalid arguments", "The number of draws must be 0 or more.")


Numbers: TypeAlias = Annotated[Double, _numbers_or("Non-numeric argument to mathematical function")]
Parameter: TypeAlias = Annotated[Double, _numbers_or("invalid arguments")]
DrawCount: TypeAlias = Annotated[int, _draw_count]

ZERO, ONE = Double.of(0.0), Double.of(1.0)


def _columns(arguments: tuple[Double, ...], length: int) -> list[Floats]:
    """Each argument at the full length, or as a scalar if it is one number."""
    return [x.data[0] if x.data.size == 1 else x.recycled(length).data for x in arguments]


def elementwise(function: Callable[..., Floats], *arguments: Double, **options: bool) -> Double:
    """`function` of the recycled arguments, with the attributes of the first of the longest."""
    lengths = [argument.data.size for argument in arguments]
    length = max(lengths)
    if 0 in lengths:
        return arguments[0] if lengths[0] == 0 else Double(np.empty(0))
    columns = _columns(arguments, length)
    result = function(*columns, **options)
    missing: Condition = np.False_
    for column in columns:
        missing = missing | (column != column)
    if anywhere(missing | (result != result)):
        if (np.isnan(result) & ~missing).any():
            warn("NaNs produced", "A probability or a parameter is outside its range.")
        result = restore_na(np.where(missing, np.nan, result), *columns)
    return Double(np.array(result, copy=None, ndmin=1), arguments[lengths.index(length)].attrs)


def central_or_not(
    central: Callable[..., Floats],
    noncentral: Callable[..., Floats],
    ncp: Double | None,
    *arguments: Double,
    **options: bool,
) -> Double:
    if ncp is None:
        return elementwise(central, *arguments, **options)
    return elementwise(noncentral, *arguments, ncp, **options)


def draw(ctx: Context, variate: Callable[..., Floats], n: int, *parameters: Double) -> Double:
    """`n` draws from the session's stream, with the parameters recycled."""
    if n == 0:
        return Double(np.empty(0))
    if not all(map(len, parameters)):
        warn("NAs produced", "A parameter is empty.")
        return Double.missing(n)
    draws = Double(variate(random_stream(ctx), n, *_columns(parameters, n)))
    if not draws.has_na():
        return draws
    warn("NAs produced", "A parameter is missing or outside its range.")
    return Double(np.where(draws.is_na(), np.nan, draws.data))


def draw_counts(
    ctx: Context, variate: Callable[..., Floats], n: int, *parameters: Double
) -> Atomic:
    """The same as integers, unless a draw is too large for one."""
    draws = draw(ctx, variate, n, *parameters)
    largest = draws.data.item(draws.data.argmax()) if n else 0
    if largest <= MAX_INTEGER:
        return Integer(draws.data.astype(np.int32))
    if (draws.data > MAX_INTEGER).any():
        return draws
    return coerce(draws, Integer)


def gamma_scale(rate: Double | None, scale: Double | None) -> Double:
    """The scale of a gamma distribution, which may be given as a rate."""
    if rate is None:
        return ONE if scale is None else scale
    with np.errstate(divide="ignore", over="ignore"):
        implied = Double(1 / rate.data, rate.attrs)
    if scale is not None:
        message = "specify 'rate' or 'scale' but not both"
        if len(rate) != len(scale) or not np.allclose(implied.data, scale.data, 1e-15, 0):
            raise RError(message, "The scale is 1 / rate, and these two disagree.")
        warn(message)
    return implied


def negative_binomial_mean(size: Double, prob: Double | None, mu: Double | None) -> Double:
    """The mean of a negative binomial, which may be given through a chance of success."""
    if mu is not None:
        if prob is not None:
            raise RError("'prob' and 'mu' both specified", "Each implies the other: give one.")
        return mu
    if prob is None:
        raise RError('argument "prob" is missing, with no default', "Give 'prob' or 'mu'.")
    from rlite.numerics.distributions.negative_binomial import mean_from_chance

    def mean(size: Floats, prob: Floats) -> Floats:
        # NaN would pass for a missing argument, and so give no warning later.
        return np.nan_to_num(mean_from_chance(size, prob), nan=-1.0, posinf=-1.0)

    return elementwise(mean, size, prob)
