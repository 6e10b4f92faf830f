"""Colours for use outside a scale."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.graphics.colours import channels, from_channels, hex_codes
from rlite.graphics.grammar.palettes import hues
from rlite.graphics.palettes import from_hcl, hues_of
from rlite.interpreter.builtins import as_builtin, builtin
from rlite.interpreter.parameters import Context, Doubles
from rlite.library.grDevices.colours import colours_of
from rlite.values import Value, check_length


@builtin("alpha")
def alpha(ctx: Context, colour: Value, alpha: Doubles) -> list[str]:
    """Colours with an opacity from 0 to 1.

    > alpha("steelblue", 0.5)
    """
    red, green, blue, own = channels(colours_of(ctx, colour)).T
    if len(alpha) != len(own) and 1 not in (len(alpha), len(own)):
        raise RError("Only one of `colour` and `alpha` can be vectorised.")
    opacity = np.where(np.isnan(alpha), own, alpha)
    return hex_codes(from_channels(red, green, blue, opacity), opacity=True)


@builtin("hue_pal")
@builtin("pal_hue")
def pal_hue() -> Value:
    """A function that gives ggplot2's usual colours for `n` categories.

    > hue_pal()(3)
    """

    def palette(n: int) -> list[str]:
        if n < 1:
            raise RError("Must request at least one colour from a hue palette.")
        return hex_codes(hues(check_length(n)))

    return as_builtin(palette)


@builtin("muted")
def muted(ctx: Context, colour: Value, l: float = 30, c: float = 70) -> list[str]:  # noqa: E741
    """Colours with their own hue, at the lightness `l` and chroma `c`.

    > muted(c("red", "blue"))
    """
    return hex_codes(from_hcl(hues_of(colours_of(ctx, colour)), c, l))
