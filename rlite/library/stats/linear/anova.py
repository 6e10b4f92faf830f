"""Analysis of variance: of one linear model term by term, or of several against each other."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from rlite.errors import RError, caution, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Dots, WrongKindError, choose
from rlite.library.stats.linear.lm import Estimated
from rlite.library.stats.modelling.models import Model, caution_about_rows, model_in
from rlite.numerics.arrays import Floats
from rlite.stats.comparisons import chi_squared_tests, f_tests, mallows_cp
from rlite.stats.linear_model import GaussianFit
from rlite.stats.ties import has_tie, with_ties_settled
from rlite.syntax.deparse import deparse
from rlite.values import NA_REAL, NULL, Character, List, Value
from rlite.values.conversion import to_r
from rlite.values.frames import make_frame
from rlite.values.vectors import with_na

_F = Character.of("F")


def anova_frame(
    columns: Mapping[str, object], labels: Sequence[str] | None, heading: Sequence[str]
) -> List:
    """A table that prints as an analysis of variance. With no labels, its rows are numbered."""
    table = make_frame({name: to_r(column) for name, column in columns.items()}, labels)
    return table.with_class("anova", "data.frame").with_attr("heading", Character.of(heading))


def sequential_columns(
    fit: GaussianFit, assign: Sequence[int]
) -> tuple[list[int], dict[str, object]]:
    """The terms that add anything, counted from 0, and the columns of their table."""
    terms, columns = _sequential_columns(fit, assign)
    if has_tie(columns["Sum Sq"], columns["Mean Sq"], columns["F value"]):
        terms, columns = _sequential_columns(with_ties_settled(fit), assign)
    return terms, {**columns}


def _sequential_columns(
    fit: GaussianFit, assign: Sequence[int]
) -> tuple[list[int], dict[str, Floats]]:
    sums = fit.sequential_sums(assign)
    sums.pop(0, None)
    df = np.array([*(df for df, _ in sums.values()), fit.residual_df])
    squares = np.array([*(total for _, total in sums.values()), fit.residual_sum_of_squares])
    statistics, p_values = f_tests(squares[:-1], df[:-1], fit.residual_variance, fit.residual_df)
    return [term - 1 for term in sums], {
        "Df": df,
        "Sum Sq": squares,
        "Mean Sq": squares / df,
        "F value": np.append(statistics, NA_REAL),
        "Pr(>F)": np.append(p_values, NA_REAL),
    }


@builtin("anova", method="lm")
def anova(object: Estimated, dots: Dots = NO_DOTS, scale: float = 0, test: Value = _F) -> List:
    """For one fit, what each term adds to those before it. For several, each against the last.

    > anova(lm(mpg ~ wt + hp, mtcars))
    > anova(lm(mpg ~ wt, mtcars), lm(mpg ~ wt + hp, mtcars))
    """
    kind = "" if test is NULL else choose(("F", "Chisq", "LRT", "Cp"), test)
    if dots.values:
        return _compare([object, *further_models(dots, GaussianFit)], scale, kind)
    if scale or kind != "F":
        raise RError("'scale' and 'test' apply only when two or more fits are compared")
    fit, terms = object.fit, object.frame.terms
    if fit.is_exact:
        warn("ANOVA F-tests on an essentially perfect fit are unreliable")
    shown, columns = sequential_columns(fit, object.encoding.assign)
    heading = ["Analysis of Variance Table\n", f"Response: {terms.column_names[0]}"]
    return anova_frame(columns, [*(terms.labels[at] for at in shown), "Residuals"], heading)


def caution_if_exact(fit: GaussianFit) -> None:
    """Warn of a perfect fit where R tests it in silence."""
    if fit.is_exact and fit.residual_df:
        caution("essentially perfect fit: there is no error to test against")


def further_models(dots: Dots, fit_type: type) -> list[Model[Any]]:
    """The fits after the first, as `...` holds them."""
    models = []
    for name, value in dots.items():
        try:
            models.append(model_in(value, fit_type, rows=False))
        except WrongKindError:
            message = f"unused argument ({name})" if name else "anova() compares fits of one kind"
            raise RError(message) from None
    return models


def comparable(models: Sequence[Model[Any]]) -> list[Model[Any]]:
    """The models that have the first one's response. They must be of the same rows."""
    responses = [model.frame.terms.variable_labels[0] for model in models]
    if others := [f'"{name}"' for name in responses if name != responses[0]]:
        listed = others[0] if len(others) == 1 else f"c({', '.join(others)})"
        warn(f"models with response ‘{listed}’ removed because response differs from model 1")
    kept = [model for model, name in zip(models, responses, strict=True) if name == responses[0]]
    heights = [model.height for model in kept]
    if len(set(heights)) > 1:
        raise RError(
            "models were not all fitted to the same size of dataset",
            f"They used {' and '.join(map(str, heights))} rows. Drop incomplete rows first.",
        )
    caution_about_rows(kept)
    return kept


def models_heading(models: Sequence[Model[Any]]) -> str:
    width = len(str(len(models)))
    return "\n".join(
        f"Model {number:>{width}}: " + "\n".join(deparse(model.frame.terms.formula))
        for number, model in enumerate(models, start=1)
    )


def after_na(numbers: Floats) -> Floats:
    """A column of comparisons, in which the first model has nothing to be compared with."""
    return np.append(NA_REAL, with_na(numbers))


def _compare(models: Sequence[Model[GaussianFit]], scale: float, test: str) -> List:
    models = comparable(models)
    if len(models) == 1:
        return anova(models[0])
    df = np.array([model.fit.residual_df for model in models], dtype=float)
    rss = np.array([model.fit.residual_sum_of_squares for model in models])
    if has_tie(rss, np.diff(rss)):
        rss = np.array([with_ties_settled(model.fit).residual_sum_of_squares for model in models])
    df_gained, explained, largest = -np.diff(df) + 0.0, -np.diff(rss), models[int(df.argmin())].fit
    variance = scale or largest.residual_variance
    caution_if_exact(largest)
    columns = {
        "Res.Df": df,
        "RSS": rss,
        "Df": after_na(df_gained),
        "Sum of Sq": after_na(explained),
    }
    if test == "F":
        statistics, p_values = f_tests(explained, df_gained, variance, largest.residual_df)
        columns |= {"F": after_na(statistics), "Pr(>F)": after_na(p_values)}
    elif test == "Cp":
        columns["Cp"] = mallows_cp(rss, largest.observations - df, variance)
    elif test:
        columns["Pr(>Chi)"] = after_na(chi_squared_tests(explained, df_gained, variance))
    numbers = [str(number + 1) for number in range(len(models))]
    return anova_frame(columns, numbers, ["Analysis of Variance Table\n", models_heading(models)])
