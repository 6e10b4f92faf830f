"""Separators, decimal marks and zeros in numbers that are already text."""

from __future__ import annotations

import re
from typing import NamedTuple

from rlite.errors import warn

_PARTS = re.compile(r"(\D*)(\d+)(?:(\.)(\d*))?(.*)", re.DOTALL)
_ZERO = re.compile(r"\s*[-+]?0+(\.0*)?([eE][-+]0+)?\s*")


class Marks(NamedTuple):
    """The arguments that `format`, `formatC` and `prettyNum` share."""

    big: str = ""
    big_interval: int = 3
    small: str = ""
    small_interval: int = 5
    decimal: str = "."
    zero: str | None = None
    drop_trailing_zeros: bool = False
    # Whether `zero` stands for a zero whole, rather than being written over its digits.
    replace_zero: bool = False

    def apply(self, texts: list[str]) -> list[str]:
        """Numbers with a decimal point, marked."""
        if self._replace(replace_zero=False) == _PLAIN:
            return texts
        if self.big and self.big == self.decimal:
            warn(f"'big.mark' and 'decimal.mark' are both '{self.big}', which could be confusing")
        return [self._marked(text) for text in texts]

    def _marked(self, text: str) -> str:
        if self.zero is not None and _ZERO.fullmatch(text):
            return self.zero if self.replace_zero else _written_over(text, self.zero)
        parts = _PARTS.fullmatch(text)
        if parts is None:
            return text
        before, whole, point, fraction, after = parts.groups("")
        if self.drop_trailing_zeros and after.startswith("e"):
            after = after.removeprefix("e+00") if point else after
        elif self.drop_trailing_zeros:
            fraction = fraction.rstrip("0")
            point = point if fraction else ""
        whole = _grouped(whole[::-1], self.big[::-1], self.big_interval)[::-1]
        fraction = _grouped(fraction, self.small, self.small_interval)
        return f"{before}{whole}{point and self.decimal}{fraction}{after}"


_PLAIN = Marks()


def _grouped(digits: str, mark: str, size: int) -> str:
    if not mark or size < 1:
        return digits
    return mark.join(digits[start : start + size] for start in range(0, len(digits), size))


def _written_over(zero: str, mark: str) -> str:
    """A mark in the place of a zero's units digit, as wide as the zero was."""
    if len(mark) > len(zero):
        warn("'zero.print' is truncated to fit into formatted zeros; consider 'replace=TRUE'")
    start = max(0, min(zero.index("0"), len(zero) - len(mark)))
    return (" " * start + mark).ljust(len(zero))[: len(zero)]
