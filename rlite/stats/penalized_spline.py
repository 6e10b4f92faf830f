"""Smooth curves: penalised regression splines (Wood, 2017, 5.3.1 and 5.5.1).

The penalty is the curve's squared second derivative, and restricted maximum likelihood chooses its
weight. The bases have mgcv's names. "cr" is a cubic spline, given by its heights at some knots.
"cs" also penalises straight lines, though lightly, so that the curve through pure noise is flat
(Marra and Wood, 2011). "tp" is the leading part of a thin plate spline with a knot at every x.
"""

from __future__ import annotations

from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from rlite.errors import RError
from rlite.numerics.arrays import Floats
from rlite.stats.quantiles import quantiles

BasisName: TypeAlias = Literal["tp", "cr", "cs"]

_MOST_KNOTS = 1000
_BLOCK = 4096
# Each unpenalised direction gets this share of the penalty of the one before it.
_SHRINKAGE = 0.1


class _Cubic(NamedTuple):
    knots: Floats
    # From the heights at the knots to the second derivatives there.
    curvatures: Floats
    penalty: Floats

    def at(self, x: Floats) -> Floats:
        """One row for each x. The curve is straight beyond the outer knots."""
        inside = np.clip(x, self.knots[0], self.knots[-1])
        piece = np.minimum(np.searchsorted(self.knots, inside, "right"), len(self.knots) - 1) - 1
        width, rows = np.diff(self.knots)[piece], np.arange(len(x))
        after, beyond = (inside - self.knots[piece]) / width, (x - inside) / width
        design = np.zeros((len(x), len(self.knots)))
        for knot, share, excess in (piece, 1 - after, -beyond), (piece + 1, after, beyond):
            bend = (share**3 - share + (3 * share**2 - 1) * excess) * width**2 / 6
            design += bend[:, None] * self.curvatures[knot]
            design[rows, knot] += share + excess
        return design


class _ThinPlate(NamedTuple):
    knots: Floats
    # From the cubed distances to the knots to the functions that bend.
    bends: Floats
    penalty: Floats

    def at(self, x: Floats) -> Floats:
        cubes = np.abs(np.subtract.outer(x, self.knots)) ** 3
        return np.column_stack([np.ones(len(x)), x, cubes @ self.bends])


def _thin_plate(knots: Floats, size: int) -> _ThinPlate:
    values, vectors = np.linalg.eigh(np.abs(np.subtract.outer(knots, knots)) ** 3)
    leading = np.argsort(-np.abs(values))[:size]
    values, vectors = values[leading], vectors[:, leading]
    lines = np.column_stack([np.ones(len(knots)), knots])
    allowed = np.linalg.qr(vectors.T @ lines, "complete")[0][:, 2:]
    sizes, directions = np.linalg.eigh(allowed.T * values @ allowed)
    bends = vectors @ allowed @ directions / sizes
    return _ThinPlate(knots, bends, np.diag(np.append([0, 0], 1 / sizes)))


def _basis(x: Floats, name: BasisName, size: int) -> _Cubic | _ThinPlate:
    distinct = np.unique(x)
    if not 3 <= size <= min(len(distinct), _MOST_KNOTS):
        raise RError(f"x has insufficient unique values to support {size} knots", "Use lm.")
    count = min(len(distinct), _MOST_KNOTS) if name == "tp" else size
    knots = quantiles(distinct, np.linspace(0, 1, count))
    if name == "tp":
        return _thin_plate(knots, size)
    gaps = np.diff(knots)
    slope_changes = np.diff(np.diff(np.eye(size), axis=0) / gaps[:, None], axis=0)
    overlaps = np.diag(gaps[:-1] + gaps[1:]) / 3
    overlaps += (np.diag(gaps[1:-1], 1) + np.diag(gaps[1:-1], -1)) / 6
    inner = np.linalg.solve(overlaps, slope_changes)
    sizes, directions = np.linalg.eigh(slope_changes.T @ inner)
    sizes[:2] = sizes[2] * _SHRINKAGE ** np.array([2, 1]) if name == "cs" else 0
    return _Cubic(knots, np.pad(inner, ((1, 1), (0, 0))), directions * sizes @ directions.T)


def penalized_spline(
    x: Floats, y: Floats, weights: Floats, at: Floats, name: BasisName, size: int
) -> tuple[Floats, Floats]:
    """The heights of the curve at some points, and their Bayesian standard errors."""
    if name == "tp":
        x, at = ((values - x.min()) / np.ptp(x) for values in (x, at))
    basis, centre = _basis(x, name, size), np.average(y, weights=weights)
    products, sums = np.zeros((size + 1, size + 1)), np.zeros(size)
    for start in range(0, len(x), _BLOCK):
        rows = slice(start, start + _BLOCK)
        block = np.column_stack([basis.at(x[rows]), y[rows] - centre])
        products += block.T @ (weights[rows, None] * block)
        sums += block[:, :-1].sum(axis=0)
    # The level is free of the penalty, which acts on the curves that sum to zero.
    centred = np.linalg.qr(sums[:, None], "complete")[0][:, 1:]
    level = np.eye(size)[0] if name == "tp" else np.ones(size)
    axes = np.column_stack([level, centred])
    penalty = np.pad(centred.T @ basis.penalty @ centred, (1, 0))
    # In these axes the cross-products are the identity and the penalty is diagonal.
    whitening = np.linalg.inv(np.linalg.cholesky(axes.T @ products[:-1, :-1] @ axes)).T
    stiffness, rotation = np.linalg.eigh(whitening.T @ penalty @ whitening)
    stiffness[: 1 if name == "cs" else 2], axes = 0, axes @ whitening @ rotation
    effects, total, n = axes.T @ products[:-1, -1], products[-1, -1], int(np.count_nonzero(weights))
    kept = _kept_shares(stiffness, effects, total, n)
    variance = max(total - effects**2 @ (2 * kept - kept**2), 0) / (n - kept.sum())
    design = basis.at(at) @ axes
    return centre + design @ (kept * effects), np.sqrt(variance * design**2 @ kept)


def _kept_shares(stiffness: Floats, effects: Floats, total: float, n: int) -> Floats:
    """How much of each effect survives the penalty that has the highest restricted likelihood."""
    rank = np.count_nonzero(stiffness)
    low, high = -np.log(stiffness[-1]) - 15, -np.log(stiffness[-rank]) + 15
    for _ in range(4):
        logs = np.linspace(low, high, 101)
        kept = 1 / (1 + np.exp(logs)[:, None] * stiffness)
        misfit = np.maximum(total - kept @ effects**2, np.finfo(float).tiny)
        deviance = (
            (n - len(stiffness) + rank) * np.log(misfit) - np.log(kept).sum(axis=1) - rank * logs
        )
        best = int(deviance.argmin())
        low, high = logs[max(best - 1, 0)], logs[min(best + 1, 100)]
    return np.asarray(kept[best])
