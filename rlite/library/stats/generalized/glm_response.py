"""The response of a generalized linear model, in each of the forms that its family allows."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError, warn
from rlite.formula.frame import ModelFrame
from rlite.library.stats.modelling.model_frames import numbers_in_use, weights_of
from rlite.library.stats.modelling.responses import not_finite, require_response
from rlite.numerics.arrays import Floats, Mask
from rlite.numerics.digits import number_to_text
from rlite.stats.families import BINOMIAL, Family, Outcome
from rlite.values import Character
from rlite.values.factors import is_factor

_NOT_POSITIVE = {
    "Gamma": "non-positive values not allowed for the 'Gamma' family",
    "inverse.gaussian": "positive values only are allowed for the 'inverse.gaussian' family",
}
_NEGATIVE = {
    "poisson": "negative values not allowed for the 'Poisson' family",
    "quasipoisson": "negative values not allowed for the 'quasiPoisson' family",
}
_OUTSIDE_UNIT = "y values must be 0 <= y <= 1"
# Counts this near to whole numbers pass for them.
_NEARLY_WHOLE = 1e-3


def outcome_of(frame: ModelFrame, family: Family) -> Outcome:
    response, name = require_response(frame), frame.terms.column_names[0]
    is_binomial = family.variance is BINOMIAL
    if isinstance(response, Character):
        if is_binomial:
            raise RError(_OUTSIDE_UNIT, f"The response {name} is text. Use factor({name}).")
        raise RError("NA/NaN/Inf in 'y'", f"The response {name} is text.")
    if is_factor(response) and not is_binomial:
        raise RError(
            f"the response {name} is a factor, but the {family.name} family needs numbers",
            "For two categories, use family = binomial.",
        )
    numbers = numbers_in_use(frame, response)
    if not np.isfinite(numbers).all():
        raise not_finite(frame)
    if is_factor(response):
        numbers = (numbers != numbers.min()).astype(float)
    return checked_outcome(numbers.reshape(-1, frame.height), weights_of(frame), family, name)


def checked_outcome(columns: Floats, weights: Floats | None, family: Family, name: str) -> Outcome:
    """One column of responses or, for a binomial family, perhaps of successes and of failures."""
    if len(columns) == 2 and family.variance is BINOMIAL:
        outcome = _from_counts(columns, weights, family, name)
    elif len(columns) != 1:
        raise RError(
            f"the response {name} has {len(columns)} columns",
            "Only a binomial response may have two: the successes and the failures.",
        )
    elif family.variance is BINOMIAL:
        outcome = _from_proportions(columns[0], weights, family, name)
    else:
        outcome = Outcome(y := columns[0], weights)
        if family.name in _NOT_POSITIVE:
            _refuse(y, y <= 0, _NOT_POSITIVE[family.name], name)
        elif family.variance.support[0] == 0:
            message = f"negative values not allowed for the '{family.name}' family"
            _refuse(y, y < 0, _NEGATIVE.get(family.name, message), name)
        if family.name == "poisson" and len(broken := y[y != np.rint(y)]):
            warn(f"non-integer x = {broken[0]:f}", "For rates, model the counts with an offset.")
    if outcome.weights is not None and not outcome.weights.any():
        raise RError("0 (non-NA) cases", "Every weight is zero.")
    return outcome


def _from_proportions(y: Floats, weights: Floats | None, family: Family, name: str) -> Outcome:
    if weights is not None:
        y = np.where(weights == 0, 0.0, y)
    _refuse(y, (y < 0) | (y > 1), _OUTSIDE_UNIT, name)
    if family.name == "binomial" and not _are_whole(y if weights is None else y * weights):
        warn("non-integer #successes in a binomial glm!", "Give the numbers of trials as weights.")
    return Outcome(y, weights)


def _from_counts(counts: Floats, weights: Floats | None, family: Family, name: str) -> Outcome:
    _refuse(counts, counts < 0, "negative counts are not allowed in a binomial glm", name)
    if family.name == "binomial" and not _are_whole(counts):
        warn("non-integer counts in a binomial glm!")
    trials = counts.sum(axis=0)
    proportions = counts[0] / np.where(trials > 0, trials, 1)
    return Outcome(proportions, trials if weights is None else trials * weights, trials)


def _are_whole(counts: Floats) -> bool:
    whole = np.rint(counts)
    return np.array_equal(counts, whole) or bool(np.abs(counts - whole).max() <= _NEARLY_WHOLE)


def _refuse(y: Floats, wrong: Mask, message: str, name: str) -> None:
    if wrong.any():
        raise RError(
            message, f"The response {name} has the value {number_to_text(y[wrong][0], 7)}."
        )
