"""The fields `qr` and `effects`. The solver keeps no Q, so the design is decomposed on request."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from rlite.library.stats.modelling.models import (
    Model,
)
from rlite.numerics import compact_qr
from rlite.numerics.arrays import Floats, Indices
from rlite.numerics.design import Design
from rlite.numerics.least_squares import Solution
from rlite.stats.linear_model import LinearFit
from rlite.values import Double, Integer, List, Value
from rlite.values.conversion import matrix


class Decomposition(NamedTuple):
    """The weighted design in R's compact form, with aliased columns last."""

    pivot: Indices
    qr: compact_qr.CompactQR
    # The rows that have any weight.
    used: Indices

    def rotated(self, fit: LinearFit) -> Floats:
        """Q'y, for the weighted response less any offset."""
        scaled = fit.target if fit.weights is None else fit.target * np.sqrt(fit.weights)
        return compact_qr.apply_q(self.qr, scaled[self.used, None], transpose=True).ravel()

    def effect_names(self, columns: Sequence[str]) -> list[str]:
        kept = self.pivot[: self.qr.rank]
        return [columns[at] for at in kept] + [""] * (len(self.used) - len(kept))


def decomposed(design: Design, solution: Solution, weights: Floats | None) -> Decomposition:
    pivot = np.append(solution.kept, np.setdiff1d(np.arange(design.width), solution.kept))
    roots = np.ones(design.height) if weights is None else np.sqrt(weights)
    used = np.flatnonzero(roots)
    qr = compact_qr.decompose((design.to_matrix() * roots[:, None])[np.ix_(used, pivot)], 0.0)
    return Decomposition(pivot, qr._replace(rank=solution.rank), used)


def householder_form(model: Model[Any], solution: Solution, weights: Floats | None) -> Value:
    """The `qr` field."""
    pivot, qr, used = decomposed(model.design, solution, weights)
    factors = matrix(qr.factors, model.frame.labels.take(used), [model.names[at] for at in pivot])
    fields = {
        "qr": factors.with_attr("assign", Integer.of(model.encoding.assign)),
        "qraux": Double(qr.leading),
        "pivot": Integer.of(pivot + 1),
        "tol": Double.of(compact_qr.TOLERANCE),
        "rank": Integer.of(solution.rank),
    }
    return List.named(fields).with_class("qr")


def rotated_response(model: Model[Any], fit: LinearFit) -> Double:
    """The `effects` field: Q'y, in which each column's own share has its name."""
    decomposition = decomposed(fit.design, fit.solution, fit.weights)
    return Double.of(decomposition.rotated(fit), decomposition.effect_names(model.names))
