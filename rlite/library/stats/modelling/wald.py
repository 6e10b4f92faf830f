"""A fit's coefficients with the covariance that a user chooses for them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rlite.errors import RError
from rlite.interpreter.parameters import NO_DOTS, Context, Dots
from rlite.numerics.arrays import Floats
from rlite.values import Function, Value
from rlite.values.attributes import describe, is_numeric
from rlite.values.coercion import doubles


class Coefficients(NamedTuple):
    names: list[str]
    estimates: Floats
    covariance: Floats

    def without_aliased(self) -> Coefficients:
        kept = np.flatnonzero(~np.isnan(self.estimates))
        names = [self.names[at] for at in kept]
        return Coefficients(names, self.estimates[kept], self.covariance[np.ix_(kept, kept)])


def coefficients_of(
    ctx: Context, fit: Value, vcov: Value | None, dots: Dots = NO_DOTS
) -> Coefficients:
    """`vcov` is a matrix, or a function of the fit and `dots`. It may omit aliased coefficients."""
    if dots.values and not isinstance(vcov, Function):
        hint = "Further arguments go to 'vcov.', which must then be a function."
        raise RError(f"unused argument ({dots.names[0] or describe(dots.values[0])})", hint)
    if vcov is None or isinstance(vcov, Function):
        vcov = ctx.forward(vcov or "vcov", fit, dots=dots)
    dim = vcov.dim or ()
    if not is_numeric(vcov) or len(dim) != 2 or dim[0] != dim[1]:
        raise RError("'vcov.' must be a square matrix or a function", f"It is {describe(vcov)}.")
    covariance, coefficients = doubles(vcov).reshape(dim), ctx.apply("coef", fit)
    estimates, labels = doubles(coefficients), vcov.dimnames[0]
    names = coefficients.name_list() if coefficients.names or not labels else labels.strings()
    # Names that repeat, as those of unnamed columns do, cannot say which row is whose.
    if len(set(names)) < len(names):
        if len(covariance) < len(estimates):
            known = np.flatnonzero(~np.isnan(estimates))
            names, estimates = [names[at] for at in known], estimates[known]
    elif (
        labels is not None and set(labels.strings()) <= set(names) and len(names) == len(estimates)
    ):
        given = labels.strings()
        kept = [at for at, name in enumerate(names) if name in given]
        order = [given.index(names[at]) for at in kept]
        return Coefficients(
            [names[at] for at in kept], estimates[kept], covariance[np.ix_(order, order)]
        )
    if len(covariance) != len(estimates):
        hint = f"There are {len(estimates)} coefficients, but the matrix has {dim[0]} rows."
        raise RError("dimensions of coefficients and their covariance do not match", hint)
    return Coefficients(names, estimates, covariance)
