"""Canonical correlations."""

from __future__ import annotations

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.library.base.arrays.linear_algebra import finite_matrix
from rlite.library.base.arrays.matrices import numeric_matrix
from rlite.stats.multivariate import canonical_correlations
from rlite.values import Double, Value
from rlite.values.conversion import matrix


@builtin("cancor")
def cancor(
    ctx: Context, x: Value, y: Value, xcenter: bool = True, ycenter: bool = True
) -> dict[str, object]:
    """The combinations of two sets of columns that are most correlated, and their correlations.

    > cancor(LifeCycleSavings[2:3], LifeCycleSavings[-(2:3)])$cor
    """
    tables = numeric_matrix(ctx, x), numeric_matrix(ctx, y)
    first, second = map(finite_matrix, tables)
    if len(first) != len(second) or not first.size or not second.size:
        raise RError("unequal number of rows in 'cancor'")
    centres = first.mean(axis=0) * xcenter, second.mean(axis=0) * ycenter
    correlations, *weights = canonical_correlations(first - centres[0], second - centres[1])
    names = [table.dimnames[1] for table in tables]
    return {
        "cor": correlations,
        "xcoef": matrix(weights[0], names[0]),
        "ycoef": matrix(weights[1], names[1]),
        "xcenter": Double.of(centres[0], names[0]),
        "ycenter": Double.of(centres[1], names[1]),
    }
