"""The terms of a fit, as the horizontal axes of plots."""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np

from rlite.errors import RError, did_you_mean
from rlite.formula.encoding import prepared
from rlite.interpreter.parameters import Context
from rlite.library.stats.modelling.influence import single_cases
from rlite.library.stats.modelling.model_frames import numbers_in_use
from rlite.library.stats.modelling.models import Model
from rlite.library.stats.modelling.single_terms import scope_terms
from rlite.numerics.arrays import Floats, Mask
from rlite.numerics.design import Design
from rlite.stats.generalized_model import GeneralizedFit
from rlite.stats.linear_model import LinearFit
from rlite.values import Character, Value

Fit: TypeAlias = LinearFit | GeneralizedFit


def fit_of(model: Model[Any]) -> Fit:
    """A linear or generalized fit, or else the last weighted one of a robust fit."""
    single_cases(model)
    fit: Fit = model.fit if isinstance(model.fit, Fit) else model.fit.working
    return fit


def refitted(fit: Fit, design: Design) -> Fit:
    if isinstance(fit, LinearFit):
        return LinearFit(design, fit.response, fit.weights, fit.offset)
    return GeneralizedFit(fit.problem.with_design(design), fit.control)


def response_name(model: Model[Any]) -> str:
    return model.frame.terms.column_names[0]


def chosen_terms(ctx: Context, model: Model[Any], terms: Value | None) -> list[int]:
    """The terms, counted from 0, that a formula such as `~ . - x` or their labels pick out."""
    own = model.frame.terms
    if terms is None:
        return list(range(len(own.labels)))
    if isinstance(terms, Character):
        terms = ctx.apply("reformulate", terms)
    picked = scope_terms(ctx, own, terms)
    for label, term in zip(picked.labels, picked.label_sets, strict=True):
        if term not in own.label_sets:
            hint = did_you_mean(label, own.labels) or f"It has {', '.join(own.labels[:20])}."
            raise RError(f"{label} is not in the model", hint)
    return [own.label_sets.index(term) for term in picked.label_sets]


def main_effects(ctx: Context, model: Model[Any], terms: Value | None) -> list[int]:
    members = model.frame.terms.members
    return [term for term in chosen_terms(ctx, model, terms) if len(members[term]) == 1]


def one_term(ctx: Context, model: Model[Any], label: str) -> int:
    chosen = chosen_terms(ctx, model, Character.of(label))
    if len(chosen) != 1:
        raise RError(f"'{label}' is not a single term")
    return chosen[0]


def columns_of_term(model: Model[Any], term: int) -> Mask:
    return np.equal(model.encoding.assign, term + 1)


def share_of(fit: Fit, columns: Mask) -> Floats:
    """Some columns' share of the linear predictor, about its mean."""
    solution = fit.solution
    coefficients = np.where(columns, np.nan_to_num(solution.padded(solution.coefficients)), 0.0)
    share = fit.design.times(coefficients, solution.shift)
    centred: Floats = share - share.mean()
    return centred


def values_of(model: Model[Any], term: int) -> Value | Floats:
    """A main effect's factor or numbers; for one of several columns, its share of the fit."""
    at = model.frame.terms.members[term][0]
    if at in model.encoding.levels:
        return prepared(model.frame)[at]
    numbers = numbers_in_use(model.frame, model.frame.variables[at])
    if len(numbers) == model.frame.height:
        return numbers
    return share_of(fit_of(model), columns_of_term(model, term))


def linear_predictor(model: Model[Any]) -> tuple[str, Floats]:
    """The title and values of the axis of the whole fit."""
    fit = fit_of(model)
    if isinstance(fit, LinearFit):
        return "Fitted values", fit.fitted
    return "Linear Predictor", fit.predictor
