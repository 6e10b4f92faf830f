"""Printing tables of coefficients and analyses of variance."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, DataFrame, Integers, Unsupported
from rlite.library.base.output.printing import print_settings
from rlite.numerics.arrays import Floats, Indices
from rlite.render.arrays import numbered_rows
from rlite.render.coefficients import Roles, anova_table, coefficient_roles, coefficient_table
from rlite.render.pvalues import EPSILON
from rlite.render.settings import PrintSettings
from rlite.render.views import TemplateView
from rlite.values import NULL, Atomic, Character, Value
from rlite.values.attributes import describe
from rlite.values.coercion import as_character, doubles
from rlite.values.factors import as_factor
from rlite.values.frames import height, is_frame, row_labels


@builtin("printCoefmat", visible=False)
def print_coefficients(
    ctx: Context,
    x: Value,
    digits: int | None = None,
    signif_stars: bool | None = None,
    signif_legend: bool = True,
    dig_tst: int | None = None,
    cs_ind: Integers | None = None,
    tst_ind: Integers | None = None,
    zap_ind: Integers | None = None,
    P_values: bool | None = None,
    has_Pvalue: bool | None = None,
    eps_Pvalue: float = EPSILON,
    na_print: str = "NA",
    quote: Unsupported = None,
    right: Unsupported = None,
) -> Value:
    """Show a matrix of estimates, standard errors, test statistics and p-values.

    `cs.ind` gives the columns of estimates and standard errors, `tst.ind` those of statistics and
    `zap.ind` those in which tiny values show as zero. P-values are in the last column.

    > printCoefmat(cbind(Estimate = 2.5, SE = 0.4, z = 6.25, "Pr(>|z|)" = 4.1e-10))
    """
    numbers, labels, headers = _parts(x)
    usual = coefficient_roles(headers, (P_values or None) if has_Pvalue is None else has_Pvalue)
    if P_values and not usual.has_p_values:
        raise RError("'P.values' is TRUE, but 'has.Pvalue' is not")
    has_p_values = usual.has_p_values and P_values is not False
    breadth = len(headers) - usual.has_p_values
    if not has_p_values:
        numbers, headers = numbers[:, :breadth], headers[:breadth]
    statistics = _columns(ctx, "tst_ind", tst_ind, usual.statistics, breadth)
    if ctx.supplied("tst_ind"):
        usual = usual._replace(estimates=range(breadth - len(statistics)))
    estimates = _columns(ctx, "cs_ind", cs_ind, usual.estimates, breadth)
    roles = Roles(
        estimates, statistics, _columns(ctx, "zap_ind", zap_ind, (), breadth), has_p_values
    )
    settings = _settings(ctx, digits, signif_stars)._replace(na_print=na_print)
    view = coefficient_table(
        numbers,
        labels,
        headers,
        settings,
        roles,
        legend=signif_legend,
        statistic_digits=dig_tst if dig_tst is None else settings.with_digits(dig_tst).digits,
        eps=eps_Pvalue,
    )
    ctx.show(view)
    return x


@builtin("print", method="anova", visible=False)
def print_anova(
    ctx: Context,
    x: DataFrame,
    digits: int | None = None,
    signif_stars: bool | None = None,
    signif_legend: bool = True,
) -> Value:
    """Show a table of an analysis of variance or of deviance, under its heading.

    > print(anova(lm(mpg ~ wt + hp, mtcars)), signif.stars = FALSE)
    """
    ctx.show(anova_view(ctx, x, digits, signif_stars, signif_legend))
    return x


def anova_view(
    ctx: Context,
    x: Value,
    digits: int | None = None,
    stars: bool | None = None,
    legend: bool = True,
) -> TemplateView:
    table = anova_table(*_parts(x), _settings(ctx, digits, stars), legend=legend)
    heading = as_character(x.attrs.get("heading", NULL)).strings()
    return TemplateView("anova", heading=heading, table=table)


def four_columns(table: Value) -> Floats:
    """The columns of a table of estimates, such as `coeftest` and `TukeyHSD` give."""
    if not isinstance(table, Atomic) or (table.dim or ())[1:] != (4,):
        raise RError("this must be a table of four columns", f"It is {describe(table)}.")
    return doubles(table).reshape(4, -1)


def _settings(ctx: Context, digits: int | None, stars: bool | None) -> PrintSettings:
    settings = print_settings(ctx).for_summary(digits, fewer=2)
    return settings if stars is None else settings._replace(signif_stars=stars)


def _parts(x: Value) -> tuple[Floats, list[str], list[str]]:
    """The numbers, the row labels and the headers of a matrix or a data frame."""
    rows = height(x)
    if is_frame(x) and len(x) and all(len(column) == rows for column in x.items):
        coded = (as_factor(item) if isinstance(item, Character) else item for item in x.items)
        return np.column_stack(list(map(doubles, coded))), row_labels(x).strings(), x.name_list()
    if not isinstance(x, Atomic) or len(dim := x.dim or ()) != 2 or not dim[1]:
        raise RError("'x' must be coefficient matrix/data frame", f"It is {describe(x)}.")
    labels, headers = x.dimnames
    return (
        doubles(x).reshape(dim, order="F"),
        numbered_rows(rows, rows) if labels is None else labels.strings("<NA>"),
        [f"[,{at + 1}]" for at in range(dim[1])] if headers is None else headers.strings("<NA>"),
    )


def _columns(
    ctx: Context, name: str, numbers: Indices | None, default: Sequence[int], breadth: int
) -> Sequence[int]:
    if numbers is None:
        return () if ctx.supplied(name) else default
    if ((numbers < 1) | (numbers > breadth)).any():
        hint = f"'{name.replace('_', '.')}' must give columns from 1 to {breadth}."
        raise RError("subscript out of bounds", hint)
    positions: list[int] = (numbers - 1).tolist()
    return positions
