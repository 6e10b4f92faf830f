"""Order statistics of samples that hold no NaN."""

import math
import sys

import numpy as np

from rlite.numerics.arrays import Floats
from rlite.numerics.selection import order_statistics
from rlite.numerics.summation import mean

# Hyndman and Fan (1996) put the k-th smallest of n values at (k - a) / (n + 1 - a - b).
_PLOTTING_POSITIONS = {
    4: (0.0, 1.0),
    5: (1 / 2, 1 / 2),
    6: (0.0, 0.0),
    7: (1.0, 1.0),
    8: (1 / 3, 1 / 3),
    9: (3 / 8, 3 / 8),
}
_FUZZ = 4 * sys.float_info.epsilon


def quantiles(x: Floats, probabilities: Floats, kind: int = 7) -> Floats:
    """Sample quantiles by one of Hyndman and Fan's nine definitions. `x` is not empty."""
    rank, weight = _ranks_and_weights(len(x), probabilities, kind)
    places = np.concatenate([rank - 1, rank - (weight <= 0)]).astype(np.intp)
    lower, upper = order_statistics(x, np.minimum(places, len(x) - 1).clip(0)).reshape(2, -1)
    with np.errstate(invalid="ignore"):
        between = np.where(weight == 1, upper, (1 - weight) * lower + weight * upper)
    return np.where((weight > 0) & (lower != upper), between, lower)


def median(x: Floats) -> float:
    """The middle value, or the mean of the middle two. `x` is not empty."""
    return mean(order_statistics(x, np.array([(len(x) - 1) // 2, len(x) // 2])))


def trimmed_mean(x: Floats, trim: float) -> float:
    """The mean without a fraction of the values at each end."""
    if trim >= 0.5:
        return median(x)
    dropped = math.floor(len(x) * trim)
    return mean(np.sort(x)[dropped : len(x) - dropped])


def five_numbers(x: Floats) -> Floats:
    """Tukey's minimum, lower hinge, median, upper hinge and maximum. `x` is not empty."""
    count = len(x)
    hinge = (count + 3) // 2 / 2
    places = np.array([1, hinge, (count + 1) / 2, count + 1 - hinge, count]) - 1
    around = np.concatenate([np.floor(places), np.ceil(places)]).astype(np.intp)
    numbers: Floats = order_statistics(x, around).reshape(2, -1).mean(axis=0)
    return numbers


def _ranks_and_weights(count: int, probabilities: Floats, kind: int) -> tuple[Floats, Floats]:
    """For each quantile, a rank from 1 and how far to go from that value towards the next."""
    if kind <= 3:
        place = count * probabilities - (0.5 if kind == 3 else 0)
        rank = np.floor(place * (1 + _FUZZ))
        # On a value exactly, stay there, go halfway to the next, or take the one of even rank.
        on_a_value = rank % 2 if kind == 3 else (kind - 1) / 2
        return rank, np.where(place > rank, 1.0, on_a_value)
    a, b = _PLOTTING_POSITIONS[kind]
    place = a + probabilities * (count + 1 - a - b)
    fuzz = 0 if kind == 7 else _FUZZ
    rank = np.floor(place + fuzz)
    return rank, np.where(np.abs(place - rank) < fuzz, 0, place - rank)
