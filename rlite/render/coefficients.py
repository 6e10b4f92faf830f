"""Tables of coefficients and of the analysis of variance, with their significance stars.

view = coefficient_table(matrix, term_names, headers, settings.for_summary())
"""

from __future__ import annotations

import math
import re
import textwrap
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlite.numerics.arrays import Floats
from rlite.numerics.rounding import round_to, zap_small
from rlite.render.alignment import align
from rlite.render.elements import format_numbers
from rlite.render.pvalues import EPSILON, STARS, format_p_values, significance_stars
from rlite.render.settings import PrintSettings
from rlite.render.table import Column, Table
from rlite.render.views import TemplateView, View
from rlite.values.vectors import is_na_real

_P_VALUE_HEADER = re.compile(r"Pr\(|p-value")
_ANOVA_P_VALUE_HEADER = re.compile(r"Pr?\(")
_STATISTIC_HEADER = re.compile(r". value|(F|Cp|Chisq)$")


def wald_headers(df: float = 1) -> tuple[str, ...]:
    """The headers of estimates that are tested by t or, on infinite degrees of freedom, by z."""
    letter = "z" if df == np.inf else "t"
    return "Estimate", "Std. Error", f"{letter} value", f"Pr(>|{letter}|)"


class Roles(NamedTuple):
    """What the columns of a table hold, by their positions from 0."""

    # Estimates and their standard errors, which share their decimals.
    estimates: Sequence[int]
    statistics: Sequence[int]
    # Columns in which what is tiny beside the largest value shows as zero.
    zapped: Sequence[int]
    # Whether the last column holds p-values.
    has_p_values: bool


def coefficient_roles(headers: Sequence[str], has_p_values: bool | None = None) -> Roles:
    """The usual order: estimates, standard errors, a test statistic and perhaps a p-value."""
    if has_p_values is None:
        has_p_values = len(headers) >= 4 and bool(_P_VALUE_HEADER.match(headers[-1]))
    statistic = len(headers) - has_p_values - 1
    return Roles(range(statistic), [statistic] * (statistic >= 0), (), has_p_values)


def anova_roles(headers: Sequence[str]) -> Roles:
    """The roles that the headers of an analysis of variance or of deviance imply."""
    has_p_values = bool(headers and _ANOVA_P_VALUE_HEADER.match(headers[-1]))
    columns = range(len(headers) - has_p_values)
    statistics = [column for column in columns if _STATISTIC_HEADER.match(headers[column])]
    sums = [at for at in columns if at not in statistics and not headers[at].endswith("Df")]
    return Roles((), statistics, sums, has_p_values)


def coefficient_table(
    numbers: Floats,
    row_labels: Sequence[str],
    headers: Sequence[str],
    settings: PrintSettings,
    roles: Roles | None = None,
    *,
    legend: bool = True,
    statistic_digits: int | None = None,
    eps: float = EPSILON,
) -> View:
    """What `printCoefmat` shows for a matrix of numbers, with the legend of any stars.

    The digits, `na_print` and `signif_stars` come from the settings.
    """
    roles = roles or coefficient_roles(headers)
    if statistic_digits is None:
        statistic_digits = max(1, min(5, settings.digits - 1))
    plain = settings._replace(na_print=None)
    na = "NA" if settings.na_print is None else settings.na_print
    cells = _cells(numbers[:, : len(headers) - roles.has_p_values], roles, plain, statistic_digits)
    cells[is_na_real(numbers[:, : cells.shape[1]])] = na
    columns = [
        Column(header, texts) for header, texts in zip(headers, cells.T.tolist(), strict=False)
    ]

    starred = False
    if roles.has_p_values:
        p = numbers[:, -1]
        texts = format_p_values(p, plain._replace(digits=statistic_digits), eps, na)
        for row in np.flatnonzero(np.isnan(p) & ~is_na_real(p)):
            texts[row] = "NaN"
        columns.append(Column(headers[-1], texts))
        if starred := settings.signif_stars and bool((p < 0.1).any()):
            columns.append(Column("", align(significance_stars(p)), "left"))
    table = Table(row_labels, columns, settings.width, settings.gap)
    if not (starred and legend):
        return table
    return TemplateView("coefficients", table=table, **_legend(settings))


def anova_table(
    numbers: Floats,
    row_labels: Sequence[str],
    headers: Sequence[str],
    settings: PrintSettings,
    *,
    legend: bool = True,
) -> View:
    """An analysis of variance or of deviance, in which missing cells are blank."""
    blank = settings._replace(na_print="")
    return coefficient_table(
        numbers, row_labels, headers, blank, anova_roles(headers), legend=legend
    )


def _cells(
    numbers: Floats, roles: Roles, settings: PrintSettings, statistic_digits: int
) -> NDArray[np.object_]:
    numbers = numbers.copy()
    for column in roles.zapped:
        numbers[:, column] = zap_small(numbers[:, column], settings.digits)
    cells = np.empty(numbers.shape, dtype=object)
    estimates, statistics = list(roles.estimates), list(roles.statistics)
    decimals = _estimate_decimals(numbers[:, estimates], settings.digits)
    for group, places in ((estimates, decimals), (statistics, statistic_digits)):
        if group:
            rounded = round_to(numbers[:, group].ravel(), places)
            cells[:, group] = np.reshape(format_numbers(rounded, settings), (-1, len(group)))
    for column in set(range(numbers.shape[1])).difference(estimates, statistics):
        cells[:, column] = format_numbers(numbers[:, column], settings)
    return cells


def _estimate_decimals(estimates: Floats, digits: int) -> int:
    """Enough decimals to give the smallest estimate its digits."""
    sizes = np.abs(estimates[np.isfinite(estimates) & (estimates != 0)])
    return max(1, digits - 1 - (math.floor(math.log10(sizes.min())) if len(sizes) else -1))


def _legend(settings: PrintSettings) -> dict[str, object]:
    codes = "0 " + " ".join(f"‘{mark}’ {level}" for level, mark in STARS.items())
    codes = codes.replace("0.", "0" + settings.decimal_mark)
    lines = [codes]
    if settings.width < len(codes):
        lines = ["  " + line for line in textwrap.wrap(codes, settings.width - 5)]
    return {"codes": lines, "fits_on_one_line": len(codes) + 16 <= settings.width}
