"""Printing a figure that lies exactly half way between two roundings.

Textbook data give sums of squares such as 205.35, and the last bit decides whether that prints as
205.3 or 205.4. R's last bit comes from a plain Householder decomposition of the whole design, so
the printed tables of a small fit take theirs from the same.
"""

from __future__ import annotations

import copy
from typing import NamedTuple, TypeVar

import numpy as np

from rlite.numerics import compact_qr
from rlite.numerics.arrays import Floats
from rlite.numerics.summation import total
from rlite.stats.linear_model import LinearFit

Fit = TypeVar("Fit")

# The plain figures are used only if they differ from the fit's own by less than this share.
_LAST_BITS = 1e-12
_SHORT_DECIMALS = 6
# Seven printed digits, the point, and the 5 after them.
_LONGEST_TIE = 9


class Reflected(NamedTuple):
    qr: compact_qr.CompactQR
    effects: Floats
    residuals: Floats


def has_tie(*figures: Floats) -> bool:
    """Whether, but for its last bits, some figure ends in a 5 that printing may round away."""
    mantissas = (f"{abs(x):.11e}"[:13].rstrip("0") for part in figures for x in part.tolist())
    return any(len(digits) <= _LONGEST_TIE and digits.endswith("5") for digits in mantissas)


def reflected(fit: LinearFit) -> Reflected | None:
    """The plain decomposition, if the fit is one that can have ties and loses no digits by it."""
    design, first = fit.design, fit.response.item(0)
    if (
        round(first, _SHORT_DECIMALS) != first
        or not compact_qr.is_small(design.height, design.width)
        or fit.weights is not None
        or fit.offset is not None
        or fit.is_exact
        or not fit.rank
    ):
        return None
    qr = compact_qr.decompose(design.to_matrix()[:, fit.solution.kept], 0.0)
    rotated = compact_qr.apply_q(qr, fit.response[:, None], transpose=True)
    effects = rotated[: fit.rank, 0].copy()
    rotated[: fit.rank] = 0
    residuals = compact_qr.apply_q(qr, rotated).ravel()
    agrees = np.abs(residuals - fit.residuals).max() <= _LAST_BITS * np.abs(residuals).max()
    return Reflected(qr, effects, residuals) if agrees else None


def with_ties_settled(fit: Fit) -> Fit:
    """The same fit, with the last bits of the plain decomposition."""
    if not isinstance(fit, LinearFit) or (plain := reflected(fit)) is None:
        return fit
    own, settled = fit.solution, copy.copy(fit)
    settled.residuals = plain.residuals
    settled.solution = own._replace(
        coefficients=_if_close(compact_qr.back_solve(plain.qr, plain.effects), own.coefficients),
        effects=_if_close(np.copysign(plain.effects, own.effects), own.effects),
        residual_sum_of_squares=total(plain.residuals**2),
    )
    return settled


def _if_close(plain: Floats, own: Floats) -> Floats:
    return np.where(np.abs(plain - own) <= _LAST_BITS * np.abs(own), plain, own)
