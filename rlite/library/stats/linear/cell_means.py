"""The means and effects of a factorial fit by cell: `model.tables` and `TukeyHSD`."""

from __future__ import annotations

import math
from collections.abc import Mapping
from itertools import product
from typing import Literal, NamedTuple

import numpy as np

from rlite.errors import RError, did_you_mean, warn
from rlite.formula.encoding import prepared
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles, Strings
from rlite.library.base.arrays.matrices import numbers_of, numeric_matrix
from rlite.library.base.output.printing import print_settings
from rlite.library.stats.linear.lm import LinearModel
from rlite.library.stats.modelling.coefficient_tables import four_columns
from rlite.library.stats.modelling.intervals import check_level
from rlite.library.stats.modelling.model_frames import observe
from rlite.library.stats.modelling.models import Model
from rlite.numerics.arrays import Floats
from rlite.numerics.rounding import round_to, zap_small
from rlite.render.alignment import align
from rlite.render.elements import format_number, format_numbers
from rlite.stats.factorial import cell_means, honest_differences, projection
from rlite.stats.linear_model import LinearFit
from rlite.syntax.deparse import deparse
from rlite.values import NULL, Character, Double, Integer, List, Value, check_length
from rlite.values.coercion import as_character, doubles
from rlite.values.conversion import matrix, shaped, to_r
from rlite.values.factors import is_factor
from rlite.values.indexing import member
from rlite.values.vectors import with_na


class Cells(NamedTuple):
    """One number for each combination of a term's levels. The first factor varies fastest."""

    factors: list[str]
    levels: list[list[str]]
    values: Floats
    sizes: Floats

    @property
    def labels(self) -> list[str]:
        return [":".join(reversed(cell)) for cell in product(*reversed(self.levels))]

    @property
    def is_balanced(self) -> bool:
        return bool(self.sizes.min() == self.sizes.max())

    def as_array(self, numbers: Double | Integer) -> Value:
        return shaped(numbers, [len(one) for one in self.levels], self.levels, self.factors)


def _cells_by_term(
    model: Model[LinearFit], chosen: list[str] | None, with_margins: bool
) -> dict[str, Cells]:
    """The effects of the terms that are made of factors or, `with_margins`, their means."""
    terms, levels, assign = model.frame.terms, model.encoding.levels, model.encoding.assign
    if model.fit.weights is not None:
        raise RError("rlite gives no tables of means or Tukey intervals for a weighted fit")
    estimated = {assign[at] - 1 for at in model.fit.solution.kept}
    if others := [terms.column_names[at] for at in terms.predictors if at not in levels]:
        warn(f"non-factors ignored: {', '.join(others)}")
    usable = {
        terms.labels[term]: term
        for term, members in enumerate(terms.members)
        if term in estimated and all(at in levels for at in members)
    }
    if not usable:
        raise RError("no factors in the fitted model", "Wrap a coded group in factor().")
    for label in chosen or ():
        if label not in usable:
            hint = did_you_mean(label, usable) or f"The factor terms are {', '.join(usable)}."
            raise RError("'which' specified no factors", hint)
    variables, tables = prepared(model.frame), {}
    for label in chosen or usable:
        term, members = usable[label], terms.members[usable[label]]
        owners = [term + 1]
        if with_margins:
            within = (mask & terms.masks[term] == mask for mask in [0, *terms.masks])
            owners = [at for at, is_within in enumerate(within) if is_within]
        shape = [len(levels[at]) for at in members]
        count = check_length(math.prod(shape))
        codes = [doubles(variables[at]).astype(np.intp) - 1 for at in members]
        cells = np.ravel_multi_index(codes, shape, order="F")
        means, sizes = cell_means(projection(model.fit, assign, owners), cells, count)
        names = [terms.column_names[at] for at in members]
        tables[label] = Cells(names, [levels[at].strings() for at in members], means, sizes)
    return tables


@builtin("TukeyHSD", method="aov")
def tukey_hsd(
    x: LinearModel, which: Strings | None = None, ordered: bool = False, conf_level: float = 0.95
) -> Value:
    """Intervals for all differences between the levels of each factor, which hold together.

    > TukeyHSD(aov(weight ~ group, PlantGrowth))
    """
    check_level(conf_level)
    results: dict[str, Value] = {}
    for term, cells in _cells_by_term(x, which, with_margins=True).items():
        count = len(cells.values)
        check_length(count * count)
        order = np.argsort(cells.values, kind="stable") if ordered else np.arange(count)
        table = honest_differences(cells.values[order], cells.sizes[order], x.fit, conf_level)
        labels = np.array(cells.labels, dtype=object)[order]
        earlier, later = np.triu_indices(count, 1)
        pairs = Character(labels[later] + "-" + labels[earlier])
        results[term] = matrix(with_na(table), pairs, ("diff", "lwr", "upr", "p adj"))
    result = List.named(results).with_class("TukeyHSD", "multicomp").with_attr("orig.call", x.call)
    return result.with_attr("conf.level", to_r(conf_level)).with_attr("ordered", to_r(ordered))


@builtin("print", method="TukeyHSD", visible=False)
def print_tukey(ctx: Context, x: List, digits: int | None = None) -> Value:
    """Show the differences, their intervals and their adjusted p-values."""
    settings = print_settings(ctx, digits)
    level = 100 * doubles(x.attrs.get("conf.level", Double.missing(1))).item()
    ctx.write("  Tukey multiple comparisons of means\n")
    ctx.write(f"    {format_number(level, print_settings(ctx))}% family-wise confidence level\n")
    if doubles(x.attrs.get("ordered", NULL)).any():
        ctx.write("    factor levels have been ordered\n")
    ctx.write(f"\nFit: {''.join(deparse(x.attrs.get('orig.call', NULL), width=500))}\n\n")
    tables = []
    for table in x.items:
        numbers = four_columns(table).copy()
        numbers[3] = round_to(numbers[3], settings.digits)
        tables.append(Double(numbers.ravel(), table.attrs))
    ctx.apply("print", List.of(tables, x.names), digits=settings.digits)
    return x


@builtin("model.tables", method="aov")
def model_tables(
    x: LinearModel,
    type: Literal["effects", "means"] = "effects",
    se: bool = False,
    cterms: Strings | None = None,
) -> Value:
    """The effects or the means of each term's cells, with the number of rows in each.

    Standard errors are given only for a balanced design.

    > model.tables(aov(breaks ~ wool * tension, warpbreaks), "means")
    """
    variances = dict.fromkeys(x.frame.terms.labels, x.fit.residual_variance)
    return tables_of(x, type, cterms, variances if se else None)


def tables_of(
    x: Model[LinearFit], type: str, cterms: list[str] | None, variances: Mapping[str, float] | None
) -> Value:
    """The tables, with standard errors if each term's error variance is given."""
    by_term = _cells_by_term(x, cterms, with_margins=type == "means")
    tables: dict[str, Value] = {}
    if type == "means" and x.fit.has_intercept:
        grand_mean = projection(x.fit, x.encoding.assign, [0]).mean(keepdims=True)
        tables["Grand mean"] = Double(grand_mean).with_class("mtable")
    sizes: dict[str, Value] = {}
    for term, cells in by_term.items():
        tables[term] = cells.as_array(Double(with_na(cells.values))).with_class("mtable")
        counts = Integer.of(cells.sizes)
        is_balanced = all(each.is_balanced for each in by_term.values())
        sizes[term] = counts.at(0) if is_balanced else cells.as_array(counts)
    fields: dict[str, Value] = {"tables": List.named(tables), "n": List.named(sizes)}
    if all(cells.is_balanced for cells in by_term.values()):
        replicates = np.array([cells.sizes[0] for cells in by_term.values()])
        fields["n"] = Integer.of(replicates, by_term)
        if variances:
            own = np.array([variances[term] for term in by_term])
            errors = np.sqrt((1 + (type == "means")) * own / replicates)
            fields["se"] = List.of(Double(errors).elements(), by_term)
    elif variances:
        warn("design is unbalanced: standard errors of the tables are not available")
    return List.named(fields).with_attr("type", to_r(type)).with_class("tables_aov", "list.of")


@builtin("print", method="tables_aov", visible=False)
def print_tables(ctx: Context, x: List, digits: int = 4) -> Value:
    """Show each term's table, with the sizes of its cells if they differ."""
    kind = "".join(as_character(x.attrs.get("type", NULL)).strings())
    tables, sizes = member(x, "tables"), member(x, "n")
    ctx.write(f"Tables of {kind}\n")
    for term, table in tables.pairs() if isinstance(tables, List) else ():
        if term == "Grand mean":
            ctx.write("Grand mean\n")
            ctx.apply("print", Double.of(doubles(table), [""]))
            continue
        ctx.write(f"\n {term} \n")
        _print_cells(ctx, table, ctx.apply("[[", sizes, term), digits)
    if errors := x.get("se"):
        subject = "for differences of means" if kind == "means" else "of effects"
        ctx.write(f"\nStandard errors {subject}\n")
        texts = format_numbers(doubles(errors), print_settings(ctx, digits))
        rows = np.array([texts, as_character(sizes).strings()], dtype=object)
        ctx.apply("print", matrix(rows, ["", "replic."], errors.names), quote=False, right=True)
    return x


def _print_cells(ctx: Context, table: Value, sizes: Value, digits: int) -> None:
    settings = print_settings(ctx)
    values = zap_small(doubles(table), digits)
    dim, labels = list(table.dim or ()), list(table.dimnames)
    axes = table.attrs["dimnames"].names
    if len(sizes) == 1 and len(dim) == 1:
        ctx.apply("print", shaped(Double(values), dim, labels, axes))
        return
    if len(sizes) > 1 and len(dim) == 1:
        both = matrix(np.array([doubles(table), doubles(sizes)]), ["", "rep"], labels[0])
        ctx.apply("print", both, digits=digits, na_print="")
        return
    if len(sizes) > 1:
        values = np.column_stack([values, doubles(sizes)]).ravel()
        firsts = as_character(labels[0] or NULL).strings()
        dim[0], labels[0] = 2 * dim[0], Character.of([y for one in firsts for y in (one, "rep")])
    texts = np.array(align(format_numbers(values, settings), "right"), dtype=object)
    texts[np.isnan(values)] = ""
    ctx.apply("print", shaped(Character(texts), dim, labels, axes), quote=False)


@builtin("se.contrast", method="aov")
def contrast_errors(
    ctx: Context, object: LinearModel, contrast_obj: Value, coef: Doubles | None = None
) -> Value:
    """The standard error of a contrast of group means.

    `contrast.obj` is a list of logical vectors that pick the groups, which `coef` weights, or a
    matrix with a column of weights on the rows for each contrast.

    > with(npk, se.contrast(aov(yield ~ block + N), list(N == 0, N == 1)))
    """
    fit, is_list = object.fit, isinstance(contrast_obj, List)
    given = ctx.apply("do.call", "cbind", contrast_obj) if is_list else contrast_obj
    named = numeric_matrix(ctx, ctx.apply("as.matrix", given))
    weights = numbers_of(named)
    if len(weights) != fit.design.height or not weights.size or fit.weights is not None:
        raise RError("'contrast.obj' needs an entry for each row of an unweighted fit")
    if is_list:
        coef = (
            np.eye(1, weights.shape[1], 1)[0] - np.eye(1, weights.shape[1])[0]
            if coef is None
            else coef
        )
        if len(coef) != weights.shape[1]:
            raise RError("'coef' must have same length as 'contrast.obj'")
        weights = (weights / weights.sum(axis=0)) @ coef[:, None]
    if not np.all(np.abs(weights.sum(axis=0)) < 1e-8):
        raise RError("'coef' must define a contrast, i.e., sum to 0")
    along = (
        fit.solution.covariance_root().T
        @ (weights.T @ fit.design.to_matrix())[:, fit.solution.kept].T
    )
    errors = fit.sigma * np.linalg.norm(along, axis=0)
    numbered = Character.of([f"Contrast {at + 1}" for at in range(len(errors))])
    return Double.of(errors, None if is_list else named.dimnames[1] or numbered)


@builtin("replications")
def replications(ctx: Context, formula: Value, data: Value | None = None) -> Value:
    """The rows at each level of each term: one number each if balanced, or else their tables.

    > replications(breaks ~ wool * tension, warpbreaks)
    """
    frame = observe(ctx, formula, data).frame
    terms, counts = frame.terms, {}
    for label, members in zip(terms.labels, terms.members, strict=True):
        factors = {terms.column_names[at]: frame.select(frame.variables[at]) for at in members}
        if not all(is_factor(x) or x.typeof == "character" for x in factors.values()):
            warn(f"non-factors ignored: {label}")
            continue
        table = ctx.apply("table", List.named(factors))
        counts[label] = table if len(np.unique(doubles(table))) != 1 else ctx.apply("min", table)
    is_balanced = not any(count.inherits("table") for count in counts.values())
    return ctx.apply("unlist", List.named(counts)) if is_balanced else List.named(counts)
