"""Round numbers that cover a range."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Doubles, Unsupported
from rlite.numerics import pretty as rules
from rlite.numerics.arrays import Floats
from rlite.values import Atomic, Double, Integer
from rlite.values.vectors import MAX_INTEGER, check_length


@builtin("pretty", method="default")
def pretty(
    x: Doubles,
    n: int = 5,
    min_n: int | None = None,
    shrink_sml: float = 0.75,
    high_u_bias: float = 1.5,
    u5_bias: float | None = None,
    eps_correct: Unsupported = None,
    f_min: Unsupported = None,
) -> Atomic:
    """About `n + 1` equally spaced round values that cover the range of `x`.

    > pretty(c(3, 97))
    """
    least = n // 3 if min_n is None else min_n
    five_bias = 0.5 + 1.5 * high_u_bias if u5_bias is None else u5_bias
    valid = {
        "n": n >= 0,
        "min.n": 0 <= least <= n,
        "shrink.sml": 0 < shrink_sml < np.inf,
        "high.u.bias": 0 <= high_u_bias < np.inf,
        "u5.bias": 0 <= five_bias < np.inf,
    }
    for name, is_valid in valid.items():
        if not is_valid:
            raise RError(f"invalid '{name}' argument")
    x = x[np.isfinite(x)]
    if not len(x):
        return Double(x)
    preferences = rules.Preferences(least, shrink_sml, high_u_bias, five_bias)
    return round_values(rules.pretty(float(x.min()), float(x.max()), check_length(n), preferences))


def round_values(values: Floats) -> Atomic:
    """Pretty values in R's type for them: integer if all are whole and none is zero."""
    if np.all((values == np.rint(values)) & (values != 0) & (np.abs(values) <= MAX_INTEGER)):
        return Integer(values.astype(np.int32))
    return Double(values)
