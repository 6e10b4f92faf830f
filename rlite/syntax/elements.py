"""The elements of an atomic vector, each as the code that gives it."""

from __future__ import annotations

import math
from collections.abc import Iterator, Set

import numpy as np

from rlite.numerics.digits import number_to_text
from rlite.syntax.literals import quoted
from rlite.values.vectors import Atomic, Character, Double, Integer, is_na_real

_TYPED_NA = {"integer": "NA_integer_", "double": "NA_real_", "character": "NA_character_"}
# A label needs only the first line of a long vector, so elements are converted a few at a time.
_BATCH = 512


def is_range(x: Atomic) -> bool:
    """Whether a vector can be written `from:to`."""
    if not isinstance(x, Integer) or len(x) < 2:
        return False
    step = int(x.data[1]) - int(x.data[0])
    return abs(step) == 1 and not x.has_na() and bool((np.diff(x.data) == step).all())


def element_texts(x: Atomic, control: Set[str], scipen: int = 0) -> Iterator[str]:
    missing = is_na_real(x.data) if isinstance(x, Double) else x.is_na()
    # One known element is enough to fix the type.
    na = _TYPED_NA.get(x.typeof, "NA") if "keepNA" in control and missing.all() else "NA"
    for start in range(0, len(x), _BATCH):
        batch = slice(start, start + _BATCH)
        for element, is_na in zip(x.data[batch].tolist(), missing[batch].tolist(), strict=True):
            if is_na:
                yield na
            elif isinstance(x, Double):
                yield _double_text(element, control, scipen)
            elif isinstance(x, Character):
                yield quoted(element)
            elif isinstance(x, Integer):
                yield f"{element}L" if "keepInteger" in control else str(element)
            else:
                yield "TRUE" if element else "FALSE"


def _double_text(number: float, control: Set[str], scipen: int) -> str:
    if "hexNumeric" in control and math.isfinite(number):
        mantissa, _, exponent = number.hex().partition("p")
        return f"{mantissa.rstrip('0').rstrip('.')}p{exponent}"
    if "digits17" in control and math.isfinite(number):
        return f"{number + 0.0:.17g}"
    return number_to_text(number, 15, scipen)
