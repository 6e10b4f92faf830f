"""P-values, and the stars that mark the small ones."""

from __future__ import annotations

import sys

import numpy as np

from rlite.numerics.arrays import Floats
from rlite.render.elements import format_numbers
from rlite.render.settings import PrintSettings

EPSILON = sys.float_info.epsilon
# The largest p-value that earns each mark.
STARS = {0.001: "***", 0.01: "**", 0.05: "*", 0.1: ".", 1: " "}


def format_p_values(
    p: Floats, settings: PrintSettings, eps: float = EPSILON, na: str = "NA", nsmall: int = 0
) -> list[str]:
    """R's `format.pval`: moderate and small values are formatted apart, and tiny ones bounded."""
    texts = np.full(len(p), na, dtype=object)
    is_tiny, is_shown = p < eps, p >= eps
    is_moderate = p >= (1e-4 if settings.digits > 1 else 1e-3)
    for group in (is_shown & is_moderate, is_shown & ~is_moderate):
        if group.any():
            texts[group] = format_numbers(p[group], settings, nsmall)
    if is_tiny.any():
        room = max(map(len, texts[is_shown]), default=None)
        texts[is_tiny] = _bound(eps, settings, room, nsmall)
    formatted: list[str] = texts.tolist()
    return formatted


def format_p_value(p: float, settings: PrintSettings) -> str:
    return format_p_values(np.array([p]), settings)[0]


def significance_stars(p: Floats) -> list[str]:
    """The mark of each p-value; none for a missing one."""
    marks = [*STARS.values(), ""]
    return [marks[place] for place in np.searchsorted(list(STARS), p).tolist()]


def _bound(eps: float, settings: PrintSettings, room: int | None, nsmall: int) -> str:
    """Such as "< 2.2e-16", shortened towards the width of the other values."""
    digits = max(1, settings.digits - 2)
    if room is not None and digits + 6 > room:
        digits = max(1, room - 7)
    space = "" if digits == 1 and (room is None or room <= 6) else " "
    return f"<{space}{format_numbers(np.array([eps]), settings._replace(digits=digits), nsmall)[0]}"
