"""The chance of a shared birthday, and of coincidences like it."""

from __future__ import annotations

import math
from bisect import bisect_left

from scipy import special

from rlite.errors import RError
from rlite.interpreter.builtins import builtin

_MOST = 10**9


@builtin("pbirthday")
def pbirthday(n: int, classes: int = 365, coincident: int = 2) -> float:
    """The chance that some `coincident` of `n` people fall in one class.

    It is exact for pairs, and otherwise the approximation of Diaconis and Mosteller (1989).

    > pbirthday(23)
    """
    k = coincident
    if not 1 <= classes <= _MOST:
        raise RError(f"'classes' must be from 1 to {_MOST}")
    if k < 2 or n > classes * (k - 1):
        return 1.0
    if k > n:
        return 0.0
    if k == 2:
        log_none = special.gammaln(n) - special.betaln(n, classes - n + 1) - n * math.log(classes)
        return -math.expm1(log_none)
    log_rate = k * math.log(n) - n / classes - math.log1p(-n / (classes * (k + 1)))
    log_rate -= (k - 1) * math.log(classes) + math.lgamma(k + 1)
    return -math.expm1(-math.exp(min(log_rate, 700)))


@builtin("qbirthday")
def qbirthday(prob: float = 0.5, classes: int = 365, coincident: int = 2) -> float:
    """The fewest people for whom a coincidence has at least the chance `prob`.

    > qbirthday(0.9)
    """
    if math.isnan(prob) or not 1 <= classes <= _MOST or not 1 <= coincident <= _MOST:
        raise RError("'prob' must be a number, and 'classes' and 'coincident' positive")
    sizes = range(1, classes * (coincident - 1) + 1)
    if prob >= 1:
        return len(sizes) + 1.0
    return bisect_left(sizes, prob, key=lambda n: pbirthday(n, classes, coincident)) + 1.0
