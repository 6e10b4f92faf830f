"""The parts from which fits and their summaries are laid out."""

from __future__ import annotations

import math

import numpy as np

from rlite.numerics.arrays import Floats
from rlite.numerics.rounding import round_to, zap_small
from rlite.render.arrays import matrix_view
from rlite.render.coefficients import coefficient_table
from rlite.render.elements import format_number, format_numbers
from rlite.render.settings import PrintSettings
from rlite.render.vectors import named_values
from rlite.render.views import View
from rlite.stats.quantiles import quantiles
from rlite.syntax.deparse import deparse
from rlite.values import NA_REAL, Character, Double, Value
from rlite.values.coercion import doubles
from rlite.values.conversion import matrix

QUARTILES = {"Min": 0, "1Q": 0.25, "Median": 0.5, "3Q": 0.75, "Max": 1}
# With up to this many residual degrees of freedom, every residual is listed.
FEW_RESIDUALS = 5


def call_lines(call: Value) -> str:
    return "\n".join(deparse(call))


def general_format(number: float, settings: PrintSettings) -> str:
    """C's `%g`, in a field one wider than its digits, as R shows R-squared and F."""
    text = f"{number:.{settings.digits}g}".replace(".", settings.decimal_mark)
    shown = text if math.isfinite(number) else format_number(number, settings)
    return shown.rjust(settings.digits + 1)


def estimates_view(estimates: Value, settings: PrintSettings) -> View | None:
    """A vector or a matrix of coefficients in one common format."""
    if not len(estimates):
        return None
    cells = Character.of(format_numbers(doubles(estimates), settings)).with_attrs(estimates.attrs)
    spaced = settings._replace(quote=False, gap=2)
    return matrix_view(cells, spaced) if estimates.dim else named_values(cells, spaced)


def quartiles_of(residuals: Floats) -> Double:
    return Double.of(quantiles(residuals, np.array(list(QUARTILES.values()))), QUARTILES)


def residuals_view(residuals: Value, residual_df: int, settings: PrintSettings) -> View | None:
    """Their quartiles, or all of them if there are few, or `None` if they must all be zero."""
    numbers = doubles(residuals)
    if residual_df > FEW_RESIDUALS:
        summary = quartiles_of(numbers).data
        return named_values(Double.of(zap_small(summary, settings.digits + 1), QUARTILES), settings)
    return named_values(Double(numbers, residuals.attrs), settings) if residual_df else None


def coefficients_view(
    table: Value, aliased: Value, settings: PrintSettings, legend: bool = True
) -> View | None:
    """The table of coefficients, with a row of NA for each that is aliased."""
    if not len(aliased):
        return None
    rows, columns = table.dim or (0, 0)
    numbers, labels = doubles(table).reshape((rows, columns), order="F"), table.dimnames[0]
    if doubles(aliased).any():
        numbers, kept = np.full((len(aliased), columns), NA_REAL), numbers
        numbers[doubles(aliased) == 0], labels = kept, aliased.names
    headers = table.dimnames[1] or Character.of([""] * columns)
    row_labels = labels.strings() if labels else [""] * len(numbers)
    return coefficient_table(numbers, row_labels, headers.strings(), settings, legend=legend)


def correlation_view(correlation: Value, settings: PrintSettings) -> View | None:
    """The lower triangle of the coefficients' correlations, to two decimals."""
    names = correlation.dimnames[0] if correlation.dim else None
    if names is None or len(names) < 2:
        return None
    texts = format_numbers(round_to(doubles(correlation), 2), settings, nsmall=2)
    cells = np.array(texts, dtype=object).reshape(-1, len(names))
    cells[np.triu_indices(len(names))] = ""
    labels = names.strings()
    return matrix_view(
        matrix(cells[1:, :-1], labels[1:], labels[:-1]), settings._replace(quote=False)
    )
