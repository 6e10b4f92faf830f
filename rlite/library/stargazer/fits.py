"""What stargazer shows of one fit: its coefficients, and its measures."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from rlite.errors import RError
from rlite.interpreter.parameters import Context
from rlite.library.stats.modelling.fields import field_number
from rlite.library.stats.modelling.models import model_in
from rlite.numerics.arrays import Floats
from rlite.numerics.distributions import normal
from rlite.syntax.deparse import deparse_line
from rlite.values import NULL, Call, Value
from rlite.values.coercion import as_character, doubles
from rlite.values.indexing import member

_KINDS = {
    ("binomial", "logit"): "logistic",
    ("binomial", "probit"): "probit",
    ("poisson", "log"): "Poisson",
    ("gaussian", "identity"): "normal",
    ("Gamma", "inverse"): "gamma",
}


class Measure(NamedTuple):
    value: float
    df: tuple[float, ...] = ()
    p_value: float = math.nan
    standard_error: float = math.nan


class Fit(NamedTuple):
    """`table` has a row for each name: the estimate, its error, its statistic and its p-value."""

    response: str
    # The kind of model, on two lines.
    kind: tuple[str, str]
    names: list[str]
    table: Floats
    measures: dict[str, Measure]


def is_fit(x: Value) -> bool:
    return x.inherits("coeftest") or (x.inherits("lm") and not x.inherits("mlm"))


def two_sided(statistics: Floats) -> Floats:
    return 2 * normal.cdf(-np.abs(statistics))


def _coefficients(given: Value, names: list[str]) -> Floats:
    """With missing numbers for aliased coefficients, and normal p-values if there are none."""
    numbers = doubles(given).reshape(given.dim or (), order="F")
    if numbers.shape[1] == 3:
        numbers = np.column_stack([numbers, two_sided(numbers[:, 2])])
    table = np.full((len(names), 4), np.nan)
    table[[names.index(name) for name in as_character(given.dimnames[0] or NULL).strings()]] = (
        numbers
    )
    return table


def fit_of(ctx: Context, fit: Value) -> Fit:
    if fit.inherits("coeftest"):
        names = as_character(fit.dimnames[0] or NULL).strings()
        return Fit("", ("coefficient", "test"), names, _coefficients(fit, names), {})
    if fit.inherits("aov"):
        raise RError("stargazer() does not take a fit from aov()", "Fit it with lm().")
    summary, names = ctx.apply("summary", fit), member(fit, "coefficients").name_list()
    table = _coefficients(member(summary, "coefficients"), names)
    measures = {"n": Measure(float(doubles(ctx.apply("nobs", fit))[0]))}
    if fit.inherits("glm"):
        kind = _kind_of(fit)
        measures |= _likelihood_measures(fit)
    else:
        kind = ("robust", "linear") if fit.inherits("rlm") else ("OLS", "")
        df = doubles(member(summary, "df"))[1]
        measures["ser"] = Measure(field_number(summary, "sigma"), (df,))
        measures |= {} if fit.inherits("rlm") else _explained(ctx, summary)
    formula = model_in(fit).frame.terms.formula
    response = deparse_line(formula.args[0] if isinstance(formula, Call) else formula)
    return Fit(response, kind, names, table, measures)


def _explained(ctx: Context, summary: Value) -> dict[str, Measure]:
    measures = {
        "rsq": Measure(field_number(summary, "r.squared")),
        "adj.rsq": Measure(field_number(summary, "adj.r.squared")),
    }
    if (test := member(summary, "fstatistic")) is not NULL:
        f, upper, lower = doubles(test).tolist()
        p_value = doubles(ctx.apply("pf", f, upper, lower, lower_tail=False))[0]
        measures["f"] = Measure(f, (upper, lower), p_value)
    return measures


def _likelihood_measures(fit: Value) -> dict[str, Measure]:
    aic = field_number(fit, "aic")
    measures = {
        # As in stargazer, the likelihood is worked back from the AIC and the coefficients alone.
        "ll": Measure(field_number(fit, "rank") - aic / 2),
        "aic": Measure(aic),
    }
    if fit.inherits("negbin"):
        theta, error = field_number(fit, "theta"), field_number(fit, "SE.theta")
        measures["theta"] = Measure(theta, (), two_sided(np.array([theta / error]))[0], error)
    return measures


def _kind_of(fit: Value) -> tuple[str, str]:
    if fit.inherits("negbin"):
        return "negative", "binomial"
    family = member(fit, "family")
    name, link = (as_character(member(family, part)).strings()[0] for part in ("family", "link"))
    return (
        (_KINDS[name, link], "") if (name, link) in _KINDS else (f"glm: {name}", f"link = {link}")
    )
