"""Copying what was drawn on one page to a page of another size."""

from __future__ import annotations

from rlite.graphics.display import Page, Panel, Rect, Scale


def copy_page(source: Page, target: Page) -> None:
    """Stretch every position to the target's size. Text, symbols and lines keep theirs."""

    def stretched(rect: Rect) -> Rect:
        return target.rect.part(*rect.fractions_of(source.rect))

    old_points = Panel(source.rect, Scale(0.0, source.width), Scale(0.0, source.height))
    for mark, panel, clip in source.items:
        panel = panel or old_points
        target.add(mark, panel._replace(rect=stretched(panel.rect)), stretched(clip or source.rect))
    target.alt = source.alt
