"""One step of iterative refinement, for fits whose triangle shows that digits are at risk.

The residuals and X'Wr are computed as if in twice the working precision, and the correction
solves the semi-normal equations R'R d = X'Wr (Björck, 1987). A response that was written in
decimals is taken at those decimals, which matters when it has many constant leading digits.
"""

from __future__ import annotations

import math

import numpy as np
from scipy.linalg import solve_triangular

from rlite.numerics.arrays import Floats
from rlite.numerics.design import Design
from rlite.numerics.error_free import (
    decimal_remainders,
    exact_sum,
    split_for_summing,
    two_product,
    two_sum,
)
from rlite.numerics.least_squares import Solution

# Refining costs several fits. A small problem gets it to keep 13 digits; a large one only if it is
# ill-conditioned, or if the residuals are so small that the printed digits are in doubt.
_SMALL_CELLS = 200_000
_ILL_CONDITIONED = 300.0
_RISK_IF_SMALL, _RISK_IF_LARGE = 300.0, 1e9


def digits_are_at_risk(solution: Solution) -> bool:
    if not solution.rank or not solution.norms.item(-1):
        return False
    norms = solution.norms[:-1]
    # Each is the square root of a column's variance inflation.
    inflations = np.hypot.reduce(solution.inverse, axis=1) * norms
    condition = inflations.item(inflations.argmax())
    size = math.hypot(solution.norms.item(-1), *(solution.shifted_coefficients * norms).tolist())
    is_small = solution.triangle.rows * solution.rank <= _SMALL_CELLS
    if is_small and solution.raw_norms.item(-1) > _RISK_IF_SMALL * solution.norms.item(-1):
        return True
    bearable = (_RISK_IF_SMALL if is_small else _RISK_IF_LARGE) * math.sqrt(
        solution.residual_sum_of_squares
    )
    return bool(condition > _ILL_CONDITIONED or condition * size > bearable)


def refine(
    solution: Solution, design: Design, response: Floats, weights: Floats | None
) -> tuple[Solution, Floats]:
    """A more accurate solution, and its residuals."""
    residuals, gradient = residuals_and_gradient(design, response, weights, solution)
    correction = _correction(solution, gradient.sum(axis=0))
    if not np.isfinite(correction).all():  # Splitting overflows on numbers near the largest.
        return solution, solution.residuals(design, response)
    residuals -= design.times(solution.padded(correction), solution.shift)
    total = float(residuals @ (residuals if weights is None else weights * residuals))
    return _corrected(solution, correction, total, design.has_intercept), residuals


def refine_from_parts(solution: Solution, parts: Floats, has_intercept: bool) -> Solution:
    """The same step, from rows that add up to X'Wr and then r'Wr, such as those of each batch."""
    totals = np.add(*exact_sum(parts, axis=0))
    correction = _correction(solution, totals[:-1])
    if not np.isfinite(correction).all():
        return solution
    total = max(float(totals[-1] - totals[solution.kept] @ correction), 0.0)
    return _corrected(solution, correction, total, has_intercept)


def _correction(solution: Solution, gradient: Floats) -> Floats:
    return solution.inverse @ (gradient[solution.kept] @ solution.inverse)


def _corrected(
    solution: Solution, correction: Floats, total: float, has_intercept: bool
) -> Solution:
    first = solution.shifted_coefficients
    shifted = first + correction
    coefficients = shifted.copy()
    if has_intercept:
        # The slopes' low parts matter here, since the intercept may be a small difference.
        shift = solution.shift[solution.kept]
        high, low = two_product(shift, first)
        parts = [solution.response_shift, first[0], correction[0], *-high, *-low]
        coefficients[0] = math.fsum([*parts, *(-shift * correction)])
    return solution._replace(
        effects=solution.effects + solve_triangular(solution.inverse, correction),
        shifted_coefficients=shifted,
        coefficients=coefficients,
        residual_sum_of_squares=total,
    )


def residuals_and_gradient(
    design: Design, response: Floats, weights: Floats | None, solution: Solution
) -> tuple[Floats, Floats]:
    """The residuals r, and X'Wr as two rows: its high part and its low part."""
    coefficients = solution.padded(solution.shifted_coefficients)
    system, grouping = design.extended(response), design.grouping
    multipliers = np.append(-coefficients, 1.0)[system.dense]
    residuals = decimal_remainders(response)
    by_block, by_group = [], []
    if grouping is not None:
        # The solution may come from another batch of rows, too short to absorb the factor.
        grouping = grouping._replace(table=grouping.table - solution.shift[grouping.positions])
    for rows, block in system.blocks():
        x, x_low = two_sum(block, -solution.triangle.shift[system.dense])
        terms, errors = two_product(x, multipliers)
        if grouping is not None:
            fit = (grouping.table @ coefficients[grouping.positions])[grouping.codes[rows]]
            terms = np.column_stack([terms, -fit])
        r, r_low = exact_sum(terms, axis=1)
        r, r_low = two_sum(r, r_low + errors.sum(axis=1) + x_low @ multipliers + residuals[rows])
        residuals[rows] = r
        if weights is not None:
            r, error = two_product(r, weights[rows])
            r_low = r_low * weights[rows] + error
        terms, errors = two_product(x, r[:, None])
        high, low = exact_sum(terms, axis=0)
        by_block += [high, low + errors.sum(axis=0) + r_low @ x + r @ x_low]
        if grouping is not None:
            coarse, fine = split_for_summing(r, axis=0)
            codes, count = grouping.codes[rows], len(grouping.table)
            by_group += [np.bincount(codes, part, count) for part in (coarse, fine + r_low)]
    gradient = np.zeros((2, system.width))
    gradient[:, system.dense] = exact_sum(np.array(by_block), axis=0)
    if grouping is not None:
        totals = np.add(*exact_sum(np.array(by_group), axis=0))
        gradient[0, grouping.positions] = totals[1:] @ grouping.table[1:]
    return residuals, gradient[:, :-1]
