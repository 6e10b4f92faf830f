"""Analysis of deviance: of one generalized linear model term by term, or of several."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Dots, choose
from rlite.library.stats.generalized.glm import GeneralizedModel, Glm
from rlite.library.stats.generalized.glm_summary import dispersion_and_df
from rlite.library.stats.linear.anova import (
    after_na,
    anova_frame,
    comparable,
    further_models,
    models_heading,
)
from rlite.stats.comparisons import chi_squared_tests, f_tests, mallows_cp
from rlite.stats.generalized_model import GeneralizedFit
from rlite.values import NULL, List, Logical, Value
from rlite.values.coercion import as_integer

_TITLE = "Analysis of Deviance Table\n"


@builtin("anova", method="glm")
def anova(
    object: GeneralizedModel,
    dots: Dots = NO_DOTS,
    dispersion: float | None = None,
    test: Value = NULL,
) -> List:
    """For one fit, the deviance that each term removes. For several, each against the last.

    `test` is "LRT" or "Chisq", "Rao", "F", "Cp" or `FALSE`. By default it is F if the dispersion
    is estimated, and otherwise the likelihood ratio.

    > anova(glm(breaks ~ wool + tension, poisson, warpbreaks))
    """
    models = comparable([object, *further_models(dots, GeneralizedFit)])
    if len({model.fit.family.name for model in models}) > 1:
        raise RError("these models are of different families, so their deviances do not compare")
    largest = min(models, key=lambda model: model.fit.residual_df)
    scale, scale_df = dispersion_and_df(largest, dispersion)
    fits = [model.fit for model in models] if len(models) > 1 else _growing_fits(object)
    df = np.array([fit.residual_df for fit in fits], dtype=float)
    deviances = np.array([fit.deviance for fit in fits])
    gained, removed = -np.diff(df) + 0.0, -np.diff(deviances) + 0.0
    if len(models) == 1:
        removed = np.maximum(removed, 0)
    levels = {"Resid. Df": df, "Resid. Dev": deviances}
    changes = {"Df": after_na(gained), "Deviance": after_na(removed)}
    columns = levels | changes if len(models) > 1 else changes | levels
    match _chosen_test(test, scale_df):
        case "F":
            _warn_if_known(largest, scale_df)
            statistics, p_values = f_tests(removed, gained, scale, scale_df)
            columns |= {"F": after_na(statistics), "Pr(>F)": after_na(p_values)}
        case "Cp":
            columns["Cp"] = mallows_cp(deviances, largest.fit.design.height - df, scale)
        case "Rao":
            scores = np.array([_score(*pair) for pair in pairwise(fits)])
            p_values = chi_squared_tests(scores, gained, scale)
            columns |= {"Rao": after_na(scores), "Pr(>Chi)": after_na(p_values)}
        case "LRT" | "Chisq":
            columns["Pr(>Chi)"] = after_na(chi_squared_tests(removed, gained, scale))
    if len(models) > 1:
        numbers = [str(number + 1) for number in range(len(models))]
        return anova_frame(columns, numbers, [_TITLE, models_heading(models)])
    table = anova_frame(columns, ["NULL", *object.frame.terms.labels], [_heading(object)])
    counts = [as_integer(x) if name.endswith("Df") else x for name, x in table.pairs()]
    return List(counts, table.attrs)


def _chosen_test(test: Value, scale_df: float) -> str:
    if test is NULL:
        return "LRT" if scale_df == math.inf else "F"
    if isinstance(test, Logical) and test.tolist() == [False]:
        return ""
    return choose(("Rao", "LRT", "Chisq", "F", "Cp"), test)


def _warn_if_known(model: Glm, scale_df: float) -> None:
    family = model.fit.family
    if scale_df == math.inf:
        cause = f"a '{family.name}' family" if family.dispersion else "a fixed dispersion"
        warn(f"using F test with {cause} is inappropriate")


def _growing_fits(model: Glm) -> Sequence[GeneralizedFit]:
    """The fits with no term, with the first, with the first two, and so on."""
    assign = np.array(model.encoding.assign)
    counts = range(1, len(model.frame.terms.labels))
    smaller = [model.fit.restricted(np.flatnonzero(assign <= n).tolist()) for n in counts]
    return [model.fit.null_fit(), *smaller, model.fit] if assign.any() else [model.fit]


def _score(first: GeneralizedFit, second: GeneralizedFit) -> float:
    if first.residual_df < second.residual_df:
        return -second.score_statistic(first.design)
    return first.score_statistic(second.design)


def _heading(model: Glm) -> str:
    family = model.fit.family
    return (
        f"{_TITLE}\nModel: {family.name}, link: {family.link.name}\n\n"
        f"Response: {model.frame.terms.variable_labels[0]}\n\n"
        "Terms added sequentially (first to last)\n\n"
    )
