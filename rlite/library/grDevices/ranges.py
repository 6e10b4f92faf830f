"""The numbers behind plots, without the drawing."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.graphics.charts.surfaces import project
from rlite.graphics.display import recycled
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles, Numeric
from rlite.numerics.arrays import Floats, Indices
from rlite.stats import histogram
from rlite.stats.box_summary import box_summary
from rlite.values import Atomic, Double, Integer, Value
from rlite.values.coercion import doubles
from rlite.values.vectors import with_na


def named_selection(x: Atomic, positions: Indices) -> Atomic:
    return x.take(positions).with_names(x.names and x.names.take(positions))


@builtin("boxplot.stats")
def boxplot_stats(
    x: Numeric, coef: float = 1.5, do_conf: bool = True, do_out: bool = True
) -> dict[str, object]:
    """The whiskers, hinges and median of a box plot, its notch, and the values beyond it.

    > boxplot.stats(rivers)$out
    """
    if not coef >= 0:
        raise RError("'coef' must not be negative")
    values = doubles(x)
    box = box_summary(values, coef)
    outliers = named_selection(x, np.flatnonzero(np.isin(values, box.outliers)))
    return {
        "stats": with_na(box.levels),
        "n": box.n,
        "conf": with_na(box.notch) if do_conf else None,
        "out": outliers if do_out else Double.of([]),
    }


def _finite(x: Floats) -> Floats:
    if not len(x) or not np.isfinite(x).all():
        raise RError("'x' must be finite numbers, at least one")
    return x


@builtin("nclass.Sturges")
def nclass_sturges(x: Doubles) -> float:
    """The number of bins for a histogram, from the number of values alone.

    > nclass.Sturges(precip)
    """
    return float(histogram.sturges_bins(x)) if len(x) else -np.inf


@builtin("nclass.scott")
def nclass_scott(x: Doubles) -> float:
    """The number of bins for a histogram, from the standard deviation.

    > nclass.scott(precip)
    """
    return float(histogram.scott_bins(_finite(x)))


@builtin("nclass.FD")
def nclass_fd(x: Doubles) -> float:
    """The number of bins for a histogram, from the interquartile range.

    > nclass.FD(precip)
    """
    return float(histogram.freedman_diaconis_bins(_finite(x)))


@builtin("extendrange")
def extendrange(
    x: Doubles | None = None, r: Doubles | None = None, f: Doubles | None = None
) -> Floats:
    """A range, widened at both ends by the fraction `f` of its length.

    > extendrange(cars$speed, f = 0.1)
    """
    if r is None and x is not None and not np.isnan(x).all():
        r = np.array([np.nanmin(x), np.nanmax(x)])
    if r is None or len(r) != 2:
        raise RError("'r' must be a \"range\", hence of length 2")
    return np.asarray(r + np.resize(0.05 if f is None else f, 2) * [-1, 1] * (r[1] - r[0]))


@builtin("trans3d")
def trans3d(x: Doubles, y: Doubles, z: Doubles, pmat: Doubles) -> dict[str, Floats]:
    """Where points fall in the picture whose matrix `persp` returned.

    > view <- persp(volcano)
    > points(trans3d(0.5, 0.5, 190, view), col = "red")
    """
    if len(pmat) != 16:
        raise RError("'pmat' must be the 4 by 4 matrix that persp() returns")
    across, up, _ = project(np.column_stack(recycled(x, y, z)), pmat.reshape((4, 4), order="F"))
    return {"x": across, "y": up}


@builtin("n2mfrow")
def grid_for_plots(nr_plots: int) -> Integer:
    """Rows and columns for `par(mfrow =)` that hold so many plots.

    > n2mfrow(5)
    """
    if nr_plots < 1:
        raise RError("'nr.plots' must be at least 1")
    if nr_plots <= 12:
        columns = 1 if nr_plots <= 3 else 2 if nr_plots <= 6 else 3
        return Integer.of([-(-nr_plots // columns), columns])
    rows = int(np.ceil(np.sqrt(nr_plots)))
    return Integer.of([rows, -(-nr_plots // rows)])


@builtin("chull")
def convex_hull(ctx: Context, x: Value, y: Value | None = None) -> Integer:
    """The positions of the points on the convex hull, clockwise.

    > chull(cars)
    """
    from scipy.spatial import ConvexHull, QhullError

    given = ctx.apply("xy.coords", x, y)
    points = np.column_stack([doubles(ctx.apply("[[", given, name)) for name in "xy"])
    if not len(points) or not np.isfinite(points).all():
        raise RError("finite coordinates are needed")
    try:
        corners = ConvexHull(points).vertices
    except QhullError:  # The points lie on one line.
        corners = np.unique(np.lexsort(points.T)[[0, -1]])
    across, up = (points[corners] - points[corners].mean(axis=0)).T
    return Integer.of(corners[np.argsort(np.arctan2(up, -across))] + 1)
