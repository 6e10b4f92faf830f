"""The centre, the spread and the quantiles of a sample."""

import math

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles
from rlite.library.base.vectors.selection import without_na
from rlite.numerics import summation
from rlite.numerics.arrays import Floats
from rlite.stats import quantiles
from rlite.values import NA_REAL, NULL, Atomic, Character, Double, Value
from rlite.values.attributes import describe
from rlite.values.coercion import as_double, as_integer, doubles, element_attributes
from rlite.values.factors import is_factor
from rlite.values.frames import is_frame
from rlite.values.ordering import order_by
from rlite.values.vectors import is_na_real

# Lets a probability stray past 0 or 1 by a rounding error.
_SLACK = 100 * np.finfo(np.float64).eps


@builtin("var")
def var(
    ctx: Context, x: Value, y: Value | None = None, na_rm: bool = False, use: str | None = None
) -> Value | float:
    """The sample variance; for a matrix, a data frame or two vectors, the covariance.

    > var(c(2, 4, 9))
    """
    if x is NULL:
        raise RError("'x' is NULL")
    if y is None and use is None and not is_frame(x) and len(x.dim or ()) != 2:
        return _variance(x, na_rm)
    return ctx.apply("cov", x, y, use=use or ("na.or.complete" if na_rm else "everything"))


@builtin("sd")
def sd(x: Value, na_rm: bool = False) -> float:
    """The sample standard deviation, with n - 1 as the divisor.

    > sd(c(2, 4, 9))
    """
    variance = _variance(x, na_rm)
    return variance if math.isnan(variance) else math.sqrt(variance)


@builtin("weighted.mean", method="default")
def weighted_mean(x: Double, w: Doubles | None = None, na_rm: bool = False) -> Double:
    """The mean of `x`, with each value counted in proportion to its weight.

    > weighted.mean(c(2, 4), c(3, 1))
    """
    weights = np.ones(len(x)) if w is None else w
    if len(weights) != len(x):
        raise RError(
            "'x' and 'w' must have the same length", f"They have {len(x)} and {len(weights)}."
        )
    kept = (weights != 0) & ~x.is_na() if na_rm else weights != 0
    values, weights = x.data[kept], weights[kept]
    mean = NA_REAL
    if not is_na_real(values).any() and not is_na_real(weights).any():
        mean = np.divide(summation.total(values * weights), summation.total(weights))
    return Double.of(mean).with_attrs(_scale_of(x))


@builtin("median", method="default")
def median(ctx: Context, x: Value, na_rm: bool = False) -> Value:
    """The middle value, or the mean of the middle two.

    > median(c(2, 9, 4, 5))
    """
    if x is NULL:
        return x
    if not isinstance(x, Atomic) or is_factor(x):
        raise RError("need numeric data", f"It is {describe(x)}.")
    sample = without_na(x) if na_rm else x
    middle: Atomic
    if sample.has_na() or not len(sample):
        middle = x.missing(1)
    elif isinstance(sample, Character):
        text = sample.at(order_by([sample])[len(sample) // 2])
        return text if len(sample) % 2 else ctx.apply("mean", text)
    else:
        middle = (x.kind if len(sample) % 2 else Double).of(quantiles.median(doubles(sample)))
    return middle.with_attrs(_scale_of(x)) if x.attrs else middle


@builtin("quantile", method="default")
def quantile(
    x: Value,
    probs: Doubles | None = None,
    na_rm: bool = False,
    names: bool = True,
    type_: int = 7,
    digits: int = 7,
) -> Atomic:
    """The values below which given shares of the sample lie; by default, the quartiles.

    `type` picks one of the nine definitions of Hyndman and Fan (1996).

    > quantile(c(2, 9, 4, 5), c(0.1, 0.9))
    """
    probs = np.arange(5) / 4 if probs is None else probs
    if ((probs < -_SLACK) | (probs > 1 + _SLACK)).any():
        raise RError("'probs' outside [0,1]")
    if not 1 <= type_ <= 9:
        raise RError("'type' must be a whole number from 1 to 9")
    if x.inherits("ordered") and type_ not in (1, 3):
        raise RError("'type' must be 1 or 3 for ordered factors")
    sample = _sample(x.bare() if x.inherits("ordered") else x)
    if sample.has_na() and not na_rm:
        raise RError("missing values and NaN's not allowed if 'na.rm' is FALSE")
    sample, result, asked = without_na(sample), Double.missing(len(probs)), ~np.isnan(probs)
    if len(sample):
        result.data[asked] = quantiles.quantiles(sample.data, probs[asked].clip(0, 1), type_)
    typed = (as_integer(result) if is_factor(x) else result).with_attrs(_scale_of(x))
    return typed.with_names(_percentages(probs, digits)) if names and len(probs) else typed


@builtin("IQR")
def iqr(x: Value, na_rm: bool = False, type_: int = 7) -> float:
    """The distance from the lower quartile to the upper.

    > IQR(c(2, 9, 4, 5))
    """
    lower, upper = quantile(x, np.array([0.25, 0.75]), na_rm, names=False, type_=type_).data
    return float(upper - lower)


@builtin("mad")
def mad(
    x: Doubles,
    center: float | None = None,
    constant: float = 1.4826,
    na_rm: bool = False,
    low: bool = False,
    high: bool = False,
) -> float:
    """The median distance from the median, scaled to estimate a normal standard deviation.

    For an even count, `low` or `high` takes one of the two middle distances, not their mean.

    > mad(c(2, 9, 4, 5))
    """
    if low and high:
        raise RError("'low' and 'high' cannot be both TRUE")
    x = x[~np.isnan(x)] if na_rm else x
    if not len(x) or np.isnan(x).any():
        return NA_REAL
    distances = np.abs(x - (quantiles.median(x) if center is None else center))
    if low or high:
        return constant * float(np.sort(distances)[(len(x) - low) // 2])
    return constant * quantiles.median(distances)


@builtin("fivenum")
def fivenum(x: Value, na_rm: bool = True) -> Double:
    """Tukey's five numbers: the minimum, lower hinge, median, upper hinge and maximum.

    > fivenum(c(2, 9, 4, 5, 12))
    """
    numbers = _sample(x)
    sample = without_na(numbers)
    if not len(sample) or (len(sample) < len(numbers) and not na_rm):
        return Double.missing(5)
    result = Double(quantiles.five_numbers(sample.data))
    if x.names is None:
        return result
    places = quantiles.five_numbers(np.arange(float(len(sample)))).astype(np.intp)
    return result.with_names(x.names.take(order_by([numbers])[places]))


def _variance(x: Value, na_rm: bool) -> float:
    if is_factor(x):
        raise RError("Calling var(x) on a factor x is defunct.", "A factor has no variance.")
    sample = without_na(as_double(x)) if na_rm else as_double(x)
    if len(sample) < 2:
        return NA_REAL
    variance = summation.variance(sample.data)
    return NA_REAL if math.isnan(variance) and sample.has_na() else variance


def _sample(x: Value) -> Double:
    if is_factor(x):
        raise RError("(unordered) factors are not allowed", "Quantiles need numbers.")
    if isinstance(x, Character):
        raise RError("non-numeric argument to binary operator", f"It is {describe(x)}.")
    return as_double(x)


def _percentages(probs: Floats, digits: int) -> list[str]:
    shown = min(max(digits, 1), 17)
    return [
        "" if math.isnan(p) else np.format_float_positional(100 * p, shown, True, False, "-") + "%"
        for p in probs.clip(0, 1).tolist()
    ]


def _scale_of(x: Value) -> dict[str, Value]:
    """What a summary keeps of its sample: an average of dates is a date, but has no label."""
    return {} if x.inherits("haven_labelled") else element_attributes(x)
