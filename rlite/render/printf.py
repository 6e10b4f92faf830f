"""R's `formatC`: each number on its own, in a format of C's."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rlite.numerics.arrays import Floats
from rlite.numerics.digits import significance
from rlite.render.elements import format_numbers
from rlite.render.settings import PrintSettings


class CFormat(NamedTuple):
    # One of C's letters, or "fg" for fixed notation with significant digits.
    code: str
    width: int
    digits: int
    flags: str

    def apply(self, x: Floats) -> list[str]:
        is_finite = np.isfinite(x)
        if is_finite.all():
            return self._finite(x)
        texts = np.empty(len(x), dtype=object)
        texts[is_finite] = self._finite(x[is_finite])
        special = format_numbers(x[~is_finite], PrintSettings())
        fill = str.ljust if "-" in self.flags else str.rjust
        texts[~is_finite] = [fill(text.strip(), max(len(text), self.width)) for text in special]
        result: list[str] = texts.tolist()
        return result

    def _finite(self, x: Floats) -> list[str]:
        if self.code == "fg":
            return [self._significant(number) for number in x.tolist()]
        precision = "" if self.code == "d" else f".{self.digits}"
        pattern = f"%{self.flags}{self.width or ''}{precision}{self.code}"
        return [pattern % number for number in x.tolist()]

    def _significant(self, number: float) -> str:
        if number == 0:
            return "0"
        digits = max(self.digits, 1)
        needed, power = significance(number, digits)
        kept = digits if "#" in self.flags else needed
        decimals = max(0, kept - power - 1)
        return f"%{self.flags}{self.width or ''}.{decimals}f" % number
