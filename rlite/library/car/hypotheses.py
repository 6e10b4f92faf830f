"""Linear hypotheses about coefficients, and White's covariance for them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated, Any, Literal, TypeAlias

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles, Unsupported, choose
from rlite.library.sandwich.covariances import model_scores, robust_covariance
from rlite.library.stats.linear.anova import after_na, anova_frame
from rlite.library.stats.modelling.influence import AnyModel, single_cases
from rlite.library.stats.modelling.models import Model, model_in
from rlite.library.stats.modelling.wald import coefficients_of
from rlite.numerics.arrays import Floats
from rlite.numerics.digits import number_to_text
from rlite.stats.comparisons import chi_squared_tests, f_tests
from rlite.stats.hypotheses import parse_restriction, wald_statistic
from rlite.stats.linear_model import LinearFit
from rlite.stats.sandwich import heteroskedastic_meat
from rlite.syntax.deparse import deparse
from rlite.values import Atomic, Character, Logical, Value
from rlite.values.coercion import doubles
from rlite.values.conversion import matrix, to_r

Correction: TypeAlias = Literal["hc3", "hc0", "hc1", "hc2", "hc4"]


def _correction_named(x: Value) -> str | None:
    if isinstance(x, Logical) and len(x) == 1:
        return "hc3" if x.is_true().item() else None
    return choose(("hc3", "hc0", "hc1", "hc2", "hc4"), x)


WhiteAdjustment: TypeAlias = Annotated[str | None, _correction_named]


def refuse_aliased(model: Model[Any]) -> None:
    kept = single_cases(model).solution.kept
    if aliased := [name for at, name in enumerate(model.names) if at not in kept]:
        hint = f"The other columns determine {', '.join(aliased[:10])}. alias() shows how."
        raise RError("there are aliased coefficients in the model", hint)


def chosen_covariance(model: Model[Any], vcov: Value | None, white: str | None) -> Value | None:
    if white is None:
        return vcov
    if vcov is not None:
        raise RError("give 'vcov.' or 'white.adjust', but not both")
    scores = model_scores(model)
    return robust_covariance(model, scores, heteroskedastic_meat(scores, white.upper()))


@builtin("hccm", method="lm")
def hccm(model: AnyModel, type: Correction = "hc3", singular_ok: bool = True) -> Value | None:
    """The covariance of the coefficients, if the errors' variances differ.

    > hccm(lm(dist ~ speed, cars))
    """
    if not singular_ok:
        refuse_aliased(model)
    return chosen_covariance(model, None, type)


def _restrictions(given: Atomic, rhs: Floats | None, names: Sequence[str]) -> tuple[Floats, Floats]:
    if not len(given):
        raise RError("there is no hypothesis to test")
    if isinstance(given, Character):
        parsed = [parse_restriction(text, names) for text in given.strings()]
        weights, constants = np.array([row for row, _ in parsed]), np.array([c for _, c in parsed])
        if rhs is not None and any("=" in text for text in given.strings()):
            raise RError("give the right-hand sides in the equations or in 'rhs', but not both")
    else:
        weights = doubles(given).reshape(given.dim or (1, -1), order="F")
        constants = np.zeros(len(weights))
    if weights.shape[1:] != (len(names),) or not np.isfinite(weights).all():
        raise RError(f"the hypothesis needs a number for each of the {len(names)} coefficients")
    if rhs is not None and len(rhs) not in (1, len(weights)):
        raise RError(f"'rhs' needs a number for each of the {len(weights)} restrictions")
    return weights, constants if rhs is None else constants + rhs


def _equation(weights: Floats, constant: float, names: Sequence[str]) -> str:
    parts = []
    for at in np.flatnonzero(weights).tolist():
        size = "" if abs(weights[at]) == 1 else f"{number_to_text(abs(weights[at]), 15)} "
        parts.append(f"{' - ' if weights[at] < 0 else '  + '}{size}{names[at]}")
    left = "".join(parts).removeprefix("  + ").lstrip()
    return f"{left} = {'- ' * int(constant < 0)}{number_to_text(abs(constant), 15)}"


@builtin("linearHypothesis", method="default")
@builtin("lht")
def linear_hypothesis(
    ctx: Context,
    model: Value,
    hypothesis_matrix: Atomic,
    rhs: Doubles | None = None,
    test: Literal["F", "Chisq"] | None = None,
    vcov__: Value | None = None,
    white_adjust: WhiteAdjustment = None,
    singular_ok: bool = False,
    verbose: Unsupported = None,
) -> Value:
    """Test linear restrictions on the coefficients, given as equations or as a matrix.

    > linearHypothesis(lm(mpg ~ wt + hp + disp, mtcars), c("hp = disp", "wt = -3"))
    """
    source = None if model.inherits("nls") and white_adjust is None else model_in(model)
    if source and not singular_ok:
        refuse_aliased(source)
    vcov = chosen_covariance(source, vcov__, white_adjust) if source else vcov__
    names, estimates, covariance = coefficients_of(ctx, model, vcov).without_aliased()
    weights, constants = _restrictions(hypothesis_matrix, rhs, names)
    departures, spread = weights @ estimates - constants, weights @ covariance @ weights.T
    statistic = np.array([wald_statistic(departures, spread)])
    df, is_linear = np.array([len(weights)], float), source and not model.inherits("glm")
    if source:
        residual_df = single_cases(source).residual_df
    else:
        residual_df = int(doubles(ctx.apply("df.residual", model))[0])

    columns = {"Res.Df": np.append(residual_df + df, residual_df), "Df": after_na(df)}
    if source and isinstance(source.fit, LinearFit) and vcov is None:
        rss, gain = source.fit.residual_sum_of_squares, statistic * source.fit.residual_variance
        columns = {"Res.Df": columns["Res.Df"], "RSS": np.append(rss + gain, rss), **columns}
        columns["Sum of Sq"] = after_na(gain)
    test = test or ("F" if is_linear else "Chisq")
    if test == "F":
        statistic, p_value = f_tests(statistic, df, 1, residual_df)
    else:
        p_value = chi_squared_tests(statistic, df, 1)
    columns |= {test: after_na(statistic), f"Pr(>{test})": after_na(p_value)}

    equations = [_equation(*pair, names) for pair in zip(weights, constants, strict=True)]
    formula = "\n".join(deparse(ctx.apply("formula", model)))
    remark = "" if vcov is None else "\nNote: Coefficient covariance matrix supplied.\n"
    models = f"Model 1: restricted model\nModel 2: {formula}"
    labels = hypothesis_matrix if isinstance(hypothesis_matrix, Character) else None
    # Names that hold arithmetic would make an equation ambiguous, so car shows what it was given.
    is_unclear = (weights != 0) @ np.array([not set(name).isdisjoint("+-*/") for name in names])
    shown = np.where(is_unclear, labels.strings(), equations).tolist() if labels else equations
    shown = [""] if is_unclear.any() and not labels else shown
    heading = ["\nLinear hypothesis test:", *shown, "", models, remark]
    table = anova_frame(columns, ["1", "2"], heading)
    table = table.with_attr("equations", to_r(equations) if is_unclear.any() else None)
    table = table.with_attr("value", matrix(departures[:, None], labels))
    return table.with_attr("vcov", matrix(spread, labels, labels))
