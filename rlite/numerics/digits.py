"""How many digits numbers need, and their text.

R rounds each number to `digits` significant digits and drops the trailing zeros. A vector then
gets the fewest decimals that lose none of the digits that are left, in fixed notation unless that
is wider than scientific notation by more than a penalty, `scipen`.

    0.001, 123.456   need 1 and 6 digits   "0.001" "123.456"    7 wide, against 11
    0.00001, 1000    need 1 and 1          "1e-05" "1e+03"      5 wide, against 10
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from rlite.numerics.arrays import Floats

# Up to this length, a Python loop is quicker than numpy's fixed costs.
_SHORT = 40
# Whole numbers of up to this many digits are exact in a double.
_EXACT_DIGITS = 15


class Notation(NamedTuple):
    """One way to write every finite number of a vector, and the width of the widest."""

    width: int
    decimals: int
    scientific: bool

    @property
    def pattern(self) -> str:
        """The C format, without the width."""
        return f"%.{self.decimals}{'e' if self.scientific else 'f'}"


def significance(number: float, digits: int) -> tuple[int, int]:
    """The digits that a finite number still needs once rounded, and its power of ten."""
    mantissa, _, exponent = f"{abs(number):.{max(digits, 1) - 1}e}".partition("e")
    return max(len(mantissa.rstrip("0")) - 1, 1), int(exponent)


def common_notation(x: Floats, digits: int = 7, nsmall: int = 0, scipen: int = 0) -> Notation:
    """The notation that R chooses for the finite numbers of a vector.

    If it is fixed, it has at least `nsmall` decimals.
    """
    numbers = x.tolist() if len(x) <= _SHORT else _most_demanding(x, max(digits, 1))
    numbers = [number for number in numbers if math.isfinite(number)]
    if not numbers:
        return Notation(0, 0, False)
    needs = [significance(number, digits) for number in numbers]
    decimals = max(0, *[needed - power - 1 for needed, power in needs])
    mantissa_decimals = max(needs)[0] - 1
    lowest, highest = min(numbers), max(numbers)
    whole = _whole_width(highest, digits)
    if lowest < 0:
        whole = max(whole, _whole_width(lowest, digits))

    exponent_width = 5 if any(abs(power) >= 100 for _, power in needs) else 4
    scientific_width = (lowest < 0) + 1 + _point_and(mantissa_decimals) + exponent_width
    if whole + _point_and(decimals) > scientific_width + scipen:
        return Notation(scientific_width, mantissa_decimals, True)
    decimals = max(decimals, nsmall)
    return Notation(whole + _point_and(decimals), decimals, False)


def number_to_text(number: float, digits: int = 15, scipen: int = 0) -> str:
    """One number in the shorter of fixed and scientific notation, as `as.character` gives it."""
    if not math.isfinite(number):
        return "NaN" if math.isnan(number) else "Inf" if number > 0 else "-Inf"
    number += 0.0  # R has no negative zero to show.
    text = f"{number:.{digits}g}"
    if scipen >= 0 and abs(number) >= 0.001 and "e" not in text and not text.endswith("00000"):
        return text
    needed, power = significance(number, digits)
    fixed, scientific = f"{number:.{max(0, needed - power - 1)}f}", f"{number:.{needed - 1}e}"
    return fixed if len(fixed) <= len(scientific) + scipen else scientific


def _point_and(decimals: int) -> int:
    return decimals + 1 if decimals else 0


def _whole_width(number: float, digits: int) -> int:
    """The width of the sign and the digits before the point."""
    size = abs(number)
    if size < 9:
        return 1 + (number < 0)
    _, power = significance(size, digits)
    # To three digits 9996 is 1e+04, but fixed notation shows all of its four.
    if 0 < power <= 22 and size < 10.0**power - 0.5 / 10.0 ** max(0, digits - power):
        power -= 1
    return power + 1 + (number < 0)


def _most_demanding(x: Floats, digits: int) -> list[float]:
    """A few of the numbers, which between them need all that the whole vector needs."""
    x = x[np.isfinite(x)]
    nonzero = x[x != 0]
    if not len(nonzero) or digits > _EXACT_DIGITS:
        distinct: list[float] = np.unique(x).tolist()
        return distinct
    size = np.abs(nonzero)
    power = np.floor(np.log10(size))
    with np.errstate(over="ignore", invalid="ignore"):
        scaled = size * 10.0 ** (digits - 1 - power)
        rounded = np.rint(scaled)
        # Near a tie or a power of ten, the error of scaling could decide: keep those numbers.
        is_clear = np.abs(scaled - rounded) < 0.5 - scaled * 4e-16
    is_clear &= (scaled >= 10.0 ** (digits - 1)) & (rounded < 10.0**digits)
    chosen = [x.min(), x.max(), nonzero[size.argmin()], *np.unique(nonzero[~is_clear])]
    if is_clear.any():
        whole, clear = rounded[is_clear].astype(np.int64), nonzero[is_clear]
        needed = np.full(len(whole), digits)
        round_ones = np.flatnonzero(whole % 10 == 0)
        for zeros in range(2, digits + 2):
            needed[round_ones] -= 1
            round_ones = round_ones[whole[round_ones] % 10**zeros == 0]
        chosen += [clear[needed.argmax()], clear[(needed - power[is_clear]).argmax()]]
    return [float(number) for number in chosen]
