"""Variance inflation factors."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlite.errors import RError, warn
from rlite.formula.terms import Terms, names_in
from rlite.interpreter.builtins import builtin
from rlite.library.car.hypotheses import refuse_aliased
from rlite.library.stats.modelling.influence import AnyModel
from rlite.numerics.arrays import Floats, Mask
from rlite.stats.hypotheses import variance_inflation
from rlite.stats.linear_model import LinearFit
from rlite.stats.robust import RobustFit
from rlite.syntax.parser import parse
from rlite.values import Double, Value
from rlite.values.conversion import matrix, to_r
from rlite.values.frames import make_frame

_GENERALIZED = ("GVIF", "Df", "GVIF^(1/(2*Df))")


@builtin("vif", method="default")
def vif(mod: AnyModel, type: Literal["terms", "predictor"] = "terms") -> Value:
    """How much correlation with the other predictors inflates each term's variance.

    If a term has several columns, the result has generalized factors, and their comparable roots.
    With `type = "predictor"`, each variable goes with its interactions and their other parts.

    > vif(lm(mpg ~ wt + hp + disp, mtcars))
    """
    refuse_aliased(mod)
    if type == "predictor" and (not isinstance(mod.fit, LinearFit) or mod.fit.is_weighted):
        warn("type = 'predictor' is available only for unweighted linear models")
        type = "terms"
    labels, skipped = mod.frame.terms.labels, int(mod.frame.terms.has_intercept)
    if not skipped:
        warn("No intercept: vifs may not be sensible.")
    if len(labels) < 2:
        raise RError("model contains fewer than 2 terms")
    fit = mod.fit.ordinary if isinstance(mod.fit, RobustFit) else mod.fit
    root, owners = fit.solution.covariance_root()[skipped:], mod.encoding.assign[skipped:]
    columns = np.equal.outer(np.arange(len(labels)) + 1, owners)
    factors = np.array([variance_inflation(root @ root.T, own) for own in columns])
    df = columns.sum(axis=1)
    if (df == 1).all() and (type == "terms" or max(map(len, mod.frame.terms.label_sets)) == 1):
        return Double.of(factors, labels if type == "terms" else None)
    if type == "predictor":
        return _by_predictor(mod.frame.terms, root @ root.T, columns)
    table = np.column_stack([factors, df, factors ** (1 / (2 * df))])
    return matrix(table, labels, _GENERALIZED)


def _by_predictor(terms: Terms, covariance: Floats, columns: Mask) -> Value:
    """`columns` has a row for each term."""
    variables = [names_in(parse(label)[0].expression) for label in terms.labels]
    names, rows = list(dict.fromkeys(name for term in variables for name in term)), []
    for name in names:
        related = {other for term in variables if name in term for other in term}
        own = columns[[related.issuperset(term) for term in variables]].sum(axis=0) > 0
        factor, df = 1.0 if own.all() else variance_inflation(covariance, own), float(own.sum())
        partners = ", ".join(other for other in names if other in related - {name})
        others = ", ".join(other for other in names if other not in related)
        rows.append((factor, df, factor ** (1 / (2 * df)), partners or "--  ", others or "--  "))
    headers = (*_GENERALIZED, "Interacts With", "Other Predictors")
    cells = (to_r(list(column)) for column in zip(*rows, strict=True))
    return make_frame(zip(headers, cells, strict=True), names)
