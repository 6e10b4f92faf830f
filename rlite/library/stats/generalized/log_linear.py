"""Log-linear models of a table, given by the margins that they fit."""

from __future__ import annotations

import math

import numpy as np
from scipy import special

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles, Numeric
from rlite.library.base.arrays.axes import axes_of, axis_names
from rlite.numerics.arrays import Floats
from rlite.stats.inference.counts import pearson_statistic
from rlite.stats.log_linear import Axes, fit_margins, implied_terms, term_effects
from rlite.values import Double, List, Value
from rlite.values.coercion import doubles
from rlite.values.conversion import shaped, to_r


@builtin("loglin")
def loglin(
    ctx: Context,
    table: Numeric,
    margin: List,
    start: Doubles | None = None,
    fit: bool = False,
    eps: float = 0.1,
    iter: int = 20,
    param: bool = False,
    print: bool = True,
) -> dict[str, object]:
    """Fit a table's margins, each a set of its dimensions, by iterative proportional fitting.

    > loglin(HairEyeColor, list(c(1, 2), 3))$lrt
    """
    shape = table.dim or (len(table),)
    counts = doubles(table).reshape(shape, order="F")
    start = np.ones(len(table)) if start is None else start
    if len(start) != len(table):
        raise RError("'start' and 'table' must be same length")
    if not len(table) or not all(np.all(np.isfinite(x) & (x >= 0)) for x in (counts, start)):
        raise RError("'table' and 'start' must hold counts", "None may be negative or missing.")
    if not len(margin) or iter < 1:
        raise RError("'margin' must list some dimensions, and 'iter' must be positive")
    margins = [tuple(axes_of(table, each, len(shape))) for each in margin.items]
    found = fit_margins(counts, margins, start.reshape(shape, order="F"), eps, iter)
    if not found.deviation < eps:
        warn("algorithm did not converge")
    if print:
        ctx.apply("cat", found.rounds, "iterations: deviation", found.deviation, "\n")
    expected, terms, names = found.expected, implied_terms(margins), axis_names(table)
    seen, fitted = counts[expected > 0], expected[expected > 0]
    named = [to_r([names[axis] for axis in each]) for each in margins] if any(names) else None
    fields: dict[str, object] = {
        "lrt": 2 * float(special.xlogy(seen, seen / fitted).sum()),
        "pearson": pearson_statistic(counts, expected),
        "df": float(counts.size - sum(math.prod(shape[at] - 1 for at in term) for term in terms)),
        "margin": margin if named is None else List(named, margin.attrs),
    }
    if fit:
        fields["fit"] = Double(expected.ravel("F"), table.attrs)
    if param:
        fields["param"] = dict(
            _parameters(table, *pair)
            for pair in zip(terms, term_effects(expected, terms), strict=True)
        )
    return fields


def _parameters(table: Value, term: Axes, effects: Floats) -> tuple[str, Value]:
    values = Double(effects.ravel("F"))
    if not term:
        return "(Intercept)", values
    titles = [axis_names(table)[axis] if table.dim else "" for axis in term]
    labels = [table.dimnames[axis] if table.dim else table.names for axis in term]
    name = ".".join(title or str(axis + 1) for title, axis in zip(titles, term, strict=True))
    if len(term) == 1:
        return name, values.with_names(labels[0])
    return name, shaped(values, effects.shape, labels, titles if any(titles) else None)
