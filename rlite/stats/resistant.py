"""Fits that half of the rows cannot spoil (Rousseeuw and Leroy, 1987).

Each candidate passes exactly through as many rows as there are coefficients. The best has the
least trimmed sum of squared residuals, the least quantile of them, or the least robust scale.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import combinations, islice
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from scipy.special import ndtri

from rlite.errors import RError
from rlite.numerics.arrays import Floats, Indices
from rlite.numerics.design import Design
from rlite.numerics.random.stream import RandomStream
from rlite.stats.linear_model import LinearFit
from rlite.stats.quantiles import median
from rlite.stats.robust import NORMAL_QUARTILE, bisquare

Criterion: TypeAlias = Literal["lts", "lqs", "lms", "S"]

# With this cut-off, the scale of Tukey's bisquare has a breakdown point of one half.
_CUTOFF = 1.548
_MOST_ROUNDS, _CELLS_AT_ONCE = 30, 2**20
_FEW_SUBSETS, _DRAWS_PER_COLUMN, _MOST_DRAWS = 5000, 500, 3000


class Resistant(NamedTuple):
    coefficients: Floats
    residuals: Floats
    criterion: float
    # The rows that the fit passed through.
    rows: Indices
    scales: tuple[float, ...] = ()


def usual_draws(rows: int, width: int) -> int | None:
    """How many subsets to draw, or `None` if there are few enough to try them all."""
    is_few = math.comb(rows, width) < _FEW_SUBSETS
    return None if is_few else min(_DRAWS_PER_COLUMN * width, _MOST_DRAWS)


def subsets(stream: RandomStream, rows: int, width: int, draws: int | None) -> Iterator[Indices]:
    """Batches of subsets. A row that is drawn gives its place in the pool to the last one."""
    batch = max(_CELLS_AT_ONCE // (rows + width * width), 1)
    if draws is None:
        every = combinations(range(rows), width)
        while chosen := list(islice(every, batch)):
            yield np.array(chosen)
        return
    for start in range(0, draws, batch):
        each = np.arange(min(batch, draws - start))
        uniforms = stream.uniforms(len(each) * width).reshape(-1, width)
        pool, drawn = np.tile(np.arange(rows), (len(each), 1)), []
        for step in range(width):
            places = (uniforms[:, step] * (rows - step)).astype(np.intp)
            drawn.append(pool[each, places])
            pool[each, places] = pool[:, rows - step - 1]
        yield np.column_stack(drawn)


def _exact_fits(
    x: Floats, y: Floats, batches: Iterator[Indices]
) -> Iterator[tuple[Indices, Floats]]:
    sizes, is_any = np.abs(x).max(axis=0), False
    for batch in batches:
        usable = batch[np.linalg.matrix_rank(x[batch] / sizes, rtol=1e-10) == x.shape[1]]
        if len(usable):
            is_any = True
            yield usable, np.linalg.solve(x[usable], y[usable][..., None])[..., 0]
    if not is_any:
        raise RError("'lqs' failed: all the samples were singular")


def _best_windows(residuals: Floats, count: int, is_trimmed: bool) -> tuple[Floats, Floats]:
    """For each candidate, the best shift of its intercept, and its criterion then."""
    centres = np.median(residuals, axis=1)
    ordered = np.sort(residuals, axis=1) - centres[:, None]
    if is_trimmed:
        totals = (np.pad(part, ((0, 0), (1, 0))).cumsum(axis=1) for part in (ordered, ordered**2))
        sums, squares = (total[:, count:] - total[:, :-count] for total in totals)
        shifts, criteria = sums / count, np.maximum(squares - sums**2 / count, 0)
    else:
        low, high = ordered[:, : ordered.shape[1] - count + 1], ordered[:, count - 1 :]
        shifts, criteria = (low + high) / 2, ((high - low) / 2) ** 2
    best = np.arange(len(ordered)), criteria.argmin(axis=1)
    return centres + shifts[best], criteria[best]


def least_quantile(
    design: Design,
    y: Floats,
    batches: Iterator[Indices],
    is_trimmed: bool,
    count: int,
    adjust: bool,
) -> Resistant:
    """The fit with the least sum of, or the least largest of, its `count` smallest squares."""
    x, candidates = design.to_matrix(), []
    for rows, coefficients in _exact_fits(x, y, batches):
        residuals = y - coefficients @ x.T
        if adjust and design.has_intercept:
            shifts, criteria = _best_windows(residuals, count, is_trimmed)
            coefficients[:, 0] += shifts
        else:
            smallest = np.partition(residuals**2, count - 1, axis=1)[:, :count]
            criteria = smallest.sum(axis=1) if is_trimmed else smallest[:, -1]
        at = criteria.argmin()
        own = coefficients[at]
        candidates.append(Resistant(own, y - x @ own, float(criteria[at]), rows[at]))
    best, share = min(candidates, key=lambda one: one.criterion), count / len(y)
    # The first scale is consistent for normal errors. The second is of the rows that it accepts.
    z = ndtri((1 + share) / 2)
    density = math.exp(-z * z / 2) / math.sqrt(2 * math.pi)
    scale = math.sqrt(
        best.criterion / (count * (1 - 2 * z * density / share) if is_trimmed else z * z)
    )
    near = best.residuals[np.abs(best.residuals) <= 2.5 * scale]
    second = float(np.sqrt(np.divide(near @ near, len(near) - design.width)))
    return best._replace(scales=(scale, second))


def _excess(residuals: Floats, scale: float, df: int) -> Floats:
    """The mean bisquare loss over its target of one half, for each candidate."""
    share = np.minimum((residuals / (_CUTOFF * scale)) ** 2, 1)
    excess: Floats = (1 - (1 - share) ** 3).sum(axis=-1) / (df / 2)
    return excess


def _solved_scale(residuals: Floats, scale: float, df: int) -> float:
    for _ in range(_MOST_ROUNDS):
        excess = float(_excess(residuals, scale, df))
        scale *= math.sqrt(excess)
        if abs(excess - 1) < 1e-4:
            break
    return scale


def least_scale(design: Design, y: Floats, batches: Iterator[Indices]) -> Resistant:
    """The S-estimate (Rousseeuw and Yohai, 1984): the best candidate, refined by reweighting."""
    x, df, best = design.to_matrix(), len(y) - design.width, None
    for rows, coefficients in _exact_fits(x, y, batches):
        for own, residuals, chosen in zip(coefficients, y - coefficients @ x.T, rows, strict=True):
            start = best.criterion if best else median(np.abs(residuals)) / NORMAL_QUARTILE
            if not start > 0:
                raise RError("half of the rows fit exactly, so there is no scale to estimate")
            if best is None or _excess(residuals, start, df) <= 1:
                best = Resistant(own, residuals, _solved_scale(residuals, start, df), chosen)
    assert best is not None
    scale = best.criterion
    for _ in range(_MOST_ROUNDS):
        fit = LinearFit(design, y, bisquare(best.residuals / scale, False, _CUTOFF))
        best = best._replace(coefficients=fit.solution.coefficients, residuals=fit.residuals)
        change = math.sqrt(_excess(fit.residuals, scale, df))
        if abs(change - 1) < 1e-5:
            break
        scale *= change
    return best._replace(scales=(scale,))
