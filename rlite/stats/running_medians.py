"""Tukey's running medians, a smoother that outliers do not move."""

from __future__ import annotations

import numpy as np

from rlite.numerics.arrays import Floats


def running_medians(x: Floats, width: int) -> Floats:
    """The median of the odd `width` of values around each. Those too near an end are kept."""
    from scipy.ndimage import median_filter

    half, smooth = width // 2, x.copy()
    smooth[half : len(x) - half] = median_filter(x, width)[half : len(x) - half]
    return smooth


def with_smooth_ends(y: Floats, width: int) -> Floats:
    """Ever narrower medians towards each end, and Tukey's end-point rule for the last value."""
    smooth = y.copy()
    if width < 3:
        return smooth
    for source, target in ((y, smooth), (y[::-1], smooth[::-1])):
        for at in range(1, width // 2):
            target[at] = np.median(source[: 2 * at + 1])
    for target in (smooth, smooth[::-1]):
        target[0] = np.median([target[0], target[1], 3 * target[1] - 2 * target[2]])
    return smooth
