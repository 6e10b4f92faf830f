"""Fitting nonlinear models by least squares, and the accessors of the result."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Annotated, Literal, NamedTuple, TypeAlias

import numpy as np

from rlite.errors import RError, warn
from rlite.formula.frame import ModelFrame, scope_for
from rlite.formula.memory import remembered
from rlite.formula.terms import names_in, sum_of
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Promise, Unsupported, WrongKindError
from rlite.library.stats.modelling.formulas import environment_of, formula_from
from rlite.library.stats.modelling.model_frames import observe, weights_of
from rlite.library.stats.modelling.models import restore_excluded
from rlite.library.stats.modelling.new_data import caution_about_range, scope_on_scales
from rlite.library.stats.nonlinear.self_starting import self_start
from rlite.numerics.arrays import Floats
from rlite.stats.nonlinear_model import Curve, NonlinearFit, Stopping
from rlite.values import MISSING, Call, Character, Double, Environment, List, Symbol, Value
from rlite.values.coercion import doubles
from rlite.values.frames import height
from rlite.values.records import Record


class Nonlinear(NamedTuple):
    fit: NonlinearFit
    formula: Call
    # How many numbers each parameter has, and a name for each number.
    sizes: Mapping[str, int]
    names: list[str]
    frame: ModelFrame
    env: Environment
    call: Call
    data_code: Value


def nonlinear_in(x: Value) -> Nonlinear:
    if not isinstance(x, Record) or not isinstance(x.source, Nonlinear):
        raise WrongKindError("a model as nls() returned it")
    return x.source


NonlinearModel: TypeAlias = Annotated[Nonlinear, nonlinear_in]

NLS_FIELDS: Mapping[str, Callable[[Nonlinear], object]] = {
    "convInfo": lambda m: {
        "isConv": not m.fit.failure,
        "finIter": m.fit.rounds,
        "finTol": m.fit.relative_offset,
        "stopMessage": m.fit.failure or "converged",
    },
    "data": lambda m: m.data_code,
    "call": lambda m: m.call,
    "na.action": lambda m: m.frame.omission_record(),
    "weights": lambda m: m.fit.curve.weights,
}


@builtin("nls")
def nls(
    ctx: Context,
    formula: Value,
    data: Value | None = None,
    start: Value | None = None,
    control: List | None = None,
    algorithm: Literal["default"] = "default",
    trace: bool = False,
    subset: Promise | None = None,
    weights: Promise | None = None,
    na_action: Value = MISSING,
    model: Unsupported = None,
    lower: Unsupported = None,
    upper: Unsupported = None,
) -> Value:
    """Fit a curve by least squares. The right side is arithmetic in the parameters of `start`.

    > nls(rate ~ top * conc / (half + conc), Puromycin, start = c(top = 200, half = 0.1))
    """
    formula = formula_from(ctx, formula)
    if len(formula.args) != 2:
        raise RError("the formula has no response", "Put it on the left, as in y ~ a * x^b.")
    env = environment_of(ctx, formula)
    scope = scope_for(data, env)
    guesses = _starting_values(ctx, formula, start or self_start(ctx, formula, scope), scope)
    sizes = {name: len(guess) for name, guess in guesses.pairs()}
    rows = len(ctx.evaluate(formula.args[0], scope))
    others = (name for name in names_in(formula) if name not in sizes)
    by_row = [name for name in others if height(ctx.evaluate(Symbol(name), scope)) == rows]
    if not by_row:
        raise RError("no parameters to fit", "The formula names no data.")
    variables = Call("~", [sum_of(list(map(Symbol, by_row)))]).with_attrs(formula.attrs)
    frame = observe(ctx, variables, data, subset, na_action, {"weights": weights}).frame
    scope = scope.child(dict(zip(by_row, map(frame.select, frame.variables), strict=True)))
    response, flat = doubles(ctx.evaluate(formula.args[0], scope)), ctx.apply("unlist", guesses)

    def mean(parameters: Floats) -> Floats:
        bound = _with_parameters(scope, sizes, parameters)
        curve = doubles(ctx.evaluate(formula.args[1], bound))
        if len(curve) not in (1, len(response)):
            hint = f"The response has {len(response)} values, and the right side {len(curve)}."
            raise RError("variable lengths differ", hint)
        return np.resize(curve, len(response))

    def show(fit: NonlinearFit) -> None:
        parameters = " ".join(f"{number:.7g}" for number in fit.parameters)
        ctx.write(f"{fit.deviance:<#11.7g} ({fit.relative_offset:.2e}): par = ({parameters})\n")

    settings = ctx.apply("do.call", "nls.control", control or List([]))
    rounds, tolerance, least, _, only_warn, offset = doubles(ctx.apply("unlist", settings))
    curve = Curve(mean, response, weights_of(frame))
    stopping = Stopping(int(rounds), tolerance, least, offset)
    fit = NonlinearFit(curve, doubles(flat), stopping, show if trace else None)
    if fit.failure and not only_warn:
        raise RError(fit.failure, "If the data have no noise, set nls.control(scaleOffset = 1).")
    if fit.failure:
        warn(fit.failure)
    data_code = ctx.expression("data") if data else Call("parent.frame")
    call, names = ctx.matched_call(), flat.name_list()
    return Record(
        Nonlinear(fit, formula, sizes, names, frame, env, call, data_code), NLS_FIELDS, "nls"
    )


def _starting_values(ctx: Context, formula: Call, start: Value | None, scope: Environment) -> List:
    if start is None:
        unknown = [name for name in names_in(formula) if scope.find(name) is None]
        if not unknown:
            raise RError("no starting values supplied", "Give them as start = list(a = 1, b = 2).")
        warn("No starting values specified for some parameters.", "They all start at 1.")
        return List.named({name: Double.of(1) for name in unknown})
    guesses = ctx.apply("as.list", start)
    if not isinstance(guesses, List) or not all(guesses.name_list() or [""]):
        raise RError("'start' must give a name to each parameter", "As in list(a = 1, b = 2).")
    return guesses


def _with_parameters(
    scope: Environment, sizes: Mapping[str, int], parameters: Floats
) -> Environment:
    parts = np.split(parameters, np.cumsum(list(sizes.values()))[:-1])
    return scope.child(dict(zip(sizes, map(Double, parts), strict=True)))


@builtin("nls.control")
def nls_control(
    maxiter: int = 50,
    tol: float = 1e-5,
    minFactor: float = 1 / 1024,
    printEval: bool = False,
    warnOnly: bool = False,
    scaleOffset: float = 0,
    nDcentral: Unsupported = None,
) -> dict[str, object]:
    """When `nls` stops, and whether failing to converge is only a warning.

    > nls.control(maxiter = 200)$maxiter
    """
    if printEval or not minFactor > 0:
        raise RError("rlite lacks 'printEval'" if printEval else "'minFactor' must be positive")
    return {
        "maxiter": float(maxiter),
        "tol": tol,
        "minFactor": minFactor,
        "printEval": printEval,
        "warnOnly": warnOnly,
        "scaleOffset": scaleOffset,
    }


@builtin("coef", method="nls")
def coef(object: NonlinearModel, complete: bool = True) -> Value:
    """The estimates of the parameters, none of which can be aliased."""
    return Double.of(object.fit.parameters, object.names)


def _labelled(model: Nonlinear, numbers: Floats, label: str) -> Value:
    padded = restore_excluded(model.frame.omission_record(), Double(numbers))
    return padded.with_attr("label", Character.of(label))


@builtin("fitted", method="nls")
def fitted(object: NonlinearModel) -> Value:
    """The fitted values."""
    return _labelled(object, object.fit.fitted, "Fitted values")


@builtin("residuals", method="nls")
def residuals(object: NonlinearModel, type: Literal["response", "pearson"] = "response") -> Value:
    """The residuals, or with "pearson" those over their standard deviation."""
    fit = object.fit
    if type == "pearson":
        return _labelled(object, fit.weighted_residuals / fit.sigma, "Standardized residuals")
    return _labelled(object, fit.curve.response - fit.fitted, "Residuals")


@builtin("predict", method="nls")
def predict(ctx: Context, object: NonlinearModel, newdata: Value | None = None) -> Value:
    """The curve at the rows of `newdata`, or else at those of the fit."""
    if newdata is None:
        return fitted(object).bare()
    table = object.frame.to_data_frame()
    names = names_in(object.formula.args[1])
    columns = {name: column for name, column in table.pairs() if name in names}
    scope = scope_on_scales(ctx, newdata, object.env, columns)
    for name in columns:
        if name not in scope:
            raise RError(f"object '{name}' not found", f"newdata has no column '{name}'.")
    caution_about_range(ctx, columns, scope, lambda name: _ends(doubles(columns[name])))
    sizes, parameters = object.sizes, object.fit.parameters
    fitted_rows = scope_for(table, object.env)
    curve = remembered(
        object.formula.args[1],
        _with_parameters(fitted_rows, sizes, parameters),
        ctx.evaluate,
        partial(ctx.apply, "makepredictcall"),
    )
    return Double(doubles(ctx.evaluate(curve, _with_parameters(scope, sizes, parameters))))


def _ends(numbers: Floats) -> tuple[float, float]:
    return numbers.min(), numbers.max()


@builtin("formula", method="nls")
def formula_of(x: NonlinearModel) -> Value:
    """The formula of a nonlinear fit."""
    return x.formula


@builtin("deviance", method="nls")
def deviance(object: NonlinearModel) -> float:
    """The weighted residual sum of squares."""
    return object.fit.deviance


@builtin("df.residual", method="nls")
def residual_df(object: NonlinearModel) -> int:
    """The number of rows less that of parameters."""
    return object.fit.tangent.residual_df


@builtin("nobs", method="nls")
def nobs(object: NonlinearModel) -> int:
    """The number of rows that have any weight."""
    return object.fit.tangent.observations
