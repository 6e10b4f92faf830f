"""`nlm` and `nlminb`.

R's routines stop near the minimum at a point that depends on their every step. These go on to the
minimum itself, so they agree with R to about the tolerance that R works to.
"""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_LAZY_DOTS, Context, Doubles, LazyDots, Unsupported
from rlite.library.stats.nonlinear.objectives import on_vectors
from rlite.numerics.arrays import Floats
from rlite.numerics.minimization import central_differences, polished_minimum
from rlite.values import Double, Function, Integer, List
from rlite.values.coercion import doubles


def _objective(
    ctx: Context, function: Function, start: Double, dots: LazyDots
) -> Callable[[Floats], float]:
    call = on_vectors(ctx, function, start.names, dots, "objective function")
    if not len(start) or not np.isfinite(start.data).all():
        raise RError("missing value in parameter")
    if not math.isfinite(call(start.data)[0]):
        raise RError("the function is not finite at the starting values")
    return lambda point: float(call(point)[0])


@builtin("nlm")
def nlm(
    ctx: Context,
    f: Function,
    p: Double,
    dots: LazyDots = NO_LAZY_DOTS,
    hessian: bool = False,
    typsize: Unsupported = None,
    fscale: Unsupported = None,
    print_level: Unsupported = None,
    ndigit: Unsupported = None,
    gradtol: Unsupported = None,
    stepmax: Unsupported = None,
    steptol: Unsupported = None,
    iterlim: int = 100,
) -> dict[str, object]:
    """The parameters that minimise `f`, searched for from `p`. The steps are not R's.

    > nlm(function(b) sum((cars$dist - b[1] - b[2] * cars$speed)^2), c(0, 0))$estimate
    """
    objective, free = _objective(ctx, f, p.bare(), dots), np.full(len(p), np.inf)
    found = polished_minimum(objective, None, p.data, (-free, free), iterlim)
    scales = np.maximum(np.abs(found.point), 1)
    result: dict[str, object] = {
        "minimum": found.value,
        "estimate": found.point,
        "gradient": central_differences(objective, found.point, 1e-6 * scales),
    }
    if hessian:
        steps = 1e-4 * scales
        result["hessian"] = central_differences(
            lambda point: central_differences(objective, point, steps), found.point, steps
        )
    return result | {"code": 4 if found.status else 1, "iterations": found.gradients}


@builtin("nlminb")
def nlminb(
    ctx: Context,
    start: Double,
    objective: Function,
    gradient: Function | None = None,
    hessian: Unsupported = None,
    dots: LazyDots = NO_LAZY_DOTS,
    scale: Unsupported = None,
    control: List | None = None,
    lower: Doubles | None = None,
    upper: Doubles | None = None,
) -> dict[str, object]:
    """The parameters within bounds that minimise `objective`. The steps are not R's.

    `control` may set `iter.max`.

    > nlminb(c(m = 30, s = 10), function(p) -sum(dnorm(precip, p[1], p[2], TRUE)), lower = 1)$par
    """
    settings = dict(control.pairs()) if control else {}
    rounds = doubles(settings.pop("iter.max", Double.of(150)))
    if settings or len(rounds) != 1 or not 0 < rounds[0] < np.inf:
        raise RError("rlite's nlminb() has only the control 'iter.max', a positive number")
    low, high = (
        np.resize(given if given is not None and len(given) else default, len(start))
        for given, default in ((lower, -np.inf), (upper, np.inf))
    )
    if not (low <= high).all():
        raise RError("a lower bound is above its upper bound")
    first = Double(np.clip(start.data, low, high), start.attrs)
    slope = on_vectors(ctx, gradient, start.names, dots, "gradient") if gradient else None
    function = _objective(ctx, objective, first, dots)
    found = polished_minimum(function, slope, first.data, (low, high), int(rounds[0]))
    return {
        "par": Double(found.point).with_names(start.names),
        "objective": found.value,
        "convergence": found.status,
        "iterations": found.gradients,
        "evaluations": Integer.of([found.evaluations, found.gradients], ["function", "gradient"]),
        "message": "iteration limit reached without convergence (10)"
        if found.status
        else "relative convergence (4)",
    }
