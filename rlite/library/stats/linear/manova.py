"""The multivariate analysis of variance."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, TypeAlias

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots
from rlite.library.stats.linear.anova import anova_frame, comparable, further_models, models_heading
from rlite.library.stats.linear.mlm import Several, SeveralModel, given_names
from rlite.numerics.arrays import Floats
from rlite.stats.multivariate import (
    TESTS,
    characteristic_roots,
    generalized_variance,
    residual_products,
    term_products,
)
from rlite.values import NA_REAL, List, Value
from rlite.values.conversion import matrix, to_r
from rlite.values.indexing import member

Test: TypeAlias = Literal["Pillai", "Wilks", "Hotelling-Lawley", "Roy"]

_TITLE = "Analysis of Variance Table\n"
_UNTESTED = [NA_REAL] * 5


def _headers(test: Test) -> list[str]:
    return [test, "approx F", "num Df", "den Df", "Pr(>F)"]


def _row(test: Test, roots: Floats, df: float, residual_df: float) -> list[float]:
    result = TESTS[test](roots, df, residual_df)
    return [*result, result.p_value]


@builtin("summary", method="manova")
def summarize_manova(object: SeveralModel, test: Test = "Pillai", intercept: bool = False) -> List:
    """Test each term on all the responses together, after the terms before it.

    > summary(manova(cbind(mpg, qsec) ~ wt + hp, mtcars), test = "Wilks")
    """
    labels, names = ["(Intercept)", *object.frame.terms.labels], given_names(object)
    error, residual_df = residual_products(object.fit), object.fit[0].residual_df
    products = term_products(object.fit, object.encoding.assign)
    terms = {labels[term]: part for term, part in products.items() if term or intercept}
    roots = {label: characteristic_roots(part, error) for label, (_, part) in terms.items()}
    rows = [[df, *_row(test, roots[label], df, residual_df)] for label, (df, _) in terms.items()]
    sums = {label: part for label, (_, part) in terms.items()} | {"Residuals": error}
    fields = {
        "row.names": to_r(list(sums)),
        "SS": List.named({label: matrix(part, names, names) for label, part in sums.items()}),
        "Eigenvalues": matrix(np.reshape(list(roots.values()), (-1, len(error))), list(roots)),
        "stats": matrix(
            np.array([*rows, [residual_df, *_UNTESTED]]), list(sums), ["Df", *_headers(test)]
        ),
    }
    return List.named(fields).with_class("summary.manova")


def _as_anova(ctx: Context, statistics: Value, heading: Sequence[str]) -> Value:
    table = ctx.apply("as.data.frame", statistics)
    return table.with_class("anova", "data.frame").with_attr("heading", to_r(heading))


@builtin("print", method="summary.manova", visible=False)
def print_manova(ctx: Context, x: List, digits: int | None = None) -> Value:
    """Show the multivariate test of each term."""
    ctx.apply("print", _as_anova(ctx, member(x, "stats"), ()), digits=digits)
    return x


@builtin("anova", method="mlm")
def multivariate_anova(
    ctx: Context, object: SeveralModel, dots: Dots = NO_DOTS, test: Test = "Pillai"
) -> Value:
    """Multivariate tests: for one fit term by term, and for several of each against the last.

    > anova(lm(cbind(mpg, qsec) ~ wt + hp, mtcars))
    """
    models = comparable([object, *further_models(dots, list)])
    if len(models) > 1:
        return _compare(models, test)
    return _as_anova(ctx, member(summarize_manova(object, test, True), "stats"), [_TITLE])


def _compare(models: Sequence[Several], test: Test) -> Value:
    df = np.array([model.fit[0].residual_df for model in models], dtype=float)
    errors = [residual_products(model.fit) for model in models]
    if len({len(error) for error in errors}) > 1:
        raise RError("the models have different numbers of responses")
    largest, rows = int(df.argmin()), [_UNTESTED]
    for before, after, change in zip(errors, errors[1:], np.diff(df), strict=False):
        roots = characteristic_roots(np.sign(change) * (after - before), errors[largest])
        rows.append(_row(test, roots, abs(change), df[largest]) if change else _UNTESTED)
    columns = {
        "Res.Df": df,
        "Df": np.append(NA_REAL, np.diff(df)),
        "Gen.var.": np.array(list(map(generalized_variance, errors, df))),
        **dict(zip(_headers(test), np.transpose(rows), strict=True)),
    }
    numbers = [str(number + 1) for number in range(len(models))]
    return anova_frame(columns, numbers, [_TITLE, models_heading(models)])
