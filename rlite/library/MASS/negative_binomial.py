"""Negative binomial regression, for counts that vary more than Poisson counts do."""

from __future__ import annotations

import math

import numpy as np

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import (
    NO_DOTS,
    NO_LAZY_DOTS,
    Context,
    Dots,
    Doubles,
    LazyDots,
    Promise,
)
from rlite.library.base.output.printing import print_settings
from rlite.library.stats.generalized.families import family_record, link_from
from rlite.library.stats.generalized.glm import GeneralizedModel, glm_fields, glm_in
from rlite.library.stats.generalized.glm_summary import summary_fields
from rlite.library.stats.linear.anova import after_na, anova_frame, comparable, further_models
from rlite.library.stats.modelling.fields import field_number
from rlite.numerics.arrays import Floats
from rlite.numerics.rounding import round_to
from rlite.render.elements import format_numbers
from rlite.render.views import TemplateView
from rlite.stats.comparisons import chi_squared_tests
from rlite.stats.families import FAMILIES, negative_binomial
from rlite.stats.generalized_model import GeneralizedFit
from rlite.stats.links import LINKS
from rlite.stats.negative_binomial import fit_with_shape
from rlite.syntax.deparse import deparse_line
from rlite.values import NULL, Call, Double, List, Symbol, Value
from rlite.values.indexing import member
from rlite.values.records import Record

_OWN_FIELDS = ("theta", "SE.theta", "twologlik")


@builtin("negative.binomial")
def known_shape(ctx: Context, theta: float, link: Promise | None = None) -> Value:
    """The family for `glm` whose variance is `mu + mu^2 / theta`.

    > glm(breaks ~ tension, MASS::negative.binomial(10), warpbreaks)
    """
    if not 0 < theta < math.inf:
        raise RError("'theta' must be a positive number")
    return family_record(negative_binomial(theta, link_from(ctx, link, LINKS["log"])))


@builtin("rnegbin")
def draw_counts(ctx: Context, n: Doubles, mu: Doubles | None = None, *, theta: Doubles) -> Value:
    """Negative binomial counts of mean `mu`. If `n` is a vector, it stands for the means.

    > MASS::rnegbin(5, mu = 4, theta = 1.5)
    """
    count = n if len(n) == 1 else len(n)
    shares = ctx.apply(
        "/", ctx.apply("*", n if mu is None else mu, ctx.apply("rgamma", count, theta)), theta
    )
    return ctx.apply("rpois", count, shares)


@builtin("glm.nb")
def glm_nb(
    ctx: Context,
    formula: Value,
    data: Value | None = None,
    dots: LazyDots = NO_LAZY_DOTS,
    *,
    init_theta: float | None = None,
    link: Promise | None = None,
) -> Value:
    """Fit a negative binomial regression and its `theta`. Further arguments go to `glm`.

    > summary(MASS::glm.nb(breaks ~ tension, warpbreaks))
    """
    chosen = link_from(ctx, link, LINKS["log"])
    first = FAMILIES["quasipoisson"]._replace(link=chosen)
    if init_theta is not None and 0 < init_theta < math.inf:
        first = negative_binomial(init_theta, chosen)
    arguments: list[Value | Promise] = [formula, family_record(first), data or NULL, *dots.promises]
    start = glm_in(ctx.invoke("glm", arguments, ["formula", "family", "data", *dots.names]))
    fit, shape = fit_with_shape(start.fit)
    model, call = start.with_fit(fit), ctx.matched_call()
    given = dict(zip(call.arg_names, call.args, strict=True))
    given["init.theta"] = Double.of(float(f"{shape.theta:.10g}"))
    given["link"] = given.pop("link", Symbol("log"))
    model.call = Call(call.function, list(given.values()), list(given))
    fields = glm_fields(model, formula, data, x=False) | {
        "theta": lambda _: shape.theta,
        "SE.theta": lambda _: shape.standard_error,
        "twologlik": lambda m: 2 * m.fit.log_likelihood,
    }
    return Record(model, fields, "negbin", "glm", "lm")


@builtin("summary", method="negbin")
def summary(object: List, dispersion: float | None = None, correlation: bool = False) -> Value:
    """The summary of a `glm`, with `theta` and its standard error."""
    model = glm_in(object)
    own = {name: lambda _, name=name: member(object, name) for name in _OWN_FIELDS}
    fields = {**summary_fields(model, dispersion, correlation), **own}
    return Record(model, fields, "summary.negbin", "summary.glm")


@builtin("print", method="summary.negbin", visible=False)
def print_summary(ctx: Context, x: List, dots: Dots = NO_DOTS) -> Value:
    """Show the summary of a negative binomial regression."""
    ctx.forward("print.summary.glm", x, dots=dots)
    numbers = np.array([field_number(x, name) for name in _OWN_FIELDS])
    decimals = max(2 - math.floor(math.log10(numbers[1])), 0) if 0 < numbers[1] < math.inf else 3
    rounded = map(round_to, numbers[:, None], (decimals, decimals, 3))
    settings = print_settings(ctx)
    theta, error, twice = (format_numbers(one, settings, nsmall=decimals)[0] for one in rounded)
    ctx.show(TemplateView("negative_binomial", theta=theta, error=error, twice_likelihood=twice))
    return x


@builtin("anova", method="negbin")
def anova(ctx: Context, object: List, dots: Dots = NO_DOTS, test: str = "Chisq") -> Value:
    """Likelihood ratio tests between fits, or the deviance table of one at its own `theta`."""
    if not dots.values:
        return ctx.apply("anova.glm", object, test=test)
    if test != "Chisq":
        warn("only Chi-squared LR tests are implemented")
    models = comparable([glm_in(object), *further_models(dots, GeneralizedFit)])
    if not all(fit.inherits("negbin") for fit in dots.values) or len(models) <= len(dots.values):
        raise RError('not all objects are of class "negbin"', "They must share a response too.")
    thetas = [field_number(fit, "theta") for fit in (object, *dots.values)]
    order = np.argsort([-model.fit.residual_df for model in models], kind="stable")
    models = [models[at] for at in order]
    df = np.array([model.fit.residual_df for model in models])
    twice = np.array([2 * model.fit.log_likelihood for model in models])
    columns = {
        "Model": [deparse_line(model.frame.terms.formula.args[-1]) for model in models],
        "theta": np.array(thetas)[order],
        "Resid. df": df,
        "   2 x log-lik.": twice,
        "Test": ["", *(f"{at} vs {at + 1}" for at in range(1, len(models)))],
        "   df": after_na(-np.diff(df)),
        "LR stat.": after_na(np.diff(twice)),
        "Pr(Chi)": after_na(chi_squared_tests(np.diff(twice), -np.diff(df), 1)),
    }
    response = models[0].frame.terms.variable_labels[0]
    heading = ["Likelihood ratio tests of Negative Binomial Models\n", f"Response: {response}"]
    return anova_frame(columns, None, heading).with_class("Anova", "data.frame")


@builtin("extractAIC", method="negbin")
def extract_aic(fit: GeneralizedModel, scale: float = 0, k: float = 2) -> Floats:
    """The number of coefficients and the AIC, in which `theta` does not count."""
    return np.array([fit.fit.rank, k * fit.fit.rank - 2 * fit.fit.log_likelihood])
