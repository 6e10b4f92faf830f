"""The steps that every chart shares: a new plot and its ranges first, axes and titles last."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, TypeAlias

import numpy as np

from rlite.errors import RError, warn
from rlite.graphics.axes import Axis, Titles, draw_axis, draw_box, draw_titles
from rlite.graphics.canvas import Canvas
from rlite.graphics.display import Numbers, Scale, floats
from rlite.graphics.fonts import Label, listed, plain_text
from rlite.graphics.style import Style
from rlite.graphics.ticks import scale_for
from rlite.numerics.arrays import Floats
from rlite.wording import plural

Limits: TypeAlias = tuple[float, float]
# Chooses the ticks of a scale and their labels, where plain numbers will not do.
Ticker: TypeAlias = Callable[[Scale], tuple[Floats, Sequence[Label]]]


class Frame(NamedTuple):
    """The arguments that R's high-level plots have in common. `None` means the chart's default."""

    main: Label | None = None
    sub: Label | None = None
    xlab: Label | None = None
    ylab: Label | None = None
    xlim: Limits | None = None
    ylim: Limits | None = None
    log: str = ""
    asp: float | None = None
    axes: bool = True
    box: bool | None = None
    # Draw into the current plot, with no ranges or titles of its own.
    add: bool = False
    x_ticker: Ticker | None = None
    y_ticker: Ticker | None = None
    # The least room between tick labels, in letters.
    x_gap: float | None = None
    y_gap: float | None = None

    @property
    def titles(self) -> Titles:
        return Titles(self.main, self.sub, self.xlab, self.ylab)

    def otherwise(self, defaults: Frame) -> Frame:
        """This frame, with its gaps filled from another."""
        pairs = zip(self, defaults, strict=True)
        return Frame._make(default if own is None else own for own, default in pairs)

    def flipped(self) -> Frame:
        """The frame with its ranges and ticks, but not its titles, on the other axes."""
        return self._replace(
            xlim=self.ylim, ylim=self.xlim, x_ticker=self.y_ticker, y_ticker=self.x_ticker
        )


def fixed_ticks(at: Numbers, labels: Sequence[Label]) -> Ticker:
    return lambda scale: (floats(at), labels)


NO_TICKS = fixed_ticks((), ())


def data_limits(values: Numbers, name: str, log: bool = False) -> Limits:
    """The range of the values that can be drawn on the axis called `name`."""
    values = floats(values)
    values = values[np.isfinite(values)]
    if log and (hidden := int(np.count_nonzero(values <= 0))):
        warn(f"{hidden} {name} {plural('value', hidden)} <= 0 omitted from logarithmic plot")
        values = values[values > 0]
    if not len(values):
        raise RError(
            f"need finite '{name}lim' values",
            f"No {name} value can be drawn: they are all missing, infinite or text.",
        )
    return float(values.min()), float(values.max())


def set_window(
    canvas: Canvas,
    style: Style,
    xlim: Limits,
    ylim: Limits,
    log: str = "",
    asp: float | None = None,
) -> None:
    """Give the current plot its ranges. `asp` is the length of a unit of y in units of x."""
    for name, limits in ("x", xlim), ("y", ylim):
        if not all(map(math.isfinite, limits)):
            raise RError(f"need finite '{name}lim' values", f"They are {limits[0]}, {limits[1]}.")
        if name in log and min(limits) <= 0:
            raise RError("Logarithmic axis must have positive limits", f"See '{name}lim'.")
    if asp is not None and 1e-100 < asp < 1e100 and not log:
        xlim, ylim = _with_aspect(canvas, xlim, ylim, asp)
    canvas.set_scales(
        scale_for(*xlim, "x" in log, 0.04 * (style.xaxs == "r")),
        scale_for(*ylim, "y" in log, 0.04 * (style.yaxs == "r")),
    )


def _with_aspect(canvas: Canvas, xlim: Limits, ylim: Limits, asp: float) -> tuple[Limits, Limits]:
    def widened(limits: Limits, span: float) -> Limits:
        middle, half = sum(limits) / 2, math.copysign(span / 2, limits[1] - limits[0])
        return middle - half, middle + half

    width, height = canvas.panel.rect.width, canvas.panel.rect.height / asp
    unit = max(abs(xlim[1] - xlim[0]) / width, abs(ylim[1] - ylim[0]) / height)
    return widened(xlim, unit * width), widened(ylim, unit * height)


@contextmanager
def framed(
    canvas: Canvas, style: Style, frame: Frame, x: Numbers, y: Numbers, kind: str
) -> Iterator[None]:
    """Start a plot that shows `x` and `y`, let the caller draw, then add axes and titles.

    `kind` names the chart in the alt text.
    """
    if frame.add:
        yield
        return
    xlim = frame.xlim or data_limits(x, "x", "x" in frame.log)
    ylim = frame.ylim or data_limits(y, "y", "y" in frame.log)
    canvas.new_plot()
    set_window(canvas, style, xlim, ylim, frame.log, frame.asp)
    canvas.describe(_description(kind, frame, xlim, ylim))
    yield
    if frame.axes:
        draw_ticked_axis(canvas, style, 1, frame.x_ticker, frame.x_gap)
        draw_ticked_axis(canvas, style, 2, frame.y_ticker, frame.y_gap)
    if frame.axes if frame.box is None else frame.box:
        draw_box(canvas, style._replace(lwd=canvas.style.lwd, lty=canvas.style.lty))
    if style.ann:
        draw_titles(canvas, style, frame.titles)


def draw_ticked_axis(
    canvas: Canvas, style: Style, side: int, ticker: Ticker | None, gap: float | None = None
) -> None:
    scale = canvas.panel.x if side % 2 else canvas.panel.y
    draw_axis(canvas, style, Axis(side, *ticker(scale), gap=gap) if ticker else Axis(side, gap=gap))


def _description(kind: str, frame: Frame, xlim: Limits, ylim: Limits) -> str:
    def axis(label: Label | None, limits: Limits, ticker: Ticker | None) -> str:
        name = plain_text(label or "")
        if ticker is None:
            return f"{name or 'values'} from {limits[0]:.4g} to {limits[1]:.4g}"
        ticks = listed(ticker(scale_for(*limits))[1])
        return f"{name} ({ticks})" if name and ticks else name or ticks

    axes = axis(frame.ylab, ylim, frame.y_ticker), axis(frame.xlab, xlim, frame.x_ticker)
    shown = " against ".join(filter(None, axes))
    return f"{kind} of {shown}." if shown else f"{kind}."
