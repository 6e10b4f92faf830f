"""Powers that make variables or errors normal, or predictors linear, and the transformations."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Annotated, Literal, NamedTuple, TypeAlias

import numpy as np
from scipy.special import boxcox

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_LAZY_DOTS, Context, Doubles, LazyDots, WrongKindError
from rlite.library.base.output.printing import print_settings
from rlite.library.stats.linear.mlm import fits_of, given_names
from rlite.library.stats.modelling.fields import field_number, field_text
from rlite.library.stats.modelling.models import model_in
from rlite.numerics.arrays import Floats
from rlite.numerics.design import Design
from rlite.render.elements import format_number
from rlite.render.pvalues import format_p_value
from rlite.stats import box_cox
from rlite.stats.box_cox import PowerEstimate, Responses
from rlite.stats.inference.result import chi_squared_result
from rlite.stats.linear_model import LinearFit
from rlite.stats.specification import added_columns_test
from rlite.values import NULL, Call, Double, List, Value
from rlite.values.attributes import describe, is_numeric
from rlite.values.coercion import as_character, doubles
from rlite.values.conversion import matrix, to_r
from rlite.values.frame_indexing import rows_of
from rlite.values.frames import height, make_frame
from rlite.values.indexing import member
from rlite.values.records import Record
from rlite.values.vectors import restore_na

_POSITIVE = "First argument must be strictly positive."


class Powers(NamedTuple):
    estimate: PowerEstimate
    names: list[str]
    family: str


def _powers_in(x: Value) -> Powers:
    if not isinstance(x, Record) or not isinstance(x.source, Powers):
        raise WrongKindError("a result of powerTransform()")
    return x.source


Estimated: TypeAlias = Annotated[Powers, _powers_in]

_FIELDS: Mapping[str, Callable[[Powers], object]] = {
    "lambda": lambda p: Double.of(p.estimate.powers, p.names),
    "roundlam": lambda p: Double.of(p.estimate.rounded, p.names),
    "invHess": lambda p: matrix(p.estimate.covariance, p.names, p.names),
    "family": lambda p: p.family,
    "y": lambda p: matrix(p.estimate.responses.y, None, p.names),
}


def _numbers(ctx: Context, x: Value) -> Value:
    numbers = ctx.apply("as.matrix", x) if x.inherits("data.frame") else x
    if not is_numeric(numbers) or len(numbers.dim or ()) > 2:
        raise RError("this needs a numeric vector, matrix or data frame", f"It is {describe(x)}.")
    return numbers


def _columns(x: Value) -> Floats:
    return doubles(x).reshape(x.dim if len(x.dim or ()) == 2 and x.dim else (len(x), 1), order="F")


def _column_names(x: Value, prefix: str) -> list[str]:
    given = as_character((x.dimnames[1] if len(x.dim or ()) == 2 else None) or NULL).strings()
    given = given or [""] * _columns(x).shape[1]
    return [name or f"{prefix}{at + 1}" for at, name in enumerate(given)]


@builtin("powerTransform", method="default")
def power_transform(
    ctx: Context,
    object: Value,
    dots: LazyDots = NO_LAZY_DOTS,
    family: Literal["bcPower", "yjPower"] = "bcPower",
) -> Value:
    """The powers that make some variables, or the errors of a model, most nearly normal.

    With a formula, further arguments go to `lm`. The family "yjPower" allows negative values.

    > summary(powerTransform(lm(dist ~ speed, cars)))
    """
    if object.inherits("formula"):
        object = ctx.invoke("lm", [object, *dots.promises], ["", *dots.names])
    elif dots.promises:
        raise RError("further arguments apply only to a formula")
    if object.inherits("lm"):
        model = model_in(object, list if object.inherits("mlm") else LinearFit)
        fits = fits_of(model)
        design, weights = model.design, fits[0].weights
        y = np.column_stack([fit.response for fit in fits])
        names = _column_names(matrix(y, None, given_names(model) if len(fits) > 1 else None), "Y")
    else:
        given = _numbers(ctx, object)
        names = _column_names(given, "Y") if given.dim else [ctx.label("object")]
        y = _columns(given)[~np.isnan(_columns(given)).any(axis=1)]
        design, weights = Design(len(y), [()]), None
    if family == "bcPower" and not (y > 0).all():
        raise RError(_POSITIVE)
    if not names or len(y) < design.width + len(names) or not np.ptp(y, axis=0).all():
        raise RError("there is too little variation to choose a power")
    estimate = box_cox.estimate_powers(Responses(design, y, weights, family == "yjPower"))
    return Record(Powers(estimate, names, family), _FIELDS, "powerTransform")


@builtin("coef", method="powerTransform")
def estimated_power(object: List, round: bool = False) -> Value:
    """The powers, or the customary ones near them."""
    return member(object, "roundlam" if round else "lambda")


@builtin("vcov", method="powerTransform")
def power_covariance(object: List) -> Value:
    """The covariance of the powers."""
    return member(object, "invHess")


@builtin("print", method="powerTransform", visible=False)
def print_power(ctx: Context, x: List) -> Value:
    """Show the estimated powers."""
    ctx.write(f"Estimated transformation parameter{'s' * (len(member(x, 'lambda')) > 1)} \n")
    ctx.apply("print", member(x, "lambda"))
    return x


@builtin("testTransform")
def likelihood_ratio(ctx: Context, object: Estimated, lambda_: Doubles | None = None) -> Value:
    """The likelihood ratio test that the powers are `lambda`, by default 1.

    > testTransform(powerTransform(cars), c(1, 0.5))
    """
    count = len(object.names)
    if lambda_ is not None and len(lambda_) not in (1, count):
        raise RError(f"'lambda' must have {count} powers")
    powers = np.resize(1.0 if lambda_ is None else lambda_, count)
    statistic = object.estimate.against(powers)
    # As in car, this is one less the lower tail, which shows in the last digit of a tiny p-value.
    p_value = 1 - (1 - chi_squared_result("", "", statistic, count).p_value)
    columns = {"LRT": to_r(statistic), "df": to_r(count), "pval": ctx.apply("format.pval", p_value)}
    texts = as_character(to_r(powers.round(2))).strings()
    return make_frame(columns, [f"LR test, lambda = ({' '.join(texts)})"])


@builtin("summary", method="powerTransform")
def summarize_power(ctx: Context, object: Estimated) -> Value:
    """The powers with their intervals, and tests of the log and of no transformation."""
    estimate, is_single = object.estimate, len(object.names) == 1
    headers = ("Est Power", "Rounded Pwr", "Wald Lwr Bnd", "Wald Upr Bnd")
    table = np.column_stack([estimate.powers, estimate.rounded, estimate.intervals])
    tested = (0.0, 1.0) if object.family == "bcPower" else (0.0,)
    aim = "Transformation to Normality" if is_single else "Transformations to Multinormality"
    tests = [likelihood_ratio(ctx, object, np.array([power])) for power in tested]
    fields = {
        "label": f"{object.family} {aim}",
        "result": matrix(table, object.names, headers),
        "tests": ctx.apply("rbind", *tests),
    }
    return to_r(fields).with_class("summary.powerTransform")


@builtin("print", method="summary.powerTransform", visible=False)
def print_power_summary(ctx: Context, x: List, digits: int = 4) -> Value:
    """Show the powers, their intervals and the tests."""
    ctx.write(f"{field_text(x, 'label')} \n")
    ctx.apply("print", ctx.apply("round", member(x, "result"), digits))
    subject, logs, nothing = (
        ("parameter is", "log transformation", "transformation is")
        if height(member(x, "result")) == 1
        else ("parameters are", "all log transformations", "transformations are")
    )
    zero = f"Likelihood ratio test that transformation {subject} equal to 0"
    titles = [f"{zero}\n ({logs})", f"Likelihood ratio test that no {nothing} needed"]
    for at, title in enumerate(titles if height(member(x, "tests")) > 1 else [f" {zero}"]):
        ctx.write(f"\n{title}\n")
        ctx.apply("print", rows_of(member(x, "tests"), np.array([at])))
    return x


@builtin("bcPower")
@builtin("yjPower")
def powers_of(ctx: Context, U: Value, lambda_: Doubles, jacobian_adjusted: bool = False) -> Value:
    """The Box-Cox transformation (U^lambda - 1) / lambda, or Yeo and Johnson's for any sign.

    The power 0 is the log. Each column has a power of its own.

    > bcPower(1:4, 0.5)
    """
    given, allows_negatives = _numbers(ctx, U), ctx.generic == "yjPower"
    columns = _columns(given)
    if len(lambda_) != columns.shape[1] or not len(lambda_):
        raise RError("'lambda' must have a power for each column")
    if not allows_negatives and (columns <= 0).any():
        raise RError(_POSITIVE)

    def transformed(y: Floats, power: float) -> Floats:
        if jacobian_adjusted:
            return box_cox.with_unit_jacobian(y, power, allows_negatives)
        return box_cox.yeo_johnson(y, power) if allows_negatives else np.asarray(boxcox(y, power))

    result = restore_na(np.column_stack(list(map(transformed, columns.T, lambda_))), columns)
    if len(given.dim or ()) < 2:
        return Double(result[:, 0], given.attrs)
    texts = as_character(to_r(lambda_.round(2))).strings()
    names = [f"{name}^{text}" for name, text in zip(_column_names(given, "Z"), texts, strict=True)]
    table = matrix(result, given.dimnames[0], names)
    return ctx.apply("as.data.frame", table) if U.inherits("data.frame") else table


@builtin("boxTidwell")
def box_tidwell(
    ctx: Context,
    formula: Call,
    other_x: Call | None = None,
    data: Value = NULL,
    *,
    verbose: bool = False,
    tol: float = 0.001,
    max_iter: int = 25,
) -> Value:
    """The powers of the predictors in `formula` that fit best, beside those in `other.x`.

    > car::boxTidwell(mpg ~ wt + hp, data = mtcars)
    """
    labels = as_character(ctx.apply("labels", ctx.apply("terms", formula, data=data))).strings()
    whole: Value = formula
    if other_x is not None and other_x.args:
        both = Call("+", [formula.args[-1], other_x.args[-1]])
        whole = Call("~", [formula.args[0], both]).with_attrs(formula.attrs)
    model = model_in(ctx.apply("lm", whole, data), LinearFit)
    bent = [at for at, name in enumerate(model.names) if name in labels]
    x, y = model.design.restricted(bent).to_matrix(), model.fit.response
    if not bent or len(bent) < len(labels) or (x <= 0).any():
        raise RError("the variables to be transformed must have only positive values")
    rest = model.design.restricted([at for at in range(model.design.width) if at not in bent])
    plain, scored, powers = box_cox.tidwell_ratios(rest, x, y)
    rounds, is_settled = 0, False
    while not is_settled and rounds < max_iter:
        before, rounds = powers, rounds + 1
        powers = before * box_cox.tidwell_ratios(rest, x**before, y)[2]
        is_settled = np.abs((before - powers) / (powers + tol)).max() <= tol
        if verbose:
            ctx.apply("cat", " iter =", rounds, "    powers =", powers, "\n")
    if not is_settled:
        warn("maximum iterations exceeded")
    table = np.column_stack([powers, scored.coefficient_table()[-len(bent) :, 2:]])
    headers = ("MLE of lambda", "Score Statistic (t)", "Pr(>|t|)")
    overall = added_columns_test(plain, scored)
    fields = {
        "result": matrix(table, labels if len(labels) > 1 else [""], headers),
        "iterations": float(rounds),
        "f": np.array([*overall, overall.p_value]),
    }
    return to_r(fields).with_class("boxTidwell")


@builtin("print", method="boxTidwell", visible=False)
def print_box_tidwell(ctx: Context, x: List, digits: int | None = None) -> Value:
    """Show the powers, and the score tests that they are 1."""
    settings = print_settings(ctx, digits or max(print_settings(ctx).digits - 2, 2))
    ctx.apply("printCoefmat", member(x, "result"), digits=settings.digits, has_Pvalue=True)
    ctx.write(f"\niterations =  {field_number(x, 'iterations'):.0f} \n")
    if height(member(x, "result")) > 1:
        f, upper, lower, p_value = doubles(member(x, "f"))
        ctx.write(
            "\nScore test for null hypothesis that all lambdas = 1:\n"
            f"F = {format_number(f, settings)}, df = {upper:.0f} and {lower:.0f}, "
            f"Pr(>F) = {format_p_value(p_value, settings.with_digits(settings.digits - 1))}\n\n"
        )
    return x
