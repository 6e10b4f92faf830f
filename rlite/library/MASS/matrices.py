"""The generalized inverse, multivariate normal draws, and contrasts of successive levels."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Unsupported
from rlite.stats.correlation import decorrelated
from rlite.values import Atomic, Double, Value
from rlite.values.coercion import as_character, doubles
from rlite.values.conversion import matrix
from rlite.values.indexing import member


@builtin("ginv")
def generalized_inverse(X: Double, tol: float = 2**-26) -> Value:
    """The Moore-Penrose inverse. Singular values below `tol` of the largest count as zero.

    > MASS::ginv(matrix(1:6, 2))
    """
    if len(X.dim or ()) > 2:
        raise RError("'X' must be a numeric or complex matrix")
    if not np.isfinite(X.data).all():
        raise RError("infinite or missing values in 'x'")
    return matrix(np.linalg.pinv(X.array() if len(X.dim or ()) == 2 else X.data[:, None], tol))


@builtin("mvrnorm")
def multivariate_normal(
    ctx: Context,
    n: int = 1,
    *,
    mu: Double,
    Sigma: Double,
    tol: float = 1e-6,
    empirical: bool = False,
    EISPACK: Unsupported = None,
) -> Value:
    """`n` rows from the normal distribution with mean `mu` and covariance `Sigma`.

    With `empirical`, the sample itself has exactly that mean and covariance.

    > MASS::mvrnorm(3, c(0, 0), matrix(c(1, 0.5, 0.5, 1), 2))
    """
    p = len(mu)
    if not p or (Sigma.dim or (len(Sigma), 1)) != (p, p):
        raise RError("incompatible arguments", f"For {p} means, Sigma must be {p} by {p}.")
    if n < (p + 1 if empirical else 0):
        raise RError("invalid arguments", "An empirical sample needs more rows than means.")
    decomposition = ctx.apply("eigen", Sigma, symmetric=True)
    variances = doubles(member(decomposition, "values"))
    axes = doubles(member(decomposition, "vectors")).reshape((p, p), order="F")
    if variances[-1] < -tol * abs(variances[0]):
        raise RError("'Sigma' is not positive definite")
    draws = doubles(ctx.apply("rnorm", n * p)).reshape((n, p), order="F")
    if empirical:
        draws = decorrelated(draws)
    sample = mu.data + draws @ (axes * np.sqrt(variances.clip(0))).T
    names = mu.names or (Sigma.dimnames[0] if Sigma.dim else None)
    return Double.of(sample[0], names) if n == 1 else matrix(sample, None, names)


@builtin("contr.sdif")
def successive_differences(ctx: Context, n: Atomic, contrasts: bool = True) -> Value:
    """Contrasts whose coefficients are the differences between successive levels.

    > MASS::contr.sdif(3)
    """
    indicators = ctx.apply("contr.treatment", n, contrasts=False)
    levels = as_character(ctx.apply("rownames", indicators)).strings()
    steps = np.arange(1, len(levels))
    coding = steps / len(levels) - (np.arange(len(levels))[:, None] < steps)
    names = [f"{later}-{earlier}" for earlier, later in pairwise(levels)]
    return matrix(coding, levels, names) if contrasts else indicators
