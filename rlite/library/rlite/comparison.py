"""Several fits side by side."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from rlite.errors import RError, caution
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Dots, WrongKindError
from rlite.library.base.output.printing import print_settings
from rlite.library.stats.linear.lm_summary import summary_settings
from rlite.library.stats.modelling.models import model_in
from rlite.library.stats.modelling.wald import coefficients_of
from rlite.numerics.arrays import Floats
from rlite.render.elements import format_number
from rlite.render.settings import PrintSettings
from rlite.render.table import Column, Table
from rlite.render.views import TemplateView
from rlite.stats.first_course import rms_error
from rlite.stats.linear_model import LinearFit
from rlite.syntax.deparse import deparse_line
from rlite.values import NA_REAL, NULL, Character, List, Symbol, Value
from rlite.values.coercion import as_character, doubles
from rlite.values.conversion import matrix
from rlite.values.indexing import member
from rlite.values.names import make_unique


@builtin("compare_models")
def compare_models(ctx: Context, dots: Dots) -> List:
    """Several fits in one table: their coefficients, standard errors and measures of fit.

    The fits come from `lm` or `glm`, one by one or in a list. Their names head the columns. The
    result holds the matrices `estimate`, `std.error` and `fit`. There is a warning if the fits
    differ in their response or their rows, since their measures of fit then do not compare.

    > compare_models(simple = lm(mpg ~ wt, mtcars), fuller = lm(mpg ~ wt + hp, mtcars))
    """
    fits, labels = _labelled_fits(dots)
    models = []
    for fit, label in zip(fits, labels, strict=True):
        try:
            models.append(model_in(fit))
        except WrongKindError:
            raise RError(f"'{label}' is not a fit from lm() or glm()") from None
        if not fit.inherits("lm"):
            raise RError(f"'{label}' is not a fit from lm() or glm()", "Leave out summary().")
        if fit.inherits("mlm"):
            raise RError(f"'{label}' has several responses", "Fit one at a time.")
    if len({model.frame.terms.column_names[0] for model in models}) > 1:
        caution("the fits have different responses, so their measures of fit do not compare")
    elif not all(
        np.array_equal(m.frame.row_names.data, models[0].frame.row_names.data) for m in models
    ):
        caution("the fits use different rows, so their measures of fit do not compare")
    estimates, errors = [], []
    for fit in fits:
        names, values, covariance = coefficients_of(ctx, fit, None)
        names = make_unique(names)
        estimates.append(dict(zip(names, values, strict=True)))
        errors.append(dict(zip(names, np.sqrt(covariance.diagonal()), strict=True)))
    fields = {
        "estimate": _side_by_side(estimates, labels),
        "std.error": _side_by_side(errors, labels),
        "fit": _side_by_side([_measures(ctx, fit) for fit in fits], labels),
        "formula": Character.of([deparse_line(m.frame.terms.formula) for m in models], labels),
    }
    return List.named(fields).with_class("model_comparison")


def _labelled_fits(dots: Dots) -> tuple[Sequence[Value], list[str]]:
    fits, names = dots.values, list(dots.names)
    if len(fits) == 1 and isinstance(fits[0], List) and "class" not in fits[0].attrs:
        fits, names = fits[0].items, fits[0].name_list()
    else:
        codes = zip(names, dots.expressions, strict=True)
        names = [name or (code.name if isinstance(code, Symbol) else "") for name, code in codes]
    if not fits:
        raise RError("no fits to compare", "Give one or more, as in compare_models(fit1, fit2).")
    return fits, [name or f"Model {number}" for number, name in enumerate(names, 1)]


def _measures(ctx: Context, record: Value) -> dict[str, float]:
    def number(generic: str) -> float:
        return float(doubles(ctx.apply(generic, record))[0])

    fit, measures = model_in(record).fit, {"Rows": number("nobs")}
    if isinstance(fit, LinearFit):
        measures["R-squared"] = fit.r_squared
        measures["Adjusted R-squared"] = fit.adjusted_r_squared
        measures["Residual standard error"] = fit.sigma
        measures["r.m.s. error"] = rms_error(fit)
    else:
        measures["Deviance"] = number("deviance")
    return measures | {"AIC": number("AIC"), "BIC": number("BIC")}


def _side_by_side(columns: Sequence[dict[str, float]], labels: Sequence[str]) -> Value:
    rows = list(dict.fromkeys(name for column in columns for name in column))
    cells = np.array([[column.get(name, NA_REAL) for column in columns] for name in rows])
    return matrix(cells.reshape(len(rows), len(columns)), rows, labels)


@builtin("print", method="model_comparison", visible=False)
def print_comparison(ctx: Context, x: List, digits: int | None = None) -> Value:
    """Show the table, with each standard error in brackets after its coefficient."""
    settings, formulas = summary_settings(ctx, digits), as_character(member(x, "formula"))
    labels = member(x, "formula").name_list()
    (terms, estimates), (_, errors), (measures, values) = (
        _rows(member(x, name), len(labels)) for name in ("estimate", "std.error", "fit")
    )
    if estimates.shape != errors.shape:
        raise RError("'x' must be a table as compare_models() returned it")
    columns = []
    for at, label in enumerate(labels):
        pairs = zip(estimates[:, at], errors[:, at], strict=True)
        cells = [
            _cell(b, settings) and f"{_cell(b, settings)} ({_cell(se, settings)})"
            for b, se in pairs
        ]
        columns.append(Column(label, cells + [_cell(value, settings) for value in values[:, at]]))
    table = Table([*terms, *measures], columns, print_settings(ctx).width, gap=2)
    models = list(zip(labels, formulas.strings(), strict=True))
    ctx.show(TemplateView("model_comparison", table=table, models=models))
    return x


def _rows(table: Value, width: int) -> tuple[list[str], Floats]:
    names = as_character((table.dim and table.dimnames[0]) or NULL).strings()
    if len(table) != len(names) * width:
        raise RError("'x' must be a table as compare_models() returned it")
    return names, doubles(table).reshape((len(names), width), order="F")


def _cell(number: float, settings: PrintSettings) -> str:
    return (
        ""
        if math.isnan(number)
        else format_number(number, settings._replace(scipen=settings.scipen + 3))
    )
