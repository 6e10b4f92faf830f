"""`aov` with `Error()`: repeated measures, blocks and split plots."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Annotated, Any, Literal, NamedTuple, TypeAlias

import numpy as np

from rlite.errors import RError, warn
from rlite.formula.encoding import encode
from rlite.formula.memory import function_name
from rlite.formula.rewriting import with_terms
from rlite.formula.terms import Terms
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, LazyDots, Strings, WrongKindError
from rlite.library.base.output.printing import print_settings
from rlite.library.stats.linear.aov import aov_view, call_text, sums_table, tests_table
from rlite.library.stats.linear.cell_means import tables_of
from rlite.library.stats.modelling.contrasts import contrasts_chooser, encoded
from rlite.library.stats.modelling.formulas import expanded
from rlite.library.stats.modelling.model_frames import observe
from rlite.library.stats.modelling.models import Model
from rlite.library.stats.modelling.responses import naming_bad_values, one_response
from rlite.render.elements import format_number
from rlite.stats.linear_model import LinearFit
from rlite.stats.strata import WITHIN, Stratum, fit_strata
from rlite.values import NULL, Call, Double, Integer, List, Value
from rlite.values.coercion import doubles
from rlite.values.conversion import to_r
from rlite.values.records import Record

_MEAN = "(Intercept)"


class Stratified(NamedTuple):
    model: Model[Any]
    strata: dict[str, Stratum]

    def tested(self) -> Iterator[tuple[str, Stratum, list[int]]]:
        """Each stratum but the mean's, with the term of each of its columns."""
        for name, stratum in self.strata.items():
            if name != _MEAN:
                yield name, stratum, [self.model.encoding.assign[at] for at in stratum.columns]


def _stratified_in(x: Value) -> Stratified:
    if not isinstance(x, Record) or not isinstance(x.source, Stratified):
        raise WrongKindError("a model as aov() with Error() returned it")
    return x.source


StratifiedModel: TypeAlias = Annotated[Stratified, _stratified_in]


def _separated(formula: Call, data: Value) -> tuple[Call, Value]:
    """The formula without its `Error()` term, and what that term holds."""
    terms = expanded(formula, data)
    errors = [x for x in terms.variables if isinstance(x, Call) and function_name(x) == "Error"]
    if len(errors) != 1 or len(errors[0].args) != 1 or not terms.has_response:
        raise RError(
            f"there are {len(errors)} Error terms: only 1 is allowed",
            "Write it as in y ~ treatment + Error(subject / treatment).",
        )
    if terms.offsets:
        raise RError("rlite's aov() takes no offset with Error()", "Subtract it from the response.")
    kept = Terms(Call("~", [formula.args[0], Call("-", [terms.formula.args[1], errors[0]])]))
    (strata,) = errors[0].args
    # Without an intercept, the mean has no stratum of its own.
    strata = strata if terms.has_intercept else Call("-", [strata, Double.of(1)])
    return with_terms(kept, range(len(kept.masks))).with_attrs(formula.attrs), strata


def stratified(ctx: Context, formula: Call, data: Value, contrasts: Value, dots: LazyDots) -> Value:
    given = dict(dots.items())
    subset = given.pop("subset", None)
    if given:
        raise RError(f"rlite's aov() lacks the argument '{next(iter(given))}' with Error()")
    treatments, error_terms = _separated(formula, data)
    # Row numbers ride along as an extra column, so that an incomplete row leaves both designs.
    error_formula = Call("~", [error_terms]).with_attrs(formula.attrs)
    error_frame = observe(ctx, error_formula, data, na_action=NULL).frame
    error_encoding, error_design = encoded(ctx, error_frame)
    errors = error_design.to_matrix()
    rows = Double(np.where(np.isnan(errors).any(axis=1), np.nan, np.arange(len(errors))))
    observed = observe(ctx, treatments, data, subset, extras={"row": ctx.promise(rows)})
    frame = observed.frame
    response, used = one_response(frame), doubles(frame.select(rows)).astype(np.intp)
    chooser = contrasts_chooser(ctx, contrasts if isinstance(contrasts, List) else None)
    encoding, design = encode(frame, chooser)
    with naming_bad_values(frame):
        strata = fit_strata(design.to_matrix(), response, errors[used], error_encoding.assign)
    labels = {0: _MEAN, WITHIN: "Within", **dict(enumerate(error_frame.terms.labels, start=1))}
    named = {labels[stratum.error_term]: stratum for stratum in strata}
    source = Stratified(Model(ctx, observed, encoding, design, response), named)
    fields = {name: partial(_stratum_fields, name) for name in named}
    return Record(source, fields, "aovlist", "listof")


def _stratum_fields(name: str, source: Stratified) -> dict[str, object]:
    _, columns, fit = source.strata[name]
    names = [source.model.names[at] for at in columns[fit.solution.kept]]
    return {
        "coefficients": Double.of(fit.solution.coefficients, names or None),
        "residuals": fit.residuals,
        "rank": fit.rank,
        "fitted.values": fit.fitted,
        "df.residual": Integer.of(fit.residual_df),
    }


@builtin("print", method="aovlist", visible=False)
def print_strata(ctx: Context, x: List, digits: int | None = None) -> Value:
    """Show the sums of squares in each stratum.

    > aov(yield ~ N * P + Error(block), npk)
    """
    source, settings = _stratified_in(x), print_settings(ctx, digits)
    ctx.write(f"\nCall:\n{call_text(source.model.call)}\n")
    if _MEAN in source.strata:
        ctx.write(f"\nGrand Mean: {format_number(source.model.fit.mean(), settings)}\n")
    labels = source.model.frame.terms.labels
    for number, (name, (_, _, fit), assign) in enumerate(source.tested(), start=1):
        ctx.write(f"\nStratum {number}: {name}\n")
        table = sums_table([fit], assign, labels, ["Sum of Squares"], settings)
        ctx.show(aov_view([fit], table, settings, call="", omitted=""))
    return x


@builtin("summary", method="aovlist")
def summarize_strata(object: StratifiedModel) -> Value:
    """A table of F tests for each stratum.

    > summary(aov(yield ~ N * P * K + Error(block), npk))
    """
    labels = object.model.frame.terms.labels
    tables = {
        f"Error: {name}": List([tests_table(stratum.fit, assign, labels, False, {})])
        for name, stratum, assign in object.tested()
    }
    summaries = {name: table.with_class("summary.aov", "listof") for name, table in tables.items()}
    return List.named(summaries).with_class("summary.aovlist")


@builtin("print", method="summary.aovlist", visible=False)
def print_strata_summary(
    ctx: Context, x: List, digits: int | None = None, signif_stars: bool | None = None
) -> Value:
    """Show the table of each stratum under its name."""
    for name, table in x.pairs():
        ctx.write(f"\n{name}\n")
        ctx.apply("print", table, digits=digits, signif_stars=signif_stars)
    return x


@builtin("model.tables", method="aovlist")
def tables_across_strata(
    x: StratifiedModel,
    type: Literal["effects", "means"] = "effects",
    se: bool = False,
    cterms: Strings | None = None,
) -> Value:
    """The effects or the means of each term's cells, if each term lies in one stratum.

    > model.tables(aov(yield ~ N * P + Error(block), npk), se = TRUE)
    """
    labels, variances = x.model.frame.terms.labels, dict[str, float]()
    for _, stratum, assign in x.tested():
        for label in (labels[term - 1] for term in stratum.fit.sequential_sums(assign) if term):
            if label in variances:
                raise RError(f"design is unbalanced: {label} is estimated in more than one stratum")
            variances[label] = stratum.fit.residual_variance
    if se and type == "means":
        warn("SEs for type 'means' are not yet implemented")
    model = x.model.with_fit(LinearFit(x.model.design, x.model.fit))
    return tables_of(model, type, cterms, variances if se and type == "effects" else None)


@builtin("coef", method="aovlist")
def coefficients_by_stratum(object: StratifiedModel) -> Value:
    """The coefficients that each stratum estimates."""
    found = {name: _stratum_fields(name, object)["coefficients"] for name in object.strata}
    return to_r(found).with_class("listof")
