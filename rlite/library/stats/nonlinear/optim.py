"""General-purpose minimisation."""

import math
import sys
from typing import Literal

import numpy as np

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_LAZY_DOTS, Context, Doubles, LazyDots
from rlite.library.stats.nonlinear.objectives import on_vectors
from rlite.library.stats.nonlinear.one_variable import lowest_between
from rlite.numerics.arrays import Floats
from rlite.numerics.minimization import (
    Minimum,
    Stopping,
    central_differences,
    nelder_mead,
    variable_metric,
)
from rlite.values import Double, Function, Integer, List, Value
from rlite.values.coercion import doubles
from rlite.values.conversion import matrix, to_r
from rlite.values.vectors import NA_INTEGER

_EPSILON = sys.float_info.epsilon
_CONTROLS = {
    "fnscale": 1.0,
    "parscale": 1.0,
    "ndeps": 1e-3,
    "maxit": 100.0,
    "abstol": -math.inf,
    "reltol": math.sqrt(_EPSILON),
    "factr": 1e7,
    "pgtol": 0.0,
    "lmm": 5.0,
}


class _Problem:
    """The user's function and gradient, in the scaled units in which the search works."""

    def __init__(
        self,
        ctx: Context,
        par: Double,
        functions: tuple[Function, Function | None],
        dots: LazyDots,
        control: dict[str, Floats],
    ) -> None:
        fn, gr = functions
        self.names = par.names
        self.fn = on_vectors(ctx, fn, par.names, dots, "objective function")
        self.gr = on_vectors(ctx, gr, par.names, dots, "gradient") if gr else None
        self.unit = float(control["fnscale"][0])
        self.scales = np.resize(control["parscale"], len(par))
        self.steps = np.resize(control["ndeps"], len(par))
        self.lower, self.upper = np.full(len(par), -np.inf), np.full(len(par), np.inf)

    def value(self, point: Floats) -> float:
        return float(self.fn(point * self.scales)[0]) / self.unit

    def gradient(self, point: Floats) -> Floats:
        if self.gr is None:
            return central_differences(self.value, point, self.steps, self.lower, self.upper)
        return self.gr(point * self.scales) * self.scales / self.unit

    def hessian(self, point: Floats) -> Value:
        scaled = central_differences(self.gradient, point, self.steps / self.scales)
        second = scaled * self.unit / np.outer(self.scales, self.scales)
        return matrix((second + second.T) / 2, self.names, self.names)


@builtin("optim")
def optim(
    ctx: Context,
    par: Double,
    fn: Function,
    gr: Function | None = None,
    dots: LazyDots = NO_LAZY_DOTS,
    method: Literal["Nelder-Mead", "BFGS", "L-BFGS-B", "Brent"] = "Nelder-Mead",
    lower: Doubles | None = None,
    upper: Doubles | None = None,
    control: List | None = None,
    hessian: bool = False,
) -> Value:
    """The parameters that minimise `fn`, searched for from `par`.

    `control` may set `fnscale` (negative to maximise), `parscale`, `ndeps`, `maxit`, `abstol`,
    `reltol`, `factr`, `pgtol` and `lmm`. "L-BFGS-B" is a later version than R's, and may stop at a
    slightly different point.

    > optim(c(0, 0), function(b) sum((cars$dist - b[1] - b[2] * cars$speed)^2))$par
    """
    if not len(par) or not np.isfinite(par.data).all():
        raise RError("non-finite value supplied by optim")
    bounds = [bound for bound in (lower, upper) if bound is not None and np.isfinite(bound).any()]
    if bounds and method not in ("L-BFGS-B", "Brent"):
        warn("bounds can only be used with method L-BFGS-B (or Brent)")
        method = "L-BFGS-B"
    if method == "Brent":
        par = par.bare()
    settings = _settings(control, {"maxit": 500.0} if method == "Nelder-Mead" else {})
    problem = _Problem(ctx, par, (fn, gr), dots, settings)
    start, message = par.data / problem.scales, None
    stop = Stopping(int(settings["maxit"][0]), settings["reltol"][0], settings["abstol"][0])
    if method == "Nelder-Mead":
        if len(par) == 1:
            warn("one-dimensional optimization by Nelder-Mead is unreliable", "Use optimize().")
        found = nelder_mead(problem.value, start, stop)
    elif method == "BFGS":
        found = variable_metric(problem.value, problem.gradient, start, stop)
    else:
        for limits, given in ((problem.lower, lower), (problem.upper, upper)):
            if given is not None and len(given):
                limits[:] = np.resize(given, len(par)) / problem.scales
        if method == "Brent":
            found = _on_interval(problem, settings["reltol"][0])
        else:
            found, message = _within_bounds(problem, start, settings)
    result = {
        "par": Double(found.point * problem.scales, par.attrs),
        "value": found.value * problem.unit,
        "counts": Integer.of([found.evaluations, found.gradients], ["function", "gradient"]),
        "convergence": found.status,
        "message": message,
    }
    return to_r(result | {"hessian": problem.hessian(found.point)} if hessian else result)


def _settings(control: List | None, defaults: dict[str, float]) -> dict[str, Floats]:
    settings = {name: np.array([value]) for name, value in (_CONTROLS | defaults).items()}
    for name, value in control.pairs() if control else ():
        if name == "trace" and not doubles(value).any():
            continue
        if name not in settings:
            raise RError(
                f"rlite's optim() lacks the control '{name}'", f"It has {', '.join(settings)}."
            )
        settings[name] = numbers = doubles(value)
        if not len(numbers) or np.isnan(numbers).any() or ("scale" in name and not numbers.all()):
            raise RError(f"invalid '{name}' in 'control'")
    return settings


def _on_interval(problem: _Problem, tolerance: float) -> Minimum:
    if len(problem.lower) != 1:
        raise RError('method = "Brent" is only available for one-dimensional optimization')
    lower, upper = float(problem.lower[0]), float(problem.upper[0])
    if not -math.inf < lower < upper < math.inf:
        raise RError("'lower' and 'upper' must be finite values", "They must also be in order.")
    best = lowest_between(lambda x: problem.value(np.array([x])), lower, upper, tolerance)
    point = np.array([best])
    return Minimum(point, problem.value(point), NA_INTEGER, NA_INTEGER, 0)


def _within_bounds(
    problem: _Problem, start: Floats, settings: dict[str, Floats]
) -> tuple[Minimum, str]:
    from scipy.optimize import fmin_l_bfgs_b

    def finite_value(point: Floats) -> float:
        if not math.isfinite(value := problem.value(point)):
            raise RError("L-BFGS-B needs finite values of 'fn'")
        return value

    if not (problem.lower <= problem.upper).all():
        raise RError("a lower bound is above its upper bound")
    point, value, report = fmin_l_bfgs_b(
        finite_value,
        start,
        problem.gradient,
        bounds=list(zip(problem.lower.tolist(), problem.upper.tolist(), strict=True)),
        m=max(int(settings["lmm"][0]), 1),
        factr=float(settings["factr"][0]),
        pgtol=float(settings["pgtol"][0]),
        maxiter=int(settings["maxit"][0]) + 1,
    )
    status, calls = (0, 1, 52)[report["warnflag"]], report["funcalls"]
    message = str(report["task"]).replace("RELATIVE REDUCTION OF F", "REL_REDUCTION_OF_F")
    return Minimum(point, value, calls, calls, status), message


@builtin("optimHess")
def optim_hessian(
    ctx: Context,
    par: Double,
    fn: Function,
    gr: Function | None = None,
    dots: LazyDots = NO_LAZY_DOTS,
    control: List | None = None,
) -> Value:
    """The matrix of second derivatives of `fn` at `par`, by differences.

    > optimHess(c(1, 2), function(p) sum(p^2))
    """
    if not len(par):
        raise RError("'par' must have at least one element")
    problem = _Problem(ctx, par, (fn, gr), dots, _settings(control, {}))
    return problem.hessian(par.data / problem.scales)
