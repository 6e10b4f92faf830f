"""The numbers behind a box plot (Tukey, 1977; notches from McGill, Tukey and Larsen, 1978)."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rlite.numerics.arrays import Floats
from rlite.stats.quantiles import five_numbers


class BoxSummary(NamedTuple):
    """The ends of the whiskers, the hinges and the median, from the lowest up, and the rest."""

    levels: Floats
    n: int
    notch: Floats
    outliers: Floats


def box_summary(x: Floats, reach: float = 1.5, quartiles: Floats | None = None) -> BoxSummary:
    """Whiskers end at the last value within `reach` box lengths, or at the extremes if it is 0.

    The box ends at Tukey's hinges, unless the five `quartiles` are given.
    """
    x = x[~np.isnan(x)]
    if not len(x):
        return BoxSummary(np.full(5, np.nan), 0, np.full(2, np.nan), x)
    levels = np.array(five_numbers(x) if quartiles is None else quartiles)
    with np.errstate(invalid="ignore"):
        length = levels[3] - levels[1]
        inside = (x >= levels[1] - reach * length) & (x <= levels[3] + reach * length)
        notch = levels[2] + np.array([-1.58, 1.58]) * length / np.sqrt(len(x))
    if reach == 0 or not inside.any():
        inside[:] = True
    levels[[0, 4]] = x[inside].min(), x[inside].max()
    return BoxSummary(levels, len(x), notch, x[~inside])
