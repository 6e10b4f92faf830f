"""Minima, roots and integrals of a function of one variable."""

import math
import sys
from collections.abc import Callable

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_LAZY_DOTS, Context, Doubles, LazyDots, Unsupported
from rlite.library.stats.nonlinear.objectives import on_numbers, value_at
from rlite.numerics.arrays import Floats
from rlite.numerics.roots import LOOSE_TOLERANCE, find_root
from rlite.values import NULL, Function, Integer, List, Value
from rlite.values.coercion import as_character
from rlite.values.conversion import to_r

# R's words for QUADPACK's complaints, by a phrase from scipy's.
_COMPLAINTS = {
    "maximum number": "maximum number of subdivisions reached",
    "occurrence of roundoff": "roundoff error was detected",
    "Extremely bad": "extremely bad integrand behaviour",
    "extrapolation table": "roundoff error is detected in the extrapolation table",
    "divergent": "the integral is probably divergent",
}


@builtin("optimize")
@builtin("optimise")
def optimize(
    ctx: Context,
    f: Function,
    interval: Doubles | None = None,
    dots: LazyDots = NO_LAZY_DOTS,
    lower: float | None = None,
    upper: float | None = None,
    maximum: bool = False,
    tol: float = LOOSE_TOLERANCE,
) -> Value:
    """Where a function is lowest, or with `maximum` highest, within an interval (Brent, 1973).

    > optimize(function(x) (x - 1)^2, c(0, 3))$minimum
    """
    function, sign = on_numbers(ctx, f, dots), -1 if maximum else 1
    best = lowest_between(lambda x: sign * function(x), *_ends(interval, lower, upper), tol)
    objective = value_at(ctx, f, best, dots)
    return to_r({"maximum" if maximum else "minimum": best, "objective": objective})


def lowest_between(
    function: Callable[[float], float], lower: float, upper: float, tolerance: float
) -> float:
    from scipy.optimize import fminbound

    def cost(x: float) -> float:
        if math.isfinite(value := function(x)):
            return value
        warn("NA/Inf replaced by maximum positive value")
        return sys.float_info.max

    return float(fminbound(cost, lower, upper, xtol=tolerance, disp=0))


@builtin("uniroot")
def uniroot(
    ctx: Context,
    f: Function,
    interval: Doubles | None = None,
    dots: LazyDots = NO_LAZY_DOTS,
    lower: float | None = None,
    upper: float | None = None,
    extendInt: Unsupported = None,
    tol: float = LOOSE_TOLERANCE,
    maxiter: int = 1000,
) -> Value:
    """Where a function is zero, between two points at which it has opposite signs (Brent, 1973).

    > uniroot(function(x) x^2 - 2, c(0, 3))$root
    """
    function = on_numbers(ctx, f, dots)
    visited: dict[float, float] = {}

    def recorded(x: float) -> float:
        if len(visited) > maxiter + 2:
            raise RError(f"_NOT_ converged in {maxiter} iterations")
        if math.isnan(value := function(x)):
            raise RError("invalid function value in 'zeroin'", f"It is NA at {x:g}.")
        visited[x] = value
        return value

    root = find_root(recorded, *_ends(interval, lower, upper), tol)
    across = (x for x, value in reversed(visited.items()) if (value > 0) != (visited[root] > 0))
    return to_r(
        {
            "root": root,
            "f.root": visited[root],
            "iter": len(visited) - 2,
            "init.it": Integer.missing(1),
            "estim.prec": abs(next(across, root) - root) if len(visited) > 2 else 0.0,
        }
    )


@builtin("integrate")
def integrate(
    ctx: Context,
    f: Function,
    lower: float,
    upper: float,
    dots: LazyDots = NO_LAZY_DOTS,
    subdivisions: int = 100,
    rel_tol: float = LOOSE_TOLERANCE,
    abs_tol: float | None = None,
    stop_on_error: bool = True,
) -> Value:
    """The area under a function, between limits that may be infinite, by QUADPACK's rules.

    > integrate(dnorm, -1.96, 1.96)
    """
    from scipy.integrate import quad

    function = on_numbers(ctx, f, dots)

    def height(x: float) -> float:
        if not math.isfinite(value := function(x)):
            raise RError("non-finite function value", f"It is at {x:g}.")
        return value

    if math.isnan(lower) or math.isnan(upper):
        raise RError("a limit is NA or NaN")
    absolute = rel_tol if abs_tol is None else abs_tol
    if not 1 <= subdivisions <= 10**7 or not (absolute > 0 or rel_tol > 5e-14):
        raise RError("invalid parameter values")
    area, error, details, *trouble = quad(
        height, lower, upper, full_output=True, epsabs=absolute, epsrel=rel_tol, limit=subdivisions
    )
    message = next((ours for key, ours in _COMPLAINTS.items() if key in str(trouble)), "OK")
    if trouble and stop_on_error:
        raise RError(message)
    result = {"value": area, "abs.error": error, "subdivisions": details["last"]}
    return to_r({**result, "message": message, "call": ctx.matched_call()}).with_class("integrate")


@builtin("print", method="integrate", visible=False)
def print_integral(ctx: Context, x: List, digits: int | None = None) -> Value:
    """Show an integral with its estimated error.

    > print(integrate(dnorm, 0, Inf), digits = 3)
    """
    area = ctx.apply("format", x.get("value"), digits=digits)
    error = ctx.apply("format", x.get("abs.error"), digits=2)
    message, area_text, error_text = (
        "".join(as_character(part).strings()) for part in (x.get("message") or NULL, area, error)
    )
    if message == "OK":
        ctx.write(f"{area_text} with absolute error < {error_text}\n")
    else:
        ctx.write(f"failed with message ‘{message}’\n")
    return x


def _ends(interval: Floats | None, lower: float | None, upper: float | None) -> tuple[float, float]:
    if interval is not None and len(interval):
        lower = float(interval.min()) if lower is None else lower
        upper = float(interval.max()) if upper is None else upper
    if lower is None or upper is None:
        raise RError('argument "interval" is missing, with no default')
    if not -math.inf < lower < upper < math.inf:
        raise RError("lower < upper  is not fulfilled", "Both must also be finite.")
    return lower, upper
