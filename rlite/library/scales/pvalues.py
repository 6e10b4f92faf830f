"""P-values as labels."""

from __future__ import annotations

import math

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Doubles
from rlite.values import Character


@builtin("pvalue", snake_case=("add_p",))
def pvalue(x: Doubles, accuracy: float = 0.001, *, add_p: bool = False) -> Character:
    """P-values rounded to `accuracy`, or as a bound where they would round to 0 or 1.

    > pvalue(c(0.0001, 0.0234))
    """
    if not 1e-20 <= accuracy < 1:
        raise RError("`accuracy` must be between 0 and 1.")
    decimals = -math.floor(math.log10(accuracy))

    def written(p: float) -> str:
        sign = "<" if p < accuracy else ">" if p > 1 - accuracy else "=" * add_p
        shown = round(min(max(p, accuracy), 1 - accuracy) / accuracy) * accuracy
        return f"{'p' * add_p}{sign}{shown:.{decimals}f}"

    return Character.of([None if math.isnan(p) else written(p) for p in x.tolist()])
