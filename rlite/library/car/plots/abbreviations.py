"""The short names of car's generic plots."""

from __future__ import annotations

from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, LazyDots
from rlite.library.car.plots.curves import package_function
from rlite.values import Value

_FULL_NAMES = {
    "qqp": "qqPlot",
    "sp": "scatterplot",
    "spm": "scatterplotMatrix",
    "slp": "spreadLevelPlot",
}


@builtin("qqp", visible=None)
@builtin("sp", visible=None)
@builtin("spm", visible=None)
@builtin("slp", visible=None)
def abbreviated(ctx: Context, dots: LazyDots) -> Value:
    """Short for `qqPlot`, `scatterplot`, `scatterplotMatrix` and `spreadLevelPlot`.

    > car::spm(trees)
    """
    function = package_function(ctx, "car", _FULL_NAMES[ctx.generic])
    return ctx.invoke(function, dots.promises, dots.names)
