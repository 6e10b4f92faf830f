"""The Box-Cox power of one variable or response."""

from __future__ import annotations

import numpy as np
from scipy.special import boxcox

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Numeric, Unsupported
from rlite.library.stats.modelling.fields import field_text
from rlite.library.stats.modelling.models import model_in
from rlite.numerics.design import Design
from rlite.stats.box_cox import PowerEstimate, estimate_power
from rlite.stats.inference.result import chi_squared_result
from rlite.stats.linear_model import LinearFit
from rlite.values import Double, List, Value
from rlite.values.attributes import describe, is_numeric
from rlite.values.coercion import as_character, doubles
from rlite.values.conversion import matrix, to_r
from rlite.values.frame_indexing import rows_of
from rlite.values.frames import make_frame
from rlite.values.indexing import member
from rlite.values.records import Record
from rlite.values.vectors import restore_na

_POSITIVE = "First argument must be strictly positive."


@builtin("powerTransform", method="default")
def power_transform(
    ctx: Context, object: Value, data: Value | None = None, family: Unsupported = None
) -> Value:
    """The Box-Cox power that makes a variable, or the errors of a model, most nearly normal.

    > summary(powerTransform(lm(dist ~ speed, cars)))
    """
    given = ctx.apply("lm", object, data) if object.inherits("formula") else object
    if given.inherits("lm"):
        fit, name = model_in(given, LinearFit).fit, "Y1"
        design, y, weights = fit.design, fit.response, fit.weights
    elif is_numeric(given) and given.dim is None and data is None:
        y, weights, name = doubles(given)[~np.isnan(doubles(given))], None, ctx.label("object")
        design = Design(len(y), [()])
    else:
        raise RError(
            "rlite finds the power of one variable or response", f"This is {describe(given)}."
        )
    if not (y > 0).all():
        raise RError(_POSITIVE)
    if len(y) <= design.width or not np.ptp(y):
        raise RError("there is too little variation to choose a power")
    fields = {
        "lambda": lambda e: Double.of([e.power], [name]),
        "roundlam": lambda e: Double.of([e.rounded], [name]),
        "invHess": lambda e: matrix(np.array([[e.variance]])),
        "family": lambda _: "bcPower",
    }
    return Record(estimate_power(design, y, weights), fields, "powerTransform")


@builtin("coef", method="powerTransform")
def estimated_power(object: List, round: bool = False) -> Value:
    """The power, or the customary one near it."""
    return member(object, "roundlam" if round else "lambda")


@builtin("print", method="powerTransform", visible=False)
def print_power(ctx: Context, x: List) -> Value:
    """Show the estimated power."""
    ctx.write("Estimated transformation parameter \n")
    ctx.apply("print", member(x, "lambda"))
    return x


@builtin("summary", method="powerTransform")
def summarize_power(ctx: Context, object: List) -> Value:
    """The power with its interval, and tests of the log and of no transformation."""
    if not isinstance(object, Record) or not isinstance(estimate := object.source, PowerEstimate):
        raise RError("this is not a result of powerTransform()")
    headers = ("Est Power", "Rounded Pwr", "Wald Lwr Bnd", "Wald Upr Bnd")
    row = np.array([[estimate.power, estimate.rounded, *estimate.interval]])
    statistics = np.array([estimate.against_log, estimate.against_identity])
    p_values = (chi_squared_result("", "", statistic, 1).p_value for statistic in statistics)
    texts = [as_character(ctx.apply("format.pval", p)).strings()[0] for p in p_values]
    columns = {"LRT": Double(statistics), "df": to_r([1, 1]), "pval": to_r(texts)}
    fields = {
        "label": "bcPower Transformation to Normality",
        "result": matrix(row, member(object, "lambda").names, headers),
        "tests": make_frame(columns, [f"LR test, lambda = ({power})" for power in (0, 1)]),
    }
    return to_r(fields).with_class("summary.powerTransform")


@builtin("print", method="summary.powerTransform", visible=False)
def print_power_summary(ctx: Context, x: List, digits: int = 4) -> Value:
    """Show the power, its interval and the two tests."""
    ctx.write(f"{field_text(x, 'label')} \n")
    ctx.apply("print", ctx.apply("round", member(x, "result"), digits))
    titles = (
        "transformation parameter is equal to 0\n (log transformation)",
        "no transformation is needed",
    )
    for at, title in enumerate(titles):
        ctx.write(f"\nLikelihood ratio test that {title}\n")
        ctx.apply("print", rows_of(member(x, "tests"), np.array([at])))
    return x


@builtin("bcPower")
def box_cox_power(U: Numeric, lambda_: float, jacobian_adjusted: Unsupported = None) -> Value:
    """The Box-Cox transformation: (U^lambda - 1) / lambda, or the log if `lambda` is 0.

    > bcPower(1:4, 0.5)
    """
    if (doubles(U) <= 0).any():
        raise RError(_POSITIVE)
    return Double(restore_na(boxcox(doubles(U), lambda_).astype(float), doubles(U)), U.attrs)
