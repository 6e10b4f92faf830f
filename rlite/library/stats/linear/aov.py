"""`aov`: a linear model that shows itself term by term."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from rlite.errors import RError
from rlite.formula.memory import function_names
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_LAZY_DOTS, Context, LazyDots, Unsupported
from rlite.library.base.output.printing import print_settings
from rlite.library.stats.linear.anova import anova_frame, caution_if_exact, sequential_columns
from rlite.library.stats.linear.lm_summary import summary_settings
from rlite.library.stats.linear.mlm import fits_of, response_names
from rlite.library.stats.modelling.formulas import formula_from
from rlite.library.stats.modelling.influence import AnyModel
from rlite.library.stats.modelling.models import Model, model_in, omission_note
from rlite.numerics.arrays import Floats, Indices
from rlite.numerics.rounding import zap_small
from rlite.render.alignment import align
from rlite.render.elements import format_number, format_numbers
from rlite.render.settings import PrintSettings
from rlite.render.table import Column, Table
from rlite.render.views import TemplateView
from rlite.stats.comparisons import f_tests
from rlite.stats.factorial import is_orthogonal, unshifted_effects
from rlite.stats.linear_model import LinearFit
from rlite.syntax.deparse import deparse
from rlite.values import NULL, Double, List, Promise, Value
from rlite.values.coercion import doubles
from rlite.values.records import Record

# For some terms, counted from 0: named sets of the columns of the design.
_Parts: TypeAlias = Mapping[int, Mapping[str, Indices]]


@builtin("aov")
@builtin("manova")
def aov(
    ctx: Context,
    formula: Value,
    data: Value = NULL,
    projections: Unsupported = None,
    qr: bool = True,
    contrasts: Value = NULL,
    dots: LazyDots = NO_LAZY_DOTS,
) -> Value:
    """Fit an analysis of variance. `manova` fits one to several responses.

    `formula` may be a fit from `lm`.
    Other arguments, such as `subset`, are those of `lm`. A term such as `Error(subject / time)`
    tests each effect against the variation in its own stratum.

    > summary(aov(weight ~ group, PlantGrowth))
    > summary(manova(cbind(Sepal.Length, Petal.Length) ~ Species, iris))
    """
    if "Error" in function_names(formula_from(ctx, formula)):
        from rlite.library.stats.linear.strata import stratified

        return stratified(ctx, formula_from(ctx, formula), data, contrasts, dots)
    arguments: list[Value | Promise] = [formula, data, contrasts, *dots.promises]
    names = ["formula", "data", "contrasts", *dots.names]
    is_fitted = formula.inherits("lm") and not formula.inherits("glm") and len(ctx.arguments) == 1
    fit = formula if is_fitted else ctx.invoke("lm", arguments, names)
    if not isinstance(fit, Record):
        return fit
    is_manova, is_several = ctx.generic == "manova", fit.inherits("mlm")
    if is_manova and not is_several:
        raise RError("need multiple responses", "Join them on the left, as in cbind(a, b) ~ x.")
    fit = fit.with_field("call", ctx.call if is_manova else ctx.matched_call())
    fit = fit if qr else fit.with_field("qr", NULL)
    classes = ("maov", "aov", "mlm", "lm") if is_several else ("aov", "lm")
    return fit.with_class(*["manova"] * is_manova, *classes)


@builtin("coef", method="aov")
@builtin("vcov", method="aov")
def estimable_only(ctx: Context, object: Value, complete: bool = False) -> Value:
    """The coefficients or their covariance, by default without those that are aliased."""
    plain = object.with_class("mlm", "lm") if object.inherits("mlm") else object.with_class("lm")
    return ctx.apply(ctx.generic.removesuffix(".aov"), plain, complete=complete)


@builtin("print", method="aov", visible=False)
def print_aov(ctx: Context, x: List, digits: int | None = None) -> Value:
    """Show the sum of squares and the degrees of freedom of each term."""
    model, settings = model_in(x), print_settings(ctx, digits)
    fits = fits_of(model)
    rows = ["Sum of Squares"] if len(fits) == 1 else response_names(model, "resp ")
    table = sums_table(fits, model.encoding.assign, model.frame.terms.labels, rows, settings)
    omitted = omission_note(model.frame.omission_record())
    ctx.show(aov_view(fits, table, settings, call_text(model.call), omitted))
    return x


def call_text(call: Value) -> str:
    return "\n".join(deparse(call, width=70))


def aov_view(
    fits: Sequence[LinearFit], table: Table, settings: PrintSettings, call: str, omitted: str
) -> TemplateView:
    first, has_terms = fits[0], fits[0].rank > fits[0].has_intercept
    return TemplateView(
        "aov",
        call=call,
        table=table,
        sigmas=[format_number(fit.sigma, settings) for fit in fits if fit.residual_df],
        aliased=first.design.width - first.rank,
        width=first.design.width,
        has_terms=has_terms,
        is_balanced=has_terms and is_orthogonal(first),
        omitted=omitted,
    )


def sums_table(
    fits: Sequence[LinearFit],
    assign: Sequence[int],
    labels: Sequence[str],
    rows: Sequence[str],
    settings: PrintSettings,
) -> Table:
    tables = [sequential_columns(fit, assign) for fit in fits]
    shown, columns = tables[0]
    headers = [labels[at] for at in shown]
    headers += ["Residuals"] * bool(fits[0].residual_df)
    sums = np.array([np.asarray(one["Sum Sq"])[: len(headers)] for _, one in tables])
    texts = format_numbers(zap_small(sums.ravel("F"), settings.digits), settings)
    cells = np.reshape(align(texts, "right"), (len(headers), len(fits))).tolist()
    df = np.asarray(columns["Df"]).tolist()
    table = [Column(header, [*cells[at], str(df[at])]) for at, header in enumerate(headers)]
    return Table([*rows, "Deg. of Freedom"], table, settings.width)


@builtin("summary", method="aov")
def summarize_aov(
    object: AnyModel,
    intercept: bool = False,
    split: List | None = None,
    expand_split: bool = True,
    keep_zero_df: Unsupported = None,
) -> Value:
    """The table of F tests, in a list that has one for each response.

    `split = list(dose = list(linear = 1, rest = 2:3))` also tests those columns of a factor's
    contrasts, in its interactions too unless `expand.split = FALSE`.

    > summary(aov(breaks ~ wool * tension, warpbreaks))[[1]][["Pr(>F)"]]
    """
    fits = fits_of(object)
    labels, assign = object.frame.terms.labels, object.encoding.assign
    parts = _parts_of_terms(object, split, expand_split) if split else {}
    tables = [tests_table(fit, assign, labels, intercept, parts) for fit in fits]
    names = [f" Response {name}" for name in response_names(object, "")] if fits[1:] else None
    result = List.of(tables, names).with_class("summary.aov", "listof")
    return result.with_attr("na.action", object.frame.omission_record())


def _parts_of_terms(model: Model[Any], split: List, expand: bool) -> _Parts:
    terms, assign = model.frame.terms, np.asarray(model.encoding.assign)
    parts: dict[int, dict[str, Indices]] = {}
    for name, pieces in split.pairs():
        if name not in terms.labels or not isinstance(pieces, List):
            raise RError(
                f"unknown name '{name}' in the 'split' list",
                f"Give a named list for any of {', '.join(terms.labels)}.",
            )
        own = terms.labels.index(name)
        for term, members in enumerate(terms.members):
            columns = np.flatnonzero(assign == term + 1)
            if term == own:
                places = np.arange(len(columns))
            elif expand and len(terms.members[own]) == 1 and terms.members[own][0] in members:
                if term in parts or terms.labels[term] in split.name_list():
                    raise RError("rlite expands 'split' for one factor of an interaction only")
                places = _places_in_interaction(model, term, own)
            else:
                continue
            parts[term] = {
                label: columns[np.isin(places + 1, doubles(chosen))]
                for label, chosen in pieces.pairs()
            }
    return parts


def _places_in_interaction(model: Model[Any], term: int, factor: int) -> Indices:
    """For each column of an interaction, which column of a main effect went into it."""
    terms, assign = model.frame.terms, np.asarray(model.encoding.assign)
    names = np.array(model.encoding.names)
    own = names[assign == factor + 1].tolist()
    position = terms.members[term].index(terms.members[factor][0])
    used = [name.split(":")[position] for name in names[assign == term + 1].tolist()]
    return np.array([own.index(name) if name in own else -1 for name in used], dtype=np.intp)


def _with_parts(
    fit: LinearFit, shown: list[int], rows: list[str], columns: dict[str, Floats], parts: _Parts
) -> tuple[list[str], dict[str, Floats]]:
    """A table with a row for each part under the row of its term."""
    for at, term in reversed(list(enumerate(shown))):
        for label, chosen in reversed([*parts.get(term, {}).items()]):
            effects = fit.solution.effects[np.isin(fit.solution.kept, chosen)]
            df, square = np.array([float(len(effects))]), np.array([effects @ effects])
            tests = f_tests(square, df, fit.residual_variance, fit.residual_df)
            cells = zip(columns.items(), (df, square, square / df, *tests), strict=True)
            columns = {name: np.insert(column, at + 1, cell) for (name, column), cell in cells}
            rows = [*rows[: at + 1], f"  {rows[at]}: {label}", *rows[at + 1 :]]
    return rows, columns


def tests_table(
    fit: LinearFit, assign: Sequence[int], labels: Sequence[str], intercept: bool, parts: _Parts
) -> Value:
    caution_if_exact(fit)
    shown, given = sequential_columns(fit, assign)
    columns = {name: np.asarray(column, dtype=float) for name, column in given.items()}
    rows, columns = _with_parts(fit, shown, [labels[at] for at in shown], columns, parts)
    rows = align(["(Intercept)"] * fit.has_intercept + rows + ["Residuals"] * bool(fit.residual_df))
    if intercept and fit.has_intercept:
        square = unshifted_effects(fit)[:1] ** 2
        tests = f_tests(square, np.ones(1), fit.residual_variance, fit.residual_df)
        pairs = zip(columns.items(), (np.ones(1), square, square, *tests), strict=True)
        columns = {name: np.append(first, column) for (name, column), first in pairs}
    else:
        rows = rows[fit.has_intercept :]
    names = list(columns)[: 5 if fit.residual_df else 3]
    table = anova_frame({name: Double(columns[name][: len(rows)]) for name in names}, rows, ())
    return table.without_attrs("heading")


@builtin("print", method="summary.aov", visible=False)
def print_aov_summary(
    ctx: Context,
    x: List,
    digits: int | None = None,
    symbolic_cor: Unsupported = None,
    signif_stars: bool | None = None,
) -> Value:
    """Show the table of F tests for each response."""
    settings = summary_settings(ctx, digits, signif_stars)
    if len(x) == 1:
        ctx.apply("print", x.at(0), digits=settings.digits, signif_stars=settings.signif_stars)
    else:
        ctx.apply("print", x.with_class("listof"), digits=digits, signif_stars=signif_stars)
    if note := omission_note(x.attrs.get("na.action", NULL)):
        ctx.write(f"{note}\n")
    return x
