"""How far a random permutation lies from the identity, by Kendall's and Spearman's measures.

Both distributions are symmetric, so callers ask only for lower tails, which keep their digits
however small they are.
"""

import math
from collections import defaultdict
from functools import lru_cache

import numpy as np

from rlite.numerics.distributions import normal

_SERIES_FROM = 10
# For up to so many ranks, distances up to so much are counted within about a second.
_COUNTABLE = ((16, math.inf), (21, 260), (30, 150), (60, 100), (200, 50))
_GRID_SIZE = 150


def kendall_cdf(inversions: int, n: int) -> float:
    """The chance that a permutation of `n` has at most so many inversions."""
    most = n * (n - 1) // 2
    if inversions > most / 2:
        return 1.0 if inversions == most else 1 - kendall_cdf(most - inversions - 1, n)
    # The k-th item adds from 0 to k - 1 inversions with equal chances: a moving average.
    cdf = np.ones(inversions + 1)
    for k in range(2, n + 1):
        sums = cdf.cumsum()
        sums[k:] -= sums[:-k].copy()
        cdf = sums / k
    return float(cdf[-1])


def spearman_cdf(distance: int, n: int) -> float:
    """The chance that the squared displacements of `n` ranks sum to at most `distance`.

    From ten ranks on this is R's series, except where that falls to zero. There the tail is
    counted, or if that would take too long, found by a saddlepoint approximation.
    """
    if n >= _SERIES_FROM and (series := _edgeworth_cdf(distance, n)) > 0:
        return min(series, 1.0)
    if any(n <= ranks and distance <= reach for ranks, reach in _COUNTABLE):
        return _count_within(distance, n) / math.factorial(n)
    return _saddlepoint_cdf(distance, n)


def _edgeworth_cdf(distance: int, n: int) -> float:
    """The series of Best and Roberts (1975), algorithm AS 89."""
    b = 1 / n
    x = (1 - 6 * (distance + 1) / (n**3 - n)) * math.sqrt(n - 1)
    coefficients = (
        0.2274 + 0.2531 * b + 0.1745 * b**2,
        -0.0758 + 0.1033 * b + 0.3932 * b**2,
        -0.0879 * b - 0.0151 * b**2,
        0.0072 * b - 0.0831 * b**2,
        0.0131 * b**2,
        -0.00046 * b**2,
    )
    correction = x * b * sum(c * x ** (2 * k) for k, c in enumerate(coefficients))
    return float(normal.cdf(-x)) + correction * math.exp(-x * x / 2)


@lru_cache(maxsize=1024)
def _count_within(distance: int, n: int) -> int:
    """The permutations within `distance` of the identity, built up one place at a time.

    A state is the set of ranks used so far, as bits. Its value is a polynomial whose k-th
    coefficient counts the ways to get there with distance k, packed into one long integer.
    """
    width = math.factorial(n).bit_length() + 1
    reach = math.isqrt(distance)
    states = {0: 1}
    for place in range(n):
        reached: defaultdict[int, int] = defaultdict(int)
        for rank in range(max(0, place - reach), min(n, place + reach + 1)):
            bit, shift = 1 << rank, (rank - place) ** 2 * width
            for used, ways in states.items():
                if not used & bit:
                    reached[used | bit] += ways << shift
        states = {}
        for used, ways in reached.items():
            terms = distance + 1 - _least_remaining_distance(used, place + 1)
            if terms > 0 and (in_reach := ways & ((1 << terms * width) - 1)):
                states[used] = in_reach
    # Casting out nines, in the polynomial's base, adds up its coefficients.
    return states[(1 << n) - 1] % ((1 << width) - 1)


def _least_remaining_distance(used: int, place: int) -> int:
    """The distance added by filling the places from `place` on with the free ranks in order."""
    distance = 0
    while (rank := (~used & (used + 1)).bit_length() - 1) < place:
        distance += (place - rank) ** 2
        used |= 1 << rank
        place += 1
    return distance


def _saddlepoint_cdf(distance: int, n: int) -> float:
    """The tail from the exponential tilt of the distribution that is centred on `distance`."""
    target = distance + 1
    variance = (n * n - 1) / 12
    rho = 1 - target / (2 * n * variance)
    steepest = 0.5 * min(1, _GRID_SIZE / n) ** 2
    tilt = min(rho / (2 * variance * (1 - rho * rho)), steepest)
    for _ in range(6):
        step = tilt / 100
        before, here, after = (_cumulant(t, n) + t * target for t in tilt + step * np.arange(-1, 2))
        curvature = abs(before - 2 * here + after) / step**2
        z = tilt * math.sqrt(curvature)
        newton = tilt - (after - before) / (2 * step * curvature)
        tilt = min(max(newton, tilt / 2), steepest)
    log_tail = here + z * z / 2 + float(normal.cdf(-z, log=True))
    return math.exp(max(log_tail, -math.lgamma(n + 1)))


def _cumulant(tilt: float, n: int) -> float:
    """log E exp(-tilt * distance), a permanent, by the approximation of McCullagh (2014)."""
    size = min(n, _GRID_SIZE)
    ranks = np.arange(size) * math.sqrt((n * n - 1) / (size * size - 1))
    kernel = np.exp(-tilt * np.subtract.outer(ranks, ranks) ** 2)
    scale = np.ones(size)
    for _ in range(40):
        scale = np.sqrt(scale / (kernel @ scale))
    doubly_stochastic = scale[:, None] * kernel * scale
    fluctuation = np.eye(size) + 1 / size - doubly_stochastic @ doubly_stochastic
    leading = -n * (math.log(size) + 2 * np.log(scale).mean())
    return float(leading - np.linalg.slogdet(fluctuation).logabsdet / 2)
