"""The gamma function and its relatives."""

import numpy as np
from scipy import special

from rlite.errors import warn
from rlite.interpreter.builtins import builtin
from rlite.library.base.vectors.elementary import Numbers, map_numbers, map_pairs
from rlite.numerics import combinatorics
from rlite.numerics.arrays import Floats
from rlite.values import Atomic, Double
from rlite.values.coercion import doubles


@builtin("gamma", group="Math")
def gamma(x: Numbers) -> Double:
    """The gamma function.

    > gamma(c(0.5, 5))
    """
    return map_numbers(lambda x: special.gamma(_without_poles(x)), x)


@builtin("lgamma", group="Math")
def lgamma(x: Numbers) -> Double:
    """The logarithm of the size of the gamma function.

    > lgamma(200)
    """
    return map_numbers(special.gammaln, x)


@builtin("digamma", group="Math")
def digamma(x: Numbers) -> Double:
    """The first derivative of `lgamma`.

    > digamma(1)
    """
    return map_numbers(lambda x: special.digamma(_without_poles(x)), x)


@builtin("trigamma", group="Math")
def trigamma(x: Numbers) -> Double:
    """The second derivative of `lgamma`.

    > trigamma(1)
    """
    return map_numbers(lambda x: special.polygamma(1, x), x)


@builtin("factorial")
def factorial(x: Numbers) -> Double:
    """The product of the whole numbers up to `x`, or in general `gamma(x + 1)`.

    > factorial(5)
    """
    return gamma(Double(doubles(x) + 1, x.attrs))


@builtin("lfactorial")
def lfactorial(x: Numbers) -> Double:
    """The logarithm of `factorial(x)`.

    > lfactorial(200)
    """
    return lgamma(Double(doubles(x) + 1, x.attrs))


@builtin("beta")
def beta(a: Numbers, b: Numbers) -> Double:
    """The beta function, of numbers that are not negative.

    > beta(2, 3)
    """
    return map_pairs(lambda a, b: np.where((a < 0) | (b < 0), np.nan, special.beta(a, b)), a, b)


@builtin("lbeta")
def lbeta(a: Numbers, b: Numbers) -> Double:
    """The logarithm of the beta function.

    > lbeta(200, 300)
    """
    return map_pairs(lambda a, b: np.where((a < 0) | (b < 0), np.nan, special.betaln(a, b)), a, b)


@builtin("choose")
def choose(n: Numbers, k: Numbers) -> Double:
    """The number of ways to pick `k` things out of `n`.

    > choose(5, 0:5)
    """
    return map_pairs(combinatorics.choose, n, _whole(k))


@builtin("lchoose")
def lchoose(n: Numbers, k: Numbers) -> Double:
    """The logarithm of `choose(n, k)`.

    > lchoose(2000, 1000)
    """
    return map_pairs(combinatorics.log_choose, n, _whole(k))


def _without_poles(x: Floats) -> Floats:
    return np.where((x <= 0) & (x == np.rint(x)), np.nan, x)


def _whole(k: Atomic) -> Double:
    given = doubles(k)
    rounded = np.rint(given)
    for at in np.flatnonzero(np.abs(given - rounded) > 1e-7)[:1]:
        warn(f"'k' ({given[at]:.2f}) must be integer, rounded to {rounded[at]:.0f}")
    return Double(rounded, k.attrs)
