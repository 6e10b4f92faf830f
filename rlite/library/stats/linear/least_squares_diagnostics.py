"""`ls.diag`, the older way to ask for all the diagnostics of a fit at once."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.library.stats.linear.matrix_fits import MatrixFit
from rlite.library.stats.modelling.models import model_in
from rlite.numerics.arrays import Floats
from rlite.stats import influence
from rlite.stats.linear_model import LinearFit
from rlite.values import NA_REAL, Character, Value
from rlite.values.coercion import doubles
from rlite.values.conversion import matrix
from rlite.values.indexing import member
from rlite.values.records import Record


@builtin("ls.diag")
def diagnostics(ls_out: Value) -> dict[str, object]:
    """Leverages, scaled residuals, Cook's distances, DFFITS and the covariance of the estimates.

    It takes a result of `lsfit` or of `lm`. Unlike R's, it heeds the weights of an `lm`.

    > ls.diag(lsfit(women$height, women$weight))$cooks
    """
    source = ls_out.source if isinstance(ls_out, Record) else None
    if isinstance(source, MatrixFit) and len(source.fits) == 1:
        fit, names = source.first, source.names
    else:
        model = model_in(ls_out, LinearFit)
        fit, names = model.fit, Character.of(model.names)
    if fit.rank < len(names) or (fit.weights is not None and not fit.weights.all()):
        raise RError("the fit has a collinear column or a weight of zero", "Fit again without it.")
    used = ~np.isnan(doubles(member(ls_out, "residuals")))

    def by_row(values: Floats) -> Floats:
        padded = np.full(len(used), NA_REAL)
        padded[used] = values
        return padded

    cases = influence.cases_of(fit)
    return {
        "std.dev": fit.sigma,
        "hat": by_row(cases.leverage),
        "std.res": by_row(influence.standardized(cases, cases.pearson_residuals)),
        "stud.res": by_row(influence.studentized_residuals(cases)),
        "cooks": by_row(influence.cooks_distances(cases)),
        "dfits": by_row(influence.dffits(cases)),
        "correlation": matrix(fit.coefficient_correlations, names, names),
        "std.err": matrix(fit.sigma * fit.unscaled_errors[:, None], names, None),
        "cov.scaled": matrix(fit.residual_variance * fit.unscaled_covariance, names, names),
        "cov.unscaled": matrix(fit.unscaled_covariance, names, names),
    }
