"""The six diagnostic plots of a fitted model (Belsley, Kuh and Welsch, 1980; Cook, 1977)."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from rlite.graphics import maths
from rlite.graphics.axes import Axis, MarginText, draw_axis, draw_margin_text
from rlite.graphics.canvas import Canvas
from rlite.graphics.colours import Packed, pack
from rlite.graphics.display import Numbers, floats
from rlite.graphics.fonts import Label, plain_text
from rlite.graphics.frame import Frame, Limits, data_limits, fixed_ticks, framed
from rlite.graphics.legend import Legend, draw_legend, lay_out_legend
from rlite.graphics.primitives import (
    draw_horizontals,
    draw_lines,
    draw_points,
    draw_straight_line,
    draw_text_beside,
    draw_verticals,
    draw_xy,
    heights_apart,
)
from rlite.graphics.style import Style
from rlite.graphics.ticks import tick_labels
from rlite.numerics.arrays import Floats, Indices
from rlite.numerics.pretty import pretty
from rlite.stats.quantile_plots import half_normal_scores, normal_scores, quartile_line

_LEVERAGE = maths.scripts(maths.atom("h"), below=maths.atom("ii"))
_ODDS = maths.row(_LEVERAGE, maths.atom("/(1"), maths.operator("−"), _LEVERAGE, maths.atom(")"))
CAPTIONS: tuple[Label, ...] = (
    "Residuals vs Fitted",
    "Q-Q Residuals",
    "Scale-Location",
    "Cook's distance",
    "Residuals vs Leverage",
    maths.row(maths.atom("Cook's dist vs Leverage* "), _ODDS),
)


class Diagnostics(NamedTuple):
    """One value a row. For a generalized model, `fitted` is on the scale of the link."""

    fitted: Floats
    residuals: Floats
    standardized: Floats
    leverage: Floats
    cooks_distance: Floats
    row_number: Floats
    name_rows: Callable[[Indices], Sequence[Label]]
    rank: int
    # A generalized model's standardized deviance residuals; the others are then Pearson's.
    deviance: Floats | None = None


class FactorCells(NamedTuple):
    """Where each row falls among the level combinations of a design with constant leverage."""

    position: Floats
    first_factor: str
    first_levels: Sequence[str]


class DiagnosticPlots(NamedTuple):
    """Draws the panels. `scatter` draws the points of one, with any smoother."""

    canvas: Canvas
    style: Style
    frame: Frame
    fit: Diagnostics
    scatter: Callable[[Floats, Floats], None]
    captions: Sequence[Label] = CAPTIONS
    caption_cex: float = 1.0
    labelled: int = 3
    label_cex: float = 0.75
    label_positions: Sequence[int] = (4, 2)
    qq_line: bool = True
    cook_levels: Floats = floats([0.5, 1.0])
    cook_colour: Packed = pack("gray62")
    cook_lty: str = "dashed"
    cells: FactorCells | None = None

    def draw(self, which: int) -> None:
        panels = (
            self.residuals_against_fitted,
            self.quantiles,
            self.scale_against_location,
            self.cooks_distances,
            self.residuals_against_leverage if self.cells is None else self.residuals_by_cell,
            self.cooks_distance_against_leverage,
        )
        panels[which - 1]()

    @property
    def _fitted_label(self) -> str:
        return "Fitted values" if self.fit.deviance is None else "Predicted values"

    @property
    def _standardized_label(self) -> str:
        return "Standardized residuals" if self.fit.deviance is None else "Std. Pearson resid."

    @property
    def _guide(self) -> Style:
        return self.canvas.style.but(lty="dotted", col=pack("gray"))

    @property
    def _cook_style(self) -> Style:
        return self.canvas.style.but(lty=self.cook_lty, col=self.cook_colour)

    def _with_room_for_labels(self, y: Floats) -> Limits:
        low, high = data_limits(y, "y")
        room = 0.08 * (high - low) * (self.labelled > 0)
        return low - room, high + room

    @contextmanager
    def _panel(self, which: int, frame: Frame, x: Numbers, y: Numbers) -> Iterator[None]:
        caption = self.captions[which - 1] if which <= len(self.captions) else ""
        if which == 5 and self.cells is not None and caption == CAPTIONS[4]:
            caption = "Constant Leverage:\nResiduals vs Factor Levels"
        kind = f"{plain_text(caption) or 'Diagnostic'} plot"
        with framed(self.canvas, self.style, self.frame.otherwise(frame), x, y, kind):
            yield
        font = self.canvas.font(self.style, self.caption_cex / self.canvas.layout.cex)
        text = MarginText(caption, font, int(self.canvas.style.col[0]), line=0.25)
        draw_margin_text(self.canvas, self.canvas.style._replace(las=0), text)

    def _label_largest(self, x: Floats, y: Floats, size: Floats, above: bool = False) -> None:
        rows = np.argsort(-np.abs(size), kind="stable")[: self.labelled]
        rows = rows[np.isfinite(y[rows])]
        if len(rows):
            on_right = self.canvas.panel.x.fraction(x[rows]) > 0.5
            sides = np.array([3, 3] if above else self.label_positions)[on_right.astype(np.intp)]
            style, names = self.canvas.style.but(cex=self.label_cex, xpd=True), self.fit.name_rows
            heights = heights_apart(self.canvas, style, x[rows], y[rows], names(rows), sides)
            draw_text_beside(self.canvas, style, x[rows], heights, names(rows), sides, 0.25)
            self.canvas.describe_labels("Labelled rows", names(rows))

    def residuals_against_fitted(self) -> None:
        x, y = self.fit.fitted, self.fit.residuals
        ylab = "Residuals" if self.fit.deviance is None else "Pearson Residuals"
        frame = Frame(xlab=self._fitted_label, ylab=ylab, ylim=self._with_room_for_labels(y))
        with self._panel(1, frame, x, y):
            self.scatter(x, y)
            self._label_largest(x, y, y)
            draw_horizontals(self.canvas, self._guide, 0.0)

    def quantiles(self) -> None:
        if self.fit.deviance is None:
            y, ylab = self.fit.standardized, self._standardized_label
            x, line = normal_scores(y), quartile_line(y)
        else:
            y, ylab = np.abs(self.fit.deviance), "|Std. Deviance resid.|"
            x, line = half_normal_scores(y), quartile_line(y, half_normal=True)
        low, high = data_limits(y, "y")
        ylim = low, high + 0.075 * (high - low)
        with self._panel(2, Frame(xlab="Theoretical Quantiles", ylab=ylab, ylim=ylim), x, y):
            draw_points(self.canvas, self.style, x, y)
            if self.qq_line:
                draw_straight_line(self.canvas, self._guide.but(col=pack("gray50")), *line)
            self._label_largest(x, y, y)

    def scale_against_location(self) -> None:
        x, y = self.fit.fitted, np.sqrt(np.abs(self.fit.standardized))
        ylab = maths.root(maths.atom(f"|{self._standardized_label}|"))
        with self._panel(3, Frame(xlab=self._fitted_label, ylab=ylab), x, np.append(y, 0)):
            self.scatter(x, y)
            self._label_largest(x, y, y)

    def cooks_distances(self) -> None:
        x, y = self.fit.row_number, self.fit.cooks_distance
        top = data_limits(y, "y")[1] * (1.075 if self.labelled else 1)
        with self._panel(4, Frame(xlab="Obs. number", ylab="Cook's distance"), x, [0, top]):
            draw_xy(self.canvas, self.style, x, y, "h")
            self._label_largest(x, y, y, above=True)

    def residuals_against_leverage(self) -> None:
        canvas, y = self.canvas, self.fit.standardized
        x = np.where(self.fit.leverage < 1, self.fit.leverage, np.nan)
        ylim = self._with_room_for_labels(y)
        frame = Frame(xlab="Leverage", ylab=self._standardized_label, ylim=ylim)
        with self._panel(5, frame, np.append(x, 0), y):
            self.scatter(x, y)
            draw_horizontals(canvas, self._guide, 0.0)
            draw_verticals(canvas, self._guide, 0.0)
            if len(self.cook_levels):
                self._draw_cook_contours(min(np.nanmin(x), np.nanmax(x) / 100))
            self._label_largest(x, y, self.fit.cooks_distance)

    def _draw_cook_contours(self, start: float) -> None:
        canvas, style, levels = self.canvas, self._cook_style, self.cook_levels
        leverage = np.linspace(max(start, 1e-12), min(canvas.panel.x.limits()[1], 0.99), 101)
        heights = np.sqrt(np.outer(levels, self.fit.rank * (1 - leverage) / leverage))
        for contour in np.vstack([heights, -heights]):
            draw_lines(canvas, style, leverage, contour)
        legend = Legend(["Cook's distance"], style, lines=style, x_spacing=0.25, y_spacing=0.125)
        corner = lay_out_legend(canvas, legend).in_corner(canvas.panel.rect, "bottomleft", (0, 0))
        draw_legend(canvas, legend, corner)
        at, labels = np.append(heights[:, -1], -heights[:, -1]), [f"{each:g}" for each in levels]
        beside = style.but(mgp=(0.25, 0.25, 0), las=2, cex_axis=self.label_cex)
        axis = Axis(4, at, labels * 2, lwd=0, lwd_ticks=0)
        draw_axis(canvas, beside.but(col_axis=int(self.cook_colour[0])), axis)

    def residuals_by_cell(self) -> None:
        assert self.cells is not None
        x, y, count = self.cells.position, self.fit.standardized, len(self.cells.first_levels)
        frame = Frame(
            xlab="Factor Level Combinations",
            ylab=self._standardized_label,
            ylim=self._with_room_for_labels(y),
            x_ticker=fixed_ticks(np.linspace(0.5, count - 0.5, count), self.cells.first_levels),
        )
        with self._panel(5, frame, [0, count], y):
            font = self.canvas.font(self.style)
            name = MarginText(f"{self.cells.first_factor} :", font, "black", 1, 0.25, adj=-0.05)
            draw_margin_text(self.canvas, self.canvas.style, name)
            draw_verticals(self.canvas, self._guide.but(lty="F4"), np.arange(1.0, count))
            self.scatter(x, y)
            draw_horizontals(self.canvas, self._guide, 0.0)
            self._label_largest(x, y, self.fit.cooks_distance)

    def cooks_distance_against_leverage(self) -> None:
        leverage = np.where(self.fit.leverage < 1, self.fit.leverage, np.nan)
        x, y = leverage / (1 - leverage), self.fit.cooks_distance
        ticks = pretty(*data_limits(leverage, "x"))
        ticks = ticks[ticks < 1]
        frame = Frame(
            xlab=maths.row(maths.atom("Leverage  "), _LEVERAGE),
            ylab="Cook's distance",
            x_ticker=fixed_ticks(ticks / (1 - ticks), [f"{tick:g}" for tick in ticks]),
        )
        with self._panel(6, frame, np.append(x, 0), [0, 1.025 * data_limits(y, "y")[1]]):
            self.scatter(x, y)
            sizes = pretty(*data_limits(np.abs(self.fit.standardized), "y"))
            for size, label in zip(sizes.tolist(), tick_labels(sizes), strict=True):
                self._draw_residual_contour(size**2 / self.fit.rank, label)
            self._label_largest(x, y, y)

    def _draw_residual_contour(self, slope: float, label: str) -> None:
        """The line on which standardized residuals have one size, labelled where it leaves."""
        right, top = self.canvas.panel.x.limits()[1], self.canvas.panel.y.limits()[1]
        leaves_by_top = slope * right > top
        x = floats(top / slope if leaves_by_top else right)
        draw_straight_line(self.canvas, self.canvas.style.but(lty="dashed"), 0.0, slope)
        style = self.canvas.style.but(cex=self.label_cex, xpd=True)
        side = np.array([1 if leaves_by_top else 4])
        draw_text_beside(self.canvas, style, x, slope * x, [label], side, 0.2)
