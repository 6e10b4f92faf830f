"""Minima of a function of several variables (Nash, Compact Numerical Methods, 1990).

R prints more digits of a minimum than it finds, so the steps must be Nash's own: scipy's versions
of the same methods stop at other points.
"""

import math
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from rlite.errors import RError
from rlite.numerics.arrays import Floats

Objective: TypeAlias = Callable[[Floats], float]
Gradient: TypeAlias = Callable[[Floats], Floats]

CONVERGED, OUT_OF_STEPS, COLLAPSED = 0, 1, 10
_BACKTRACK = 0.2
_SUFFICIENT_DECREASE = 1e-4


class Stopping(NamedTuple):
    max_steps: int
    relative: float
    # A value that is low enough.
    absolute: float

    def negligible(self, value: float) -> float:
        return self.relative * (abs(value) + self.relative)


class Minimum(NamedTuple):
    point: Floats
    value: float
    evaluations: int
    gradients: int | None
    status: int


class _Counted:
    """An objective that counts its calls, and is infinite wherever it has no finite value."""

    def __init__(self, function: Objective) -> None:
        self.function, self.calls = function, 0

    def __call__(self, point: Floats) -> float:
        self.calls += 1
        value = self.function(point)
        return value if math.isfinite(value) else math.inf


def nelder_mead(function: Objective, start: Floats, stop: Stopping) -> Minimum:
    """Move the worst corner of a simplex through the others until all are about level."""
    f = _Counted(function)
    if (first := f(start)) == math.inf:
        raise RError("function cannot be evaluated at initial parameters")
    edge = 0.1 * np.abs(start).max() or 0.1
    corners = np.vstack([start, start + edge * np.eye(len(start))])
    values = np.array([first, *map(f, corners[1:])])
    status, size = OUT_OF_STEPS, math.inf
    while True:
        best, worst = int(values.argmin()), int(values.argmax())
        if values[worst] <= values[best] + stop.negligible(first) or values[best] <= stop.absolute:
            status = CONVERGED
            break
        if not _improve_corner(f, corners, values, worst):
            corners = corners[best] + (corners - corners[best]) / 2
            size, size_before = np.abs(corners - corners[best]).sum(), size
            if size >= size_before:
                status = COLLAPSED
                break
            values = np.array([values[at] if at == best else f(x) for at, x in enumerate(corners)])
        if f.calls > stop.max_steps:
            break
    return Minimum(corners[best], float(values[best]), f.calls, None, status)


def _improve_corner(f: Objective, corners: Floats, values: Floats, worst: int) -> bool:
    """Reflect a corner, then go on twice as far or come half the way back. True if it helped."""
    before, lowest = values[worst], values.min()
    centre = (corners.sum(axis=0) - corners[worst]) / (len(corners) - 1)

    def attempt(point: Floats) -> None:
        if (value := f(point)) < values[worst]:
            corners[worst], values[worst] = point, value

    attempt(2 * centre - corners[worst])
    is_promising = values[worst] < lowest
    attempt(2 * corners[worst] - centre if is_promising else (corners[worst] + centre) / 2)
    return bool(values[worst] < before)


def variable_metric(
    function: Objective, gradient: Gradient, start: Floats, stop: Stopping
) -> Minimum:
    """Quasi-Newton steps with the BFGS update, starting afresh whenever they stall."""
    f, point = _Counted(function), start
    if (value := f(point)) == math.inf:
        raise RError("initial value in 'vmmin' is not finite")
    slope, gradients, updates = gradient(point), 1, 0
    while gradients < stop.max_steps:
        if updates == 0:
            inverse_hessian = np.eye(len(start))
        direction = -inverse_hessian @ slope
        moved, lower = _backtrack(f, point, value, direction, float(direction @ slope))
        is_progress = lower > stop.absolute and value - lower > stop.negligible(value)
        step, point, value = moved - point, moved, lower
        if not is_progress:
            if updates == 0:
                return Minimum(point, value, f.calls, gradients, CONVERGED)
            updates = 0
            continue
        change = (new_slope := gradient(point)) - slope
        slope, gradients = new_slope, gradients + 1
        if step @ change > 0 and updates < 2 * len(start):
            inverse_hessian, updates = _bfgs_update(inverse_hessian, step, change), updates + 1
        else:
            updates = 0
    return Minimum(point, value, f.calls, gradients, OUT_OF_STEPS)


def _backtrack(
    f: Objective, point: Floats, value: float, direction: Floats, descent: float
) -> tuple[Floats, float]:
    """The first of ever shorter steps that lowers `f` enough, or else no step."""
    length = 1.0
    # Adding 10 makes a move that is lost in rounding count as none, also near zero.
    while (
        -math.inf < descent < 0 and (10 + (trial := point + length * direction) != 10 + point).any()
    ):
        if (lower := f(trial)) <= value + descent * length * _SUFFICIENT_DECREASE:
            return trial, lower
        length *= _BACKTRACK
    return point, value


def _bfgs_update(inverse_hessian: Floats, step: Floats, change: Floats) -> Floats:
    curvature, image = float(step @ change), inverse_hessian @ change
    weight = 1 + float(change @ image) / curvature
    correction = weight * np.outer(step, step) - np.outer(image, step) - np.outer(step, image)
    return inverse_hessian + correction / curvature


def central_differences(
    f: Callable[[Floats], float | Floats],
    point: Floats,
    steps: Floats,
    lower: float | Floats = -math.inf,
    upper: float | Floats = math.inf,
) -> Floats:
    """The slope of `f` along each axis, from points that stay within bounds."""
    slopes = []
    for at, shift in enumerate(np.diag(steps)):
        ahead, behind = point + shift, point - shift
        width = 2 * steps[at]
        if (ahead > upper).any() or (behind < lower).any():
            ahead, behind = np.minimum(ahead, upper), np.maximum(behind, lower)
            width = ahead[at] - behind[at]
        slopes.append((f(ahead) - f(behind)) / width)
        if not np.isfinite(slopes[-1]).all():
            raise RError(f"non-finite finite-difference value [{at + 1}]")
    return np.array(slopes)


def polished_minimum(
    function: Objective,
    gradient: Callable[[Floats], Floats] | None,
    start: Floats,
    bounds: tuple[Floats, Floats],
    rounds: int,
) -> Minimum:
    """A quasi-Newton search within bounds, run until rounding error hides any further gain."""
    from scipy.optimize import Bounds, minimize

    # Outside its domain the function counts as high, but not so high as to ruin interpolation.
    first = function(start)
    wall = first + 10 * (abs(first) + 1)

    def walled(point: Floats) -> float:
        return value if np.isfinite(value := function(point)) else wall

    found = minimize(
        walled,
        start,
        jac=gradient or "3-point",
        method="L-BFGS-B",
        bounds=Bounds(*bounds),
        options={"maxiter": max(rounds, 1), "ftol": 1e-15, "gtol": 1e-10, "maxcor": 30},
    )
    return Minimum(
        found.x, float(found.fun), int(found.nfev), int(found.nit), int(found.status == 1)
    )
