"""What a plot comes to: a file, or the numbers behind it."""

from __future__ import annotations

import os
from typing import Literal

from rlite.errors import RError
from rlite.graphics.display import POINTS_PER_INCH
from rlite.graphics.grammar.build import Built, BuiltLayer
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots
from rlite.library.ggplot2.compositions import drawable, plot_of
from rlite.library.ggplot2.evaluation import evaluated
from rlite.library.ggplot2.plots import last_plot, paint
from rlite.library.ggplot2.variables import column_value
from rlite.library.grDevices.devices import CanvasSettings, Devices
from rlite.values import Character, List, Value
from rlite.values.coercion import doubles
from rlite.values.factors import make_factor
from rlite.values.frames import make_frame

_DEVICES = {
    "png": "png",
    "jpg": "jpeg",
    "jpeg": "jpeg",
    "tif": "tiff",
    "tiff": "tiff",
    "pdf": "pdf",
    "svg": "svg",
}
_RESOLUTIONS = {"screen": 72.0, "print": 300.0, "retina": 320.0}
_LARGEST_USUAL_SIDE = 50


def _resolution(dpi: Value | None) -> float:
    if dpi is None:
        return _RESOLUTIONS["print"]
    if len(dpi) == 1:
        found = (
            _RESOLUTIONS.get(dpi.strings()[0], 0) if isinstance(dpi, Character) else doubles(dpi)[0]
        )
        if found > 0:
            return float(found)
    raise RError('`dpi` must be a positive number, "screen", "print" or "retina".')


@builtin("ggsave", visible=False)
def ggsave(
    ctx: Context,
    filename: str,
    plot: Value | None = None,
    device: Value | None = None,
    path: str | None = None,
    scale: float = 1,
    width: float = float("nan"),
    height: float = float("nan"),
    units: Literal["in", "cm", "mm", "px"] = "in",
    dpi: Value | None = None,
    limitsize: bool = True,
    bg: Value | None = None,
    create_dir: bool = False,
    dots: Dots = NO_DOTS,
) -> str:
    """Write a plot, by default the last, as PNG, JPEG, TIFF, PDF or SVG.

    > ggsave(tempfile(fileext = ".png"), qplot(speed, dist, data = cars), width = 3, height = 2)
    """
    file, plot = os.path.join(path or "", filename), plot or last_plot(ctx)
    kind = os.path.splitext(file)[1][1:] if device is None else ctx.label("device").strip('"')
    kind = (device.strings()[0] if isinstance(device, Character) and len(device) else kind).lower()
    if kind not in _DEVICES:
        raise RError(f'Unknown graphics device "{kind}"', f"rlite writes {', '.join(_DEVICES)}.")
    if not plot.inherits("ggplot") and not plot.inherits("gtable"):
        raise RError(
            "`plot` must be a <ggplot> object.", "Plots from plot() are saved by png() or pdf()."
        )
    devices, resolution = ctx.state(Devices), _resolution(dpi)
    before = devices.current
    shown = (
        devices.by_number[before].canvas.layout.page
        if before in devices.by_number
        else CanvasSettings()
    )
    per_inch = {"in": 1, "cm": 2.54, "mm": 25.4, "px": resolution}[units]
    across, down = (
        scale * (side / per_inch if side == side else usual / POINTS_PER_INCH)
        for side, usual in ((width, shown.width), (height, shown.height))
    )
    if limitsize and max(across, down) >= _LARGEST_USUAL_SIDE:
        hint = 'Sizes are in inches unless you give units = "px". limitsize = FALSE allows them.'
        raise RError("Dimensions exceed 50 inches.", hint)
    if width != width or height != height:
        ctx.apply(
            "message", f"Saving {across * per_inch:.3g} x {down * per_inch:.3g} {units} image"
        )
    if create_dir:
        ctx.apply("dir.create", os.path.dirname(file) or ".", showWarnings=False, recursive=True)
    figure = drawable(ctx, plot)
    pixels = {} if kind in ("pdf", "svg") else {"units": "in", "res": resolution}
    ctx.apply(
        _DEVICES[kind], file, width=across, height=down, bg=bg, **pixels, **dict(dots.items())
    )
    opened, devices.current = devices.current, before
    try:
        paint(figure, devices.by_number[opened].canvas)
    finally:
        devices.close_device(opened)
    return file


def _frame(built: Built, layer: BuiltLayer) -> List:
    columns = {name: column_value(column) for name, column in layer.table.items()}
    if columns:
        panels = Character.of([str(at + 1) for at in range(len(built.cells))])
        columns["PANEL"] = make_factor(layer.table["PANEL"], panels)
    return make_frame(columns)


@builtin("ggplot_build")
def ggplot_build(ctx: Context, plot: Value) -> dict[str, Value]:
    """The `data` that each layer of a plot draws.

    > ggplot_build(ggplot(mpg, aes(drv)) + geom_bar())$data[[1]]$count
    """
    built = Built(evaluated(ctx, plot_of(plot)))
    return {"data": List([_frame(built, layer) for layer in built.layers]), "plot": plot}


@builtin("layer_data")
@builtin("get_layer_data")
def layer_data(ctx: Context, plot: Value | None = None, i: int = 1) -> Value:
    """The rows that one layer draws, after its statistic, its position and the scales.

    > layer_data(ggplot(mpg, aes(drv)) + geom_bar())[c("x", "count")]
    """
    built = Built(evaluated(ctx, plot_of(plot or last_plot(ctx))))
    if not 1 <= i <= len(built.layers):
        raise RError("subscript out of bounds", f"The plot has {len(built.layers)} layers.")
    return _frame(built, built.layers[i - 1])
