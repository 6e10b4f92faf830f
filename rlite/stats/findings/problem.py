"""A least squares problem that the checks can vary: fewer rows, more columns, other weights."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from rlite.numerics.arrays import Floats, Indices, Mask
from rlite.numerics.design import Column, Design
from rlite.stats.linear_model import LinearFit


class Problem(NamedTuple):
    """Rows that all have some weight. `predictors` are the numeric variables behind the design."""

    design: Design
    response: Floats
    weights: Floats | None
    predictors: Mapping[str, Floats]

    @property
    def height(self) -> int:
        return self.design.height

    def fit(self) -> LinearFit:
        return LinearFit(self.design, self.response, self.weights)

    def take(self, rows: Indices) -> Problem:
        weights = None if self.weights is None else self.weights[rows]
        predictors = {name: x[rows] for name, x in self.predictors.items()}
        return Problem(self.design.take(rows), self.response[rows], weights, predictors)

    def without(self, aside: Mask) -> Problem:
        return self.take(np.flatnonzero(~aside)) if aside.any() else self

    def with_columns(self, columns: list[Column]) -> Problem:
        design = Design(self.height, [*self.design.columns, *columns], self.design.grouping)
        return self._replace(design=design)

    def with_intercept(self) -> Problem:
        return self._replace(design=Design(self.height, [(), *self.design.columns]))

    def reweighted(self, factors: Floats) -> Problem:
        return self._replace(weights=factors if self.weights is None else self.weights * factors)


def sample_of_rows(height: int, most: int) -> Indices:
    """All the rows, or a random `most` of them that is the same every time, in their order."""
    if height <= most:
        return np.arange(height)
    return np.sort(np.random.default_rng(height).choice(height, most, replace=False))
