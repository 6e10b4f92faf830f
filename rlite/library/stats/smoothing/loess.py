"""Local regression."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

import numpy as np

from rlite.errors import RError, caution
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Promise, Unsupported
from rlite.library.base.output.printing import print_settings
from rlite.library.stats.inference.samples import numbers
from rlite.library.stats.modelling.formulas import frame_of
from rlite.library.stats.multivariate.correlation import Variables, variables_of
from rlite.library.stats.smoothing.smoothers import usable_points
from rlite.numerics.arrays import Floats
from rlite.numerics.rounding import round_to, signif
from rlite.render.elements import format_number
from rlite.render.views import TemplateView
from rlite.stats.loess import LoessFit, LoessSettings, compare_fits
from rlite.syntax.deparse import deparse, deparse_line
from rlite.values import NULL, Atomic, Call, Character, Double, List, Logical, Value
from rlite.values.attributes import is_numeric
from rlite.values.coercion import as_character, doubles
from rlite.values.conversion import matrix
from rlite.values.frames import has_automatic_row_names, height, is_frame, make_frame, row_labels
from rlite.values.records import Record
from rlite.values.vectors import NA_REAL, check_length, with_na


class LoessModel(NamedTuple):
    """A fit, with what R code needs to know of where it came from."""

    fit: LoessFit
    frame: List
    names: list[str]
    call: Call

    def by_row(self, values: Floats) -> Value:
        return Double.of(values, row_labels(self.frame))


def _parameters(model: LoessModel) -> dict[str, object]:
    settings = model.fit.settings
    return {
        "span": settings.span,
        "degree": settings.degree,
        "normalize": settings.normalize,
        "parametric": settings.parametric,
        "drop.square": settings.drop_square,
        "surface": settings.surface,
        "cell": settings.cell,
        "family": settings.family,
        "trace.hat": settings.trace_hat,
        "iterations": 1 if settings.family == "gaussian" else settings.iterations,
    }


_FIELDS: Mapping[str, Callable[[LoessModel], object]] = {
    "n": lambda model: len(model.fit.y),
    "fitted": lambda model: model.fit.fitted,
    "residuals": lambda model: model.by_row(model.fit.residuals),
    "enp": lambda model: model.fit.equivalent_parameters,
    "s": lambda model: model.fit.residual_scale,
    "one.delta": lambda model: model.fit.deltas[0],
    "two.delta": lambda model: model.fit.deltas[1],
    "trace.hat": lambda model: model.fit.trace,
    "divisor": lambda model: model.fit.divisors,
    "robust": lambda model: model.fit.robustness,
    "pars": _parameters,
    "call": lambda model: model.call,
    "terms": lambda model: model.frame.attrs["terms"],
    "xnames": lambda model: Character.of(model.names, model.names),
    "x": lambda model: matrix(model.fit.x, row_labels(model.frame), model.names),
    "y": lambda model: model.by_row(model.fit.y),
    "weights": lambda model: model.fit.weights,
}


@builtin("loess")
def loess(
    ctx: Context,
    formula: Value,
    data: Value | None = None,
    weights: Promise | None = None,
    subset: Promise | None = None,
    na_action: Value | None = None,
    model: bool = False,
    span: float = 0.75,
    enp_target: Unsupported = None,
    degree: int = 2,
    parametric: Value = NULL,
    drop_square: Value = NULL,
    normalize: bool = True,
    family: Literal["gaussian", "symmetric"] = "gaussian",
    method: Literal["loess"] = "loess",
    control: List | None = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """A smooth surface over one to four numeric predictors, from local polynomials.

    Each rests on the nearest `span` of the rows; a span above 1 is not supported.
    `family = "symmetric"` resists outliers. `...` goes to `loess.control`.

    > loess(dist ~ speed, cars, span = 0.5, degree = 1)
    """
    formula = ctx.apply("as.formula", formula)
    frame = frame_of(ctx, formula, data=data, weights=weights, subset=subset, na_action=na_action)
    columns = dict(frame.pairs()[1:])
    prior = columns.pop("(weights)", None)
    predictors = _predictors(make_frame(columns))
    names = predictors.names.strings() if predictors.names else []
    tuning = Dots(control.items, control.name_list()) if control else NO_DOTS
    checked = ctx.invoke("loess.control", [*tuning, *dots], [*tuning.names, *dots.names])
    settings = _with_control(checked)._replace(
        span=span,
        degree=degree,
        family=family,
        normalize=normalize,
        parametric=_flags(parametric, names),
        drop_square=_flags(drop_square, names),
    )
    response = numbers(ctx.apply("model.response", frame), "response")
    if len(response) != predictors.rows:
        raise RError("invalid 'y'", "loess takes one response and at least one predictor.")
    row_weights = None if prior is None else numbers(prior, "weights")
    fit = LoessFit(predictors.array(), response, row_weights, settings)
    result = Record(LoessModel(fit, frame, names, ctx.matched_call()), _FIELDS, "loess")
    if model:
        result = result.with_field("model", frame)
    omitted = frame.attrs.get("na.action")
    return result.with_field("na.action", omitted) if omitted else result


@builtin("loess.control")
def loess_control(
    surface: Literal["interpolate", "direct"] = "interpolate",
    statistics: Literal["approximate", "exact"] = "approximate",
    trace_hat: Literal["exact", "approximate"] = "exact",
    cell: float = 0.2,
    iterations: int = 4,
) -> dict[str, object]:
    """Settings for how `loess` computes. `surface = "direct"` lets it extrapolate.

    > loess(dist ~ speed, cars, control = loess.control(surface = "direct"))
    """
    return {
        "surface": surface,
        "statistics": statistics,
        "trace.hat": trace_hat,
        "cell": cell,
        "iterations": iterations,
    }


@builtin("predict", method="loess")
def predict_loess(
    ctx: Context, object: Value, newdata: Value | None = None, se: bool = False
) -> Value | dict[str, Value | float]:
    """The heights of a loess surface at new points, and with `se = TRUE` their standard errors.

    Outside the range of the data they are `NA`, unless the fit had `surface = "direct"`.

    > predict(loess(dist ~ speed, cars), data.frame(speed = c(10, 20)), se = TRUE)
    """
    model = _model(object)
    if newdata is None and not se:
        return ctx.apply("fitted", object)
    at, labels = _new_points(ctx, model, newdata)
    heights = model.fit.predict(at)
    if outside := np.count_nonzero(np.isnan(heights) & ~np.isnan(at).any(axis=1)):
        caution(
            f"{outside} of the points lie outside the range of the data, so they get NA",
            'To extrapolate, fit with surface = "direct".',
        )
    fitted = _like_newdata(heights, labels, newdata)
    if not se:
        return fitted
    return {
        "fit": fitted,
        "se.fit": _like_newdata(model.fit.standard_errors(at), labels, newdata),
        "residual.scale": model.fit.residual_scale,
        "df": model.fit.residual_df,
    }


@builtin("loess.smooth")
def loess_smooth(
    ctx: Context,
    x: Value,
    y: Value,
    span: float = 2 / 3,
    degree: int = 1,
    family: Literal["symmetric", "gaussian"] = "symmetric",
    evaluation: int = 50,
) -> dict[str, Floats]:
    """Points along a robust loess curve, evenly spread over the range of `x`.

    > loess.smooth(cars$speed, cars$dist, evaluation = 5)
    """
    xs, ys = usable_points(ctx, x, y)
    fit = LoessFit(xs, ys, None, LoessSettings(span, degree, family))
    at = np.linspace(xs.min(), xs.max(), check_length(evaluation))
    return {"x": at, "y": fit.predict(at)}


@builtin("anova", method="loess")
def anova_loess(object: Value, dots: Dots = NO_DOTS) -> Value:
    """Test each of several loess fits of one response against the one before it.

    With three fits or more, R pairs the F values with the wrong degrees of freedom; rlite does not.

    > anova(loess(dist ~ speed, cars, span = 0.5), loess(dist ~ speed, cars))
    """
    models = [_model(fit) for fit in (object, *dots)]
    fits = [model.fit for model in models]
    if len(fits) < 2:
        raise RError("no models to compare", "Give two or more loess fits.")
    if not all(np.array_equal(fit.y, fits[0].y) for fit in fits):
        raise RError("models were not all fitted to the same response")
    squares, f, p_values, df = compare_fits(fits)
    sizes = round_to(np.array([fit.equivalent_parameters for fit in fits]), 2)
    table = np.column_stack((sizes, squares, np.append(NA_REAL, f), np.append(NA_REAL, p_values)))
    calls = "\n".join(f"Model {i}: {deparse_line(model.call)}" for i, model in enumerate(models, 1))
    heading = f"{calls}\n\nAnalysis of Variance:   denominator df {round(df, 2):.7g}\n"
    columns = zip(("ENP", "RSS", "F-value", "Pr(>F)"), map(Double.of, table.T), strict=True)
    labels = Character.of(f"[{i + 1},]" for i in range(len(fits)))
    result = make_frame(columns).with_attr("row.names", labels)
    return result.with_attr("heading", Character.of(heading)).with_class("anova", "data.frame")


@builtin("summary", method="loess")
def summary_loess(object: List) -> Value:
    """A loess fit, marked to print with its settings.

    > summary(loess(dist ~ speed, cars))
    """
    return object.with_class("summary.loess")


@builtin("print", method="loess", visible=False)
@builtin("print", method="summary.loess", visible=False)
def print_loess(ctx: Context, x: List, digits: int | None = None) -> Value:
    """Print the size, flexibility and residual scale of a loess fit.

    > print(loess(dist ~ speed, cars), digits = 3)
    """
    options = print_settings(ctx)

    def rounded(field: str, rule: Callable[[Floats, int], Floats], places: int) -> str:
        values = rule(doubles(x.get(field) or NULL), places)
        return " ".join(format_number(value, options) for value in values.tolist())

    parameters = x.get("pars")
    settings = {
        name.replace(".", "_"): " ".join(as_character(value).strings())
        for name, value in (parameters.pairs() if isinstance(parameters, List) else ())
    }
    view = TemplateView(
        "loess_summary" if x.inherits("summary.loess") else "loess",
        call="\n".join(deparse(x.get("call") or NULL)),
        count=rounded("n", round_to, 0),
        parameters=rounded("enp", round_to, 2),
        scale=rounded("s", signif, options.for_summary(digits).digits),
        trace=rounded("trace.hat", round_to, 2),
        **settings,
    )
    ctx.show(view)
    return x


def _model(fit: Value) -> LoessModel:
    if not (isinstance(fit, Record) and isinstance(fit.source, LoessModel)):
        raise RError('first argument must be a "loess" object')
    if edited := fit.edited & {"x", "y", "weights", "pars", "s", "robust", "divisor", "terms"}:
        raise RError(f"the fit's '{min(edited)}' was changed", "Fit it again with loess().")
    return fit.source


def _predictors(frame: List) -> Variables:
    for name, column in frame.pairs():
        if not is_numeric(column):
            raise RError("predictors must all be numeric", f"'{name}' is not.")
    return variables_of(frame, "x")


def _with_control(control: Value) -> LoessSettings:
    assert isinstance(control, List)
    chosen = {
        name.replace(".", "_"): value.tolist()[0]
        for name, value in control.pairs()
        if isinstance(value, Atomic)
    }
    return LoessSettings(**chosen)


def _flags(chosen: Value, names: list[str]) -> tuple[bool, ...]:
    """A flag for each predictor, from flags, names or positions."""
    if isinstance(chosen, Logical) and len(chosen):
        return tuple(np.resize(chosen.is_true(), len(names)).tolist())
    wanted = set(as_character(chosen).strings())
    aliases = [{name, str(place)} for place, name in enumerate(names, 1)]
    if unknown := wanted.difference(*aliases):
        raise RError(f"'{min(unknown)}' is not a predictor", f"They are: {', '.join(names)}.")
    return tuple(bool(wanted & alias) for alias in aliases)


def _new_points(
    ctx: Context, model: LoessModel, newdata: Value | None
) -> tuple[Floats, Character | None]:
    if newdata is None:
        return model.fit.x, row_labels(model.frame)
    if is_frame(newdata):
        terms = ctx.apply("delete.response", model.frame.attrs["terms"])
        frame = ctx.apply("model.frame", terms, newdata, na_action="na.pass")
        if height(frame) != height(newdata):
            raise RError(
                "'newdata' lacks a predictor", f"It needs the columns {', '.join(model.names)}."
            )
        # R names the predictions after the rows, unless those are just 1 and 2.
        is_unnamed = height(newdata) == 2 and has_automatic_row_names(newdata)
        at = variables_of(frame, "newdata").array()
        labels = None if is_unnamed else row_labels(newdata)
    else:
        at = variables_of(newdata, "newdata").array()
        labels = newdata.dimnames[0] if newdata.dim else newdata.names
    if at.shape[1] != len(model.names):
        raise RError("'newdata' must have a column for each predictor")
    return at, labels


def _like_newdata(values: Floats, labels: Character | None, newdata: Value | None) -> Value:
    """A vector with the names of the new rows, or an array if they came from `expand.grid`."""
    vector = Double(with_na(values))
    grid = newdata.attrs.get("out.attrs") if newdata else None
    if isinstance(grid, List) and doubles(grid.get("dim") or NULL).prod() == len(vector):
        return vector.with_attrs(dict(grid.pairs()))
    return vector.with_names(labels)
