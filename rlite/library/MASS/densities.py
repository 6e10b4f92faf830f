"""The density of one variable as a histogram, and of two on a grid."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Doubles, Integers
from rlite.numerics.arrays import Floats
from rlite.stats.density import plane_density, scott_bandwidth
from rlite.values import Value, check_length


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


@builtin("truehist", visible=False)
def true_histogram(
    ctx: Context, data: Doubles, nbins: Value | None = None, prob: bool = True, dots: Dots = NO_DOTS
) -> None:
    """Draw a histogram of area one, with bins that are closed on the left.

    > MASS::truehist(precip)
    """
    settings = {"breaks": nbins or "Scott", "col": "cyan", "main": "", "xlab": ctx.label("data")}
    ctx.apply("hist", data, freq=not prob, right=False, **settings | dict(dots.items()))
