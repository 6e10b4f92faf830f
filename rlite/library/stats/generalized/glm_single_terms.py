"""The generalized linear models that are one term smaller or larger than a fit."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, TypeAlias

import numpy as np

from rlite.errors import warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Unsupported
from rlite.library.stats.generalized.glm import glm_in
from rlite.library.stats.generalized.glm_response import outcome_of
from rlite.library.stats.linear.anova import after_na, anova_frame
from rlite.library.stats.modelling.model_frames import offset_of
from rlite.library.stats.modelling.responses import naming_bad_values
from rlite.library.stats.modelling.single_terms import additions, deletions, single_term_heading
from rlite.numerics.arrays import Floats
from rlite.stats.comparisons import chi_squared_tests, f_tests
from rlite.stats.generalized_model import GeneralizedFit
from rlite.stats.scoring import Problem
from rlite.stats.submodels import misfit
from rlite.values import List, Value
from rlite.values.coercion import doubles
from rlite.values.vectors import with_na

Test: TypeAlias = Literal["none", "Rao", "LRT", "Chisq", "F"]


@builtin("drop1", method="glm")
def drop1(
    ctx: Context,
    object: List,
    scope: Value | None = None,
    scale: float = 0,
    test: Test = "none",
    k: float = 2,
) -> List:
    """The deviance and AIC without each term.

    > drop1(glm(am ~ wt + hp, binomial, mtcars), test = "LRT")
    """
    model = glm_in(object)
    candidates, fit = deletions(ctx, model, scope), model.fit
    fits = [fit, *(fit.restricted(columns) for columns in candidates.columns[1:])]
    columns = _compared(fit, fits, -1, scale, test, _aic(ctx, object, scale, k), k)
    heading = single_term_heading(ctx, model, "deletions", scale)
    return anova_frame(columns, candidates.labels, heading)


@builtin("add1", method="glm")
def add1(
    ctx: Context,
    object: List,
    scope: Value | None = None,
    scale: float = 0,
    test: Test = "none",
    x: Unsupported = None,
    k: float = 2,
) -> List:
    """The deviance and AIC with each term of `scope`.

    > add1(glm(am ~ wt, binomial, mtcars), ~ . + hp + drat, test = "Rao")
    """
    model = glm_in(object)
    fit, (frame, design, labels, subsets) = model.fit, additions(ctx, object, model, scope)
    outcome, offset = outcome_of(frame, fit.family), offset_of(frame)
    problems = (Problem(design.restricted(one), outcome, fit.family, offset) for one in subsets)
    with naming_bad_values(frame):
        fits = [GeneralizedFit(problem, fit.control) for problem in problems]
    columns = _compared(fit, fits, 1, scale, test, _aic(ctx, object, scale, k), k)
    return anova_frame(columns, labels, single_term_heading(ctx, model, "additions", scale))


def _aic(ctx: Context, fit: Value, scale: float, k: float) -> float:
    return float(doubles(ctx.apply("extractAIC", fit, scale, k=k))[1])


def _compared(
    given: GeneralizedFit,
    fits: Sequence[GeneralizedFit],
    sign: int,
    scale: float,
    test: Test,
    aic: float,
    k: float,
) -> dict[str, Floats]:
    """The columns of the table. `sign` is 1 if the later fits are the larger ones, else -1."""
    dispersion, family = scale or given.dispersion, given.family
    deviances, ranks = np.array([[fit.deviance, fit.rank] for fit in fits]).T
    df = sign * (ranks[1:] - ranks[0]) + 0.0
    misfits = deviances / dispersion
    if family.name == "gaussian":
        misfits = misfit(deviances, fits[0].design.height, scale)
    columns = {"Df": after_na(df), "Deviance": deviances}
    if family.log_likelihood is not None:
        columns["AIC"] = with_na(aic + misfits - misfits[0] + k * (ranks - ranks[0]))
    pairs = [(fits[0], other)[::sign] for other in fits[1:]]
    if test == "F":
        if family.dispersion is not None:
            warn(f"F test assumes 'quasi{family.name}' family")
        left, left_df = np.array([[big.deviance, big.residual_df] for _, big in pairs]).T
        removed = np.maximum(sign * (deviances[0] - deviances[1:]), 0)
        statistics, p_values = f_tests(removed, df, left / left_df, left_df)
        columns |= {"F value": after_na(statistics), "Pr(>F)": after_na(p_values)}
    elif test != "none":
        if test == "Rao":
            statistics = np.array([small.score_statistic(big.design) for small, big in pairs])
            statistics /= dispersion
            name = "Rao score" if dispersion == 1 else "scaled Rao sc."
        else:
            statistics = np.maximum(sign * (misfits[0] - misfits[1:]), 0)
            name = "LRT" if dispersion == 1 else "scaled dev."
        p_values = chi_squared_tests(statistics, df, 1)
        columns |= {name: after_na(statistics), "Pr(>Chi)": after_na(p_values)}
    return columns
