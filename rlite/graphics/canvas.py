"""A surface with R's drawing model: plots fill the figures of a page, then start the next page.

    canvas = Canvas(432, 324)
    frame = Frame(xlab="Speed", ylab="Distance")
    with framed(canvas, canvas.style, frame, speed, distance, "Scatterplot"):
        draw_xy(canvas, canvas.style.but(pch=16), speed, distance)
    svg = to_svg(canvas.page)

`frame`, `primitives`, `axes`, `legend` and `charts` hold the things that can be drawn.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import replace

from rlite.errors import RError
from rlite.graphics.colours import Colour
from rlite.graphics.display import Mark, Page, Panel, Rect, Scale
from rlite.graphics.fonts import LINE_HEIGHT, Font, Label, listed
from rlite.graphics.layout import Layout
from rlite.graphics.style import Style

_UNIT_SCALE = Scale(0.0, 1.0)
_LONGEST_ALT_TEXT = 1000


class Canvas:
    """The page being drawn, the plot on it that takes marks, and the current parameters."""

    def __init__(
        self,
        width: float,
        height: float,
        pointsize: float = 12.0,
        background: Colour = "white",
        on_new_page: Callable[[Page], None] = lambda page: None,
    ) -> None:
        self.layout = Layout(Rect(0.0, 0.0, width, height), pointsize)
        self.style = Style()
        self.background = background
        self.scipen = 0
        # R's `par(new = TRUE)`: the next plot goes on top of this one.
        self.stay_in_figure = False
        self.figure = self.layout.figure_rect()
        self.panel = Panel(self.layout.plot_rect(), _UNIT_SCALE, _UNIT_SCALE)
        # What `clip` chose in place of the plot, until the next plot.
        self.window: Rect | None = None
        self._page: Page | None = None
        self._on_new_page = on_new_page
        self._is_describing = True

    @property
    def page(self) -> Page:
        if self._page is None:
            raise RError(
                "plot.new has not been called yet", "This adds to a plot: call plot() first."
            )
        return self._page

    @property
    def starts_page(self) -> bool:
        """Whether the next plot will be on a new page."""
        return not self.has_plot or (self.layout.is_page_full and not self.stay_in_figure)

    def new_plot(self) -> None:
        """Move to the next figure, with both axes running from 0 to 1."""
        layout, starts_page = self.layout, self.starts_page
        figure = layout.figure if self.stay_in_figure else 1 if starts_page else layout.figure + 1
        replace(layout, figure=figure).check_room()
        layout.figure = figure
        if starts_page:
            self._turn_page()
        self.stay_in_figure = False
        self.move_to_figure()
        self.set_scales(Scale(-0.04, 1.04), Scale(-0.04, 1.04))

    def whole_page(self) -> Page:
        """A new page for a chart that does its own layout. The next plot starts another."""
        self.layout.figure, self.stay_in_figure = self.layout.grid.figures, False
        self._turn_page()
        return self.page

    def _turn_page(self) -> None:
        self._page = Page(self.layout.page.width, self.layout.page.height, self.background)
        self._on_new_page(self._page)

    @property
    def has_plot(self) -> bool:
        return self._page is not None

    def move_to_figure(self) -> None:
        self.figure, self.window = self.layout.figure_rect(), None
        self.panel = self.panel._replace(rect=self.layout.plot_rect())

    def set_scales(self, x: Scale, y: Scale) -> None:
        self.panel = Panel(self.panel.rect, x, y)
        self.style = self.style._replace(xaxp=None, yaxp=None)

    def clip(self, style: Style) -> Rect:
        if style.xpd is None:
            return self.layout.page
        return self.figure if style.xpd else self.window or self.panel.rect

    def add(self, mark: Mark, style: Style) -> None:
        """Paint a mark that is in the units of the data."""
        self.page.add(mark, self.panel, self.clip(style))

    def add_in_points(self, mark: Mark, style: Style) -> None:
        self.page.add(mark, None, self.clip(style))

    def font(self, style: Style, cex: float = 1.0, face: int = 1) -> Font:
        """The font for one of R's faces: 1 plain, 2 bold, 3 italic, 4 both."""
        size, spacing = self.layout.font_size * cex, LINE_HEIGHT * style.lheight
        return Font(size, face in (2, 4), face in (3, 4), style.family, spacing)

    def describe(self, sentence: str) -> None:
        """Add to the page's alt text."""
        if self._is_describing and len(self.page.alt) < _LONGEST_ALT_TEXT:
            self.page.alt = f"{self.page.alt} {sentence}".lstrip()

    def describe_labels(self, heading: str, labels: Sequence[Label]) -> None:
        self.describe(f"{heading}: {listed(labels)}.")

    @contextmanager
    def rearranged(self, describing: bool = True) -> Iterator[Layout]:
        """Let a chart change the layout and the style while it draws."""
        saved = self.layout, self.style, self._is_describing
        self.layout, self._is_describing = copy(self.layout), describing
        try:
            yield self.layout
        finally:
            changed = self.layout
            self.layout, self.style, self._is_describing = saved
            same_grid = changed.grid is self.layout.grid
            self.layout.figure = changed.figure if same_grid else self.layout.grid.figures
