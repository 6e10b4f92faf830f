"""The density of two variables."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Doubles, Integers
from rlite.numerics.arrays import Floats
from rlite.stats.density import plane_density, scott_bandwidth
from rlite.values import check_length


@builtin("kde2d")
def kde2d(
    x: Doubles,
    y: Doubles,
    h: Doubles | None = None,
    n: Integers | None = None,
    lims: Doubles | None = None,
) -> dict[str, Floats]:
    """A kernel estimate on a grid, for `contour` or `image`. `h` is four standard deviations.

    > contour(MASS::kde2d(faithful$eruptions, faithful$waiting))
    """
    if len(x) != len(y) or len(x) < 2 or not np.isfinite(x + y).all():
        raise RError("data vectors must be the same length", "They must also be finite.")
    ends = np.array([x.min(), x.max(), y.min(), y.max()]) if lims is None else lims
    widths = (
        np.array([scott_bandwidth(x), scott_bandwidth(y)]) if h is None else np.resize(h, 2) / 4
    )
    counts = np.resize(25 if n is None else n, 2).tolist()
    if len(ends) != 4 or not np.isfinite(ends).all() or not (widths > 0).all() or min(counts) < 1:
        raise RError("'h' and 'n' must be positive, and 'lims' four finite numbers")
    check_length(counts[0] * counts[1])
    grids = np.linspace(ends[0], ends[1], counts[0]), np.linspace(ends[2], ends[3], counts[1])
    return {"x": grids[0], "y": grids[1], "z": plane_density((x, y), grids, widths)}
