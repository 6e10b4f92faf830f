"""A smooth curve for large samples: a penalised cubic regression spline (Wood, 2017, 5.3.1).

The coefficients are the curve's heights at ten knots, and the penalty is its squared second
derivative. Restricted maximum likelihood chooses the penalty's weight. Straight lines are
penalised too, though lightly, so that the curve through pure noise is flat (Marra and Wood, 2011).
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rlite.errors import RError
from rlite.numerics.arrays import Floats
from rlite.stats.quantiles import quantiles

_KNOTS = 10
_BLOCK = 65_536
# Each unpenalised direction gets this share of the penalty of the one before it.
_SHRINKAGE = 0.1


class _Basis(NamedTuple):
    knots: Floats
    # From the heights at the knots to the second derivatives there.
    curvatures: Floats
    penalty: Floats

    def at(self, x: Floats) -> Floats:
        """One row for each x. The curve is straight beyond the outer knots."""
        inside = np.clip(x, self.knots[0], self.knots[-1])
        piece = np.minimum(np.searchsorted(self.knots, inside, "right"), _KNOTS - 1) - 1
        width, rows = np.diff(self.knots)[piece], np.arange(len(x))
        after, beyond = (inside - self.knots[piece]) / width, (x - inside) / width
        design = np.zeros((len(x), _KNOTS))
        for knot, share, excess in (piece, 1 - after, -beyond), (piece + 1, after, beyond):
            bend = (share**3 - share + (3 * share**2 - 1) * excess) * width**2 / 6
            design += bend[:, None] * self.curvatures[knot]
            design[rows, knot] += share + excess
        return design


def _basis(x: Floats) -> _Basis:
    distinct = np.unique(x)
    if len(distinct) < _KNOTS:
        raise RError(f"x has insufficient unique values to support {_KNOTS} knots", "Use lm.")
    knots = quantiles(distinct, np.linspace(0, 1, _KNOTS))
    gaps = np.diff(knots)
    slope_changes = np.diff(np.diff(np.eye(_KNOTS), axis=0) / gaps[:, None], axis=0)
    overlaps = np.diag(gaps[:-1] + gaps[1:]) / 3
    overlaps += (np.diag(gaps[1:-1], 1) + np.diag(gaps[1:-1], -1)) / 6
    inner = np.linalg.solve(overlaps, slope_changes)
    sizes, directions = np.linalg.eigh(slope_changes.T @ inner)
    sizes[:2] = sizes[2] * _SHRINKAGE ** np.array([2, 1])
    return _Basis(knots, np.pad(inner, ((1, 1), (0, 0))), directions * sizes @ directions.T)


def penalized_spline(x: Floats, y: Floats, weights: Floats, at: Floats) -> tuple[Floats, Floats]:
    """The heights of the curve at some points, and their Bayesian standard errors."""
    basis, centre = _basis(x), np.average(y, weights=weights)
    products, sums = np.zeros((_KNOTS + 1, _KNOTS + 1)), np.zeros(_KNOTS)
    for start in range(0, len(x), _BLOCK):
        rows = slice(start, start + _BLOCK)
        block = np.column_stack([basis.at(x[rows]), y[rows] - centre])
        products += block.T @ (weights[rows, None] * block)
        sums += block[:, :-1].sum(axis=0)
    # The level is free of the penalty, which acts on the curves that sum to zero.
    centred = np.linalg.qr(sums[:, None], "complete")[0][:, 1:]
    axes = np.column_stack([np.ones(_KNOTS), centred])
    penalty = np.pad(centred.T @ basis.penalty @ centred, (1, 0))
    # In these axes the cross-products are the identity and the penalty is diagonal.
    whitening = np.linalg.inv(np.linalg.cholesky(axes.T @ products[:-1, :-1] @ axes)).T
    stiffness, rotation = np.linalg.eigh(whitening.T @ penalty @ whitening)
    stiffness[0], axes = 0, axes @ whitening @ rotation
    effects, total, n = axes.T @ products[:-1, -1], products[-1, -1], int(np.count_nonzero(weights))
    kept = _kept_shares(stiffness, effects, total, n)
    variance = max(total - effects**2 @ (2 * kept - kept**2), 0) / (n - kept.sum())
    design = basis.at(at) @ axes
    return centre + design @ (kept * effects), np.sqrt(variance * design**2 @ kept)


def _kept_shares(stiffness: Floats, effects: Floats, total: float, n: int) -> Floats:
    """How much of each effect survives the penalty that has the highest restricted likelihood."""
    low, high = -np.log(stiffness[-1]) - 15, -np.log(stiffness[1]) + 15
    for _ in range(4):
        logs = np.linspace(low, high, 101)
        kept = 1 / (1 + np.exp(logs)[:, None] * stiffness)
        misfit = np.maximum(total - kept @ effects**2, np.finfo(float).tiny)
        deviance = (n - 1) * np.log(misfit) - np.log(kept).sum(axis=1) - (_KNOTS - 1) * logs
        best = int(deviance.argmin())
        low, high = logs[max(best - 1, 0)], logs[min(best + 1, 100)]
    return np.asarray(kept[best])
