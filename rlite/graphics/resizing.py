"""Copying what was drawn on one page to a page of another size."""

from __future__ import annotations

from rlite.graphics.display import Page, Panel, Rect, Scale


def centred_on(source: Page, width: float, height: float) -> Page:
    """A page in the middle of a sheet of paper."""
    sheet = Page(width, height, source.background)
    across, up = (width - source.width) / 2, (height - source.height) / 2
    copy_page(source, sheet, sheet.rect.inset(up, across, up, across))
    return sheet


def copy_page(source: Page, target: Page, area: Rect | None = None) -> None:
    """Stretch every position to fill the target, or an area of it. Marks keep their sizes."""

    def stretched(rect: Rect) -> Rect:
        return (area or target.rect).part(*rect.fractions_of(source.rect))

    old_points = Panel(source.rect, Scale(0.0, source.width), Scale(0.0, source.height))
    for mark, panel, clip in source.items:
        panel = panel or old_points
        target.add(mark, panel._replace(rect=stretched(panel.rect)), stretched(clip or source.rect))
    target.alt = source.alt
