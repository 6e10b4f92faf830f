"""The transformations that a scale of numbers can make, each with its own kind of breaks."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import special

from rlite.graphics.grammar.breaks import extended_breaks, log_breaks
from rlite.numerics.arrays import Floats


class Transform(NamedTuple):
    name: str
    forward: Callable[[Floats], Floats]
    inverse: Callable[[Floats], Floats]
    breaks: Callable[[float, float, int], Floats] = extended_breaks


def logarithm(name: str, forward: Callable[[Floats], Floats], base: float) -> Transform:
    return Transform(name, forward, lambda x: base**x, lambda a, b, n: log_breaks(a, b, n, base))


def pseudo_logarithm(sigma: float, base: float) -> Transform:
    """Straight near zero, and like a logarithm beyond `sigma` on either side of it."""
    return Transform(
        "pseudo_log",
        lambda x: np.arcsinh(x / (2 * sigma)) / math.log(base),
        lambda x: 2 * sigma * np.sinh(x * math.log(base)),
    )


TRANSFORMS = {
    "identity": Transform("identity", np.asarray, np.asarray),
    "reverse": Transform("reverse", np.negative, np.negative),
    "sqrt": Transform("sqrt", np.sqrt, lambda x: np.maximum(x, 0) ** 2),
    "log1p": Transform("log1p", np.log1p, np.expm1),
    "log10": logarithm("log-10", np.log10, 10),
    "log2": logarithm("log-2", np.log2, 2),
    "log": logarithm("log-2.718282", np.log, math.e),
    "pseudo_log": pseudo_logarithm(1, math.e),
    "exp": Transform("power-2.718282", np.exp, lambda x: np.log(np.maximum(x, 1e-300))),
    "reciprocal": Transform("reciprocal", np.reciprocal, np.reciprocal),
    "logit": Transform("prob-logis", special.logit, special.expit),
    "probit": Transform("prob-norm", special.ndtri, special.ndtr),
}
